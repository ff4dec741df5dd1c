"""What the framer asks the team, where the choice turns on something that only they know.

An answer is stored as evidence, so the sides can quote it, the judge sees the quote as checked, and it can be
withdrawn or challenged. These are not the transcript's questions, so the question gate does not know them.
"""

from collections.abc import Iterable

from bot.rules.arguing.evidence import PASTED, Document
from bot.rules.topic.debate import FROZEN_PHASES, Debate
from bot.rules.topic.drafts import TeamQuestion
from bot.rules.topic.transcript import Evidence
from bot.rules.values import shorten

MAX_QUESTIONS = 2
MIN_ANSWERS, MAX_ANSWERS = 2, 4
MAX_QUESTION_CHARS, MAX_ANSWER_CHARS = 200, 40


def usable(drafts: Iterable[TeamQuestion]) -> tuple[TeamQuestion, ...]:
    """Drop what cannot go on a card, since an optional question is not worth another call."""
    kept = {}
    for draft in drafts:
        text = " ".join(draft.text.split())
        answers = tuple(dict.fromkeys(" ".join(answer.split()) for answer in draft.answers if answer))
        fits = 0 < len(text) <= MAX_QUESTION_CHARS and all(len(each) <= MAX_ANSWER_CHARS for each in answers)
        if fits and MIN_ANSWERS <= len(answers) <= MAX_ANSWERS:
            kept[text] = TeamQuestion(text=text, answers=answers)
    return tuple(kept.values())[:MAX_QUESTIONS]


def as_document(question: TeamQuestion, answer: str) -> Document:
    title = _title_start(question) + shorten(answer, MAX_ANSWER_CHARS)
    return Document(title, PASTED, f"Asked of the team, with its answer:\n\n{question.text} {answer}")


def answer_to(question: TeamQuestion, debate: Debate) -> Evidence | None:
    start = _title_start(question)
    return next((item for item in debate.usable_evidence.values() if item.title.startswith(start)), None)


def by_id(debate: Debate) -> dict[str, TeamQuestion]:
    return {f"T{number}": question for number, question in enumerate(debate.plan.team_questions, 1)}


def unanswered(debate: Debate) -> dict[str, TeamQuestion]:
    """The questions still worth answering, by id."""
    if not debate.is_open or debate.phase in FROZEN_PHASES or debate.settled_fact:
        return {}
    return {key: question for key, question in by_id(debate).items() if not answer_to(question, debate)}


def _title_start(question: TeamQuestion) -> str:
    return f"The team's answer: {question.text} "
