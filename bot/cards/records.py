"""Records and search, as cards and as JSON."""

from collections.abc import Iterator

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Fields,
    Link,
    Moment,
    Span,
    actions,
    heading,
    joined,
    named,
    small,
    text,
)
from bot.cards.documents import ruling_document
from bot.cards.rendering import Document, content, reply_card
from bot.cards.rulings import labelled, ruling_blocks
from bot.cards.turns import move_in_full
from bot.commands.catalog.records import ListRecords
from bot.results.records import Found, RecordList, RecordShown
from bot.rules.records import Record
from bot.rules.values import counted, shorten


def record_blocks(record: Record) -> list[Block]:
    decision = record.decision
    blocks: list[Block] = [heading(f"{record.id} · {shorten(decision.text, 110)}"), text(record.question)]
    blocks += labelled([("Decision", decision.text), ("Reason", decision.reason)])
    blocks.append(Fields(tuple(_facts(record))))
    cited: set[str] = set()
    if record.ruling:
        blocks += ruling_blocks(record.ruling, record.options, full=True)
        cited = {claim for reason in record.ruling.reasons for claim in reason.claims}
    blocks += [block for claim in record.claims if claim.id in cited for block in move_in_full(claim)]
    blocks += labelled(
        [(f"Dissent by {said.role}", said.text) for said in record.dissents]
        + [(f"Deferred, to {said.role}", said.text) for said in record.deferred]
        + [("To verify", assumption) for claim in record.claims for assumption in claim.assumptions]
        + [("Options", " · ".join(record.options.values()))]
        + [("Evidence", " · ".join(f"{item.id} {item.title}" for item in record.evidence))]
    )
    people = joined(([f"{p.role}: ", named(p.who)] for p in record.participants), " · ")
    notes = [
        "The conductor argued a side." if record.conductor_argued else "",
        phrases.spend_line(record.spend) if record.spend else "",
    ]
    footer = joined(filter(None, [people, *([note] for note in notes if note)]), "\n")
    return [*blocks, small(*footer)] if footer else blocks


def _facts(record: Record) -> Iterator[tuple[str, tuple[Span, ...]]]:
    decision, origin = record.decision, record.origin
    who: list[Span] = ["by ", named(decision.by)] if decision.by else [] if origin else ["by the vote"]
    when: Span = "date unknown"
    if record.decided_at:
        # A file gives only a day, which a time zone must not move.
        when = record.decided_at.date().isoformat() if origin else Moment(record.decided_at)
    yield decision.status.capitalize(), joined(filter(None, [who, [when]]), ", ")
    if record.topic:
        labels = {role: f"{option}:" for role, option in record.options.items()}
        yield "Vote", (phrases.tally_line(record.vote, labels) if record.vote else "none held",)
        debate = Link(record.topic, record.link) if record.link else record.topic
        yield "Debate", (debate, f", {counted(record.rounds, 'round')}")
    if record.review_on:
        yield "Review on", (record.review_on.isoformat(),)
    if origin:
        yield "Imported from", (shorten(origin.name, 120),)


def record_lines(records: RecordList) -> list[Block]:
    lines: list[Block] = [
        text(
            Bold(line.id),
            f" {shorten(line.title, 110)}\n→ {shorten(line.decision, 110)}",
            f" ({line.status}, {line.at.date()})" if line.at else f" ({line.status})",
        )
        for line in records.records
    ]
    return lines or [text("No decisions yet.")]


@reply_card.register
def _shown_card(result: RecordShown, **_: bool) -> Card:
    return Card(result.record.id, tuple(record_blocks(result.record)))


@reply_card.register
def _list_card(result: RecordList, **_: bool) -> Card:
    more = [Button("Older", ListRecords(page=result.page + 1))] if result.more else []
    return Card("Decisions", (*record_lines(result), *actions(*more)))


@reply_card.register
def _found_card(found: Found, **_: bool) -> Card:
    lines = [
        text(
            Bold(f"{hit.id} #{hit.seq}" if hit.seq else hit.id),
            f" {shorten(hit.title, 80)}",
            f" ({hit.status})" if hit.status else "",
            f"\n{hit.excerpt}".rstrip(),
        )
        for hit in found.hits
    ]
    more = [small("There are more. Search for something longer, or within one debate.")] if found.more else []
    return Card("Search", (*(lines or [text(f"Nothing here contains “{found.text}”.")]), *more))


@content.register
def _shown(result: RecordShown) -> Document:
    record = result.record
    return {
        **record.model_dump(),
        "title": record.question,
        "status": result.status,
        "date": record.decided_at and record.decided_at.date(),
        "ruling": ruling_document(record.ruling, record.options),
        "vote": record.vote.counts if record.vote else None,
    }


@content.register
def _list(result: RecordList) -> Document:
    lines = [
        {
            "id": r.id,
            "title": r.title,
            "status": r.status,
            "date": r.at and r.at.date(),
            "decision": r.decision,
        }
        for r in result.records
    ]
    return {"records": lines, "page": result.page, "more": result.more}


@content.register
def _found(result: Found) -> Document:
    return {"hits": result.hits, "more": result.more}
