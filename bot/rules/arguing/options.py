"""Checking a topic's options, and the names given to topics and roles."""

import re
from collections.abc import Iterable

from bot.rules.arguing.turns import Rejected
from bot.rules.ids import TOPIC_ID
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_OPTION_CHARS, MAX_SIDES, MIN_SIDES, Mode
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER, OPTION_NAMES, SIDE_NAMES, VOICE_NAMES
from bot.rules.values import shorten

EVERY_SIDE = "all"
YES_OR_NO = ("Yes", "No")

_BARS = "|｜"
_SLUG = re.compile(r"[a-z][a-z0-9_-]{1,23}")
_RESERVED = {
    *SIDE_NAMES,
    *VOICE_NAMES,
    EVERY_SIDE,
    "side1",
    "side2",
    CONDUCTOR,
    JUDGE,
    OBSERVER,
    "accept",
    "reject",
    "abstain",
    "persona",
}


def typed_options(typed: Iterable[str]) -> tuple[str, ...]:
    """Split typed options, which may come one at a time, one a line, or as `a | b | c`."""
    return tuple(
        option.strip() for text in typed for option in re.split(rf"[{_BARS}\n]", text) if option.strip()
    )


def without_bars(option: str) -> str:
    """Replace an option's bars, at which `typed_options` would split it when a form sends it back."""
    return re.sub(f"[{_BARS}]", "/", option)


def most_options(mode: Mode) -> int:
    return len(OPTION_NAMES) if mode is Mode.VOTE else MAX_SIDES


def check_options(given: Iterable[str], mode: Mode = Mode.DEBATE) -> tuple[str, ...]:
    options = tuple(" ".join(option.split()) for option in given if option.strip())
    if not MIN_SIDES <= len(options) <= most_options(mode):
        problem = f"A {mode} needs {MIN_SIDES} to {most_options(mode)} options, not {len(options)}."
        if MAX_SIDES < len(options) <= len(OPTION_NAMES):
            problem += " To narrow them down, hold a vote first, with --mode vote."
    elif len({option.casefold() for option in options}) < len(options):
        problem = "Two options are the same. Make each a different answer."
    elif max(map(len, options)) > MAX_OPTION_CHARS:
        problem = f"An option has at most {MAX_OPTION_CHARS} characters."
    else:
        return options
    rejection = Rejected([("bad_options", problem)])
    rejection.field = "option"
    raise rejection


def check_slug(typed: str) -> str:
    """Return a topic's or a role's name in lower case, refusing one that looks like an id or a keyword."""
    slug = typed.casefold()
    if not _SLUG.fullmatch(slug) or TOPIC_ID.fullmatch(slug) or slug in _RESERVED:
        advice = "Use 2 to 24 letters, digits and hyphens, unlike an id or a built-in role."
        raise Refusal("bad_name", f"“{shorten(typed, 40)}” cannot be a name. {advice}", field="name")
    return slug
