"""The answer to `record ask`, as a card and as JSON. Every sentence about a decision is its record's own."""

from collections.abc import Sequence
from dataclasses import replace

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, Button, Card, Span, Typed, actions, joined, named, small, text
from bot.cards.record_parts import Told
from bot.cards.records import brief_blocks
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread.names import Names
from bot.commands.catalog.records import ShowRecord
from bot.results.answers import Answer, Answered
from bot.results.records import Node, RecordShown, Walk
from bot.rules.identity import Identity
from bot.rules.records.record import NOT_IN_FORCE, Record
from bot.rules.records.summary import summary
from bot.rules.text.sentences import asking
from bot.rules.values import counted
from storage.vocabulary import Relation

_CHANNELS_UNKNOWN = (
    "Only imported records were searched. To know which channels are public, Moot's bot must be running, "
    "and whoever made this token must still be in the workspace."
)


def answer_blocks(answer: Answer) -> list[Block]:
    """The record's short card, with the decision of any record that replaced it."""
    told = Told(_as_shown(answer))
    *blocks, byline = brief_blocks(told)
    if not (told.summary.reasons or told.summary.background):
        blocks.append(text("The record gives no reason."))
    for newer in answer.successors:
        if (decision := summary(newer).decision) != newer.question:
            blocks.append(text(Bold(f"{newer.id} decided: "), decision))
    return [*blocks, byline]


def _as_shown(answer: Answer) -> RecordShown:
    """It leaves out a review's note: an answer may be shared, and the note is somebody's own words."""
    record, no_links = answer.record, Walk((), more=False)
    reviews = (replace(answer.review, note=""),) if answer.review else ()
    newer = tuple(
        Node(each.id, each.question, "", None, Relation.SUPERSEDES, record.id, 1)
        for each in answer.successors
    )
    return RecordShown(
        record,
        record.decision.status,
        record.review_on,
        reviews,
        rests_on=no_links,
        supports=no_links,
        supersedes=no_links,
        superseded_by=Walk(newer, more=False),
    )


def shared_card(answer: Answer, by: Identity) -> Card:
    """What the channel sees. It leaves out the question, which was asked in private."""
    key = answer.record.id
    opening = actions(Button(f"Open {key}", ShowRecord(record=key)))
    return Card(
        f"{key} {_title(answer.record)}", (small(named(by), " shared:"), *answer_blocks(answer), *opening)
    )


def _title(record: Record) -> str:
    return asking(record.question, phrases.TITLE_CHARS)


def _others(label: str, answers: Sequence[Answer]) -> list[Block]:
    lines: list[list[Span]] = []
    for answer in answers:
        record = answer.record
        status = f" ({record.decision.status})" if record.decision.status in NOT_IN_FORCE else ""
        lines.append([Bold(record.id), f" {_title(record)}{status}"])
    return [text(*joined([[label], *lines], "\n"))] if lines else []


def _limits(result: Answered) -> list[Block]:
    if result.log_is_empty:
        return [small("To log a decision: ", Typed("record add DECISION --reason TEXT"))]
    if not result.by_meaning:
        return [small("Searched by words only, not by meaning. Try words that the record would use.")]
    if result.unindexed:
        return [small(f"Still indexing: {counted(result.unindexed, 'record')} searched by words only.")]
    return []


@reply_card.register
def _card(result: Answered, *, roomy: bool = False) -> Card:
    if result.records:
        first, *rest = result.records
        blocks = answer_blocks(first)
        if first.record.decision.status not in NOT_IN_FORCE:
            blocks.append(small("No later decision that you can read replaces it."))
        blocks += _others("Also related:", rest)
        shown = [first.record, *first.successors, *(answer.record for answer in rest)]
    else:
        nothing = "No decisions are recorded here yet." if result.log_is_empty else "No record answers that."
        blocks = [text(nothing), *_others("The nearest, which may be about something else:", result.nearest)]
        shown = [answer.record for answer in result.nearest]
    blocks += _limits(result)
    keys = list(dict.fromkeys(record.id for record in shown))
    if not roomy:
        blocks += actions(*(Button(f"Open {key}", ShowRecord(record=key)) for key in keys))
    elif keys:
        blocks.append(small("In full: ", Typed(f"record show {keys[0]}")))
    return Card(result.records[0].record.id if result.records else "No record answers that", tuple(blocks))


def _answer_document(answer: Answer) -> Document:
    record, told = answer.record, summary(answer.record)
    spelled_out, ruling = Names.of_record(record).spelled_out, record.followed_ruling
    return {
        **_line_document(record),
        "conditions": [spelled_out(condition) for condition in ruling.conditions] if ruling else [],
        "reasons": [spelled_out(reason) for reason in told.reasons or [told.background] if reason],
        "against": [spelled_out(point) for point in told.against],
        "rejected": told.rejected,
        "consequences": told.consequences,
        "by": record.decision.by and record.decision.by.called,
        "date": record.decided_at and record.decided_at.date(),
        "superseded_by": [_line_document(newer) for newer in answer.successors],
        "review": answer.review and answer.review.outcome,
        "preview": bool(ruling and ruling.preview),
        "topic": record.topic,
        "link": record.link,
    }


def _line_document(record: Record) -> Document:
    status, decision = record.decision.status, summary(record).decision
    return {"id": record.id, "title": record.question, "status": status, "decision": decision}


@content.register
def _document(result: Answered) -> Document:
    warning = {"warning": _CHANNELS_UNKNOWN} if result.channels_unknown else {}
    return {
        **warning,
        "records": [_answer_document(answer) for answer in result.records],
        "nearest": [_line_document(answer.record) for answer in result.nearest],
        "by_meaning": result.by_meaning,
        "unindexed": result.unindexed,
    }
