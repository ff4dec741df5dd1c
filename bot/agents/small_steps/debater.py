"""One side's turn, a sentence at a time.

The model reads no rival's words while it argues from a fact, because it would carry on with their case.
"""

import asyncio
from collections.abc import Sequence

from bot.agents.small_steps.doubts import LEAVES_OPEN, left_open, substance
from bot.agents.small_steps.facts import Fact, named, shortlist
from bot.agents.small_steps.leanings import changes_sides, share_out
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.strength import strongest_first
from bot.agents.small_steps.wording import (
    capital,
    content,
    first_clause,
    inline,
    invents_figures,
    joined,
    reason_of,
    repeats,
    standalone,
    whole_sentence,
)
from bot.ports.models import ModelError, Prompt
from bot.rules.arguing.turns import Duties
from bot.rules.course.briefs import SideBrief
from bot.rules.topic.drafts import AnswerDraft, ArgumentDraft, AttackDraft, AttackType, GroundDraft, TurnDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.values import listed, shorten
from storage.vocabulary import Phase

_OPENING_ARGUMENTS = 2
_SHOWN_CHARS = 260
_QUOTABLE_CHARS = 140
_LEAST_KEPT = 0.5
_RECALLED_REASONS = 3
_EVEN_SO = "Even so, "
_ANGLES = ("", "in practice", "in the long run", "otherwise")


class Debater:
    """Lives for one turn or one answer, and remembers what the side has said so that it says it once."""

    def __init__(self, steps: Steps, brief: SideBrief) -> None:
        debate = brief.debate
        self._steps = steps
        self._brief = brief
        self._question = debate.question
        self._options = describe(
            debate.question, [side.option for side in debate.sides], brief.sources.values()
        )
        self._own = [side.name for side in debate.sides].index(brief.role)
        self._position = self._options[self._own].position
        self._moves = [played.move for played in debate.played if played.role == brief.role]
        self._said = [text for move in self._moves for text in (reason_of(move.text), move.warrant)]
        self._reasons = [
            reason_of(move.text.removeprefix(_EVEN_SO))
            for move in self._moves
            if move.kind is MoveKind.ARGUMENT or move.text.startswith(_EVEN_SO)
        ]
        self._facts: list[Fact] = []
        self._unused: list[Fact] = []

    async def turn(self, owed: Duties) -> TurnDraft:
        await self._read_evidence()
        answers = tuple([await self._meet(point.id, point.text) for point in owed.points])
        if owed.phase is Phase.CLOSING:
            return TurnDraft(answers=answers, last_case=await self._last_case(owed))
        if attack := await self._attack(owed.targets):
            return TurnDraft(answers=answers, attacks=(attack,))
        arguments: list[ArgumentDraft] = []
        for _ in range(min(owed.arguments[1], _OPENING_ARGUMENTS)):
            # A side that has evidence does not pad it out with suppositions.
            if (self._unused or not (arguments and self._facts)) and (argument := await self._argument()):
                arguments.append(argument)
        if arguments:
            return TurnDraft(answers=answers, arguments=tuple(arguments))
        if not owed.targets:
            raise ModelError(
                f"The embedded model found nothing to say for “{self._position}”. "
                "Add evidence, reword the options, or use a larger model."
            )
        text = (
            f"I have nothing new against {owed.targets[0]}, and do not accept that it decides the question."
        )
        return TurnDraft(answers=answers, attacks=(AttackDraft(target=owed.targets[0], text=text),))

    async def answer(self, point: str, asked: str) -> AnswerDraft:
        """Answer somebody's question from the evidence that bears on it, whichever side that helps."""
        sources = tuple(self._brief.sources.items())
        found = await asyncio.to_thread(shortlist, asked, (), sources, 8)
        fact = _closest(asked, found)
        shown = f"Fact: {fact.text}" if fact else ""
        task = prompt("reply", position=self._position, facts=shown, asked=shorten(asked, _SHOWN_CHARS))
        self._said = []
        text = await self._say(task, "Answer:", f"{shown} {asked}", partisan=False)
        if not text:
            text = "The nearest that the evidence comes is this passage" if fact else "I cannot answer that"
        return AnswerDraft(point=point, text=f"{capital(text)}.", grounds=_grounds(fact))

    async def _read_evidence(self) -> None:
        sources = tuple(self._brief.sources.items())
        facts = await asyncio.to_thread(shortlist, self._question, self._options, sources)
        shares = await share_out(self._steps, self._question, self._options, facts)
        self._facts = await strongest_first(self._steps, self._question, shares[self._own])
        quoted = {ground.quote for move in self._moves for ground in move.grounds}
        self._unused = [fact for fact in self._facts if fact.quote not in quoted]

    async def _say(
        self, task: Prompt, start: str, known: str = "", *, begun: str = "", partisan: bool = True
    ) -> str:
        """The end of a sentence, without its full stop; or nothing, if it is not fit to be said."""
        text = whole_sentence(joined(begun, await self._steps.finish(task, joined(start, begun))))
        if not text or invents_figures(text, f"{self._question}\n{known}"):
            return ""
        if repeats(text.removeprefix(begun), (*self._said, self._position)):
            return ""
        if partisan and await changes_sides(self._steps, self._options, self._own, text):
            return ""
        self._said.append(text)
        return text

    async def _reason_from(self, fact: Fact) -> str:
        """Why the fact helps this side: in the model's words if they keep to the fact, else in its own."""
        self._unused.remove(fact)
        about = [self._options[number] for number in named(fact.text, self._options)]
        # Left to itself the model writes "it", whichever option it means.
        subject = about[0].proper_name if len(about) == 1 else ""
        start = f"Fact: {fact.text}\n{capital(self._position)} because"
        reason = await self._say(prompt("argue", self._question), start, fact.text, begun=subject)
        stated = content(reason) - content(f"{self._question} {self._position}")
        kept = len(stated & content(fact.text))
        # A long sentence makes a poor claim, so it may be summed up more freely.
        if kept and (kept >= _LEAST_KEPT * len(stated) or len(fact.text) > _QUOTABLE_CHARS):
            return reason
        if reason:
            self._said.remove(reason)
        self._said.append(fact.text)
        return inline(
            first_clause(fact.text), " ".join((self._question, *(other.text for other in self._facts)))
        )

    async def _argument(self) -> ArgumentDraft | None:
        if not self._unused:
            return await self._supposition()
        fact = self._unused[0]
        reason = await self._reason_from(fact)
        claim = f"{capital(self._position)} because {reason}."
        start = f"Fact: {fact.text}\n{claim} That matters because"
        warrant = await self._say(prompt("argue", self._question), start, fact.text)
        warrant = f"{capital(warrant)}." if warrant and not repeats(reason, [warrant]) else ""
        return ArgumentDraft(claim=claim, grounds=_grounds(fact), warrant=warrant)

    async def _supposition(self) -> ArgumentDraft | None:
        if not (reason := await self._another_reason()):
            return None
        task = prompt("suppose", self._question, position=self._position)
        claim = f"{capital(self._position)} because {reason}."
        assumed = await self._say(task, f"{claim} This assumes that", partisan=False)
        assumed = assumed or await self._say(task, f"{claim} This holds only if", partisan=False)
        return ArgumentDraft(claim=claim, assumptions=(f"{capital(assumed or reason)}.",))

    async def _another_reason(self) -> str:
        """A reason from the model's own knowledge. Decoding is greedy, so each try needs a new beginning."""
        task = prompt("suppose", self._question, position=self._position)
        because = f"{capital(self._position)} because"
        earlier = " ".join(f"{because} {reason}." for reason in self._recalled())
        starts = [(f"{earlier} Another reason is that", "")] if earlier else []
        for start, begun in (*starts, *((because, angle) for angle in _ANGLES)):
            if reason := await self._say(task, start, begun=begun):
                self._reasons.append(reason)
                return reason
        return ""

    async def _meet(self, point: str, asked: str) -> AnswerDraft:
        """Answer the judge with fresh evidence if there is any, and else with a remedy."""
        if self._unused:
            fact = _closest(asked, self._unused, besides=self._question) or self._unused[0]
            claim = f"{capital(self._position)} because {await self._reason_from(fact)}"
            text = f"{_EVEN_SO}{standalone(claim)}."
            return AnswerDraft(point=point, text=text, grounds=_grounds(fact))
        position, start = capital(self._position), "We can make up for that by"
        task = prompt("reply", position=self._position, facts="", asked=shorten(asked, _SHOWN_CHARS))
        # Whoever is against a plan has nothing to remedy, and would end up mending the plan.
        if not self._options[self._own].against and (remedy := await self._say(task, f"{position}. {start}")):
            return AnswerDraft(point=point, text=f"{start} {remedy}.")
        if reason := await self._another_reason():
            return AnswerDraft(point=point, text=f"{_EVEN_SO}{standalone(f'{position} because {reason}')}.")
        return AnswerDraft(point=point, text="I have no further evidence on that point.")

    async def _attack(self, targets: Sequence[str]) -> AttackDraft | None:
        """Say what the best claim that this side has not yet attacked leaves open."""
        debate = self._brief.debate
        attacked = {move.target for move in self._moves if move.kind is MoveKind.ATTACK}
        fresh = sorted((t for t in targets if t not in attacked), key=lambda t: -debate.scores.get(t, 0))
        for target in fresh[:_OPENING_ARGUMENTS]:
            claim = debate.claims[target]
            rival = self._options[[side.name for side in debate.sides].index(claim.role)]
            basis = substance(claim.move.text, claim.move.grounds)
            doubt = await left_open(self._steps, self._question, rival, basis)
            if doubt and not repeats(doubt, self._said):
                kind = AttackType.GROUNDS_ATTACK if claim.move.grounds else AttackType.WARRANT_ATTACK
                return AttackDraft(target=target, type=kind, text=f"{LEAVES_OPEN} {doubt}.")
        return None

    async def _last_case(self, owed: Duties) -> str:
        reasons = " ".join(f"{capital(reason)}." for reason in self._recalled())
        task = prompt("reply", position=self._position, facts=reasons, asked="What would we gain?")
        position = capital(self._position)
        if gain := await self._say(task, f"{position}. That way,"):
            return f"{position}. That way, {gain}."
        rests = f", for the reasons in {listed(list(owed.own_claims))}" if owed.own_claims else ""
        return f"{position}{rests}."

    def _recalled(self) -> list[str]:
        return [shorten(reason, _SHOWN_CHARS) for reason in self._reasons[-_RECALLED_REASONS:]]


def _closest(asked: str, facts: Sequence[Fact], besides: str = "") -> Fact | None:
    wanted = content(asked) - content(besides)
    best = max(facts, key=lambda fact: len(content(fact.text) & wanted), default=None)
    return best if best and content(best.text) & wanted else None


def _grounds(fact: Fact | None) -> tuple[GroundDraft, ...]:
    return (GroundDraft(evidence=fact.evidence, quote=fact.quote),) if fact else ()
