"""What a command needs from the network. It is fetched first, so that no transaction waits for it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping

from bot.commands.grammar import Command, Fetch, TopicCommand, Upload
from bot.operations.arguing.evidence import before_reading
from bot.operations.records import vectors
from bot.operations.transaction import gate
from bot.operations.transaction.call import Meaning
from bot.rules.arguing.evidence import Reading, check_count
from bot.rules.arguing.thread_links import thread_link
from bot.rules.identity import Actor, person_named
from bot.rules.ids import names_a_record
from bot.rules.refusal import Refusal
from bot.rules.topic.personas import Manifest
from bot.runtime.context import Context
from bot.runtime.conversations import read_again, thread_link_of
from bot.runtime.linked_threads import read_thread
from bot.runtime.worker.catching_up import read_replies
from bot.runtime.worker.recount import recount

_MOST_NAMED = 20
_RECOUNT_SECONDS = 120


async def look_up_people(context: Context, actor: Actor, command: Command) -> dict[str, Actor | None]:
    """Ask the platform about everybody that the command names."""
    platform = actor.workspace.platform
    named = {person.key: person for typed in command.whos() if (person := person_named(typed, platform))}
    if len(named) > _MOST_NAMED:
        raise Refusal("bad_value", f"A command can name at most {_MOST_NAMED} people.")
    if named and platform not in context.chats:
        message = "People cannot be looked up from here. Name a role, or leave a seat open for them to take."
        raise Refusal("unknown_person", message)
    return {key: await context.chats[platform].actor(actor.workspace, key) for key in named}


async def find_meaning(context: Context, actor: Actor, command: Command) -> Meaning | None:
    """Have the embedding model read the question that the command looks up, if there is anything to find."""
    if not (context.meaning_search and (question := command.looks_up())):
        return None
    workspace = await context.transact(actor, lambda call: vectors.has_records(call) and call.workspace_id)
    return await context.meaning_search.of(workspace, question) if workspace else None


async def _read_evidence(context: Context, actor: Actor, command: Command) -> Reading:
    sources = [source for source in command.sources() if source]
    check_count(len(sources))
    if not sources:
        return Reading()
    records = [source for source in sources if isinstance(source, str) and names_a_record(source)]
    hosts, documents, audience = await context.transact(
        actor, lambda call: before_reading(call, command, records)
    )
    unread: list[str] = []
    for source in (source for source in sources if source not in records):
        try:
            if link := thread_link(source):
                thread = await read_thread(context, actor, link, audience)
                documents += thread.documents
                unread += thread.unread
            else:
                documents.append(await context.sources.read(source, allowed_hosts=hosts))
        except Refusal as refusal:
            unread.append(refusal.message)
    return Reading(tuple(documents), tuple(unread))


async def _read_personas(context: Context, _: Actor, command: Command) -> Manifest | None:
    uploads = [source for source in command.sources() if isinstance(source, Upload)]
    if len(uploads) > 1:
        raise Refusal("bad_value", "Attach one manifest at a time.")
    return await context.sources.personas(uploads[0]) if uploads else None


async def _recount_votes(context: Context, actor: Actor, command: Command) -> bool:
    """Read the thread too: once the topic is decided, a reply that Moot missed can no longer be kept."""
    assert isinstance(command, TopicCommand)  # noqa: S101
    topic = await context.transact(actor, lambda call: gate.prepare_change(call, command).row.id)
    await read_replies(context, actor.workspace.platform, topic)
    try:
        return await asyncio.wait_for(recount(context, topic), _RECOUNT_SECONDS) is None
    except TimeoutError:
        return False


FETCHERS: Mapping[Fetch, Callable[[Context, Actor, Command], Awaitable[object]]] = {
    Fetch.EVIDENCE: _read_evidence,
    Fetch.PERSONAS: _read_personas,
    Fetch.VOTES: _recount_votes,
    Fetch.CONVERSATION: read_again,
    Fetch.THREAD_LINK: thread_link_of,
}
