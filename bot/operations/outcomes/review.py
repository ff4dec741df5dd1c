"""`record review`: saying whether a decision held, and reopening it."""

from contextlib import suppress
from dataclasses import replace

from bot.commands.catalog.debating import Start
from bot.commands.catalog.records import ReviewRecord
from bot.operations.course import start
from bot.operations.records.action_rows import with_actions
from bot.operations.records.find import find_record, hindsight, owns, today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, lock_workspace, operation
from bot.results.base import Result
from bot.results.debates import Done
from bot.results.records import ReviewAsked
from bot.rules.arguing.evidence import Reading
from bot.rules.arguing.options import check_options, without_bars
from bot.rules.identity import Actor
from bot.rules.records.record import Record, as_evidence
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_QUESTION_CHARS
from bot.rules.values import shorten
from storage.tables.records import RecordReviewRow


@operation(ReviewRecord, writes=lambda command: bool(command.outcome or command.reopen))
def review(call: Call, command: ReviewRecord) -> Result:
    row = find_record(call, command.record)
    record, allowed = Record.model_validate(row.body), call.actor.admin or owns(call, row)
    if command.note and not command.outcome:
        hint = f"record review {record.id} held --note TEXT"
        raise Refusal(
            "missing_value", "Say whether it held, failed or was mixed.", hint=hint, field="outcome"
        )
    if not (command.outcome or command.reopen):
        return ReviewAsked(
            with_actions(call.session, row.id, record), row.status, hindsight(call, row), allowed
        )
    if not allowed:
        raise Refusal(
            "not_owner", f"Only whoever decided {record.id}, its conductor or an admin can review it."
        )
    if not owns(call, row):
        call.audit("review", record.id)
    if command.outcome:
        author = call.actor.identity.model_dump(mode="json")
        call.session.add(
            RecordReviewRow(
                record_id=row.id, outcome=command.outcome, note=command.note, author=author, at=call.now
            )
        )
    if row.review_on and row.review_on <= call.now.date():  # An early review leaves the date standing.
        row.review_on = None
    if command.reopen:
        return _reopen(call, today(row), *gate.home(call, row))
    return Done(f"Noted beside {record.id}: {command.outcome}.")


def _reopen(call: Call, record: Record, channel: str, sealed: bool) -> Result:
    """Start a new debate where the record was decided. Elsewhere, posting it as evidence could leak it."""
    actor = call.actor if sealed else _in_channel(call.actor, channel, record.id)
    question = record.question
    if len(question) > MAX_QUESTION_CHARS:
        question = shorten(question, MAX_QUESTION_CHARS)
    call = replace(call, actor=actor)

    lock_workspace(call.session, call.workspace_id)  # Two presses of the button must not both find nothing.
    if key := gate.now_debating(call, question, sealed=sealed):
        raise Refusal("duplicate", f"{key} is debating that question already.", hint=f"status {key}")
    again = Start(question=question, option=_options(record), sealed=sealed)
    return start.start(call, again, Reading((as_evidence(record),)))


def _in_channel(actor: Actor, channel: str, key: str) -> Actor:
    if not (channel or actor.channel):
        hint = f"record review {key} --reopen"
        raise Refusal(
            "needs_channel", f"{key} has no channel. Reopen it in the one that should debate it.", hint=hint
        )
    if channel in ("", actor.channel):
        return replace(actor, thread=None)
    if not actor.is_in(channel):
        raise Refusal("not_in_channel", f"{key} belongs to another channel. Join that channel to reopen it.")
    # From elsewhere, a private channel cannot be told from one that is shared with another organisation.
    confined = actor.confined or not (actor.public is None or channel in actor.public)
    return replace(actor, channel=channel, thread=None, confined=confined, obstacle="")


def _options(record: Record) -> tuple[str, ...]:
    """The record's options, or none if it has too few or too many for a debate, as an import may."""
    with suppress(Refusal):
        return check_options(map(without_bars, record.options.values()))
    return ()
