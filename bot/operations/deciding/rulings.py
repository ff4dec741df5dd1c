"""Reviews and rulings, by a model or by a person."""

from bot.commands.catalog.debating import Judge
from bot.commands.words import split_pair
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.arguing import consensus
from bot.rules.course.agenda import facilitator
from bot.rules.course.events import Happened, not_now
from bot.rules.identity import Identity
from bot.rules.judging import round_reviews, rulings
from bot.rules.judging.blind_views import View
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import PAUSE_PHASES, TURN_PHASES
from bot.rules.topic.drafts import Outcome, ProposalDraft, Reason, ReviewDraft, VerdictDraft
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import JUDGE
from bot.rules.topic.transcript import Entry, Review, Ruling
from bot.rules.values import listed, shorten
from storage.vocabulary import Phase

_NO_WINNER = {"too-close": Outcome.TOO_CLOSE, "evidence-missing": Outcome.EVIDENCE_MISSING}


def store_review(scope: Scope, draft: ReviewDraft) -> None:
    """Check and store a review. The last one asks the sides nothing, so it is not posted."""
    review = round_reviews.check_review(draft, scope.debate)
    scope.append(review, JUDGE, scope.debate.judge.holder, quiet=review.last)


def store_proposal(scope: Scope, draft: ProposalDraft, author: Identity | None) -> Entry:
    return scope.append(consensus.check_proposal(draft, scope.debate), facilitator(scope.debate).name, author)


def frozen_view(scope: Scope, rotation: int) -> View:
    return View.model_validate_json(scope.views()[rotation].text)


def store_verdict(scope: Scope, rotation: int, draft: VerdictDraft, model: str, *, preview: bool) -> None:
    verdict = rulings.check_verdict(draft, scope.debate, frozen_view(scope, rotation), rotation)
    scope.views()[rotation].verdict = verdict.model_dump(mode="json") | {"model": model, "preview": preview}


@operation(Judge)
def judge(call: Call, command: Judge) -> Result:
    scope = gate.change_topic(call, command)
    if command.proposal or (scope.debate.mode is Mode.CONSENSUS and command.summary):
        return _propose(call, scope, command)
    if command.option or command.reason:
        return _rule(call, scope, command)
    if command.summary or command.point:
        return _review(call, scope, command)
    permissions.conduct(call, scope, Power.JUMP_TO_RULING, command.override)
    apply(scope, Happened.JUMP)
    return done(scope, f"{scope.debate.id} goes to the {'ruling' if scope.debate.judge.holder else 'vote'}.")


def check_may_propose(call: Call, scope: Scope, override: str = "") -> str:
    debate = scope.debate
    if debate.mode is not Mode.CONSENSUS or debate.phase is not Phase.REVIEW:
        raise not_now(debate, "No proposal is due")
    return permissions.act_as(call, scope, facilitator(debate), Power.PROPOSE, override)


def check_may_rule(call: Call, scope: Scope, override: str = "") -> None:
    permissions.act_as(call, scope, scope.debate.judge, Power.RULE, override)
    if scope.debate.phase is not Phase.RULING:
        raise not_now(scope.debate, "No ruling is due")
    if waiting := [question.id for _, question in scope.debate.awaited_answers]:
        message = f"The ruling waits for the answer to {listed(waiting)}. The conductor can end the wait."
        raise Refusal("wrong_phase", message, hint=f"judge {scope.debate.id}")


def check_may_review(call: Call, scope: Scope, override: str = "") -> None:
    """A person's review is optional, and comes before any side has answered the round."""
    debate = scope.debate
    permissions.act_as(call, scope, debate.judge, Power.REVIEW, override)
    between = debate.phase in PAUSE_PHASES or (debate.phase in TURN_PHASES and not debate.handed_in)
    if not between or debate.reviewed or debate.mode is not Mode.DEBATE:
        raise not_now(debate, "A review comes once after a round, before the next turn")


def _propose(call: Call, scope: Scope, command: Judge) -> Result:
    debate = scope.debate
    check_may_propose(call, scope, command.override)
    draft = ProposalDraft(summary=command.summary, proposal=command.proposal)
    return done(scope, f"Your proposal is in {debate.id}.", store_proposal(scope, draft, call.actor.identity))


def _rule(call: Call, scope: Scope, command: Judge) -> Result:
    debate = scope.debate
    check_may_rule(call, scope, command.override)
    side = debate.chosen_side(command.option)
    outcome = Outcome.WINNER if side else _NO_WINNER.get(command.option.casefold().replace(" ", "-"))
    if outcome is None:
        valid = listed([*(f"{side.name} ({side.option})" for side in debate.sides), *_NO_WINNER], "or")
        raise Refusal(
            "bad_value", f"“{shorten(command.option, 40)}” is no option. Rule {valid}.", field="option"
        )
    if not command.reason:
        raise Refusal("reason_needed", "A ruling needs its reason. Add --reason.", field="reason")
    winner = side.name if side else None
    ruling = Ruling(
        sitting=debate.course.sitting,
        outcome=outcome,
        winner=winner,
        goes_against=rulings.overturned(debate, winner),
        reasons=(Reason(text=command.reason),),
        blind=False,
        without_evidence=not debate.usable_evidence,
    )
    return done(scope, f"Your ruling on {debate.id} is in.", scope.append(ruling, JUDGE, call.actor.identity))


def _review(call: Call, scope: Scope, command: Judge) -> Result:
    debate = scope.debate
    check_may_review(call, scope, command.override)
    asked = [(debate.role(role), text) for role, text in map(split_pair, command.point)]
    points = round_reviews.number_points(debate, [(role.name, text) for role, text in asked if text])
    if len(points) != len(asked):
        message = f"Give each side up to {round_reviews.MAX_POINTS} different points, as pro=QUESTION."
        raise Refusal("bad_value", message, field="point")
    review = Review(round=debate.last_round, text=command.summary, points=points)
    return done(scope, f"Your review is in {debate.id}.", scope.append(review, JUDGE, call.actor.identity))
