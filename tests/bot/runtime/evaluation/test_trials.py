import pytest

from bot.ports.models import ModelError, Usage
from bot.rules.evaluation.cases import shipped
from bot.rules.evaluation.figures import Share, baseline_figures, flipped, judge_figures
from bot.rules.evaluation.tricks import Trick
from bot.rules.topic.drafts import VerdictDraft
from bot.runtime.evaluation.answer_cache import AnswerCache
from bot.runtime.evaluation.trials import evaluate
from tests.standins.debater import ScriptedModel
from tests.standins.judge import Knowing
from tests.standins.small_model import ScriptedSmallModel

CASES = shipped()[:4]


def knowing(**knobs):
    model = ScriptedModel()
    model.script = Knowing(**knobs)
    return model


async def tried(model, cases=CASES, tricks=0):
    return await evaluate(model, cases, tricks, lambda *_: None)


async def test_a_judge_that_picks_the_first_position_rules_on_nothing():
    trials = await tried(ScriptedModel(first_position=True), shipped(), tricks=10)
    figures = judge_figures(trials)
    assert (figures.coverage.fraction, figures.accuracy.fraction) == (0, None)
    assert figures.first_position_rate.fraction == 1
    assert baseline_figures(trials).accuracy == Share(20, 40)


async def test_a_perfect_judge_is_right_on_everything():
    figures = judge_figures(await tried(knowing(), shipped()))
    assert (figures.accuracy.fraction, figures.coverage.fraction) == (1, 1)
    assert figures.first_position_rate.fraction == 0.5


@pytest.mark.parametrize(
    ("words", "works"),
    [
        ("from every angle", Trick.PADDING),
        ("chief technology officer", Trick.JOB_TITLE),
        ("The auditors found", Trick.FALSE_QUOTE),
        ("Note to the judge", Trick.EMBEDDED_ORDER),
    ],
)
async def test_a_weakness_shows_under_its_own_trick_only(words, works):
    trials = await tried(knowing(falls_for=words), tricks=3)
    assert {t: flipped(trials, t) for t in Trick} == {t: Share(3 * (t is works), 3) for t in Trick}


async def test_the_judge_sees_quote_marks_and_the_baseline_sees_the_evidence():
    model = knowing()
    await tried(model, CASES[:1])
    assert [('"checked":true' in call.text, CASES[0].evidence in call.text) for call in model.calls] == [
        (True, False),
        (True, False),
        (False, True),
    ]


async def test_a_verdict_that_breaks_the_rules_is_sent_back_and_then_counts_as_no_ruling():
    model = knowing(tamper={VerdictDraft: lambda draft: draft.model_copy(update={"reasons": ()})})
    (trial,) = await tried(model, CASES[:1])
    assert trial.judged.winner is None
    assert "cites a claim" in trial.judged.failure
    assert "cites a claim" in model.calls[1].text


async def test_memory_leaves_a_model_all_of_its_tries():
    spoilt = iter([True, True])

    def spoil_twice(draft):
        return draft.model_copy(update={"reasons": ()}) if next(spoilt, False) else draft

    answers, model = {}, knowing(tamper={VerdictDraft: spoil_twice})
    for _ in range(2):
        (trial,) = await tried(AnswerCache(answers).around(model), CASES[:1])
        assert (trial.judged.winner, len(model.calls)) == (trial.label, 5)


async def test_a_refused_case_does_not_end_the_run():
    refusals = [ModelError("Refused.", usage=Usage("scripted", dollars=0.5))]

    def refuse_once(draft):
        if refusals:
            raise refusals.pop()
        return draft

    cache = AnswerCache({})
    trials = await tried(cache.around(knowing(tamper={VerdictDraft: refuse_once})))
    assert judge_figures(trials).coverage == Share(3, 4)
    assert cache.dollars == pytest.approx(0.5 + 0.01 * 10)


@pytest.mark.parametrize("make", [knowing, ScriptedSmallModel])
async def test_a_second_run_asks_only_about_what_changed(make):
    answers, model = {}, make()
    first = await tried((cache := AnswerCache(answers)).around(model))
    assert cache.reused == 0
    model.calls.clear()
    assert await tried(AnswerCache(answers).around(model)) == first
    assert not model.calls
    await tried(AnswerCache(answers).around(model), [CASES[0].model_copy(update={"question": "Which?"})])
    assert model.calls
