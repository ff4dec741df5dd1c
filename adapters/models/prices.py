"""What Claude's tokens cost, at the list prices of December 2026."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.ports.models import Usage

_CACHE_WRITE = 1.25  # Times the input price, for the five-minute cache.
_LONG_PROMPT_TOKENS = 100_000
_SEARCH_DOLLARS = 0.01  # A fetch costs only its tokens.


@dataclass(frozen=True)
class _Price:
    """Dollars for a million tokens. `long_prompt` multiplies them all in a tiered model."""

    input: float
    output: float
    cache_read: float
    long_prompt: float = 1


_PRICES = {
    f"claude-{name}": price
    for names, price in (
        (("sonnet-5-6", "sonnet-5-5"), _Price(2, 10, 0.10)),
        (("sonnet-5",), _Price(2, 10, 0.20)),
        (("sonnet-4-6",), _Price(3, 15, 0.30)),
        (("opus-5-6", "opus-5-5"), _Price(4, 20, 0.20)),
        (("opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"), _Price(5, 25, 0.50)),
        (("fable-5-2",), _Price(8, 40, 0.20)),
        (("fable-5-1", "mythos-5-1"), _Price(10, 50, 0.25)),
        (("fable-5", "mythos-5"), _Price(10, 50, 1)),
        (("haiku-5-5",), _Price(0.10, 0.50, 0.01, long_prompt=5)),
        (("haiku-4-5",), _Price(1, 5, 0.10)),
    )
    for name in names
}


def priced(usage: Usage, *, searches: int = 0) -> Usage:
    """Return `usage` with its dollars, if its model's price is known."""
    price = _PRICES.get(re.sub(r"-\d{8}$", "", usage.model))
    if price is None:
        return usage
    millionths = (
        (usage.input_tokens + usage.cache_write_tokens * _CACHE_WRITE) * price.input
        + usage.cache_read_tokens * price.cache_read
        + usage.output_tokens * price.output
    )
    if usage.input_tokens + usage.cache_write_tokens + usage.cache_read_tokens > _LONG_PROMPT_TOKENS:
        millionths *= price.long_prompt
    return replace(usage, dollars=millionths / 1_000_000 + searches * _SEARCH_DOLLARS)


def total(model: str, requests: Sequence[Usage]) -> Usage:
    """Add up priced requests. Pricing their sum would put short prompts into a long prompt's tier."""
    dollars = [usage.dollars for usage in requests]
    return Usage(
        model,
        input_tokens=sum(usage.input_tokens for usage in requests),
        output_tokens=sum(usage.output_tokens for usage in requests),
        cache_read_tokens=sum(usage.cache_read_tokens for usage in requests),
        cache_write_tokens=sum(usage.cache_write_tokens for usage in requests),
        dollars=None if None in dollars else sum(filter(None, dollars)),
    )
