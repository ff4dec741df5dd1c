"""People's replies in a thread, as Moot hears them."""

import re

import discord

from adapters.discord.reception import uploads
from bot.ports.chat import ThreadMessage
from bot.rules.identity import Identity

_CUSTOM_EMOJI = re.compile(r"<a?(:\w+:)\d+>")
_PERSON_OR_ROLE = re.compile(r"<@[!&]?(\d+)>")


def has_message_content(application: discord.AppInfo | None) -> bool:
    """Whether the switch is on. Asking for the intent without it would close the connection."""
    flags = application.flags if application else discord.ApplicationFlags()
    return flags.gateway_message_content or flags.gateway_message_content_limited


def is_by_person(message: discord.Message) -> bool:
    return not (message.author.bot or message.is_system())


def mention_of_moot(message: discord.Message, me: int) -> re.Match[str] | None:
    # Discord gives every bot a role of the same name, and its picker offers both.
    role = message.guild.self_role if message.guild else None
    return re.search(rf"<@!?{me}>" + (f"|{role.mention}" if role else ""), message.content)


def thread_message(message: discord.Message, me: int) -> ThreadMessage:
    """Without Message Content, a message that does not mention Moot comes with no text and no files."""
    mention = mention_of_moot(message, me)
    addressed = message.content[mention.end() :].lstrip(" :,") if mention else None
    text = addressed or "" if mention and not mention.start() else message.content
    names = {str(user.id): user.display_name for user in message.mentions}
    names |= {str(role.id): role.name for role in message.role_mentions}
    text = _PERSON_OR_ROLE.sub(lambda found: f"@{names.get(found[1], 'somebody')}", text)
    return ThreadMessage(
        str(message.id),
        Identity(key=str(message.author.id), name=message.author.display_name),
        _CUSTOM_EMOJI.sub(r"\1", text),
        addressed,
        tuple(uploads(message.attachments)),
        message.edited_at,
        message.created_at,
    )
