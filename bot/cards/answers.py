"""The answer to `record ask`, as a card and as JSON. Every sentence about a decision is its record's own."""

from collections.abc import Sequence

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Link,
    Span,
    Typed,
    actions,
    joined,
    named,
    small,
    text,
)
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread.names import Names
from bot.commands.catalog.records import ShowRecord
from bot.results.answers import Answer, Answered, Shared
from bot.rules.identity import Identity
from bot.rules.records.gist import gist
from bot.rules.records.record import Record
from bot.rules.records.summary import summary
from bot.rules.text.sentences import asking
from bot.rules.values import counted, shorten
from storage.vocabulary import RecordStatus

_NOT_IN_FORCE = {
    RecordStatus.PROPOSED: "Only proposed",
    RecordStatus.REJECTED: "Rejected",
    RecordStatus.DEPRECATED: "Deprecated",
    RecordStatus.SUPERSEDED: "Superseded",
}
_REJECTED_CHARS = 300
_CHANNELS_UNKNOWN = (
    "Only imported records were searched. To know which channels are public, Moot's bot must be running, "
    "and whoever made this token must still be in the workspace."
)


def answer_blocks(answer: Answer) -> list[Block]:
    """One record in full enough to answer "why did we…?"."""
    record, told = answer.record, summary(answer.record)
    spelled_out = Names.of_record(record).spelled_out
    blocks = [*phrases.headed(record.id, record.question), *_warnings(answer)]
    lines = [
        _points("Decision", [] if told.decision == record.question else [told.decision]),
        _points("Why", [spelled_out(reason) for reason in told.reasons]),
        _points("Background", [] if told.reasons else [told.background]),
        _points("Against", [spelled_out(point) for point in told.against]),
        _points("Consequences", [] if told.against else [told.consequences]),
        _points("Instead of", [shorten(" · ".join(told.rejected), _REJECTED_CHARS)]),
    ]
    if not (told.reasons or told.background):
        lines.append(["The record gives no reason."])
    return [*blocks, text(*joined(filter(None, lines), "\n")), small(*_circumstances(answer))]


def shared_card(answer: Answer, by: Identity) -> Card:
    """What the channel sees. It leaves out the question, which was asked in private."""
    key = answer.record.id
    opening = actions(Button(f"Open {key}", ShowRecord(record=key)))
    return Card(
        f"{key} {_title(answer.record)}", (small(named(by), " shared:"), *answer_blocks(answer), *opening)
    )


def _points(label: str, points: Sequence[str]) -> list[Span]:
    if len(points) > 1:
        return [Bold(f"{label}:"), *(f"\n• {point}" for point in points)]
    return [Bold(f"{label}: "), points[0]] if any(points) else []


def _warnings(answer: Answer) -> list[Block]:
    if answer.successors:
        return [
            text(Bold(f"⚠️ Replaced by {newer.id}"), f" {_title(newer)}", _decided(newer))
            for newer in answer.successors
        ]
    warning = _NOT_IN_FORCE.get(answer.record.decision.status)
    return [text(Bold(f"⚠️ {warning}"))] if warning else []


def _circumstances(answer: Answer) -> tuple[Span, ...]:
    """Who and when, whether it still holds, and where it came from."""
    record, review = answer.record, answer.review
    parts: list[list[Span]] = []
    if record.decision.by:
        parts.append(["Recorded by " if record.logged_at else "Decided by ", named(record.decision.by)])
    elif not record.origin:
        parts.append(["Decided by the vote"])
    if record.decided_at:
        parts.append([record.decided_at.date().isoformat()])
    if record.decision.status not in _NOT_IN_FORCE:
        parts.append(["Nothing here replaces it"])
    if review:
        parts.append([f"Reviewed on {review.at.date()}: {review.outcome}"])
    if record.followed_ruling and record.followed_ruling.preview:
        parts.append(["The ruling was a small model's preview"])
    if record.topic:
        parts.append([Link(record.topic, record.link) if record.link else record.topic])
    if record.origin:
        parts.append([record.origin.name])
    return joined(parts, " · ")


def _title(record: Record) -> str:
    return asking(record.question, phrases.TITLE_CHARS)


def _decided(record: Record) -> str:
    decision = gist(record.decision.text)
    return "" if decision == record.question else f"\n→ {decision}"


def _others(label: str, answers: Sequence[Answer]) -> list[Block]:
    lines: list[list[Span]] = []
    for answer in answers:
        record = answer.record
        status = f" ({record.decision.status})" if record.decision.status in _NOT_IN_FORCE else ""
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
        blocks = [*answer_blocks(first), *_others("Also related:", rest)]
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


@reply_card.register
def _shared(result: Shared, **_: bool) -> Card:
    return Card("Shared", (text(f"Shared {result.answer.record.id}."),))


@content.register
def _shared_document(result: Shared) -> Document:
    return _answer_document(result.answer)


def _answer_document(answer: Answer) -> Document:
    record, told = answer.record, summary(answer.record)
    spelled_out = Names.of_record(record).spelled_out
    return {
        **_line_document(record),
        "reasons": [spelled_out(reason) for reason in told.reasons or [told.background] if reason],
        "against": [spelled_out(point) for point in told.against],
        "rejected": told.rejected,
        "consequences": told.consequences,
        "by": record.decision.by and record.decision.by.called,
        "date": record.decided_at and record.decided_at.date(),
        "superseded_by": [_line_document(newer) for newer in answer.successors],
        "review": answer.review and answer.review.outcome,
        "preview": bool(record.followed_ruling and record.followed_ruling.preview),
        "topic": record.topic,
        "link": record.link,
    }


def _line_document(record: Record) -> Document:
    decision = record.decision
    return {
        "id": record.id,
        "title": record.question,
        "status": decision.status,
        "decision": gist(decision.text),
    }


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
