"""Reading as the tests do it."""

import pytest

from adapters.sources.formats import parse, recognise
from bot.rules.refusal import Refusal


def read(name, content):
    """In this process, which spares each example the start of another."""
    content = content.encode() if isinstance(content, str) else content
    return parse(recognise(name, content), name, content)


def refusal(name, content):
    with pytest.raises(Refusal) as caught:
        read(name, content)
    assert name in caught.value.message
    return caught.value


async def refused(reading):
    with pytest.raises(Refusal) as caught:
        await reading
    return caught.value
