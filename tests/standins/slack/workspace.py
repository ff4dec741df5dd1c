"""A Slack workspace's state, and the Web API methods that Moot calls on it."""

from base64 import b64encode
from datetime import timedelta
from itertools import count
from pathlib import Path

import yaml

from tests.standins.slack.limits import Refused, check_message, check_view, need
from tests.standins.slack.reading import pings, walk

MANIFEST = yaml.safe_load((Path(__file__).parents[3] / "docs/slack-manifest.yml").read_text())
TEAM, BOT, BOT_TOKEN, APP_TOKEN = "T1", "UMOOT", "xoxb-stand-in", "xapp-stand-in"
CLIENT = {"client_id": "1.2", "client_secret": "stand-in-client-secret"}

_HISTORY = ("channels:history", "groups:history", "im:history")
METHOD_SCOPES = {
    "apps.connections.open": (),
    "apps.uninstall": (),
    "auth.test": (),
    "chat.getPermalink": (),
    "chat.postEphemeral": ("chat:write",),
    "chat.postMessage": ("chat:write",),
    "chat.update": ("chat:write",),
    "conversations.history": _HISTORY,
    "conversations.info": ("channels:read", "groups:read"),
    "conversations.members": ("channels:read", "groups:read"),
    "conversations.open": ("im:write",),
    "conversations.replies": _HISTORY,
    "files.completeUploadExternal": ("files:write",),
    "files.getUploadURLExternal": ("files:write",),
    "files.info": ("files:read",),
    "reactions.add": ("reactions:write",),
    "reactions.get": ("reactions:read",),
    "users.conversations": ("channels:read", "groups:read"),
    "users.info": ("users:read",),
    "users.list": ("users:read",),
    "views.open": (),
    "views.publish": (),
}
"""Where Slack asks for one scope for each kind of conversation, the stand-in asks for them all."""

EVENT_SCOPES = {
    "app_home_opened": (),
    "app_mention": ("app_mentions:read",),
    "app_uninstalled": (),
    "channel_left": ("channels:read",),
    "channel_shared": ("channels:read",),
    "group_left": ("groups:read",),
    "member_joined_channel": ("channels:read", "groups:read"),
    "member_left_channel": ("channels:read", "groups:read"),
    "message.channels": ("channels:history",),
    "message.groups": ("groups:history",),
    "message.im": ("im:history",),
    "reaction_added": ("reactions:read",),
    "reaction_removed": ("reactions:read",),
    "user_change": ("users:read",),
}

_PAGE = 3
"""Slack may return fewer items than were asked for. So few makes every caller follow its cursor."""


def user_id(name):
    return f"U{name.upper()}"


class Workspace:
    """Attributes:
    private: What only one person was shown: (user id, message or view), in order.
    file_posts: The messages in which Slack shows the files that Moot has shared.
    revoked: Whether the bot's token is refused.
    most_reactors: The most people that Slack lists for one emoji, even when it is asked for all.
    """

    def __init__(self, clock, team=TEAM):
        self.clock, self.url, self.numbers = clock, "", count(1)
        self.scopes = set(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.users, self.channels, self.members, self.files = {}, {}, {}, {}
        self.messages, self.private, self.shared, self.homes = [], [], [], {}
        self.triggers, self.responses, self.file_posts, self.page = {}, {}, [], _PAGE
        self.closed_dms, self.pinged = set(), set()
        self.team, self.revoked, self.most_reactors = team, False, None
        self.bot_token = BOT_TOKEN if team == TEAM else f"{BOT_TOKEN}-{team}"
        self.codes = set()
        self.trigger_life = timedelta(seconds=3)
        self.add_user("moot", is_bot=True)

    def add_user(self, name, **flags):
        key, profile = user_id(name), {"display_name": name, "real_name": name.title()}
        self.users[key] = {
            "id": key,
            "team_id": self.team,
            "name": f"{name}.login",
            "profile": profile,
            **flags,
        }

    def add_channel(self, key, names, **flags):
        self.channels[key] = {"id": key, "is_private": False, "is_ext_shared": False, **flags}
        self.members[key] = set(map(user_id, names))

    def dm(self, user):
        self.members.setdefault(f"D{user}", {user, BOT})
        return f"D{user}"

    def add_file(self, name, content, **more):
        key = f"F{next(self.numbers)}"
        about = {"id": key, "name": name, "size": len(content)}
        self.files[key] = about | {"url_private_download": f"{self.url}/files/{key}"} | more, content
        return self.files[key][0]

    def ts(self):
        return f"{int(self.clock.now().timestamp())}.{next(self.numbers):06d}"

    def write(self, user, channel, thread=None, **content):
        message = {"type": "message", "user": user, "channel": channel, "ts": self.ts(), **content}
        if thread:
            message["thread_ts"] = self.message(channel, thread, "thread_not_found")["thread_ts"] = thread
        self.messages.append(message)
        return message

    def message(self, channel, ts, code="message_not_found"):
        found = [m for m in self.messages if (m["channel"], m["ts"]) == (channel, ts)]
        need(found, code)
        return found[0]

    def mark(self, message, user, name, *, added=True):
        marks = message.setdefault("marks", [])
        (marks.append if added else marks.remove)((name, user))

    def trigger(self, user):
        key = f"trigger.{next(self.numbers)}"
        self.triggers[key] = {"user": user, "until": self.clock.now() + self.trigger_life}
        return key

    def response_url(self, user, channel, source=None):
        key, until = str(next(self.numbers)), self.clock.now() + timedelta(minutes=30)
        self.responses[key] = {"user": user, "channel": channel, "source": source, "until": until, "left": 5}
        return f"{self.url}/respond/{key}"

    def respond(self, key, body):
        hook = self.responses[key]
        need(self.clock.now() < hook["until"], "expired_url")
        need(hook["left"], "used_url")
        check_message(body)
        hook["left"] -= 1
        if hook["source"] and body.get("replace_original", True):
            hook["source"].update(text=body["text"], blocks=body["blocks"])
        elif body.get("response_type") == "in_channel":
            self.write(BOT, hook["channel"], text=body["text"], blocks=body["blocks"])
        else:
            # Slack documents thread_ts here only for public replies.
            self._whisper(hook["user"], body | {"channel": hook["channel"], "thread_ts": None})

    def call(self, method, token, arguments):
        if method == "oauth.v2.access":
            return self._exchange(token, arguments)
        need(method in METHOD_SCOPES, "unknown_method")
        need(token, "not_authed")
        need(token in (self.bot_token, APP_TOKEN), "invalid_auth")
        need(not (self.revoked and token == self.bot_token), "token_revoked")
        need((token == APP_TOKEN) == (method == "apps.connections.open"), "not_allowed_token_type")
        for scope in METHOD_SCOPES[method]:
            need(scope in self.scopes, "missing_scope", needed=scope)
        try:
            return getattr(self, method.replace(".", "_").lower())(arguments)
        except KeyError as missing:
            raise Refused("invalid_arguments", detail=str(missing)) from None

    def apps_connections_open(self, _):
        return {"url": f"{self.url.replace('http', 'ws')}/link"}

    def approve(self):
        """Somebody allows the app on Slack's own page. Returns the code, which works once."""
        self.codes.add(code := f"code-{self.team}-{next(self.numbers)}")
        return code

    def _exchange(self, authorization, a):
        need(
            authorization == f"Basic {b64encode(':'.join(CLIENT.values()).encode()).decode()}",
            "bad_client_secret",
        )
        need(a["code"] in self.codes, "invalid_code")
        self.codes.remove(a["code"])
        self.revoked = False
        bot = {
            "access_token": self.bot_token,
            "token_type": "bot",
            "bot_user_id": BOT,
            "scope": ",".join(self.scopes),
        }
        return bot | {
            "app_id": "A1",
            "team": {"id": self.team, "name": "Acme"},
            "authed_user": {"id": "UADM"},
        }

    def apps_uninstall(self, a):
        need(CLIENT.items() <= a.items(), "bad_client_secret")
        self.revoked = True

    def auth_test(self, _):
        return {"team": "Acme", "team_id": self.team, "user": "moot", "user_id": BOT, "bot_id": "B1"}

    def chat_postmessage(self, a):
        self._joined(a["channel"], writing=True)
        need(a["channel"][1:] not in self.closed_dms, "restricted_action")
        check_message(a)
        kept = {key: a[key] for key in ("text", "blocks", "unfurl_links", "unfurl_media") if key in a}
        if "metadata" in a and "." not in a["metadata"]["event_type"]:
            kept["metadata"] = a["metadata"]
        message = self.write(BOT, a["channel"], a.get("thread_ts"), bot_id="B1", **kept)
        self.pinged |= pings(a)
        if a["channel"].startswith("D"):
            self.private.append((a["channel"][1:], message))
        return {"channel": a["channel"], "ts": message["ts"]}

    def chat_postephemeral(self, a):
        self._joined(a["channel"], writing=True)
        need(a["user"] in self.members[a["channel"]], "user_not_in_channel")
        check_message(a)
        self._whisper(a["user"], a)
        return {}

    def chat_update(self, a):
        self._joined(a["channel"], writing=True)
        message = self.message(a["channel"], a["ts"])
        need(message["user"] == BOT, "cant_update_message")
        check_message(a)
        message.update(text=a["text"], blocks=a["blocks"])
        self.pinged |= pings(a)
        return {}

    def chat_getpermalink(self, a):
        ts = self.message(a["channel"], a["message_ts"])["ts"]
        return {"permalink": f"{self.url}/archives/{a['channel']}/p{ts.replace('.', '')}"}

    def conversations_open(self, a):
        need(not self._user(a["users"]).get("is_bot"), "cannot_dm_bot")
        return {"channel": {"id": self.dm(a["users"])}}

    def conversations_info(self, a):
        self._visible(a["channel"])
        return {"channel": self.channels[a["channel"]] | {"is_member": BOT in self.members[a["channel"]]}}

    def conversations_members(self, a):
        self._visible(a["channel"])
        return self._page("members", sorted(self.members[a["channel"]]), a)

    def conversations_history(self, a):
        found = [m for m in self._history(a) if m.get("thread_ts", m["ts"]) == m["ts"]]
        return self._page("messages", found[::-1], a)

    def conversations_replies(self, a):
        found = [m for m in self._history(a) if a["ts"] in (m.get("thread_ts"), m["ts"])]
        need(found, "thread_not_found")
        return self._page("messages", found, a)

    def files_info(self, a):
        need(a["file"] in self.files, "file_not_found")
        return {"file": self.files[a["file"]][0]}

    def files_getuploadurlexternal(self, a):
        need(int(a["length"]), "invalid_arguments")
        need(len(a.get("alt_txt", "")) <= 1000, "alt_txt_too_large")
        key = self.add_file(a["filename"], b"", alt_txt=a.get("alt_txt"))["id"]
        return {"file_id": key, "upload_url": f"{self.url}/files/{key}"}

    def files_completeuploadexternal(self, a):
        self._joined(a["channel_id"], writing=True)
        for about, content in (self.files[file["id"]] for file in a["files"]):
            about["thread_ts"] = a.get("thread_ts")
            self.shared.append((a["channel_id"], about["name"], content))
        post = {"type": "message", "user": BOT, "channel": a["channel_id"], "ts": self.ts(), "text": ""}
        post |= {"thread_ts": a["thread_ts"]} if a.get("thread_ts") else {}
        self.file_posts.append(post | {"files": [self.files[file["id"]][0] | file for file in a["files"]]})
        return {}

    def reactions_add(self, a):
        self._joined(a["channel"], writing=True)
        message = self.message(a["channel"], a["timestamp"])
        need(a["name"].isascii(), "invalid_name")
        need((a["name"], BOT) not in message.get("marks", ()), "already_reacted")
        self.mark(message, BOT, a["name"])
        return {}

    def reactions_get(self, a):
        self._joined(a["channel"])
        users, most = {}, self.most_reactors if a.get("full") in ("1", "true") else _PAGE
        for name, user in self.message(a["channel"], a["timestamp"]).get("marks", ()):
            users.setdefault(name, []).append(user)
        found = [{"name": name, "count": len(who), "users": who[:most]} for name, who in users.items()]
        return {"message": {"reactions": found} if found else {}}

    def users_info(self, a):
        return {"user": self._user(a["user"])}

    def users_list(self, a):
        return self._page("members", [u for u in self.users.values() if u["team_id"] == self.team], a)

    def users_conversations(self, a):
        user, private = self._user(a.get("user", BOT))["id"], "private_channel" in a.get("types", "")
        found = [
            channel
            for key, channel in self.channels.items()
            if user in self.members[key]
            and (not channel["is_private"] or (private and BOT in self.members[key]))
        ]
        return self._page("channels", found, a)

    def views_open(self, a):
        need(a["trigger_id"] in self.triggers, "invalid_trigger_id")
        trigger = self.triggers[a["trigger_id"]]
        need("used" not in trigger, "exchanged_trigger_id")
        need(self.clock.now() < trigger["until"], "expired_trigger_id")
        check_view(a["view"], "modal")
        takes_files = any(item.get("type") == "file_input" for item in walk(a["view"]))
        need("files:read" in self.scopes or not takes_files, "missing_scope", needed="files:read")
        trigger["used"] = True
        self.private.append((trigger["user"], a["view"] | {"id": f"V{next(self.numbers)}"}))
        return {}

    def views_publish(self, a):
        check_view(a["view"], "home")
        self.homes[self._user(a["user_id"])["id"]] = a["view"]
        return {}

    def _whisper(self, user, body):
        self.pinged |= pings(body) & {user}
        self.private.append((user, body | {"type": "ephemeral", "ts": self.ts()}))

    def _user(self, key):
        need(key in self.users, "user_not_found")
        return self.users[key]

    def _visible(self, key):
        public = key in self.channels and not self.channels[key]["is_private"]
        need(public or BOT in self.members.get(key, ()), "channel_not_found")

    def _joined(self, key, *, writing=False):
        self._visible(key)
        need(BOT in self.members[key], "not_in_channel")
        need(not (writing and self.channels.get(key, {}).get("is_archived")), "is_archived")

    def _history(self, a):
        self._joined(a["channel"])
        hidden = {"marks"} if a.get("include_all_metadata") in ("1", "true") else {"marks", "metadata"}
        here = [m for m in (*self.messages, *self.file_posts) if m["channel"] == a["channel"]]
        here.sort(key=lambda message: message["ts"])
        return [{key: value for key, value in message.items() if key not in hidden} for message in here]

    def _page(self, key, items, arguments):
        start = int(arguments.get("cursor") or 0)
        end = start + min(self.page, int(arguments.get("limit", self.page)))
        more = end < len(items)
        return {
            key: items[start:end],
            "has_more": more,
            "response_metadata": {"next_cursor": str(end) * more},
        }
