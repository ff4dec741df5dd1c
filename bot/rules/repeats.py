"""Telling whether a move only says again what another has said."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from bot.rules import passages
from bot.rules.quotes import UNSPACED, figures
from bot.rules.terms import terms

_SAME_WORDS = 0.8
_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")
_CONTRACTED_NOT = re.compile(r"(?:n['’]t|(?<=\bcan)not)\b")

# One of these can turn a claim into its opposite, however long the rest of it is.
_TURNING_WORDS = """
    no not never none nor neither nobody nothing nowhere non without unless except hardly barely rarely seldom
    fail fails failed false untrue unlikely instead than more less fewer most least from before after until
    over under above below up down off start stop
    ne pas jamais sans aucun aucune rien ni plus moins
    nicht nie niemals nichts kein keine keinen keinem keiner ohne mehr weniger als
    nunca jamás sin nada ningún ninguna más menos não sem nenhum nenhuma mais mai senza nessun più meno
    niet geen nooit zonder inte ikke ej nigdy bez değil tidak bukan
    не нет ни без никогда больше меньше чем لا لم لن ليس غير לא אין
    不 没 沒 无 無 非 未 比 な 안 못"""
_TURNING = frozenset(_TURNING_WORDS.split())


@dataclass(frozen=True)
class Wording:
    """What is compared of a text.

    Attributes:
        words: All of them, without their endings.
        significant: Those that are more than grammar.
        figures: In the order in which they come.
        turns: Each word that denies or compares, with the significant word that it bears on.
    """

    words: frozenset[str]
    significant: frozenset[str]
    figures: tuple[str, ...]
    turns: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, text: str) -> "Wording":
        plain = _CONTRACTED_NOT.sub(" not", unicodedata.normalize("NFKC", text).casefold())
        words = _WORD.findall(plain)
        return cls(
            frozenset(passages.terms(plain)),
            frozenset(terms(plain)),
            (*(bare for _, bare in figures(text)), *sorted(set(filter(_has_digit, words)))),
            frozenset(_turns(words)),
        )

    def repeats(self, other: "Wording") -> bool:
        """Nearly the same words, with none that matters swapped, and nothing denied or turned round."""
        shared = self.words & other.words
        return (
            bool(shared)
            and len(shared) >= _SAME_WORDS * len(self.words | other.words)
            and (self.figures, self.turns) == (other.figures, other.turns)
            and (self.significant <= other.significant or other.significant <= self.significant)
        )


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _turns(words: list[str]) -> Iterator[tuple[str, str]]:
    if _TURNING.isdisjoint(words):
        return
    # A word of an unspaced script is one character here, which alone is no term.
    kept = [word for word in words if word in _TURNING or not word.isascii() or terms(word)]
    for word, following in pairwise([*kept, ""]):
        if word in _TURNING:
            yield word, "".join(terms(following)) or following
