"""One side's turn, a sentence at a time.

The model never reads a rival's words while it makes its own case, because it would carry on with theirs.
"""

import asyncio
from collections.abc import Sequence

from bot.agents.small_steps.facts import Fact, plain, shortlist
from bot.agents.small_steps.leanings import changes_sides, share_out
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import (
    capital,
    content,
    inline,
    invents_figures,
    reason_of,
    repeats,
    whole_sentence,
)
from bot.ports import ModelError, Prompt
from bot.rules.briefs import SideBrief
from bot.rules.drafts import AnswerDraft, ArgumentDraft, AttackDraft, AttackType, GroundDraft, TurnDraft
from bot.rules.transcript import Move, MoveKind
from bot.rules.turns import Duties
from bot.rules.values import listed, shorten
from storage.vocabulary import Phase

LEAVES_OPEN = "That does not tell us whether"

_OPENING_ARGUMENTS = 2
_SHOWN_CHARS = 260
_RECALLED_REASONS = 3
_WITHOUT_EVIDENCE = ("because", "because in practice", "because in the long run", "because otherwise")


class Debater:
    """Lives for one turn or one answer, and remembers what the side has said so that it says it once."""

    def __init__(self, steps: Steps, brief: SideBrief) -> None:
        debate = brief.debate
        self._steps = steps
        self._brief = brief
        self._question = debate.question
        self._options = describe(debate.question, [side.option for side in debate.sides])
        self._own = [side.name for side in debate.sides].index(brief.role)
        self._position = self._options[self._own].position
        self._moves = [played.move for played in debate.played if played.role == brief.role]
        self._said = [text for move in self._moves for text in (reason_of(move.text), move.warrant)]
        self._reasons = [reason_of(move.text) for move in self._moves if move.kind is MoveKind.ARGUMENT]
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
        self._facts = (await share_out(self._steps, self._question, self._options, facts))[self._own]
        quoted = {ground.quote for move in self._moves for ground in move.grounds}
        self._unused = [fact for fact in self._facts if fact.quote not in quoted]

    async def _say(self, task: Prompt, start: str, known: str = "", *, partisan: bool = True) -> str:
        """The end of a sentence, without its full stop; or nothing, if it is not fit to be said."""
        text = whole_sentence(await self._steps.finish(task, start))
        if not text or invents_figures(text, f"{self._question}\n{known}"):
            return ""
        if repeats(text, (*self._said, self._position)):
            return ""
        if partisan and await changes_sides(self._steps, self._options, self._own, text):
            return ""
        self._said.append(text)
        return text

    async def _reason_from(self, fact: Fact) -> str:
        """Why the fact helps this side: in the model's words if they keep to the fact, else in its own."""
        self._unused.remove(fact)
        start = f"{capital(self._position)} because"
        particulars = content(fact.text) - content(f"{self._question} {self._position}")
        explain = prompt("explain", self._question, fact=fact.text, position=self._position)
        for task, lead in ((prompt("argue", self._question), f"Fact: {fact.text}\n"), (explain, "")):
            reason = await self._say(task, lead + start, fact.text)
            if content(reason) & particulars:
                return reason
            if reason:
                self._said.remove(reason)
        self._said.append(fact.text)
        return inline(fact.text)

    async def _argument(self) -> ArgumentDraft | None:
        if not self._unused:
            return await self._supposition()
        fact = self._unused[0]
        claim = f"{capital(self._position)} because {await self._reason_from(fact)}."
        task, so_far = prompt("argue", self._question), f"Fact: {fact.text}\n{claim}"
        warrant = await self._say(task, f"{so_far} That matters because", fact.text)
        so_far += f" That matters because {warrant}." if warrant else ""
        falsifier = await self._say(task, f"{so_far} I would change my mind if", fact.text, partisan=False)
        return ArgumentDraft(
            claim=claim,
            grounds=_grounds(fact),
            warrant=warrant and f"{capital(warrant)}.",
            falsifier=falsifier and f"If {falsifier}.",
        )

    async def _supposition(self) -> ArgumentDraft | None:
        task = prompt("suppose", self._question, position=self._position)
        position = capital(self._position)
        earlier = "".join(f"{position} because {r}. " for r in self._recalled())
        starts = [(f"{earlier}Another reason is that", "because")] if earlier else []
        for start, joint in (*starts, *((f"{position} {joint}", joint) for joint in _WITHOUT_EVIDENCE)):
            if reason := await self._say(task, start):
                self._reasons.append(reason)
                claim = f"{position} {joint} {reason}."
                assumed = await self._say(task, f"{claim} This assumes that", partisan=False)
                return ArgumentDraft(claim=claim, assumptions=(f"{capital(assumed or reason)}.",))
        return None

    async def _meet(self, point: str, asked: str) -> AnswerDraft:
        """Answer the judge with fresh evidence if there is any, and else with a remedy."""
        if self._unused:
            fact = _closest(asked, self._unused, besides=self._question) or self._unused[0]
            text = f"Even so, {await self._reason_from(fact)}."
            return AnswerDraft(point=point, text=text, grounds=_grounds(fact))
        task = prompt("reply", position=self._position, facts="", asked=shorten(asked, _SHOWN_CHARS))
        for start in ("We can make up for that by", "What counts for more is that"):
            if text := await self._say(task, f"{capital(self._position)}. {start}"):
                return AnswerDraft(point=point, text=f"{start} {text}.")
        return AnswerDraft(point=point, text="I have no further evidence on that point.")

    async def _attack(self, targets: Sequence[str]) -> AttackDraft | None:
        """Say what the best claim that this side has not yet attacked leaves open."""
        debate = self._brief.debate
        attacked = {move.target for move in self._moves if move.kind is MoveKind.ATTACK}
        fresh = sorted((t for t in targets if t not in attacked), key=lambda t: -debate.scores.get(t, 0))
        for target in fresh[:_OPENING_ARGUMENTS]:
            claim = debate.claims[target]
            rival = self._options[[side.name for side in debate.sides].index(claim.role)]
            start = f"Argument: {capital(rival.position)}. {_basis(claim.move)}\n{LEAVES_OPEN}"
            if doubt := await self._say(prompt("doubt", self._question), start, partisan=False):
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


def _basis(claim: Move) -> str:
    text = claim.grounds[0].quote if claim.grounds else f"{capital(reason_of(claim.text))}."
    return shorten(plain(text), _SHOWN_CHARS)
