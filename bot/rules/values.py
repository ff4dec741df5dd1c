"""The bases of every frozen value, and the cleaning that all outside text goes through."""

import re
import unicodedata
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator

ERASED = "[erased]"

# Control characters drive terminals, PostgreSQL rejects NUL, and a lone surrogate cannot be encoded.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\u202d\u202e]")
# No script stacks thirty accents, and normalising a pile of them takes quadratic time.
_ACCENT = "[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]"
_MARK_PILE = re.compile(f"({_ACCENT}{{30}}){_ACCENT}+")
_COLOUR = re.compile(r"\x1b\[[0-9;]{0,40}[mK]")  # In a saved log, these would run into its words and figures.


def clean(text: str) -> str:
    """Return `text` with Unix line ends, and without characters that are not text."""
    return _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))


def uncoloured(text: str) -> str:
    return _COLOUR.sub("", text)


def tidy(text: str) -> str:
    """The form in which a file's text is stored and hashed."""
    text = _MARK_PILE.sub(r"\1", clean(uncoloured(text)).replace("\ufeff", ""))
    return "\n".join(line.rstrip(" \t") for line in unicodedata.normalize("NFC", text).split("\n")).rstrip()


def shorten(text: str, most: int) -> str:
    """Return `text` on one line of at most `most` characters, cut between words where it can be."""
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    cut = line[: most - 1]
    whole_words = cut.rpartition(" ")[0]
    return (whole_words if len(whole_words) > most // 2 else cut).rstrip(" ,;:") + "…"


def typed_id(typed: str) -> str:
    """An id within a topic as it is stored: "C3" for "c-3"."""
    return typed.upper().replace("-", "")


def listed(names: list[str], joint: str = "and") -> str:
    """Join names as prose does: "a, b and c"."""
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if len(names) > 1 else "".join(names)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def faulty_field(error: ValidationError) -> str:
    """The path to the first field that failed, such as "decision.status". Empty if the whole value did."""
    return ".".join(map(str, error.errors()[0]["loc"]))


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Input(Value):
    """A value written by a person or a model. Its text is cleaned and trimmed."""

    @field_validator("*", mode="before")
    @classmethod
    def _clean(cls, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [cls._clean(item) for item in value]
        return clean(value).strip() if type(value) is str else value
