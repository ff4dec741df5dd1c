"""Slack's names for the emoji that ballots use. Other reactions mean nothing to Moot."""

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
}
_TONES = {f"skin-tone-{number}": tone for number, tone in enumerate("🏻🏼🏽🏾🏿", 2)}


def character(name: str) -> str | None:
    """`+1::skin-tone-4` as 👍🏽."""
    base, _, tone = name.partition("::")
    plain = _NAMED.get(base)
    return plain and plain[0] + _TONES.get(tone, "") + plain[1:]


def name_of(emoji: str) -> str | None:
    return next((name for name, known in _NAMED.items() if known == emoji), None)
