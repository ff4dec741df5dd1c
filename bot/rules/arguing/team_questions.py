"""What the framer asks the team, where the choice turns on something that only they know.

An answer is stored as evidence, so the sides can quote it, the judge sees the quote as checked, and it can be
withdrawn or challenged. These are not the transcript's questions, so the question gate does not know them.
"""

from collections.abc import Iterable

from bot.rules.arguing.evidence import PASTED, Document
from bot.rules.topic.debate import FROZEN_PHASES, Debate
from bot.rules.topic.drafts import TeamQuestion
from bot.rules.topic.transcript import Evidence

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
    said = f"{question.text} {answer}"
    return Document(f"The team's answer: {said}", PASTED, f"Asked of the team, with its answer:\n\n{said}")


def answer_to(question: TeamQuestion, debate: Debate) -> Evidence | None:
    hashes = {as_document(question, answer).sha256 for answer in question.answers}
    return next((item for item in debate.usable_evidence.values() if item.sha256 in hashes), None)


def unanswered(debate: Debate) -> dict[int, TeamQuestion]:
    """The questions still worth answering, by their number from 1."""
    if not debate.is_open or debate.phase in FROZEN_PHASES or debate.settled_fact:
        return {}
    return {n: asked for n, asked in enumerate(debate.plan.team_questions, 1) if not answer_to(asked, debate)}
