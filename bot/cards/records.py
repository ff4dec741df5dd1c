"""Records and search, as cards and as JSON."""

from collections.abc import Sequence
from itertools import islice

from bot.cards import phrases
from bot.cards.actions import action_line, add_button
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Fields,
    Typed,
    actions,
    heading,
    joined,
    small,
    text,
)
from bot.cards.json_results import ruling_document, vote_documents
from bot.cards.record_parts import SUPERSEDED_BY, Line, Told, first, review_lines, watch_lines
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread.rulings import labelled
from bot.commands.catalog.records import ListRecords, ReviewRecord, ShowRecord
from bot.commands.catalog.reports import ExportRecord
from bot.results.records import Found, RecordLine, RecordList, RecordShown, ReviewAsked
from bot.rules.records.gist import in_brief
from bot.rules.records.outcomes import Aftermath, watchlist
from bot.rules.records.record import Record
from bot.rules.text.sentences import asking, opening
from bot.rules.values import shorten
from storage.vocabulary import RecordStatus

_GLANCE = 8
"""How many earlier reviews are shown in chat."""

_PASSAGE_CHARS = 600
_ROWS_TOGETHER = 5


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
        *_section("Open actions", [action_line(action) for action in record.actions if action.is_open]),
        *_section("Watchlist", watch_lines(record)),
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


def _section(title: str, lines: Sequence[Line]) -> list[Block]:
    if len(lines) > 1:
        return [text(*joined([[Bold(f"{title}:")], *(["• ", *line] for line in lines)], "\n"))]
    return [text(Bold(f"{title}: "), *line) for line in lines]


def _opening(told: Told) -> list[Block]:
    """The heading, and a warning if the record no longer holds and nothing says what replaced it."""
    record, status = told.record, told.shown.status
    blocks = phrases.headed(record.id, record.question)
    if not told.in_force and not told.shown.superseded_by.nodes:
        blocks.append(text(Bold(f"⚠️ Not in force: {status}")))
    return blocks


def _titled(title: str) -> str:
    return f"⚠️ {title}" if title == SUPERSEDED_BY else title


def brief_blocks(told: Told) -> list[Block]:
    """What can be read in twenty seconds."""
    blocks = _opening(told)
    for title, said in told.sections.items():
        if said.brief != [[told.record.question]]:  # A logged decision is its own title.
            blocks += _section(_titled(title), said.brief)
    facts = ([f"{title}: ", *line] for title, line in told.brief_facts.items())
    return [*blocks, small(*joined([told.byline, *facts], "\n"))]


def _whole_blocks(told: Told) -> list[Block]:
    blocks = [*_opening(told), small(*told.byline)]
    for title, said in told.sections.items():
        blocks += _section(_titled(title), said.lines)
        if said.blocks and not said.has_heading:
            blocks.append(text(Bold(f"{title}:")))
        blocks += said.blocks
    facts = tuple((title, tuple(line)) for title, line in told.facts.items())
    return [*blocks, Fields(facts)] if facts else blocks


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
    words = in_brief(row.decision, imported=row.imported)
    decision = shorten(opening(words, phrases.TITLE_CHARS), 2 * phrases.TITLE_CHARS)
    return text(
        Bold(row.id),
        f" {asking(row.title, phrases.TITLE_CHARS)}",
        "" if decision == row.title else f"\n→ {decision}",
        f" ({row.status}, {row.at.date()})" if row.at else f" ({row.status})",
    )


@reply_card.register
def _shown_card(result: RecordShown, *, roomy: bool = False) -> Card:
    key, told = result.record.id, Told(result)
    if roomy or result.details:
        return Card(key, tuple(_whole_blocks(told)))
    buttons = [Button("Details", ShowRecord(record=key, details=True)), add_button(key)]
    newest = (node.id for node in reversed(result.superseded_by.nodes) if node.id)
    buttons += [Button(f"Open {newer}", ShowRecord(record=newer)) for newer in islice(newest, 1)]
    return Card(key, (*brief_blocks(told), *actions(*buttons)))


@reply_card.register
def _asked_card(result: ReviewAsked, *, roomy: bool = False) -> Card:
    key = result.record.id
    reviews = review_lines(result.reviews)
    blocks = [*_asking(result.record), *_section("Reviews", reviews if roomy else first(reviews, _GLANCE))]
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
