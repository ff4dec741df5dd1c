"""Where a person stands, and the check that the words shown for it are their own."""

import re
from itertools import accumulate

from bot.rules.identity import Identity
from bot.rules.text.quotes import Source
from bot.rules.text.sentences import sentences
from bot.rules.values import ERASED, Value

# On Slack and Discord, > quotes a line and >>> the rest of the message. Code is pasted, not said.
_NOT_THEIRS = re.compile(r"^[ \t]*>>>.*|^[ \t]*>[^\n]*|```.*?```", re.MULTILINE | re.DOTALL)


class Position(Value):
    """The option that somebody backs. It is never a vote. Records store it, so a new field needs a default.

    Attributes:
        option: The option's text.
        words: Their own. They may be empty only if the person chose the option themselves.
        read: A model read it from `words`, and the person has not confirmed it.
        remark: The id of the message that `words` are from.
    """

    who: Identity
    option: str
    words: str = ""
    read: bool = False
    remark: str = ""


def own_words(quote: str, message: str) -> str:
    """The whole sentences of somebody's `message` that hold `quote`, or "" if they did not say it.

    Whole sentences, so that "pick Redis" cannot be cut out of "I would never pick Redis". What the
    message only quotes from somebody else, or strikes out, does not count.
    """
    if message == ERASED:
        return ""
    for part in _NOT_THEIRS.split(message):
        said = list(sentences(Source(part).seen.text))
        if span := Source("".join(said)).find(quote):
            ends = accumulate(map(len, said))
            touched = (
                sentence
                for sentence, end in zip(said, ends, strict=True)
                if end > span.start and end - len(sentence) < span.end
            )
            return "".join(touched).strip()
    return ""


def read_position(who: Identity, option: str, quote: str, message: str, remark: str = "") -> Position | None:
    """A model's reading of a message by `who`, or None unless it rests on their own words."""
    words = own_words(quote, message)
    return Position(who=who, option=option, words=words, read=True, remark=remark) if words else None
