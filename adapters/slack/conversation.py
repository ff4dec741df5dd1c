"""A thread as a document, for a link to one of its messages."""

from datetime import UTC, datetime

from adapters.slack import markup
from adapters.slack.api import Api, Json, SlackError
from adapters.slack.directory import Directory
from bot.ports.chat import Conversation

_MOST_MESSAGES = 200
_UNSEEN = ("channel_not_found", "not_in_channel", "thread_not_found", "message_not_found")


async def linked(api: Api, directory: Directory, channel: str, digits: str) -> Conversation | None:
    """A permalink ends in its message's timestamp, without the point."""
    ts = f"{digits[:-6]}.{digits[-6:]}"
    try:
        messages, more = await _thread(api, channel, ts)
        # Asked for a reply's thread, Slack gives only that reply.
        if messages and (root := messages[0].get("thread_ts", ts)) != messages[0]["ts"]:
            messages, more = await _thread(api, channel, root)
    except SlackError as error:
        if error.code in _UNSEEN:
            return None
        raise
    if not messages:
        return None
    text = await _as_text(
        directory, [message for message in messages if message.get("user") != directory.bot]
    )
    began = datetime.fromtimestamp(float(messages[0]["ts"]), UTC).date()
    return Conversation(text, began, len(messages) if more else None)


async def _as_text(directory: Directory, messages: list[Json]) -> str:
    people = {message["user"] for message in messages if "user" in message}
    names = await directory.names(people.union(*(markup.people_in(m.get("text", "")) for m in messages)))
    lines = [
        f"{names.get(message.get('user', '')) or message.get('username', 'Somebody')}: {words}"
        for message in messages
        if (words := markup.plain(message.get("text", ""), names, prose=True))
    ]
    return "\n\n".join(lines)


async def _thread(api: Api, channel: str, thread: str) -> tuple[list[Json], bool]:
    """The first messages, and whether there are more."""
    found: dict[str, Json] = {}  # Slack may repeat the root on every page.
    async for message in api.each("conversations.replies", "messages", channel=channel, ts=thread):
        if len(found) == _MOST_MESSAGES:
            return list(found.values()), True
        found[message["ts"]] = message
    return list(found.values()), False
