"""Forms as modals, and what people entered in them."""

import re
from collections.abc import Iterator

from adapters.slack.api import Json
from adapters.slack.blocks import COMMAND, clipped, label, length, render
from bot.cards.blocks import Blank, Entering, Form, text
from bot.rules.identity import MENTION
from bot.rules.refusal import Refusal

PAGE = 30
"""Blanks in one modal. It holds 100 blocks, and a long value takes more than one."""

_INPUT_CHARS, _LABEL_CHARS, _TITLE_CHARS, _OPTION_CHARS, _OPTIONS = 3_000, 2_000, 24, 75, 100
_ERROR_CHARS = 600
_CONTINUED = "+"
_VALUE = "value"


def modal(form: Form, metadata: str) -> Json:
    intro = render([text(clipped(form.intro, _INPUT_CHARS))]) if form.intro.strip() else []
    return {
        "type": "modal",
        "callback_id": form.action,
        "private_metadata": metadata,
        "title": label(form.title, _TITLE_CHARS),
        "submit": label(form.submit, _TITLE_CHARS),
        "close": label("Cancel", _TITLE_CHARS),
        "blocks": [*intro, *(block for blank in form.blanks for block in _inputs(blank))],
    }


def entered(view: Json) -> tuple[dict[str, str], list[Json]]:
    """The values by blank name, and the files. Unlike a message's text, these arrive unescaped."""
    values: dict[str, str] = {}
    files: list[Json] = []
    for block in _input_ids(view):
        state = view["state"]["values"].get(block, {}).get(_VALUE, {})
        name = block.rstrip(_CONTINUED)
        people = state.get("selected_users") or [state.get("selected_user")]
        chosen = state.get("selected_options") or [state.get("selected_option") or state]
        picked = [f"<@{person}>" for person in people if person] + [each.get("value") for each in chosen]
        values[name] = values.get(name, "") + ",".join(filter(None, picked))
        files += state.get("files") or []
    return values, files


def errors(view: Json, refusal: Refusal) -> dict[str, str]:
    """The refusal under the input at fault, or else the first. Empty if it is too long to read there."""
    inputs = _input_ids(view)
    at_fault = [block for block in inputs if re.split(r"[.#]", block)[0] == refusal.field]
    words = refusal.message + (f" Try: {COMMAND} {refusal.hint}" if refusal.hint else "")
    return {(at_fault or inputs)[0]: words} if inputs and len(words) <= _ERROR_CHARS else {}


def _input_ids(view: Json) -> list[str]:
    return [block["block_id"] for block in view["blocks"] if block["type"] == "input"]


def _inputs(blank: Blank) -> Iterator[Json]:
    for number, element in enumerate(_elements(blank)):
        yield {
            "type": "input",
            "block_id": blank.name + _CONTINUED * number,
            "label": label("Continued" if number else blank.label, _LABEL_CHARS),
            "optional": bool(number) or not blank.required,
            "element": element | {"action_id": _VALUE},
            **({"hint": label(blank.hint, _LABEL_CHARS)} if blank.hint and not number else {}),
        }


def _elements(blank: Blank) -> Iterator[Json]:
    if blank.entering is Entering.FILES:
        yield {"type": "file_input"}
    elif blank.entering is Entering.PERSON and blank.several:
        people = [mention["key"] for mention in MENTION.finditer(blank.value)]
        yield {"type": "multi_users_select", **({"initial_users": people} if people else {})}
    elif blank.entering is Entering.PERSON:
        person = MENTION.fullmatch(blank.value)
        yield {"type": "users_select", **({"initial_user": person["key"]} if person else {})}
    elif blank.entering is Entering.CHOICE:
        options = {key: {"text": label(words, _OPTION_CHARS), "value": key} for key, words in blank.choices}
        shown = list(options.values())[:_OPTIONS]
        initial = {"initial_option": options[blank.value]} if options.get(blank.value) in shown else {}
        if blank.several:
            ticked = [option for option in shown if option["value"] in blank.value.split(",")]
            yield {
                "type": "multi_static_select",
                "options": shown,
                **({"initial_options": ticked} if ticked else {}),
            }
        elif shown:
            yield {"type": "static_select", "options": shown, **initial}
    else:
        multiline = blank.entering is Entering.PARAGRAPH or "\n" in blank.value
        for part in _parts(blank.value):
            initial_value = {"initial_value": part} if part else {}
            yield {"type": "plain_text_input", "multiline": multiline, **initial_value}


def _parts(value: str) -> Iterator[str]:
    """Slack refuses a whole modal if one input starts with more than it can hold."""
    while length(value) > _INPUT_CHARS:
        cut = _INPUT_CHARS if length(value[:_INPUT_CHARS]) == _INPUT_CHARS else _INPUT_CHARS // 2
        yield value[:cut]
        value = value[cut:]
    yield value
