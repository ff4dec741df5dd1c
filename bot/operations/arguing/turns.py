"""Handing in a turn, whoever wrote it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from bot.commands.catalog.debating import Argue
from bot.commands.words import split_pair
from bot.operations.arguing import evidence
from bot.operations.arguing.checking import against_evidence, statement
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.arguing import consensus
from bot.rules.arguing.evidence import Reading, check_count
from bot.rules.arguing.turns import Doubtful, Rejected, check_turn, check_unplaced, duties
from bot.rules.course.briefs import Signal
from bot.rules.course.events import not_now
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.text.quotes import Source
from bot.rules.topic.debate import TURN_PHASES, Debate
from bot.rules.topic.drafts import (
    AnswerDraft,
    ArgumentDraft,
    AttackDraft,
    GroundDraft,
    SortedTurn,
    StanceDraft,
    TurnDraft,
)
from bot.rules.topic.moves import Move, MoveKind
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.remarks import remarks
from bot.rules.topic.roles import Role
from bot.rules.topic.transcript import Dissent, Evidence, Turn
from bot.rules.values import listed
from storage.tables.topics import HeldTurnRow
from storage.vocabulary import Phase, Priority, RoleKind, SignalKind


@operation(Argue)
def argue(call: Call, command: Argue, reading: Reading) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    side = own_side(debate, who, command.role)
    permissions.act_as(call, scope, side, Power.ARGUE, command.override)
    if reading.unread:
        raise Refusal("unreadable", " ".join(reading.unread), field="evidence")
    if command.warned_in and (command.warned_in != debate.course.round or debate.phase not in TURN_PHASES):
        raise stale_round(debate, command.warned_in)
    if debate.phase is Phase.STALEMATE:
        evidence.store(scope, reading, side.name, who)
        said = AnswerDraft(point="", text=command.text, grounds=grounds(command.quote))
        return dissent(scope, side, who, said, warrant=command.why, falsifier=command.wrong_if)
    draft = _draft(command, debate, side) if debate.mode is Mode.DEBATE else _stance(command, debate)
    brought = evidence.keep_texts(scope, reading.documents, who)
    remark = (
        command.remark if any(r.id == command.remark and who.same(r.who) for r in remarks(debate)) else ""
    )
    if earlier := _take_back(scope, side.name, who):
        brought = list({item.sha256: item for item in (*earlier.evidence, *brought)}.values())
        if any(move.text == command.text for move in earlier.moves):
            remark = remark or earlier.remark
    moves = hand_in(scope, side.name, who, draft, short=True, brought=brought, remark=remark)
    if _wants_warning(command, moves, debate):
        turn = Turn(round=debate.course.round, phase=debate.phase, moves=moves, remark=remark)
        raise Doubtful(debate.id, turn)
    hidden = bool(scope.debate.awaited_sides)
    news = f"Your turn in {debate.id} is {'replaced' if earlier else 'in'}."
    waiting = "It stays hidden until every side is in." if hidden else "The round is complete."
    return replace(done(scope, f"{news} {waiting}", moves=moves), replaceable=hidden and who.is_person)


def _wants_warning(command: Argue, moves: Sequence[Move], debate: Debate) -> bool:
    """Whether to hold a person's turn back and warn them of an unchecked quote or figure.

    The warning must come first: once a turn is in, its round may be revealed before they can mend it.
    """
    if not command.warn_first or command.warned_in:
        return False
    if command.sources() or command.override:  # The warning's buttons could not carry these.
        return False
    return any(move.misquotes or (move.unsourced_figures and debate.usable_evidence) for move in moves)


def stale_round(debate: Debate, number: int | str) -> Refusal:
    message = f"That was for round {number}, and {debate.id} has moved on, so nothing was sent."
    return Refusal("stale", message, hint=f"status {debate.id}")


def own_hidden_turn(scope: Scope, role: str, who: Identity) -> HeldTurnRow | None:
    """The turn that a person has handed in for this round. Only they may see it or replace it."""
    held = (row for row in scope.held_turns if row.role == role and who.is_person)
    return next((row for row in held if who.same(Identity.model_validate(row.author))), None)


def _take_back(scope: Scope, role: str, who: Identity) -> Turn | None:
    """Make room for a person's new turn. If that is refused, the rollback brings this one back."""
    if not (row := own_hidden_turn(scope, role, who)):
        return None
    scope.remove(row)
    scope.session.flush()
    return Turn.model_validate(row.body)


def own_side(debate: Debate, who: Identity, named: str = "") -> Role:
    """The side that somebody argues for: the one that they name, or else the one that they hold."""
    for role in [debate.role(named)] if named else debate.roles_of(who):
        if role.kind is RoleKind.SIDE:
            return role
    hint = f"signal {debate.id} {debate.sides[0].name} TEXT --suggest"
    raise Refusal(
        "not_bound", f"You hold no side in {debate.id}. You can suggest an argument to one.", hint=hint
    )


def check_turn_is_due(debate: Debate, role: str) -> None:
    if debate.phase not in TURN_PHASES:
        raise not_now(debate, "No turn is due")
    if role in debate.handed_in:
        raise Refusal("already_argued", f"Your side's turn in this round of {debate.id} is already in.")


def hand_in(
    scope: Scope,
    role: str,
    author: Identity,
    draft: TurnDraft | StanceDraft,
    *,
    short: bool,
    brought: Sequence[Evidence] = (),
    remark: str = "",
) -> tuple[Move, ...]:
    """Validate a turn whole, and hold it with the evidence that it `brought` until the round is revealed."""
    debate = scope.debate
    check_turn_is_due(debate, role)
    _refuse_if_urgent(inboxes.unread(scope, author), debate)
    new = {f"N{n}": item.model_copy(update={"id": f"N{n}"}) for n, item in enumerate(brought, 1)}
    if new:
        check_count(len(debate.usable_evidence) + len(new))
    quotable = debate.usable_evidence | new
    parts: dict[str, Any] = {
        "round": debate.course.round,
        "phase": debate.phase,
        "evidence": tuple(new.values()),
        "remark": remark,
    }
    if isinstance(draft, StanceDraft):
        stance = partial(
            consensus.check_stance,
            draft,
            debate.phase,
            question=debate.subject,
            as_typed=author.is_person,
            preview=debate.plan.preview,
        )
        turn = Turn(moves=against_evidence(scope, stance, quotable), **parts)
    else:
        owed = duties(debate, role, short=short, as_typed=author.is_person)
        moves = against_evidence(scope, partial(check_turn, draft, owed, question=debate.subject), quotable)
        if isinstance(draft, SortedTurn):
            parts["unplaced"] = against_evidence(scope, partial(check_unplaced, draft), quotable)
        credited = _credits(inboxes.received(scope, author), draft, moves)
        turn = Turn(moves=moves, credits=credited, history=draft.history, scenarios=draft.scenarios, **parts)
    held = HeldTurnRow(
        topic_id=debate.key,
        role=role,
        author=author.model_dump(mode="json"),
        body=turn.model_dump(mode="json"),
    )
    scope.add(held)
    scope.session.flush()
    return turn.moves


def _refuse_if_urgent(unread: tuple[Signal, ...], debate: Debate) -> None:
    urgent = [signal for signal in unread if signal.priority is Priority.H]
    if urgent:
        said = " ".join(f"{signal.sender.called} says: “{signal.text}”" for signal in urgent)
        rejection = Rejected(
            [("unread_signal", f"Read this first. {said} Acknowledge it, then send your turn again.")]
        )
        rejection.hint = f"inbox {debate.id} --ack"
        raise rejection


def _credits(signals: tuple[Signal, ...], draft: TurnDraft, moves: tuple[Move, ...]) -> tuple[Identity, ...]:
    """Credit a suggestion that the turn names, or repeats word for word."""
    named = {key.upper() for key in draft.suggestions_used}
    words = Source("\n".join(f"{move.text}\n{move.warrant}" for move in moves))
    suggestions = (signal for signal in signals if signal.kind is SignalKind.SUGGESTION)
    return tuple(dict.fromkeys(s.sender for s in suggestions if s.id in named or words.find(s.text)))


def _draft(command: Argue, debate: Debate, side: Role) -> TurnDraft:
    """A person's short form as a turn: their answers, and one argument or attack."""
    if command.firm or command.endorse:
        raise Refusal("bad_value", f"--firm and --endorse are for a consensus, and {debate.id} is a debate.")
    unnamed = iter(debate.points_owed(side.name))
    answers = []
    for key, text in map(split_pair, command.answer):
        point = None if key else next(unnamed, None)
        answers.append(AnswerDraft(point=point.id if point else key, text=text))
    parts = {"grounds": grounds(command.quote), "warrant": command.why, "falsifier": command.wrong_if}
    attack = AttackDraft.model_validate({"target": command.against, "text": command.text, **parts})
    argument = ArgumentDraft.model_validate({"claim": command.text, **parts})
    return TurnDraft(
        answers=tuple(answers),
        arguments=() if command.against else (argument,),
        attacks=(attack,) if command.against else (),
        suggestions_used=command.credit,
    )


def _stance(command: Argue, debate: Debate) -> StanceDraft:
    if debate.phase is Phase.CONCESSIONS and not command.endorse:
        raise Refusal(
            "missing_value", "Say whether you accept the proposal: --endorse yes or no.", field="endorse"
        )
    unused = {"--wrong-if": command.wrong_if, "--against": command.against, "--answer": command.answer}
    unused |= (
        {"--firm": command.firm} if debate.phase is Phase.CONCESSIONS else {"--endorse": command.endorse}
    )
    if typed := [flag for flag, value in unused.items() if value]:
        raise Refusal("bad_value", f"This turn takes no {listed(typed, 'or')}. Put it in your text.")
    words = " ".join(filter(None, (command.text, command.why)))
    return StanceDraft(
        text=words,
        grounds=grounds(command.quote),
        non_negotiables=command.firm,
        endorses=command.endorse == "yes",
    )


def grounds(quotes: tuple[str, ...]) -> tuple[GroundDraft, ...]:
    return tuple(GroundDraft(quote=quote) for quote in quotes if quote)


def dissent(scope: Scope, side: Role, who: Identity, draft: AnswerDraft, **parts: str) -> Result:
    debate = scope.debate
    if debate.has_dissented(side.name):
        raise Refusal("already_argued", f"Your side's dissent in {debate.id} is already in.")
    move = statement(scope, MoveKind.LAST_CASE, draft, as_typed=who.is_person, **parts)
    entry = scope.append(Dissent(sitting=debate.course.sitting, move=move), side.name, who)
    return done(
        scope, f"Your dissent is in {debate.id}'s transcript, and will be in its record.", entry, (move,)
    )
