import pytest

from adapters.models.prices import priced, total
from bot.ports.models import Usage


@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        (Usage("claude-sonnet-5-6", 4_000, 1_500), 0.023),
        (Usage("claude-opus-5-5", cache_read_tokens=1_000_000), 0.20),
        (Usage("claude-opus-5-5", cache_write_tokens=1_000_000), 5),
        (Usage("claude-haiku-4-5-20251001", 1_000, 1_000), 0.006),
        (Usage("claude-haiku-5-5", 100_000), 0.01),
        (Usage("claude-haiku-5-5", 100_000, cache_read_tokens=100_000), 0.055),
    ],
)
def test_each_kind_of_token_has_its_price(usage, dollars):
    assert priced(usage).dollars == pytest.approx(dollars)


def test_a_search_costs_a_cent():
    assert priced(Usage("claude-sonnet-5-6", 1_000), searches=3).dollars == pytest.approx(0.032)


def test_short_requests_do_not_add_up_to_a_long_prompt():
    usage = total("claude-haiku-5-5", [priced(Usage("claude-haiku-5-5", 100_000))] * 2)
    assert (usage.input_tokens, usage.dollars) == (200_000, pytest.approx(0.02))


def test_a_newer_model_does_not_inherit_the_price_of_a_similar_name():
    assert priced(Usage("claude-opus-5-9", 1_000)).dollars is None
