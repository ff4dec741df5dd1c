"""Questions and their answers."""

from bot.commands.catalog.buttons import AnswerForTeam
from bot.commands.catalog.debating import AnswerQuestion, Ask
from bot.operations.arguing import evidence
from bot.operations.arguing.checking import statement
from bot.operations.arguing.turns import grounds
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.arguing import team_questions
from bot.rules.arguing.evidence import Reading
from bot.rules.arguing.options import EVERY_SIDE
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import AnswerDraft, TeamQuestion
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.policy import Mode
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, OBSERVER, Role
from bot.rules.topic.transcript import DEFERRED, Answer, Entry, Question
from bot.rules.values import listed, shorten, typed_id
from storage.vocabulary import Priority, RoleKind, SignalKind

_NEED_A_HOLDER = (RoleKind.ADDED, RoleKind.VOTER, RoleKind.APPROVER)


@operation(Ask)
def ask(call: Call, command: Ask) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    speaker = permissions.participant(call, scope)
    roles, words = _addressed(debate, command)
    if roles == (debate.judge,) and not debate.judge.by_person:
        raise Refusal(
            "bad_value",
            "The judge sees only the arguments, so it takes no questions. Ask a side.",
            field="role",
        )
    if debate.mode is Mode.VOTE and roles[0].kind is RoleKind.SIDE:
        raise Refusal("bad_value", "Nobody argues for a vote's options. Ask the conductor.", field="role")
    if any(role.kind in _NEED_A_HOLDER and role.holder is None for role in roles):
        raise Refusal("empty_seat", f"Nobody holds {roles[0].name}, so nobody could answer.", field="role")
    questions = [
        Question(id=f"Q{n}", to=role.name, text=words, to_all=len(roles) > 1)
        for n, role in enumerate(roles, len(debate.questions) + 1)
    ]
    entries = [
        scope.append(q, speaker, who, quiet=q is not questions[0] and debate.role(q.to).by_persona)
        for q in questions
    ]
    for question in questions:
        if debate.role(question.to).by_hand:
            inboxes.deliver(scope, question.to, who, question.in_inbox, SignalKind.POST, Priority.M)
    whom = listed([role.called for role in roles])
    asked = f"Asked {whom} in {debate.id}, as {listed([q.id for q in questions])}."
    return done(scope, asked, entries[0])


def _addressed(debate: Debate, command: Ask) -> tuple[tuple[Role, ...], str]:
    """Who is asked, and what. In a discussion a question that names nobody is for everybody."""
    if command.role.casefold() == EVERY_SIDE:
        return debate.sides, command.text
    if debate.mode is Mode.DISCUSSION and (command.role.isdecimal() or not debate.find_role(command.role)):
        return debate.sides, f"{command.role} {command.text}"
    return (debate.role(command.role),), command.text


@operation(AnswerQuestion)
def answer(call: Call, command: AnswerQuestion) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    if asked := team_questions.by_id(debate).get(typed_id(command.question)):
        return _answer_for_team(call, scope, asked, command.text)
    question = open_question(debate, command.question)
    if command.text.upper().startswith(DEFERRED) and who.same(debate.conductor):
        role = CONDUCTOR
    else:
        role = check_may_answer(call, scope, question, command.override)
    draft = AnswerDraft(point=question.id, text=command.text, grounds=grounds(command.quote))
    return done(
        scope, f"Answered {question.id} in {debate.id}.", store_answer(scope, question, role, who, draft)
    )


@operation(AnswerForTeam)
def pick_answer(call: Call, command: AnswerForTeam) -> Result:
    scope = gate.change_topic(call, command)
    question = team_questions.by_id(scope.debate).get(command.question)
    if question is None or not 1 <= command.choice <= len(question.answers):
        raise Refusal("unknown_target", f"{scope.debate.id} has no such question or answer.")
    return _answer_for_team(call, scope, question, question.answers[command.choice - 1])


def _answer_for_team(call: Call, scope: Scope, question: TeamQuestion, words: str) -> Result:
    debate, role = scope.debate, permissions.participant(call, scope)
    if given := team_questions.answer_to(question, debate):
        message = f"That has been answered, as {given.id}. Whoever answered can withdraw it."
        raise Refusal("already_answered", message, hint=f"challenge {debate.id} {given.id} TEXT")
    said = Reading((team_questions.as_document(question, words),))
    entry = evidence.store(scope, said, role, call.actor.identity)
    return done(scope, f"Your answer is evidence in {debate.id}.", entry)


def check_may_answer(call: Call, scope: Scope, question: Question, override: str = "") -> str:
    """Return the role in which the actor answers. Anybody in the topic may answer for the observers."""
    if question.to == OBSERVER:
        return permissions.participant(call, scope)
    role = scope.debate.role(question.to)
    return permissions.act_as(call, scope, role, Power.ANSWER, override, about=question.id)


def open_question(debate: Debate, typed: str) -> Question:
    key = typed_id(typed)
    if key in debate.answers and not debate.answers[key].deferred:
        raise Refusal("already_answered", f"{key} has been answered.", hint=f"read {debate.id}")
    if key not in debate.questions:
        waiting = listed([question.id for question in debate.open_questions]) or "none"
        raise Refusal(
            "unknown_target", f"{debate.id} has no question “{shorten(typed, 20)}”. Open: {waiting}."
        )
    return debate.questions[key]


def store_answer(scope: Scope, question: Question, role: str, author: Identity, draft: AnswerDraft) -> Entry:
    move = statement(scope, MoveKind.ANSWER, draft, as_typed=author.is_person)
    inboxes.redraw(scope, question)
    return scope.append(Answer(question=question.id, text=move.text, grounds=move.grounds), role, author)
