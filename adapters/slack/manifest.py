"""The Slack app's manifest, and a link that opens Slack's form for a new app with it filled in."""

from typing import Any
from urllib.parse import quote

import yaml

EVENTS_PATH, INSTALL_PATH, REDIRECT_PATH = "/slack/events", "/slack/install", "/slack/oauth_redirect"

SCOPES = {
    "app_mentions:read": "take commands in threads",
    "channels:history": "keep replies in a public thread, or check for a post before sending it again",
    "channels:read": "tell who may see a public channel's debates",
    "chat:write": "post",
    "commands": "offer /debate, “Debate this” and “Record it”",
    "files:read": "read evidence",
    "files:write": "send files",
    "groups:history": "keep replies in a private thread, or check for a post before sending it again",
    "groups:read": "tell who may see a private channel's debates",
    "im:history": "take commands in its DM",
    "im:write": "send DMs",
    "reactions:read": "count votes",
    "reactions:write": "put the choices on a ballot",
    "users:read": "tell names, guests and admins",
}
"""Each bot scope, with what Moot cannot do without it."""

_EVENTS = (
    "app_home_opened",
    "app_mention",
    "app_uninstalled",
    "channel_left",
    "channel_shared",
    "group_left",
    "member_joined_channel",
    "member_left_channel",
    "message.channels",
    "message.groups",
    "message.im",
    "reaction_added",
    "reaction_removed",
    "user_change",
)
_SHORTCUTS = (
    ("Debate this", "debate_this", "Draft a decision from this conversation"),
    ("Record it", "record_it", "Log what this conversation decided"),
)


def manifest(public_url: str = "", *, oauth: bool = False) -> dict[str, Any]:
    """For Socket Mode, or with `public_url` for HTTP. With `oauth`, workspaces install it themselves."""
    url = public_url + EVENTS_PATH
    request_url = {"request_url": url} if public_url else {}
    redirect = {"redirect_urls": [public_url + REDIRECT_PATH]} if oauth else {}
    command = {
        "command": "/debate",
        "description": "Start a debate, or take part in one",
        "usage_hint": "[a question, or help]",
        "should_escape": True,
    }
    return {
        "display_information": {
            "name": "Moot",
            "description": "Debate a decision, vote on the ruling, and keep it with its reasons.",
            "background_color": "#1f3a5f",
        },
        "features": {
            "bot_user": {"display_name": "Moot", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
            "slash_commands": [command | ({"url": url} if public_url else {})],
            "shortcuts": [
                {"name": name, "type": "message", "callback_id": key, "description": description}
                for name, key, description in _SHORTCUTS
            ],
        },
        "oauth_config": {"scopes": {"bot": list(SCOPES)}, **redirect},
        "settings": {
            "socket_mode_enabled": not public_url,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
            "interactivity": {"is_enabled": True, **request_url},
            "event_subscriptions": {"bot_events": list(_EVENTS), **request_url},
        },
    }


def as_yaml(app: dict[str, Any]) -> str:
    return yaml.safe_dump(app, sort_keys=False)


def creation_link(app: dict[str, Any]) -> str:
    return f"https://api.slack.com/apps?new_app=1&manifest_yaml={quote(as_yaml(app), safe='')}"
