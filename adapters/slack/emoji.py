"""Slack's names for emoji: in text, and on ballots, where other reactions mean nothing to Moot."""

import re

from emoji import emojize

# Code and Slack's <links> are matched only to be passed over.
_IN_TEXT = re.compile(r"`[^`]++`|<[^<>]*+>|(?P<names>(?::[a-z0-9_+-]++:)++)")
_JOINED = re.compile(r"[A-Za-z0-9:]{2}")
_NAMED = {
    "+1": "👍",
    "thumbsup": "👍",
    "-1": "👎",
    "thumbsdown": "👎",
    "shrug": "🤷",
    "man-shrugging": "🤷\u200d♂\ufe0f",
    "woman-shrugging": "🤷\u200d♀\ufe0f",
    "one": "1️⃣",
    "two": "2️⃣",
    "three": "3️⃣",
    "four": "4️⃣",
    "five": "5️⃣",
    "six": "6️⃣",
    "seven": "7️⃣",
    "eight": "8️⃣",
    "nine": "9️⃣",
    "keycap_ten": "🔟",
}
_TONES = {f"skin-tone-{number}": tone for number, tone in enumerate("🏻🏼🏽🏾🏿", 2)}


def character(name: str) -> str | None:
    """`+1::skin-tone-4` as 👍🏽."""
    base, _, tone = name.partition("::")
    plain = _NAMED.get(base)
    return plain and plain[0] + _TONES.get(tone, "") + plain[1:]


def name_of(emoji: str) -> str | None:
    return next((name for name, known in _NAMED.items() if known == emoji), None)


def restored(text: str) -> str:
    """Turn `:rocket:` back into the 🚀 that was typed. A workspace's own emoji keep their names."""

    def restore(match: re.Match[str]) -> str:
        around = text[max(match.start() - 1, 0) : match.start()] + text[match.end() : match.end() + 1]
        if not match["names"] or _JOINED.fullmatch(around):  # Such as 10:100:20, or an IPv6 address.
            return match[0]
        return "".join(map(_character_named, match["names"][1:-1].split("::")))

    return _IN_TEXT.sub(restore, text)


def _character_named(name: str) -> str:
    """Slack's names are mostly the usual aliases, apart from its tones, flags and coloured shapes."""
    if name in _TONES:
        return _TONES[name]
    if flag := re.fullmatch("flag-([a-z]{2})", name):
        return "".join(chr(ord("🇦") + ord(letter) - ord("a")) for letter in flag[1])
    for alias in (name, name.replace("-", "_").removeprefix("large_")):
        if (found := emojize(f":{alias}:", language="alias")) != f":{alias}:":
            return found
    return f":{name}:"
