"""What people typed, recovered from the markup that Slack wraps it in."""

import re
from collections.abc import Mapping

from adapters.slack import emoji

_WRAPPED = re.compile(r"<(?P<target>[^<>|]*)(?:\|(?P<label>[^<>]*))?>|&(?P<entity>amp|lt|gt);")
_PERSON = re.compile(r"<@([UW]\w+)(?:\|[^<>]*)?>")
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">"}


def people_in(text: str) -> set[str]:
    return set(_PERSON.findall(text))


def plain(text: str, names: Mapping[str, str], *, prose: bool = False) -> str:
    """People become `<@id|name>`, or `@name` in `prose`."""

    def unwrap(match: re.Match[str]) -> str:
        if match["entity"]:
            return _ENTITIES[match["entity"]]
        target, label = _WRAPPED.sub(unwrap, match["target"]), plain(match["label"] or "", {})
        sigil, key = target[:1], target[1:]
        if sigil == "@":
            name = re.sub("[<>]", "", names.get(key) or label)
            return f"@{name or key}" if prose else f"<@{key}|{name}>" if name else f"<@{key}>"
        if sigil == "#":
            return f"#{label or key}"
        if sigil == "!":
            return label or f"@{key}"
        # Slack links a bare domain, address or number by itself; the label is then what was typed.
        if label and label not in (target, re.sub(r"^\w+:(//)?", "", target)):
            return f"{label} ({target})"
        return label or target

    return _WRAPPED.sub(unwrap, emoji.restored(text))


def after_mention(text: str, bot: str) -> str:
    """The words addressed to `bot`: in "hey @Moot: status", "status"."""
    return re.split(rf"<@{re.escape(bot)}(?:\|[^<>]*)?>[\s:,]*", text, maxsplit=1)[-1]
