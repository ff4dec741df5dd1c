"""What a seated agent does: turns, answers, reading and judging."""

from bot.commands.catalog.outside_agents import (
    GiveAnswer,
    GiveDissent,
    GiveReview,
    GiveVerdict,
    MoveWatermark,
    PlayTurn,
    PrepareJudging,
    ReadEvidence,
    ReadUnread,
)
from bot.commands.grammar import TopicCommand
from bot.operations.arguing import evidence, questions, turns
from bot.operations.course import status
from bot.operations.deciding import rulings
from bot.operations.tasks import jobs
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import Done
from bot.results.outside_agents import Passage, ToJudge, Watermark
from bot.rules.arguing.evidence import Reading
from bot.rules.course.events import not_now
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import TurnDraft
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.transcript import Notice, Turn
from bot.rules.values import Value, counted, listed, shorten, typed_id
from storage.vocabulary import Phase

PASSAGE_CHARS = 20_000
MAX_JUDGEMENT_CHARS = 20_000


@operation(PlayTurn)
def play_turn(call: Call, command: PlayTurn, reading: Reading) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    side, contest = turns.own_side(debate, who), debate.mode is Mode.DEBATE
    if isinstance(command.draft, TurnDraft) is not contest:
        wanted = "turn" if contest else "stance"
        raise Refusal("bad_value", f"{debate.id} is a {debate.mode}, so send a {wanted}.", field=wanted)
    if reading.unread:
        raise Refusal("unreadable", " ".join(reading.unread), field="evidence")
    brought = evidence.keep_texts(scope, reading.documents, who)
    moves = turns.hand_in(scope, side.name, who, command.draft, short=False, brought=brought)
    settle(scope)
    revealed = (e for e, _ in scope.debate.said(Turn) if e.role == side.name and e.seq > len(debate.entries))
    entry = next(revealed, None)
    news = "The round is revealed." if entry else "It is hidden, and has no id, until every side is in."
    return Done(f"Your turn in {debate.id} is in. {news}", scope.debate, entry, moves)


@operation(GiveAnswer)
def give_answer(call: Call, command: GiveAnswer) -> Result:
    scope = gate.change_topic(call, command)
    question = questions.open_question(scope.debate, command.said.point)
    permissions.act_as(call, scope, scope.debate.role(question.to), Power.ANSWER, about=question.id)
    entry = questions.store_answer(scope, question, question.to, call.actor.identity, command.said)
    return done(scope, f"Answered {question.id} in {scope.debate.id}.", entry)


@operation(GiveDissent)
def give_dissent(call: Call, command: GiveDissent) -> Result:
    scope = gate.change_topic(call, command)
    who = call.actor.identity
    side = turns.own_side(scope.debate, who)
    if scope.debate.phase is not Phase.STALEMATE:
        raise not_now(scope.debate, "A dissent follows a stalemate")
    return turns.dissent(scope, side, who, command.said)


@operation(ReadUnread, writes=False)
def read_unread(call: Call, command: ReadUnread) -> Result:
    scope = gate.read_topic(call, command)
    mark = inboxes.position(scope, inboxes.watermark(scope, call.actor.identity))
    return status.page(call, scope, command.model_copy(update={"after": max(mark, command.after or 0)}))


@operation(MoveWatermark)
def move_watermark(call: Call, command: MoveWatermark) -> Result:
    scope = gate.lock_topic(call, command)
    if command.through > len(scope.entries):
        message = f"{scope.debate.id} has only {counted(len(scope.entries), 'message')}."
        raise Refusal("bad_value", message, field="through")
    name = inboxes.watermark(scope, call.actor.identity)
    inboxes.move_forward(scope, name, command.through)
    return Watermark(scope.debate.id, inboxes.position(scope, name))


@operation(ReadEvidence, writes=False)
def read_evidence(call: Call, command: ReadEvidence) -> Result:
    scope = gate.read_topic(call, command)
    usable, key = scope.debate.usable_evidence, typed_id(command.evidence)
    if key not in usable:
        have = listed(list(usable)) or "none"
        message = f"{scope.debate.id} has no evidence “{shorten(key, 20)}”. It has {have}."
        raise Refusal("unknown_evidence", message, field="evidence")
    text, end = scope.sources({key: usable[key]})[key], command.offset + PASSAGE_CHARS
    return Passage(usable[key], command.offset, text[command.offset : end], end if end < len(text) else None)


@operation(PrepareJudging, writes=False)
def prepare_judging(call: Call, command: PrepareJudging) -> Result:
    scope = _bench(call, command, lock=False)
    debate = scope.debate
    if debate.awaits_replies:
        raise Refusal(
            "wrong_phase", f"{debate.id}'s thread is being read for the ruling. Ask again in a moment."
        )
    if not (debate.unjudged_views or _may_review(debate)):
        raise not_now(debate, "There is nothing to judge")
    orders = [rotation + 1 for rotation in debate.unjudged_views or ()]
    if command.order and command.order not in orders:
        left = listed([str(order) for order in orders]) or "none"
        raise Refusal("bad_value", f"The orders left to judge are: {left}.", field="order")
    return ToJudge(
        debate.id,
        (debate.plan.policy.record_language if orders else "") or debate.plan.language,
        tuple((n, rulings.frozen_view(scope, n - 1)) for n in orders if command.order in (0, n)),
        jobs.review_brief(scope) if _may_review(debate) and not command.order else None,
    )


@operation(GiveReview)
def give_review(call: Call, command: GiveReview) -> Result:
    scope = gate.admit_change(_bench(call, command, lock=True), command)
    if not _may_review(scope.debate):
        raise not_now(scope.debate, "No review is due")
    _check_length(command.draft)
    rulings.store_review(scope, command.draft)
    return done(scope, f"Your review is in {scope.debate.id}.", scope.entries[-1])


@operation(GiveVerdict)
def give_verdict(call: Call, command: GiveVerdict) -> Result:
    scope = _bench(call, command, lock=True)
    debate, who = scope.debate, call.actor.identity
    view = next((view for view in scope.views() if view.sha256 == command.view), None)
    if view and view.verdict:
        raise Refusal("verdict_final", "That view has its verdict, which cannot be changed.", field="view")
    gate.admit_change(scope, command)
    if debate.phase is not Phase.RULING:
        raise not_now(debate, "No verdict is due")
    if view is None:
        raise Refusal("unknown_view", "No view to be judged has that hash. Copy it exactly.", field="view")
    _check_length(command.draft)
    rulings.store_verdict(scope, view.rotation, command.draft, who.called, preview=False)
    if left := scope.debate.unjudged_views:
        return done(scope, f"Your verdict is in. {counted(len(left), 'order')} still to judge.")
    news = f"The judge is {who.called}, an outside agent. Moot showed it no names, but cannot tell "
    scope.append(Notice(text=news + "what else it knew, or whether it judged each order afresh."))
    settle(scope)
    return Done(
        f"Your last verdict is in, and {debate.id} has its result.", scope.debate, scope.debate.ballot
    )


def _bench(call: Call, command: TopicCommand, *, lock: bool) -> Scope:
    scope = gate.seat_in(call, command, lock=lock)
    if not call.actor.identity.same(scope.debate.judge.holder):
        raise Refusal("not_bound", f"Only {scope.debate.id}'s judge can do that.")
    return scope


def _may_review(debate: Debate) -> bool:
    return debate.phase in (Phase.REVIEW, Phase.RULING) and not debate.reviewed


def _check_length(draft: Value) -> None:
    if len(draft.model_dump_json()) > MAX_JUDGEMENT_CHARS:
        raise Refusal("too_long", f"A review or a verdict may not pass {MAX_JUDGEMENT_CHARS:,} characters.")
