"""One side's turn, made of the team's own sentences.

A small model's sentences twist the facts that they are made from, so a side that has evidence writes none.
"""

import asyncio
from collections.abc import Sequence

from bot.agents.small_steps.facts import Fact, closest, shortlist
from bot.agents.small_steps.leanings import sort_evidence
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps
from bot.agents.small_steps.supposer import Supposer
from bot.agents.small_steps.wording import NOTHING_AGAINST, capital
from bot.rules.arguing.turns import Duties
from bot.rules.course.briefs import SideBrief
from bot.rules.topic.drafts import AnswerDraft, ArgumentDraft, AttackDraft, ClaimType, SortedTurn, TurnDraft
from bot.rules.topic.transcript import Question
from storage.vocabulary import Phase

OPENING_FACTS = 3

_NOTHING_MORE = "I found nothing more in the evidence on that point."
_FACTS_SEARCHED = 8


async def turn(steps: Steps, brief: SideBrief, owed: Duties) -> TurnDraft:
    debate = brief.debate
    options = describe(debate.question, [side.option for side in debate.sides], brief.sources.values())
    own = [side.name for side in debate.sides].index(brief.role)
    evidence = await sort_evidence(steps, debate.question, options, brief.sources)
    if facts := evidence.sides[own]:
        quoted = {
            g.quote for played in debate.played if played.role == brief.role for g in played.move.grounds
        }
        fresh = [fact for fact in facts if fact.quote not in quoted]
        if not fresh and not owed.targets:  # A turn must say something, and there is no claim to answer.
            fresh = facts[:1]
        draft = _from_facts(fresh, owed, options[own].position, debate.question)
    else:
        draft = await Supposer(steps, brief, options, own).turn(owed)
    # Every side finds the same facts hard to place, so only the last one shows them.
    if any(side.by_persona for side in debate.sides[own + 1 :]):
        return draft
    shown = {ground.quote for played in debate.played for ground in played.move.grounds}
    shown |= {ground.quote for _, earlier in debate.turns for ground in earlier.unplaced}
    unplaced = tuple(fact.ground for fact in evidence.unplaced if fact.quote not in shown)
    return SortedTurn(**dict(draft), unplaced=unplaced)


async def answer(steps: Steps, brief: SideBrief, question: Question) -> AnswerDraft:
    """Answer somebody with the sentence that bears on their question, whichever side that helps."""
    sources = tuple(brief.sources.items())
    found = await asyncio.to_thread(shortlist, question.text, (), sources, _FACTS_SEARCHED)
    if fact := closest(question.text, found):
        text = "This is the nearest that the evidence comes to an answer."
        return AnswerDraft(point=question.id, text=text, grounds=(fact.ground,))
    if sources:
        return AnswerDraft(point=question.id, text="I found nothing in the evidence on that.")
    debate = brief.debate
    options = describe(debate.question, [side.option for side in debate.sides])
    own = [side.name for side in debate.sides].index(brief.role)
    return await Supposer(steps, brief, options, own).answer(question)


def _from_facts(facts: Sequence[Fact], owed: Duties, position: str, question: str) -> TurnDraft:
    """The weightiest facts become arguments, and the next ones meet the judge's points."""
    room = min(owed.arguments[1], OPENING_FACTS)
    arguments = tuple(
        ArgumentDraft(claim=fact.quote, type=ClaimType.FACT, grounds=(fact.ground,)) for fact in facts[:room]
    )
    spare = list(facts[room:])
    answers = []
    for point in owed.points:
        if spare:
            fact = closest(point.text, spare, besides=question) or spare[0]
            spare.remove(fact)
            answers.append(AnswerDraft(point=point.id, text=fact.quote, grounds=(fact.ground,)))
        else:
            answers.append(AnswerDraft(point=point.id, text=_NOTHING_MORE))
    if owed.phase is Phase.CLOSING:
        return TurnDraft(answers=tuple(answers), last_case=f"{capital(position)}, on the facts quoted above.")
    attacks = () if arguments else (AttackDraft(target=owed.targets[0], text=NOTHING_AGAINST),)
    return TurnDraft(answers=tuple(answers), arguments=arguments, attacks=attacks)
