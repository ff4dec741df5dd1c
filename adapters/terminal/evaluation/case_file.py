"""Reading labelled pairs or decisions from a JSON array or JSON Lines."""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from adapters.sources.decoding import raw_text
from bot.rules.evaluation.cases import Case, Pair
from bot.rules.refusal import Refusal
from bot.rules.values import faulty_field

MAX_FILE_BYTES = 50 * 2**20

_SHAPE = "Give a JSON array, or JSON Lines, of {input, output_1, output_2, label}, where label is 1 or 2."
# Files that were joined together keep their byte-order marks, and DOS ended a file with Ctrl-Z.
_BETWEEN = re.compile(r"[\s\ufeff\x1a]*")


def read_cases(path: Path) -> list[Case]:
    """Raises a `Refusal` that names the first case at fault, so nothing is spent on a broken file."""
    cases = [_case(f"Case {n} of {path}", item) for n, item in enumerate(_items(path), 1)]
    if not cases:
        raise Refusal("empty", f"{path} holds no cases. {_SHAPE}")
    return cases


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise Refusal("not_found", f"There is no file {path}.") from None
    except OSError as error:
        raise Refusal("unreadable", f"{path} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise Refusal("too_large", f"{path} is larger than {MAX_FILE_BYTES // 2**20} MB. Give a part of it.")
    return unicodedata.normalize("NFC", raw_text(content))


def _items(path: Path) -> Iterator[object]:
    text, decoder, at = _text(path), json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        try:
            value, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            advice = f"{_SHAPE} Save it as UTF-8."
            raise Refusal("bad_value", f"{path} is not JSON at {place}: {error.msg}. {advice}") from None
        except (RecursionError, ValueError):
            raise Refusal("bad_value", f"{path} has a value too deep or too long to read. {_SHAPE}") from None
        yield from value if isinstance(value, list) else [value]


def _case(name: str, item: object) -> Case:
    if not isinstance(item, dict):
        raise Refusal("bad_value", f"{name} is not an object. {_SHAPE}")
    try:
        return Case.model_validate(item) if "sides" in item else Pair.model_validate(item).case()
    except ValidationError as error:
        fault = error.errors()[0]
        field = faulty_field(error)
        if fault["type"] == "missing":
            shape = "See Cases in docs/judging.md." if "sides" in item else _SHAPE
            raise Refusal("bad_value", f"{name} has no {field}. {shape}") from None
        cause = fault["msg"].replace("Input", "It").replace("String", "It")
        raise Refusal("bad_value", f"{name} has a wrong {field}. {cause}.") from None
