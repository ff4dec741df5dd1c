"""Questions and their answers."""

from bot.commands.catalog.debating import AnswerQuestion, Ask
from bot.operations import gate, mailbox
from bot.operations.call import Call, operation
from bot.operations.scope import Scope
from bot.operations.settle import done
from bot.operations.turns import grounds
from bot.results.base import Result
from bot.rules.debate import CONDUCTOR, JUDGE, OBSERVER, Debate
from bot.rules.drafts import AnswerDraft
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.transcript import DEFERRED, Answer, Entry, MoveKind, Question
from bot.rules.turns import check_statement
from bot.rules.values import listed, shorten
from storage.vocabulary import Priority, SignalKind


@operation(Ask)
def ask(call: Call, command: Ask) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    speaker, role = gate.participant(call, scope), debate.role(command.role)
    if role.name == JUDGE and not role.by_hand:
        raise Refusal(
            "bad_value",
            "The judge sees only the arguments, so it takes no questions. Ask a side.",
            field="role",
        )
    question = Question(id=f"Q{len(debate.questions) + 1}", to=role.name, text=command.text)
    entry = scope.append(question, speaker, who)
    if role.by_hand:
        mailbox.deliver(scope, role.name, who, f"{question.id}: {question.text}", SignalKind.POST, Priority.M)
    return done(scope, f"Asked {role.name} in {debate.id}, as {question.id}.", entry)


@operation(AnswerQuestion)
def answer(call: Call, command: AnswerQuestion) -> Result:
    scope = gate.change_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    question = open_question(debate, command.question)
    role = question.to
    if command.text.upper().startswith(DEFERRED) and who.same(debate.conductor):
        role = CONDUCTOR
    elif role == OBSERVER:
        role = gate.participant(call, scope)
    else:
        gate.act_as(call, scope, debate.role(role), f"answer {question.id}", command.override)
    draft = AnswerDraft(point=question.id, text=command.text, grounds=grounds(command.quote))
    return done(
        scope, f"Answered {question.id} in {debate.id}.", store_answer(scope, question, role, who, draft)
    )


def open_question(debate: Debate, typed: str) -> Question:
    key = typed.upper().replace("-", "")
    if key in debate.answers and not debate.answers[key].deferred:
        raise Refusal("already_answered", f"{key} has been answered.", hint=f"read {debate.id}")
    if key not in debate.questions:
        waiting = listed([question.id for question in debate.open_questions]) or "none"
        raise Refusal(
            "unknown_target", f"{debate.id} has no question “{shorten(typed, 20)}”. Open: {waiting}."
        )
    return debate.questions[key]


def store_answer(scope: Scope, question: Question, role: str, author: Identity, draft: AnswerDraft) -> Entry:
    move = check_statement(
        MoveKind.ANSWER, draft, scope.sources(), scope.debate.subject, as_typed=author.is_person
    )
    return scope.append(Answer(question=question.id, text=move.text, grounds=move.grounds), role, author)
