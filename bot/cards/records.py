"""Records and search, as cards and as JSON."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import groupby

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
    Typed,
    actions,
    heading,
    joined,
    line,
    named,
    small,
    text,
)
from bot.cards.json_results import ruling_document, vote_documents
from bot.cards.rendering import Document, content, reply_card
from bot.cards.sign_off_lines import sign_off_lines
from bot.cards.thread.moves import move_in_full
from bot.cards.thread.names import Names
from bot.cards.thread.positions import position_blocks
from bot.cards.thread.rulings import labelled, ruling_blocks
from bot.commands.catalog.records import ListRecords, ReviewRecord, ShowRecord
from bot.commands.catalog.reports import ExportRecord
from bot.results.records import Found, Node, RecordLine, RecordList, RecordShown, ReviewAsked
from bot.rules.records.gist import gist
from bot.rules.records.outcomes import Aftermath, Hindsight, Sign, Watch, watchlist
from bot.rules.records.record import Record
from bot.rules.text.sentences import asking, opening
from bot.rules.values import counted, shorten
from storage.vocabulary import RecordStatus

_GLANCE = 8
"""How many lines of a watchlist, reviews or linked records are shown in chat."""

_PASSAGE_CHARS = 600
_ROWS_TOGETHER = 5
_SIGNS = {
    Sign.REVERSAL: "Reverse if",
    Sign.CONDITION: "Only if",
    Sign.TRIGGER: "When",
    Sign.FALSIFIER: "Wrong if",
}


def review_card(record: Record, changed_sources: Sequence[str]) -> Card:
    """Ask a record's owner how it turned out. `changed_sources` are the titles of those that have changed."""
    changed = [("⚠️ Changed since", title) for title in changed_sources]
    blocks = [*_asking(record), *labelled(changed), *_answers(record.id)]
    return Card(f"Did {record.id} hold?", tuple(blocks))


def _asking(record: Record) -> list[Block]:
    decided = f"Decided on {record.decided_at.date()}" if record.decided_at else "Decided"
    return [
        heading(f"Did {record.id} hold?"),
        text(record.question),
        *labelled([(decided, opening(record.decision.text, _PASSAGE_CHARS))]),
        *_watch_blocks(record, watchlist(record), None),
    ]


def _answers(key: str) -> list[Block]:
    buttons = [
        Button(outcome.capitalize(), ReviewRecord(record=key, outcome=outcome.value)) for outcome in Aftermath
    ]
    buttons += [
        Button("Reopen", ReviewRecord(record=key, reopen=True)),
        Button("Record", ShowRecord(record=key)),
    ]
    return [*actions(*buttons), small("With a note: ", Typed(f"record review {key} mixed --note TEXT"))]


def _watch_blocks(record: Record, watched: Sequence[Watch], most: int | None) -> list[Block]:
    lines: list[list[Span]] = [[f"{_SIGNS[w.kind]}: {w.text}"] for w in watched if not w.claim]
    claims = {claim.id: claim for claim in record.claims}
    for key, signs in groupby((watch for watch in watched if watch.claim), lambda watch: watch.claim):
        name = Bold(f"{key} {claims[key].title or opening(claims[key].text)}")
        lines.append([name, *(f" · {_SIGNS[watch.kind]}: {watch.text}" for watch in signs)])
    return _section("Watchlist", lines, most)


def _review_blocks(reviews: Sequence[Hindsight], most: int | None) -> list[Block]:
    lines = [
        line(
            Bold(r.outcome.capitalize()),
            ", said ",
            named(r.by),
            f" on {r.at.date()}",
            r.note and f": {r.note}",
        )
        for r in reversed(reviews)
    ]
    return _section("Reviews", lines, most)


def _walk_blocks(title: str, nodes: Iterable[Node], most: int | None) -> list[Block]:
    def told(node: Node) -> list[Span]:
        notes = [node.status or "", f"through {node.via}" if node.depth > 1 else ""]
        aside = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
        return (
            [Bold(node.id), f" {asking(node.title, phrases.TITLE_CHARS)}{aside}"]
            if node.id
            else [node.title + aside]
        )

    return _section(title, [told(node) for node in nodes], most)


def _section(title: str, lines: Sequence[Sequence[Span]], most: int | None) -> list[Block]:
    shown = [["• ", *filter(None, spans)] for spans in lines[:most]]
    rest = [[f"and {len(lines) - len(shown):,} more"]] if len(shown) < len(lines) else []
    return [text(*joined([[Bold(title)], *shown, *rest], "\n"))] if lines else []


def _record_blocks(shown: RecordShown, *, roomy: bool) -> list[Block]:
    record, decision, most = shown.record, shown.record.decision, None if roomy else _GLANCE
    blocks = phrases.headed(record.id, record.question)
    blocks += _walk_blocks("⚠️ Superseded by", shown.superseded_by.nodes, most)
    if shown.status is not decision.status and not shown.superseded_by.nodes:
        blocks.append(text(Bold(f"⚠️ Now {shown.status}")))

    def fit(passage: str) -> str:
        return passage if roomy or len(passage) <= _PASSAGE_CHARS else opening(passage, _PASSAGE_CHARS)

    told = [("Context", fit(record.context)), ("Decision", decision.text), ("Reason", decision.reason)]
    blocks += labelled([*told, ("Consequences", fit(record.consequences))])
    blocks += labelled(sign_off_lines(record.sign_off)[:most])
    blocks.append(Fields(tuple(_facts(record, shown.status, shown.review_on))))
    blocks += position_blocks(record.positions, {o: o for o in record.options.values()}, full=roomy)
    blocks += _debate_blocks(record)
    blocks += _watch_blocks(record, [watch for watch in watchlist(record) if watch.claim], most)
    blocks += _review_blocks(shown.reviews, most)
    blocks += _walk_blocks("Supersedes", shown.supersedes.nodes, most)
    blocks += _walk_blocks("Rests on", (node for node in shown.rests_on.nodes if node.id), most)
    blocks += _walk_blocks("What rests on it", shown.supports.nodes, most)

    people = joined(
        ([f"{record.options.get(p.role, p.role)}: ", named(p.who)] for p in record.participants), " · "
    )
    notes = [
        "The conductor argued a side." if record.conductor_argued else "",
        phrases.spend_line(record.spend),
    ]
    footer = joined(filter(None, [people, *([note] for note in notes if note)]), "\n")
    return [*blocks, small(*footer)] if footer else blocks


def _debate_blocks(record: Record) -> list[Block]:
    blocks: list[Block] = []
    cited: set[str] = set()
    names = Names.of_record(record)
    if record.synthesis:
        blocks += labelled([(f"Synthesis ({record.synthesis.grade})", record.synthesis.text)])
    if record.ruling:
        blocks += ruling_blocks(record.ruling, record.options, names, full=True)
        cited = {claim for reason in record.ruling.reasons for claim in reason.claims}
    for claim in (claim for claim in record.claims if claim.id in cited):
        blocks += move_in_full(claim, names)
        blocks += [
            small(f"Argued for {record.options.get(s.role, s.role)} · {s.fate}")
            for s in record.standings
            if s.claim == claim.id
        ]
    return blocks + labelled(
        [(f"Dissent by {record.options.get(said.role, said.role)}", said.text) for said in record.dissents]
        + [
            (f"Deferred, to {record.options.get(said.role, said.role)}", said.text)
            for said in record.deferred
        ]
        + [("To verify", assumption) for claim in record.claims for assumption in claim.assumptions]
        + [("Options", " · ".join(record.options.values()))]
        + [("Evidence", " · ".join(f"{item.id} {item.title}" for item in record.evidence))]
    )


def _facts(
    record: Record, status: RecordStatus, review_on: date | None
) -> Iterator[tuple[str, tuple[Span, ...]]]:
    decision, origin = record.decision, record.origin
    who: list[Span] = ["by ", named(decision.by)] if decision.by else [] if origin else ["by the vote"]
    when: Span = "unknown" if origin else "date unknown"
    if record.decided_at:
        # An imported file gives only a day, so do not convert it to the reader's time zone.
        when = record.decided_at.date().isoformat() if origin else Moment(record.decided_at)
    if origin:  # Show these apart: a file's status may have changed since its date.
        yield "Status", (status,)
    yield "Date" if origin else decision.status.capitalize(), joined(filter(None, [who, [when]]), ", ")
    if record.topic:
        labels = {role: f"{option}:" for role, option in record.options.items()}
        yield "Vote", (phrases.tally_line(record.vote, labels) if record.vote else "none held",)
        debate = Link(record.topic, record.link) if record.link else record.topic
        yield "Debate", (debate, f", {counted(record.rounds, 'round')}" if record.rounds else "")
    if review_on:
        yield "Review on", (review_on.isoformat(),)
    if origin:
        yield "Imported from", (origin.name,)


def record_lines(listed: RecordList, *, with_buttons: bool = True) -> list[Block]:
    """Each few rows are followed by the buttons that open them."""
    blocks: list[Block] = []
    for at in range(0, len(listed.records), _ROWS_TOGETHER):
        rows = listed.records[at : at + _ROWS_TOGETHER]
        blocks += map(_row, rows)
        if with_buttons:
            blocks += actions(*(Button(row.id, ShowRecord(record=row.id)) for row in rows))
    if blocks:
        return blocks
    if listed.page > 1:
        return [text(f"There is no page {listed.page:,}. The list ends before it.")]
    return [text("No decision matches." if listed.chosen.flags else "No decisions yet.")]


def _row(row: RecordLine) -> Block:
    decision = shorten(opening(gist(row.decision), phrases.TITLE_CHARS), 2 * phrases.TITLE_CHARS)
    return text(
        Bold(row.id),
        f" {asking(row.title, phrases.TITLE_CHARS)}",
        "" if decision == row.title else f"\n→ {decision}",
        f" ({row.status}, {row.at.date()})" if row.at else f" ({row.status})",
    )


@reply_card.register
def _shown_card(result: RecordShown, *, roomy: bool = False) -> Card:
    return Card(result.record.id, tuple(_record_blocks(result, roomy=roomy)))


@reply_card.register
def _asked_card(result: ReviewAsked, *, roomy: bool = False) -> Card:
    key = result.record.id
    blocks = [*_asking(result.record), *_review_blocks(result.reviews, None if roomy else _GLANCE)]
    blocks += [text(Bold("⚠️ Now superseded"))] if result.status is RecordStatus.SUPERSEDED else []
    blocks += _answers(key) if result.may_answer else [small("Its owner or an admin can answer.")]
    return Card(f"Did {key} hold?", tuple(blocks))


@reply_card.register
def _list_card(result: RecordList, *, roomy: bool = False) -> Card:
    flags, blocks = result.chosen.flags, record_lines(result, with_buttons=not roomy)
    if flags:
        blocks.insert(0, text(Bold("Decisions: "), result.chosen.in_words))
    buttons = []
    if result.page > 1 and result.records:
        buttons.append(Button("Newer", ListRecords(page=result.page - 1, **flags)))
    if result.more:
        buttons.append(Button("Older", ListRecords(page=result.page + 1, **flags)))
    if result.records:
        buttons.append(Button("Get them as a page", ExportRecord(**flags)))
    return Card("Decisions", (*blocks, *actions(*buttons)))


@reply_card.register
def _found_card(found: Found, **_: bool) -> Card:
    lines = [
        text(
            Bold(f"{hit.id} #{hit.seq}" if hit.seq else hit.id),
            f" {asking(hit.title, phrases.TITLE_CHARS)}",
            f" ({hit.status})" if hit.status else "",
            f"\n{hit.evidence} {hit.source}, {hit.location}" if hit.source else "",
            f"\n{hit.excerpt}".rstrip(),
        )
        for hit in found.hits
    ]
    more = [small("There are more. Search for something longer, or within one debate.")] if found.more else []
    return Card("Search", (*(lines or [text(f"Nothing here contains “{found.text}”.")]), *more))


@content.register
def _shown(result: RecordShown) -> Document:
    record = result.record
    walks = {
        "rests_on": result.rests_on,
        "supports": result.supports,
        "supersedes": result.supersedes,
        "superseded_by": result.superseded_by,
    }
    return {
        **record.model_dump(),
        "title": record.question,
        "status": result.status,
        "date": record.decided_at and record.decided_at.date(),
        "ruling": ruling_document(record.ruling, record.options),
        **vote_documents(record.vote, record.ruling, record.options),
        "review_on": result.review_on,
        "watchlist": watchlist(record),
        "reviews": result.reviews,
        "graph": {name: walk.nodes for name, walk in walks.items()}
        | {"more": any(walk.more for walk in walks.values())},
    }


@content.register
def _asked(result: ReviewAsked) -> Document:
    record = result.record
    return {
        "id": record.id,
        "status": result.status,
        "watchlist": watchlist(record),
        "reviews": result.reviews,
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
