"""Reading the chat thread that a link points to, if everybody who reads the debate may read it."""

from collections.abc import Collection

from bot.operations.arguing.evidence import Audience
from bot.ports.chat import ChatError, Threads
from bot.rules.arguing.evidence import CONVERSATION, Document, Reading, check_length
from bot.rules.arguing.thread_links import ThreadLink, may_read, may_share
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.values import tidy
from bot.runtime.context import Context

_MOST_READERS_CHECKED = 50


async def read_thread(context: Context, actor: Actor, link: ThreadLink, audience: Audience) -> Reading:
    chat, platform = context.chats.get(link.platform), link.platform.capitalize()
    if link.platform != actor.workspace.platform or chat is None or not actor.identity.is_person:
        raise _unread(link, f"can be read only for a person who asks in {platform}. Paste its text.")
    if not isinstance(chat, Threads):
        why = f"cannot be read: {platform} does not show Moot a message by its link."
        raise _unread(link, f"{why} Paste its text, or choose “Debate this” on it.")
    if link.message is None:
        raise _unread(link, "is a whole channel. Copy the link of one message in the thread.")
    if not audience.sealed and audience.channel != actor.channel:
        raise _unread(link, "can be added only from the debate's own channel.")

    # One message for every case, so that it does not tell whether a private thread exists.
    not_found = _unread(
        link,
        "is not a thread that everybody in this debate can read. It must be in the debate's own channel, or "
        "in a public one that Moot and the debate's guests are in. Otherwise paste its text.",
    )
    if not may_share(actor, link.channel, sealed=audience.sealed):
        raise not_found
    try:
        readers = set(audience.members)
        if not audience.sealed and audience.channel and audience.channel != link.channel:
            readers.update(await chat.guests(actor.workspace, audience.channel))
        if not await _all_may_read(context, actor, readers, link.channel):
            raise not_found
        thread = await chat.conversation(actor.workspace, link.channel, link.message)
    except ChatError as error:
        raise _unread(link, f"could not be read. {error}") from error
    if thread is None:
        raise not_found

    check_length(link.url, len(thread.text))
    if not (text := tidy(thread.text)):
        raise _unread(link, "holds no text but Moot's own. Attach its files, or name the debate's record.")
    document = Document(f"{CONVERSATION} of {thread.began}", link.url, text, published=thread.began)
    cut = (f"{link.url} after its first {thread.cut_after} messages.",) if thread.cut_after else ()
    return Reading((document,), cut)


async def _all_may_read(context: Context, asker: Actor, people: Collection[str], channel: str) -> bool:
    if len(people) > _MOST_READERS_CHECKED:
        return False
    for key in people:
        person = await context.chats[asker.workspace.platform].actor(asker.workspace, key)
        if person is None or not may_read(person, channel):
            return False
    return True


def _unread(link: ThreadLink, why: str) -> Refusal:
    return Refusal("unreadable", f"{link.url} {why}")
