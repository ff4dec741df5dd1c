import pytest

from bot.agents.small_steps.judge import rule
from bot.agents.small_steps.steps import Steps
from bot.rules.judging.blind_views import SeenMove, SeenQuote, SeenSide, View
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
