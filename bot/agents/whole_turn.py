"""Driving a large model: one call makes one whole draft.

A prompt runs from what changes least to what changes most (rules, evidence, transcript, task), and
only the task says which side is asked, so all sides and rounds share a cached prefix. What only one call
reads, such as a judge's view, goes with the task: writing it to the cache would cost a quarter more.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from bot.agents import prompt_context
from bot.agents.instructions import instructions
from bot.agents.strategy import Meter, Problems
from bot.ports.models import Model, Prompt, Schema
from bot.rules.arguing import team_questions
from bot.rules.arguing.hearing import backers_words, heard
from bot.rules.arguing.turns import MAX_DEFENCES, MAX_GROUNDS, Duties, Sources
from bot.rules.course.briefs import ChallengeBrief, FacilitatorBrief, FrameBrief, JudgeBrief, SideBrief
from bot.rules.judging.blind_views import View
from bot.rules.judging.round_reviews import MAX_POINTS
from bot.rules.topic.compact_drafts import compacted
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import (
    AnswerDraft,
    ChallengeDraft,
    FrameDraft,
    ProposalDraft,
    ReviewDraft,
    StanceDraft,
    TurnDraft,
    VerdictDraft,
)
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Question
from storage.vocabulary import Phase

FRAMER_EVIDENCE_CHARS = 12_000
CHALLENGE_EVIDENCE_CHARS = 20_000


class WholeTurn:
    def __init__(self, model: Model, meter: Meter) -> None:
        self._model = model
        self._meter = meter
        self._last_draft: BaseModel | None = None

    async def frame(self, brief: FrameBrief, problems: Problems) -> FrameDraft:
        budget = min(FRAMER_EVIDENCE_CHARS, self._model.evidence_chars)
        personas = [persona.model_dump(include={"key", "title", "expertise"}) for persona in brief.personas]
        about = {key: {"title": title} for key, title in brief.titles.items()}
        evidence = await _evidence(" ".join((brief.question, *brief.options)), brief.sources, budget, about)
        assignment = {
            "today": str(brief.today or ""),
            "question": brief.question,
            "options": brief.options,
            "language": brief.language,
        }
        steps, seats = (["cast"], {"voices": brief.voices}) if brief.voices else (["frame"], {})
        task = "\n\n".join((evidence, _task(steps, assignment | seats)))
        return await self._ask(
            Prompt(instructions("framer"), (prompt_context.exhibit("personas", personas),), task),
            FrameDraft,
            problems,
        )

    async def argue(self, brief: SideBrief, owed: Duties, problems: Problems) -> TurnDraft:
        debate, course = brief.debate, brief.debate.course
        assignment = {**_seat(brief), "round": course.round, "rounds": course.rounds, "duties": _duties(owed)}
        if unknown := team_questions.unanswered(debate):
            assignment["team_has_not_said"] = [question.text for question in unknown.values()]
        if backers := backers_words(debate, debate.role(brief.role).option):
            assignment["your_backers_said"] = backers
        steps = ["turn", owed.phase, *(["only_round"] if course.rounds == 1 else [])]
        remarks = heard(debate, for_turn=True)
        task = _task(
            steps,
            assignment,
            points=owed.points,
            targets=owed.targets,
            own_claims=owed.own_claims,
            arguments=owed.arguments[1],
            advice=owed.history[1] or owed.scenarios[1],
            long_shot=owed.long_shot,
            last_case=owed.phase is Phase.CLOSING,
            quotable=brief.sources or remarks or backers,
            signals=brief.signals,
            team_answered=any(team_questions.answer_to(q, debate) for q in debate.plan.team_questions),
            team_has_not_said=unknown,
            remarks=remarks,
            backers=backers,
        )
        return await self._ask(
            await self._table_prompt(debate, brief.sources, task, for_turn=True), TurnDraft, problems
        )

    async def take_stance(self, brief: SideBrief, problems: Problems) -> StanceDraft:
        task = _task([brief.debate.phase], {**_seat(brief), "most_grounds": MAX_GROUNDS})
        return await self._ask(
            await self._table_prompt(brief.debate, brief.sources, task, for_turn=True), StanceDraft, problems
        )

    async def propose(self, brief: FacilitatorBrief, problems: Problems) -> ProposalDraft:
        task = _task(["proposal"], {"today": str(brief.debate.today), "language": brief.debate.plan.language})
        return await self._ask(
            await self._table_prompt(brief.debate, brief.sources, task), ProposalDraft, problems
        )

    async def decide_challenge(self, brief: ChallengeBrief, problems: Problems) -> ChallengeDraft:
        budget = min(CHALLENGE_EVIDENCE_CHARS, self._model.evidence_chars)
        evidence = await _evidence(brief.objection, brief.sources, budget, {})
        assignment = {"language": brief.language, "target": brief.target, "objection": brief.objection}
        prompt = _judge_prompt(brief.view, "challenge", assignment, evidence)
        return await self._ask(prompt, ChallengeDraft, problems)

    async def answer(self, brief: SideBrief, question: Question, problems: Problems) -> AnswerDraft:
        asked = {"id": question.id, "text": question.text}
        task = _task(
            ["answer" if brief.debate.mode is Mode.DEBATE else "opinion"],
            {**_seat(brief), "asked": asked, "most_grounds": MAX_GROUNDS},
        )
        return await self._ask(
            await self._table_prompt(brief.debate, brief.sources, task), AnswerDraft, problems
        )

    async def review(self, brief: JudgeBrief, problems: Problems) -> ReviewDraft:
        assignment = {
            "language": brief.language,
            "to_score": brief.to_score,
            "wants_points": brief.wants_points,
            "most_points": MAX_POINTS,
        }
        return await self._ask(_judge_prompt(brief.view, "review", assignment), ReviewDraft, problems)

    async def rule(self, brief: JudgeBrief, problems: Problems) -> VerdictDraft:
        prompt = _judge_prompt(brief.view, "ruling", {"language": brief.language})
        return await self._ask(prompt, VerdictDraft, problems)

    async def _table_prompt(
        self, debate: Debate, sources: Sources, task: str, *, for_turn: bool = False
    ) -> Prompt:
        """For anybody who sees the evidence and the whole transcript."""
        question = debate.neutral_question
        options = {side.name: side.option for side in debate.sides}
        context = (
            await _evidence(
                prompt_context.query(debate),
                sources,
                self._model.evidence_chars,
                prompt_context.particulars(debate),
            ),
            # The asker's own words may hold constraints that the neutral wording left out.
            prompt_context.exhibit(
                "topic", {"question": question, "as_asked": debate.question, "sides": options}
            ),
            *prompt_context.transcript(debate),
        )
        part = "side" if debate.mode is Mode.DEBATE else "voice"
        # Remarks can be edited and outranked, so among the cached lines they would empty the cache.
        task = "\n\n".join((*prompt_context.colleagues(debate, for_turn=for_turn), task))
        return Prompt("\n\n".join(map(instructions, (part, "table"))), context, task)

    async def _ask(self, prompt: Prompt, schema: type[Schema], problems: Problems) -> Schema:
        """With `problems`, the model also gets its rejected draft, if that could be read at all."""
        rejected, self._last_draft = self._last_draft, None
        if problems:
            draft = [prompt_context.exhibit("rejected", compacted(rejected))] if rejected else []
            faults = prompt_context.exhibit("problems", list(problems))
            prompt = replace(prompt, task="\n\n".join((prompt.task, *draft, faults, instructions("retry"))))
        answered = await self._model.structured(prompt, schema)
        self._last_draft = answered.value
        self._meter(answered.usage)
        return answered.value


async def _evidence(
    query: str, sources: Sources, budget: int, about: Mapping[str, Mapping[str, object]]
) -> str:
    show = partial(prompt_context.evidence, query, sources, budget, about)
    # Ranking the passages of megabytes of text would stall every other debate.
    return await asyncio.to_thread(show) if sum(map(len, sources.values())) > budget else show()


def _task(texts: Sequence[str], assignment: Mapping[str, object], **present: object) -> str:
    """Only a task may vary with what is `present`: a change in the rules would empty the cache."""
    flags = {name: bool(value) for name, value in present.items()}
    told = filter(None, (instructions(text, **flags) for text in texts))
    return "\n\n".join((*told, prompt_context.exhibit("assignment", assignment)))


def _judge_prompt(view: View, step: str, assignment: Mapping[str, object], *shown: str) -> Prompt:
    """What is explained depends on the view and the assignment alone, so it cannot unblind the judge."""
    moves = [move for side in view.sides for move in side.moves]
    rounds = {move.round for move in moves}
    task = _task(
        ["view", step],
        assignment,
        openings_only=len(rounds) == 1,
        later_rounds=len(rounds) > 1,
        targets=any(move.target for move in moves),
        sources=view.sources,
        several_sources=len(view.sources) > 1,
        remarks=view.remarks or any(quote.a_colleague_says for move in moves for quote in move.grounds),
        team_has_not_said=view.team_has_not_said,
        precedents=view.precedents,
        wants_points=assignment.get("wants_points"),
    )
    seen = prompt_context.one_line(view.serialised())
    return Prompt(instructions("judge"), (), "\n\n".join((seen, *shown, task)))


def _seat(brief: SideBrief) -> dict[str, object]:
    debate = brief.debate
    return {
        "today": str(debate.today),
        "role": brief.role,
        "option": debate.role(brief.role).option,
        "language": debate.plan.language,
        "persona": brief.persona.model_dump(include={"title", "expertise", "style", "principles"}),
        "signals": [
            {"id": signal.id, "kind": signal.kind, "priority": signal.priority, "text": signal.text}
            for signal in brief.signals
        ],
        "claims": prompt_context.standing(debate),
    }


def _duties(owed: Duties) -> dict[str, object]:
    def between(least: int, most: int) -> dict[str, int]:
        return {"least": least, "most": most}

    return {
        "answers": [{"id": point.id, "text": point.text} for point in owed.points],
        "arguments": between(*owed.arguments),
        "attacks": between(*owed.attacks),
        "defences": between(0, MAX_DEFENCES if owed.own_claims else 0),
        "acknowledgements": between(int(owed.acknowledge), 1 if owed.targets else 0),
        "history": between(*owed.history),
        "scenarios": between(*owed.scenarios),
        "long_shot": owed.long_shot,
        "targets": owed.targets,
        "own_claims": owed.own_claims,
        "most_grounds": MAX_GROUNDS,
        "last_case": owed.phase is Phase.CLOSING,
    }
