"""A small model in a consensus or a discussion: one sentence a voice, and code as the facilitator.

A voice with a fact says only what should be done. Its reason is the quote, which the model cannot twist.
"""

import asyncio
import re
from itertools import zip_longest

from bot.agents.small_steps.facts import shortlist
from bot.agents.small_steps.leanings import sort_evidence
from bot.agents.small_steps.options import YES_OR_NO, describe, read_options
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import capital, invents_figures, joined, whole_sentence
from bot.rules.course.briefs import SideBrief
from bot.rules.text.passages import relevance
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import AnswerDraft, GroundDraft, ProposalDraft, StanceDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import Question, Review
from bot.rules.values import shorten

_SHOWN_CHARS = 300
_REASON = re.compile(r"(?:,? (?:because|since|due to|so that)|, (?:as|which|so)|;) .*")
_NO_VIEW = "I have no view that the evidence supports."


async def stance(steps: Steps, brief: SideBrief) -> StanceDraft:
    debate = brief.debate
    if (review := debate.latest(Review)) is None:
        if found := await _position_from_evidence(steps, brief):
            return found
        text, grounds = await _say(steps, brief, debate.question, "We should")
        return StanceDraft(text=text, grounds=grounds)
    own = _positions(debate).get(brief.role, "")
    task = prompt(
        "agree",
        debate.question,
        first=shorten(own, _SHOWN_CHARS),
        second=shorten(review.proposal, _SHOWN_CHARS),
    )
    if own == review.proposal or await steps.odds(task, "Answer:", "Yes", "No") > 0:
        return StanceDraft(text="This is close enough to my position.", endorses=True)
    return StanceDraft(text=f"I hold to my position. {own}")


async def opinion(steps: Steps, brief: SideBrief, question: Question) -> AnswerDraft:
    text, grounds = await _say(steps, brief, question.text, "I think")
    return AnswerDraft(point=question.id, text=text, grounds=grounds)


def proposal(debate: Debate) -> ProposalDraft:
    """The position closest to the others among those not yet tried. A small model cannot merge them."""
    positions = [text for text in _positions(debate).values() if text != _NO_VIEW] or [_NO_VIEW]
    tried = {review.proposal for _, review in debate.said(Review)}
    closeness = dict(zip(positions, relevance(" ".join(positions), positions), strict=True))
    best = max(positions, key=lambda text: (text not in tried, closeness[text]))
    return ProposalDraft(summary="This position is the closest to the others.", proposal=best)


def _positions(debate: Debate) -> dict[str, str]:
    return {
        played.role: played.move.text for played in debate.played if played.move.kind is MoveKind.POSITION
    }


async def _position_from_evidence(steps: Steps, brief: SideBrief) -> StanceDraft | None:
    """If the question names its options, the voices take the best fact for each in turn, then the next."""
    question = brief.debate.question
    named = read_options(question)
    if named in ((), YES_OR_NO):
        return None
    options = describe(question, named, brief.sources.values())
    evidence = await sort_evidence(steps, question, options, brief.sources)
    stances = [
        StanceDraft(text=f"{capital(option.position)}.", grounds=(fact.ground,))
        for facts in zip_longest(*evidence.sides)
        for option, fact in zip(options, facts, strict=True)
        if fact
    ]
    return stances[brief.debate.role(brief.role).position % len(stances)] if stances else None


async def _say(steps: Steps, brief: SideBrief, asked: str, start: str) -> tuple[str, tuple[GroundDraft, ...]]:
    """Each voice speaks from a different one of the most relevant facts."""
    sides = brief.debate.sides
    facts = await asyncio.to_thread(shortlist, asked, (), tuple(brief.sources.items()), len(sides))
    fact = facts[brief.debate.role(brief.role).position % len(facts)] if facts else None
    shown = f"Fact: {fact.quote}" if fact else ""
    task = prompt("voice", asked, title=shorten(brief.persona.title, 60), facts=shown)
    text = whole_sentence(joined(start, await steps.finish(task, start)))
    if fact:
        text = _REASON.sub("", text)
    if not text or invents_figures(text, f"{asked}\n{shown}"):
        return _NO_VIEW, ()
    return f"{text}.", (fact.ground,) if fact else ()
