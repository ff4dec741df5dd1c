import pytest

from bot.agents.small_steps.judge import rule
from bot.agents.small_steps.steps import Steps
from bot.rules.judging.blind_views import SeenMove, SeenQuote, SeenSide, View
from bot.rules.judging.rulings import confidence, confidence_word
from bot.rules.topic.moves import MoveKind
from tests.standins.small_model import ScriptedSmallModel

STRONG, PLAIN = "It was faster in every trial.", "It has been in use for a year."


def claim(key, text, *, checked=True, struck=""):
    quote = SeenQuote(evidence="E1", quote=text, checked=checked, discredited=struck == "source")
    return SeenMove(
        round=1, kind=MoveKind.ARGUMENT, id=key, text=text, grounds=(quote,), discredited=struck == "claim"
    )


async def verdict(first, second, model=None):
    sides = (
        SeenSide(letter="A", option="Redis", moves=first),
        SeenSide(letter="B", option="SQS", moves=second),
    )
    return await rule(
        Steps(model or ScriptedSmallModel(), lambda _: None), View(question="Which?", sides=sides)
    )


async def test_stronger_claims_outweigh_a_mild_liking_for_the_first_position():
    model = ScriptedSmallModel(letters=lambda task: [3, 1])
    assert (await verdict([claim("C1", PLAIN)], [claim("C2", STRONG)], model)).winner == "B"


async def test_a_checked_quote_beats_the_same_words_unchecked():
    assert (await verdict([claim("C1", PLAIN, checked=False)], [claim("C2", PLAIN)])).winner == "B"


@pytest.mark.parametrize("fault", [{"checked": False}, {"struck": "claim"}, {"struck": "source"}])
async def test_a_false_or_discredited_claim_is_not_even_read(fault):
    model = ScriptedSmallModel()
    draft = await verdict([claim("C1", PLAIN), claim("C2", STRONG, **fault)], [claim("C3", PLAIN)], model)
    assert not draft.winner
    assert not any(STRONG in call for call in model.calls)


async def test_a_side_with_no_claim_cannot_win():
    model = ScriptedSmallModel(letters=lambda task: [99, 1])
    assert (await verdict([], [claim("C1", PLAIN)], model)).winner == "B"


@pytest.mark.parametrize(("sureness", "letters"), [(1e3, [1e6, 1]), (1e6, [1e3, 1])])
async def test_a_confident_judge_whose_two_answers_disagree_abstains(sureness, letters):
    model = ScriptedSmallModel(letters=lambda task: letters, sureness=sureness)
    assert not (await verdict([claim("C1", PLAIN)], [claim("C2", STRONG)], model)).winner


async def test_the_surest_verdict_has_low_confidence():
    model = ScriptedSmallModel(letters=lambda task: [1, 1e9], sureness=1e9)
    draft = await verdict([claim("C1", PLAIN, checked=False)], [claim("C2", STRONG)], model)
    assert (draft.winner, confidence_word(confidence(draft.confidence, 1, 1))) == ("B", "Low")


async def test_a_third_and_weaker_claim_does_not_count_against_its_side():
    best = [claim("C1", STRONG), claim("C2", STRONG)]
    assert not (await verdict([*best, claim("C3", "It crashed.")], best)).winner
