"""Filling a workspace's decision log."""

from hashlib import sha256

from bot.cards.rendering import document, reply_card
from bot.operations.records import ask, decision_log
from bot.operations.transaction.call import workspace_id
from bot.rules.arguing.evidence import describe
from bot.rules.deciding.decisions import Decision
from bot.rules.records.record import Origin, Record, as_evidence
from tests.standins.chat import HOME, words


async def keep(world, title, text="", *, channel="", after=(), workspace=HOME):
    """Keep a record as an import would. `after` holds the records that were its evidence."""
    written = f"# {title}\n\n{text}"
    origin = Origin(format="adr", name="adr.md", sha256=sha256(written.encode()).hexdigest(), text=written)
    cited = (describe(as_evidence(record), None, None) for record in after)
    evidence = [item.model_copy(update={"id": f"E{n}"}) for n, item in enumerate(cited, 1)]

    def make(key):
        decision = Decision(text="Agreed.", option=None, status="accepted")
        return Record(id=key, question=title, decision=decision, evidence=evidence, origin=origin)

    def write(session):
        row = decision_log.keep(session, workspace_id(session, workspace, create=True), make, channel=channel)
        return Record.model_validate(row.body)

    return await world.context.database.write(write)


async def decide(world, question, flags="", *, name="ana", choice="pro", **where):
    """Open a debate and decide it, and return its record's id."""
    debate = await world.open(flags, name, question, **where)
    return (await world.do(name, f"decide {debate.id} {choice}", **where)).debate.resolution.record


async def found(world, text, name="ana", **where):
    hits = (await world.do(name, f"search {text}", **where)).hits
    return [hit.id for hit in hits if hit.id.startswith("DR-")]


async def precedents(world, question, name="ana", channel="general", *, sealed=False):
    actor = world.chat.actor_in(name, channel)
    records = await world.dispatcher.transact(
        actor, lambda call: ask.precedents(call, question, sealed=sealed)
    )
    return [record.id for record in records]


async def graph(world, key, walk, name="ana", **where):
    nodes = document(await world.do(name, f"record show {key}", **where))["graph"][walk]
    return [(node["id"] or node["title"], node["depth"]) for node in nodes]


async def shown(world, line, name="ana", **where):
    return words(reply_card(await world.do(name, line, **where)))
