"""A side that has no evidence argues from the model's own knowledge, a sentence at a time."""

from collections.abc import Sequence

from bot.agents.small_steps.doubts import LEAVES_OPEN, left_open, substance
from bot.agents.small_steps.leanings import changes_sides
from bot.agents.small_steps.options import Option
from bot.agents.small_steps.steps import Steps, prompt
from bot.agents.small_steps.wording import (
    NOTHING_AGAINST,
    capital,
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
from bot.rules.topic.drafts import AnswerDraft, ArgumentDraft, AttackDraft, AttackType, TurnDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import Question
from bot.rules.values import shorten
from storage.vocabulary import Phase

_OPENING_ARGUMENTS = 2
_SHOWN_CHARS = 260
_RECALLED_REASONS = 3
_EVEN_SO = "Even so, "
_ANGLES = ("", "in practice", "in the long run", "otherwise")


class Supposer:
    """Lives for one turn or one answer, and remembers what the side has said so that it says it once."""

    def __init__(self, steps: Steps, brief: SideBrief, options: Sequence[Option], own: int) -> None:
        self._steps = steps
        self._debate = brief.debate
        self._question = brief.debate.question
        self._options = options
        self._own = own
        self._position = options[own].position
        self._moves = [played.move for played in brief.debate.played if played.role == brief.role]
        self._said = [reason_of(move.text) for move in self._moves]
        self._reasons = [
            reason_of(move.text.removeprefix(_EVEN_SO))
            for move in self._moves
            if move.kind is MoveKind.ARGUMENT or move.text.startswith(_EVEN_SO)
        ]

    async def turn(self, owed: Duties) -> TurnDraft:
        answers = tuple([await self._meet(point.id, point.text) for point in owed.points])
        if owed.phase is Phase.CLOSING:
            return TurnDraft(answers=answers, last_case=await self._last_case())
        if attack := await self._attack(owed.targets):
            return TurnDraft(answers=answers, attacks=(attack,))
        supposed = [await self._supposition() for _ in range(min(owed.arguments[1], _OPENING_ARGUMENTS))]
        if arguments := tuple(filter(None, supposed)):
            return TurnDraft(answers=answers, arguments=arguments)
        if not owed.targets:
            raise ModelError(
                f"The embedded model found nothing to say for “{self._position}”. "
                "Add evidence, reword the options, or use a larger model."
            )
        return TurnDraft(
            answers=answers, attacks=(AttackDraft(target=owed.targets[0], text=NOTHING_AGAINST),)
        )

    async def answer(self, question: Question) -> AnswerDraft:
        self._said = []
        text = await self._say(self._reply(question.text), "Answer:", question.text, partisan=False)
        return AnswerDraft(point=question.id, text=f"{capital(text or 'I cannot answer that')}.")

    def _reply(self, asked: str, facts: str = "") -> Prompt:
        return prompt("reply", position=self._position, facts=facts, asked=shorten(asked, _SHOWN_CHARS))

    async def _say(
        self, task: Prompt, start: str, known: str = "", *, begun: str = "", partisan: bool = True
    ) -> str:
        """The end of a sentence, without its full stop; or nothing, if it is not fit to be said."""
        text = whole_sentence(joined(begun, await self._steps.finish(task, joined(start, begun))))
        if not text or invents_figures(text, f"{self._question}\n{known}"):
            return ""
        if repeats(text.removeprefix(begun), (*self._said, self._position)):
            return ""
        sentence = f"{capital(text)}."
        if partisan and await changes_sides(self._steps, self._question, self._options, self._own, sentence):
            return ""
        self._said.append(text)
        return text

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
        """Answer the judge with a remedy, or else with another reason."""
        position, start = capital(self._position), "We can make up for that by"
        task = self._reply(asked)
        # Whoever is against a plan has nothing to remedy, and would end up mending the plan.
        if not self._options[self._own].against and (remedy := await self._say(task, f"{position}. {start}")):
            return AnswerDraft(point=point, text=f"{start} {remedy}.")
        if reason := await self._another_reason():
            return AnswerDraft(point=point, text=f"{_EVEN_SO}{standalone(f'{position} because {reason}')}.")
        return AnswerDraft(point=point, text="I have nothing more to say on that point.")

    async def _attack(self, targets: Sequence[str]) -> AttackDraft | None:
        """Say what the best claim that this side has not yet attacked leaves open."""
        debate = self._debate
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

    async def _last_case(self) -> str:
        reasons = " ".join(f"{capital(reason)}." for reason in self._recalled())
        position = capital(self._position)
        if gain := await self._say(self._reply("What would we gain?", reasons), f"{position}. That way,"):
            return f"{position}. That way, {gain}."
        return f"{position}, for the reasons given above."

    def _recalled(self) -> list[str]:
        return [shorten(reason, _SHOWN_CHARS) for reason in self._reasons[-_RECALLED_REASONS:]]
