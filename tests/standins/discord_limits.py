"""Discord's documented limits, written apart from the adapter's. Each check returns the faults it finds."""

import re

from hypothesis import strategies as st
from simcord.components import walk_components

_TROUBLE = [
    *"\\*_~`|<>#-+:[]()\n ",
    *("@everyone", "@here", "<@1>", "<@&2>", "<#3>", "<t:4:f>", "[x](http://a.example/b_c)", ":smile:"),
    *("```", "\n# ", "\n-# ", "\n> ", "\n1. ", "\n- ", "👍🏽", "word ", "字"),
]
AWKWARD_TEXT = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(st.sampled_from(_TROUBLE) | st.text(st.characters(codec="utf-8"), max_size=3), max_size=6),
    st.sampled_from([1, 1, 1, 20, 400]),
)
"""Markup, mentions and wide characters, from nothing to several messages long."""

_MARKUP = re.compile(
    r"\\(?P<escaped>[^0-9A-Za-z\s])|`(?P<code>[^`\n]+)`|\[(?P<label>[^\]\\]+)\]\(<[^>]+>\)"
    r"|<@(?P<person>\d+)>|<t:(?P<time>\d+):f>|\*\*|^(?:### |-# |> )"
    r"|(?P<stray>[*_~`|\[<]|@everyone|@here|://|^ *(?:[->+#]|\d+\.) )",
    re.MULTILINE,
)


def units(text):
    return len(text.encode("utf-16-le")) // 2


def shown(markdown, names=None):
    """The words that a reader sees. Markup that the adapter never writes on purpose is an error."""

    def plain(match):
        assert not match["stray"], f"{match['stray']!r} would be obeyed in {markdown!r}"
        if match["person"]:
            return f"@{(names or {}).get(int(match['person']), match['person'])}"
        return match["escaped"] or match["code"] or match["label"] or match["time"] or ""

    return _MARKUP.sub(plain, markdown)


def _outside(what, text, least, most):
    return [] if least <= units((text or "").strip()) and units(text or "") <= most else [f"{what}: {text!r}"]


def message_faults(body, files=()):
    parts = list(walk_components(body.get("components") or []))
    texts = [part["content"] for part in parts if part["type"] == 10]
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    faults = _outside("content", body.get("content"), 0, 2000) + _outside("text", "".join(texts), 0, 4000)
    faults += _outside("nonce", str(body.get("nonce", "")), 0, 25)
    faults += ["empty text"] * any(not text.strip() for text in texts)
    faults += ["components"] * (len(parts) > 40) + ["repeated id"] * (len(set(ids)) < len(ids))
    faults += ["files"] * (len(files) > 10 or any(len(f.fp.getbuffer()) > 10 * 2**20 for f in files))
    for part in parts:
        if part["type"] == 1:
            faults += ["row"] * (not 1 <= len(part["components"]) <= 5)
        elif part["type"] == 2:
            faults += _outside("button", part["label"], 1, 80) + _outside("id", part["custom_id"], 1, 100)
    return faults


def modal_faults(modal):
    faults = _outside("title", modal["title"], 1, 45) + _outside("id", modal["custom_id"], 1, 100)
    faults += ["rows"] * (not 1 <= len(modal["components"]) <= 5)
    for row in modal["components"]:
        if row["type"] == 10:
            faults += _outside("text", row["content"], 1, 4000)
            continue
        field = row["component"]
        faults += _outside("label", row["label"], 1, 45) + _outside("hint", row.get("description"), 0, 100)
        faults += _outside("value", field.get("value"), 0, 4000) + _outside("id", field["custom_id"], 1, 100)
        faults += ["two labels"] * bool(field.get("label"))
        faults += ["required but may be empty"] * (
            field.get("required", True) and field.get("min_values") == 0
        )
        faults += ["choices"] * (field["type"] == 3 and not 1 <= len(field["options"]) <= 25)
        for option in field.get("options", ()):
            faults += _outside("choice", option["label"], 1, 100) + _outside("value", option["value"], 1, 100)
    return faults


def definition_size(node):
    inner = [*node.get("options", ()), *node.get("choices", ())]
    words = node["name"] + node.get("description", "") + node.get("value", "")
    return len(words) + sum(map(definition_size, inner))


def command_faults(command):
    if command["type"] != 1:
        return _outside("name", command["name"], 1, 32)
    return ["size"] * (definition_size(command) > 8000) + _option_faults(command, 0)


def _option_faults(node, depth):
    options = node.get("options", [])
    required = [bool(option.get("required")) for option in options]
    faults = _outside("description", node["description"], 1, 100)
    wrong = {
        "name": not re.fullmatch(r"[a-z0-9_-]{1,32}", node["name"]),
        "too many": len(options) > 25 or len(node.get("choices", ())) > 25,
        "repeated name": len({option["name"] for option in options}) < len(options),
        "required after optional": required != sorted(required, reverse=True),
        "choices with autocomplete": "choices" in node and node.get("autocomplete"),
        "too deep": depth > 3,
    }
    faults += [f"{node['name']}: {what}" for what, found in wrong.items() if found]
    return faults + [fault for option in options for fault in _option_faults(option, depth + 1)]
