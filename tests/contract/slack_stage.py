"""Moot behind the real Slack SDKs, and people who do what Slack's clients would send."""

import re
from copy import deepcopy

from adapters.slack.adapter import SlackAdapter
from adapters.slack.directory import FRESH_FOR
from tests.contract.stage import PEOPLE, Seen, Stage
from tests.standins.slack import reading
from tests.standins.slack.server import SlackServer
from tests.standins.slack.workspace import APP_TOKEN, BOT, BOT_TOKEN, user_id

GENERAL, UNINVITED = "CGENERAL", "CRANDOM"

_NAMES = {"👍": "+1", "👎": "-1", "🤷": "shrug", "🔟": "keycap_ten"}
_NAMES |= {"1": "one", "2": "two", "3": "three", "4": "four", "5": "five"}
_NAMES |= {"6": "six", "7": "seven", "8": "eight", "9": "nine"}
_MALFORMED = ("invalid_blocks", "invalid_arguments", "msg_blocks_too_long", "msg_too_long", "missing_scope")


class SlackStage(Stage):
    def __init__(self, url, **policy):
        super().__init__(url, **policy)
        self.slack, self.adapter, self._latest = SlackServer(self.clock), None, None
        self._conversation = None
        for name in PEOPLE:
            self.slack.add_user(name, is_admin=name == PEOPLE[-1])
        self.slack.add_channel(GENERAL, [*PEOPLE, "moot"])
        self.slack.add_channel(UNINVITED, PEOPLE)

    async def __aenter__(self):
        await self.slack.__aenter__()
        return await super().__aenter__()

    async def __aexit__(self, *_):
        await super().__aexit__()
        await self.slack.__aexit__()
        assert not [refusal for refusal in self.slack.refusals if refusal[1] in _MALFORMED]

    async def attach(self):
        tokens = {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN}
        self.adapter = SlackAdapter(self.context, **tokens, api_url=self.slack.api_url)
        await self.adapter.start()

    async def detach(self):
        await self.adapter.close()
        self.slack.socket = None

    async def quiet(self):
        await self.adapter.idle()

    def mention(self, name):
        return f"<@{user_id(name)}>"

    def moment(self, at):
        return f"{at:%Y-%m-%d %H:%M} UTC"

    async def lives_in(self, name, zone):
        self.slack.users[user_id(name)]["tz"] = zone
        await self.restart()  # So that the profile is read afresh.

    def sent_file(self, seen):
        return self.slack.shared[-1][2].decode()

    async def command(self, name, line, *, files=None, invited=True, channel=None):
        channel, user = channel or (GENERAL if invited else UNINVITED), user_id(name)
        if files:  # A slash command cannot carry files, so people mention Moot.
            return await self.write(name, f"{self.mention('moot')} {_escaped(line)}", channel, files=files)
        payload = {"command": "/debate", "text": _escaped(line), "team_id": self.slack.team, "user_id": user}
        payload |= {"channel_id": channel, "trigger_id": self.slack.trigger(user)}
        return await self._act(
            user, "slash_commands", payload | {"response_url": self.slack.response_url(user, channel)}
        )

    async def repeat(self):
        await self.slack.deliver(*self._latest, attempt=1)
        await self.settle()

    async def say(self, name, text, *, in_dm, files=None):
        if in_dm:
            return await self.write(name, _escaped(text), self.slack.dm(user_id(name)), files=files)
        text = f"{self.mention('moot')} {_escaped(text)}"
        return await self.write(name, text, GENERAL, self._root(), files=files)

    def add_person(self, name):
        self.slack.add_user(name)
        self.slack.members[GENERAL].add(user_id(name))

    async def remove_person(self, name):
        self.slack.add_user(name, deleted=True)
        self.slack.members[GENERAL].discard(user_id(name))
        await self.advance(seconds=FRESH_FOR.total_seconds())

    async def reply(self, name, text, *, files=None):
        number = len(self.slack.messages)
        answer = await self.write(name, _escaped(text), GENERAL, self._root(), files=files)
        return self.slack.messages[number], answer

    async def edit(self, name, message, text):
        before = deepcopy(message)
        message.update(text=_escaped(text), edited={"user": user_id(name), "ts": self.slack.ts()})
        await self._changed("message_changed", before, message=message)

    async def delete(self, name, message):
        self.slack.messages.remove(message)
        await self._changed("message_deleted", message, deleted_ts=message["ts"])

    async def chatter_elsewhere(self, name, texts):
        root = self.slack.write(user_id(name), GENERAL, text="Lunch?")
        for text in texts:
            await self.write(name, text, GENERAL, root["ts"])
            await self.edit(name, self.slack.messages[-1], f"{text}!")
            await self.delete(name, self.slack.messages[-1])

    async def converse(self, lines):
        first, self._conversation = len(self.slack.messages), None
        for name, text, *files in lines:
            await self.write(name, _escaped(text), GENERAL, self._conversation, files=files and files[0])
            self._conversation = self.slack.messages[first]["ts"]
        self.slack.messages[first]["thread_ts"] = self._conversation
        return self.slack.messages[first:]

    async def menu(self, name, message, label):
        return await self.shortcut(name, message, label.lower().replace(" ", "_"))

    def _root(self):
        return self._conversation or self.channel()[-1].handle["ts"]

    def platform_calls(self):
        return len(self.slack.calls)

    async def _changed(self, subtype, before, **more):
        where = {"channel": before["channel"], "channel_type": "channel", "ts": self.slack.ts()}
        await self.event("message", subtype=subtype, hidden=True, previous_message=before, **where, **more)

    async def write(self, name, markup, channel, thread=None, *, files=None):
        """Post a message as it goes over the wire. `files` may also be a list of Slack's file objects."""
        attached = {"files": self._attached(files), "subtype": "file_share"} if files else {}
        message = self.slack.write(user_id(name), channel, thread, text=markup, **attached)
        about = self.slack.channels.get(channel)
        event = message | {
            "channel_type": "im" if not about else "group" if about["is_private"] else "channel"
        }
        if about and f"<@{BOT}>" in markup:  # Slack sends both.
            await self.slack.deliver("events_api", self.slack.callback(event))
            event = message | {"type": "app_mention"}
        return await self._act(user_id(name), "events_api", self.slack.callback(event))

    async def press(self, name, seen, label):
        user, source = user_id(name), seen.handle
        button = next(b for b in reading.buttons(source["blocks"]) if b["text"]["text"] == label)
        payload = self._interaction("block_actions", user) | {"actions": [button | {"block_id": "b"}]}
        if source["type"] == "home":
            return await self._act(
                user, "interactive", payload | {"container": {"type": "view"}, "view": source}
            )
        channel, ephemeral = source["channel"], source["type"] == "ephemeral"
        container = {"type": "message", "channel_id": channel, "message_ts": source["ts"]}
        container |= {"thread_ts": source["thread_ts"]} if source.get("thread_ts") else {}
        live = None if ephemeral else self.slack.message(channel, source["ts"])
        payload |= {"container": container | {"is_ephemeral": ephemeral}, "channel": {"id": channel}}
        payload |= {"response_url": self.slack.response_url(user, channel, live or source)}
        return await self._act(user, "interactive", payload | ({"message": live} if live else {}))

    async def shortcut(self, name, message, callback="debate_this"):
        user, channel = user_id(name), message["channel"]
        payload = self._interaction("message_action", user) | {"callback_id": callback}
        payload |= {"channel": {"id": channel}, "response_url": self.slack.response_url(user, channel)}
        return await self._act(user, "interactive", payload | {"message": message})

    async def submit(self, name, form, values, *, files=None):
        view, state = form.handle, {}
        assert set(values) <= set(form.blanks), f"The form has only {list(form.blanks)}"
        for block in _inputs(view):
            key, element = block["block_id"], block["element"]
            entered = self._entered(element, values.get(key, form.blanks[key]), files)
            assert block["optional"] or any(entered.values()), f"Slack would not send it without {key}"
            state[key] = {element["action_id"]: {"type": element["type"], **entered}}
        payload = self._interaction("view_submission", user_id(name))
        return await self._act(
            user_id(name),
            "interactive",
            payload | {"view": view | {"state": {"values": state}}},
            form,
            values,
        )

    async def react(self, name, seen, emoji, *, added=True):
        tones = [f"::skin-tone-{ord(c) - 0x1F3FB + 2}" for c in emoji if "🏻" <= c <= "🏿"]
        reaction = emoji if emoji.isascii() else _NAMES[emoji[0]] + "".join(tones)
        message = self.slack.message(seen.handle["channel"], seen.handle["ts"])
        self.slack.mark(message, user_id(name), reaction, added=added)
        await self.event(
            "reaction_added" if added else "reaction_removed",
            user=user_id(name),
            reaction=reaction,
            item_user=message["user"],
            item={"type": "message", "channel": message["channel"], "ts": message["ts"]},
        )

    async def event(self, kind, **fields):
        await self.slack.deliver("events_api", self.slack.callback({"type": kind, **fields}))
        if self.worker:
            await self.settle()

    async def open_home(self, name):
        await self.event("app_home_opened", user=user_id(name), tab="home")
        return self.home(name)

    def home(self, name):
        return self._seen(self.slack.homes[user_id(name)])

    def close_dms(self, name):
        self.slack.closed_dms.add(user_id(name))

    def channel(self, key=GENERAL):
        return [self._seen(m) for m in self._moots(key) if m.get("thread_ts", m["ts"]) == m["ts"]]

    def thread(self, root=None):
        root = root or self._root()
        return [self._seen(m) for m in self._moots(GENERAL) if m.get("thread_ts") == root != m["ts"]]

    def dms(self, name):
        return [self._seen(message) for message in self._moots(f"D{user_id(name)}")]

    def pinged(self):
        return {self._names().get(key, key) for key in self.slack.pinged}

    async def _act(self, user, kind, payload, form=None, typed=None):
        """Deliver it, and return what the person was shown in answer, as one `Seen`."""
        before, self._latest = len(self.slack.private), (kind, payload)
        ack = await self.slack.deliver(kind, payload)
        if self.worker:
            await self.settle()
        if ack:
            assert ack["response_action"] == "errors"
            assert set(ack["errors"]) <= set(form.blanks)
            words = [form.text, *(f"{blank}: {error}" for blank, error in ack["errors"].items())]
            return Seen("\n".join(words), blanks=form.blanks | typed, handle=form.handle)
        shown = [item for who, item in self.slack.private[before:] if who == user and not _is_notice(item)]
        if len(shown) < 2:
            return self._seen(shown[0]) if shown else Seen("")
        return self._seen(shown[-1] | {"blocks": [block for item in shown for block in item["blocks"]]})

    def _seen(self, item):
        blocks, characters = item["blocks"], {name: c for c, name in _NAMES.items()}
        seeded = [characters[name] for name, user in item.get("marks", ()) if user == BOT]
        return Seen(
            reading.words(blocks, self._names()),
            [button["text"]["text"] for button in reading.buttons(blocks)],
            {block["block_id"]: _initial(block["element"]) for block in _inputs(item)},
            [f"{c}\ufe0f\u20e3" if c.isdigit() else c for c in seeded],
            deepcopy(item),
        )

    def _entered(self, element, value, files):
        if element["type"] == "file_input":
            return {"files": self._attached(files or {})}
        if element["type"] == "users_select":
            return {"selected_user": value.strip("<@>") or None}
        if element["type"] == "multi_users_select":
            return {"selected_users": [who.strip("<@>") for who in value.split(",") if who]}
        if element["type"] == "multi_static_select":
            return {"selected_options": [o for o in element["options"] if o["value"] in value.split(",")]}
        if element["type"] == "static_select":
            options = {option["value"]: option for option in element["options"]}
            return {"selected_option": options[value] if value else None}
        assert len(value) <= 3000, "Slack's inputs hold no more"
        return {"value": value or None}

    def _attached(self, files):
        return files if isinstance(files, list) else [self.slack.add_file(*file) for file in files.items()]

    def _interaction(self, kind, user):
        who = {
            "user": {"id": user, "team_id": self.slack.users[user]["team_id"]},
            "team": {"id": self.slack.team},
        }
        return {"type": kind, "trigger_id": self.slack.trigger(user), **who}

    def _moots(self, channel):
        return [m for m in self.slack.messages if (m["user"], m["channel"]) == (BOT, channel)]

    def _names(self):
        return {key: user["profile"]["display_name"] for key, user in self.slack.users.items()}


def _is_notice(item):
    """A DM from the outbox, which may arrive beside a reply."""
    return not item.get("metadata", {}).get("event_payload", {}).get("key", "reply").startswith("reply")


def _escaped(text):
    """Everything but the people that the client's picker put in."""
    escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"&lt;(@U\w+)&gt;", r"<\1>", escaped)


def _inputs(view):
    return [block for block in view["blocks"] if block["type"] == "input"]


def _initial(element):
    if "initial_user" in element:
        return f"<@{element['initial_user']}>"
    return element.get("initial_value") or element.get("initial_option", {}).get("value", "")
