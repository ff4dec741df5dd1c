"""Closing the vote, deciding, and abandoning."""

from datetime import date

from bot.commands.catalog.debating import Decide, End
from bot.operations.records import decision_log
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply, done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import Done, Ending
from bot.rules.course.events import Happened
from bot.rules.deciding import votes
from bot.rules.deciding.decisions import Decision, make_decision
from bot.rules.identity import Identity
from bot.rules.judging.rulings import overturned
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import VOTE_PHASES
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import DEFERRED, Answer, Entry, Grade, Resolved, Tally, VoteClosed


def close_vote(scope: Scope, *, reconciled: bool) -> None:
    debate = scope.debate
    if debate.tally is None:
        return
    scope.append(_closed(debate.tally, reconciled=reconciled))
    apply(scope, Happened.VOTES_COUNTED)
    if (
        reconciled
        and not (debate.open_questions or debate.fallen_since_ballot)
        and not (debate.synthesis and debate.synthesis.grade is Grade.NONE)
        and votes.decides_alone(debate.tally, debate.plan.policy.quorum)
    ):
        _keep(scope, make_decision(scope.debate, votes.ACCEPT, "", None), None)


@operation(Decide)
def decide(call: Call, command: Decide, recounted: bool) -> Result:
    scope = gate.change_topic(call, command)
    check_may_decide(call, scope, command.override)
    decision = make_decision(
        scope.debate, command.wording or command.decision, command.reason, call.actor.identity
    )
    if command.defer:
        _defer(scope, call.actor.identity, "by the conductor")
    if scope.course.phase in VOTE_PHASES and (tally := scope.debate.tally):
        # The decision's own post shows that the vote is over, so only a failed recount needs another.
        scope.append(_closed(tally, reconciled=recounted), quiet=recounted)
    entry, record = _keep(scope, decision, command.review)
    return done(scope, f"Decided {scope.debate.id}, and kept it as {record}.", entry)


@operation(End)
def end(call: Call, command: End) -> Result:
    who = call.actor.identity
    if command.abandon and (unseen := gate.handed_over(call, command.topic)):
        permissions.conduct(call, unseen, Power.ABANDON)
        abandon(
            unseen, command.reason or "An unanswered escalation was handed to the admins.", who, defer=True
        )
        settle(unseen)
        return Done(f"Abandoned {unseen.debate.id}.")
    scope = gate.change_topic(call, command)
    check_may_end(call, scope, command.override)
    if scope.debate.mode is Mode.DISCUSSION:
        return done(
            scope, f"Ended {scope.debate.id}.", abandon(scope, command.reason, who, defer=command.defer)
        )
    if not (command.abandon or command.reason):
        settle(scope)
        return Ending(scope.debate)
    if not command.reason:
        raise Refusal("reason_needed", "Abandoning a debate needs a reason. Add --reason.", field="reason")
    entry = abandon(scope, command.reason, who, defer=command.defer)
    return done(scope, f"Abandoned {scope.debate.id}.", entry)


def check_may_decide(call: Call, scope: Scope, override: str = "") -> str:
    return permissions.conduct(call, scope, Power.DECIDE, override)


def check_may_end(call: Call, scope: Scope, override: str = "") -> str:
    return permissions.conduct(call, scope, Power.END, override)


def abandon(scope: Scope, reason: str, by: Identity | None, *, defer: bool) -> Entry:
    if defer:
        _defer(scope, by, "the debate was abandoned")
    apply(scope, Happened.RESOLVE)
    return scope.append(
        Resolved(text="Ended" if scope.plan.mode is Mode.DISCUSSION else "Abandoned", reason=reason),
        CONDUCTOR if by else "",
        by,
    )


def _closed(tally: Tally, *, reconciled: bool) -> VoteClosed:
    return VoteClosed(tally=Tally(counts=tally.counts, verified=reconciled), reconciled=reconciled)


def _defer(scope: Scope, by: Identity | None, why: str) -> None:
    for question in scope.debate.open_questions:
        scope.append(Answer(question=question.id, text=f"{DEFERRED} {why}]"), CONDUCTOR if by else "", by)


def _keep(scope: Scope, decision: Decision, review: date | None) -> tuple[Entry, str]:
    record = decision_log.keep_decision(scope, decision, review)
    ruling = scope.debate.ruling
    named = ruling.goes_against if ruling and ruling.winner == decision.option else ()
    against = overturned(scope.debate, decision.option, named)
    apply(scope, Happened.RESOLVE)
    resolved = Resolved(
        text=decision.text,
        reason=decision.reason,
        record=record.id,
        review_on=record.review_on,
        goes_against=tuple(key for key in against if key not in scope.debate.evidence),
    )
    return scope.append(resolved, CONDUCTOR if decision.by else "", decision.by), record.id
