"""People's replies in a thread, as Moot hears them."""

from datetime import UTC, datetime
from decimal import Decimal

from adapters.slack import files, markup
from adapters.slack.api import Api, Json
from adapters.slack.directory import Directory
from bot.ports.chat import Place, ThreadMessage
from bot.rules.identity import Identity

_WRITTEN = (None, "file_share", "thread_broadcast", "me_message")


def is_by_person(message: Json, bot: str) -> bool:
    by_bot = "bot_id" in message or message.get("user") in (None, bot, "USLACKBOT")
    return message.get("subtype") in _WRITTEN and not by_bot


async def thread_message(api: Api, directory: Directory, message: Json) -> ThreadMessage:
    text, person, edited = message.get("text", ""), message["user"], message.get("edited")
    mentioned = markup.people_in(text)
    names = await directory.names({person, *mentioned})
    addressed = markup.after_mention(text, directory.bot) if directory.bot in mentioned else None
    # A file that was deleted stays in its message as a tombstone.
    attached = [file for file in message.get("files", ()) if file.get("mode") != "tombstone"]
    return ThreadMessage(
        message["ts"],
        Identity(key=person, name=names[person]),
        markup.plain(addressed or "" if text.startswith(f"<@{directory.bot}") else text, names, prose=True),
        None if addressed is None else markup.plain(addressed, names),
        tuple(files.uploads(api, attached)),
        datetime.fromtimestamp(float(edited["ts"]), UTC) if edited else None,
        datetime.fromtimestamp(float(message["ts"]), UTC),
    )


async def written_after(api: Api, directory: Directory, place: Place, after: str) -> list[Json]:
    after = after or "0"
    found = api.each(
        "conversations.replies", "messages", channel=place.channel or "", ts=place.thread or "", oldest=after
    )
    # Slack sends the thread's root whatever `oldest` says, and may repeat it on every page.
    later = {m["ts"]: m async for m in found if Decimal(m["ts"]) > Decimal(after)}
    return [message for message in later.values() if is_by_person(message, directory.bot)]
