"""Closing the vote, deciding, and abandoning."""

from datetime import date

from bot.commands.catalog.debating import Decide, End
from bot.operations.deciding import answers
from bot.operations.deciding import votes as voting
from bot.operations.records import decision_log
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import apply, done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Refused, Result
from bot.results.debates import Done, Ending
from bot.rules.course.events import Happened
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.decisions import PROPOSAL, Decision, as_proposal, favoured, make_decision
from bot.rules.deciding.sign_off import Voice
from bot.rules.identity import Identity
from bot.rules.judging.rulings import overturned
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import DEFERRED, Answer, Entry, Grade, Override, Resolved
from bot.rules.values import listed, shorten


def close_vote(scope: Scope, *, reconciled: bool) -> None:
    if scope.debate.tally is None:
        return
    voting.close(scope, reconciled=reconciled)
    apply(scope, Happened.VOTES_COUNTED)
    debate = scope.debate
    if (
        reconciled
        and not (debate.open_questions or debate.fallen_since_ballot)
        and not (debate.synthesis and debate.synthesis.grade is Grade.NONE)
        and debate.tally
        and votes.decides_alone(debate.tally, debate.plan.policy.quorum)
    ):
        decision = make_decision(debate, votes.ACCEPT, "", None)
        proposed = as_proposal(debate, decision, None)
        if sign_off.not_approving(debate, proposed):
            answers.propose(scope, proposed, None)
        else:
            _keep(scope, decision, None)


@operation(Decide)
def decide(call: Call, command: Decide, recounted: bool) -> Result:
    scope = gate.change_topic(call, command)
    check_may_decide(call, scope, command.override)
    command = _as_proposed(scope.debate, command)
    if not (scope.debate.tally and scope.debate.tally.hidden):
        return _decide(call, scope, command, recounted=recounted)
    # Whether a decision is refused can show which way a secret vote leans, so the vote closes first, and
    # stays closed. What is wrong whatever the count is refused before that.
    if command.decision.casefold() != votes.ACCEPT or favoured(scope.debate):
        blind = make_decision(scope.debate, command.decision, command.reason, call.actor.identity)
        if held := _hold_for_approvers(scope, blind, command):
            return held
    voting.close(scope, reconciled=True)
    apply(scope, Happened.VOTES_COUNTED)
    settle(scope)
    try:
        with call.session.begin_nested():
            return _decide(call, scope, command, recounted=True)
    except Refusal as refusal:
        message = f"The secret vote is now closed. {refusal.cause}"
        return Refused(
            Refusal(refusal.code, message, flags=refusal.flags, hint=refusal.hint, field=refusal.field)
        )


def _decide(call: Call, scope: Scope, command: Decide, *, recounted: bool) -> Result:
    who = call.actor.identity
    decision = make_decision(scope.debate, command.decision, command.reason, who)
    if held := _hold_for_approvers(scope, decision, command):
        return held
    if command.defer:
        _defer(scope, who, "the decision was made without an answer")
    # The decision's own post shows that the vote is over, so only a failed recount needs another.
    voting.close(scope, reconciled=recounted, quiet=recounted)
    override = None
    if missing := sign_off.not_approving(scope.debate, as_proposal(scope.debate, decision, None)):
        override = Voice(who=who, text=command.override)
        action = f"decide without the approval of {listed([person.called for person in missing])}"
        scope.append(Override(action=action, as_role=CONDUCTOR, text=command.override), author=who)
        call.audit("override: decide without every approval", scope.debate.id)
    entry, record = _keep(scope, decision, command.review, override)
    return done(scope, f"Decided {scope.debate.id}, and kept it as {record}.", entry)


def _as_proposed(debate: Debate, command: Decide) -> Decide:
    """The command with what it decides. Confirming a proposal takes its reason and review date too."""
    typed, pending = command.wording or command.decision, sign_off.proposal(debate)
    if command.proposal and not (pending and pending[0].seq == command.proposal):
        raise Refusal(
            "stale", "That proposal has been replaced, so nothing was done.", hint=f"status {debate.id}"
        )
    if pending:
        proposed, side = pending[1], debate.chosen_side(typed)
        if typed.casefold() in (PROPOSAL, proposed.text.casefold()) or (side and side.name == proposed.role):
            kept = {
                "reason": command.reason or proposed.reason,
                "review": command.review or proposed.review_on,
            }
            command = command.model_copy(update=kept)
            worded = debate.synthesis or debate.settled_fact
            as_voted = worded and worded.text == proposed.text
            typed = votes.ACCEPT if as_voted else debate.handle(proposed.role) or proposed.text
    return command.model_copy(update={"decision": typed})


def _hold_for_approvers(scope: Scope, decision: Decision, command: Decide) -> Refused | None:
    """Refuse a decision that lacks an approval, and put it to those who have not answered it."""
    answers.note_approvers(scope)
    debate = scope.debate
    proposed = as_proposal(debate, decision, command.review)
    missing = sign_off.not_approving(debate, proposed)
    if not missing or command.override:
        return None
    said = [f"{who.called} {sign_off.answer_of(debate, who, proposed)}" for who in missing]
    asked = listed([who.called for who in answers.propose(scope, proposed, decision.by)])
    settle(scope)
    message = f"Not decided: “{shorten(decision.text, 80)}” needs every approval, and {'; '.join(said)}."
    message += f" It has been put to {asked}." if asked else ""
    flags = "To decide without them, add --override REASON, which the record shows."
    return Refused(Refusal("approval_needed", message, flags=flags, field="override"))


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


def _defer(scope: Scope, by: Identity | None, why: str) -> None:
    for question in scope.debate.open_questions:
        inboxes.redraw(scope, question)
        scope.append(Answer(question=question.id, text=f"{DEFERRED} {why}]"), CONDUCTOR if by else "", by)


def _keep(
    scope: Scope, decision: Decision, review: date | None, override: Voice | None = None
) -> tuple[Entry, str]:
    stood = sign_off.sign_off(scope.debate, as_proposal(scope.debate, decision, review), override)
    record = decision_log.keep_decision(scope, decision, review, stood)
    ruling = scope.debate.ruling
    named = ruling.goes_against if ruling and ruling.is_followed_by(decision.option) else ()
    against = overturned(scope.debate, decision.option, named)
    apply(scope, Happened.RESOLVE)
    resolved = Resolved(
        text=decision.text,
        role=decision.option,
        reason=decision.reason,
        record=record.id,
        review_on=record.review_on,
        goes_against=tuple(key for key in against if key not in scope.debate.evidence),
    )
    return scope.append(resolved, CONDUCTOR if decision.by else "", decision.by), record.id
