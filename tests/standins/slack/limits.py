"""What Slack refuses in blocks and views. It shares no constant with the adapter."""

import json
import re


class Refused(Exception):
    def __init__(self, code, **extra):
        super().__init__(code, extra)
        self.code, self.extra = code, extra


def need(condition, code, **extra):
    if not condition:
        raise Refused(code, **extra)


def check_message(body):
    blocks = body.get("blocks") or []
    need(blocks or body.get("text"), "no_text")
    need(_units(body.get("text", "")) <= 4000, "msg_too_long")
    _Shapes("invalid_blocks").blocks(blocks, 50, inputs=False)
    need(_units(json.dumps(blocks, ensure_ascii=False)) <= 13_200, "msg_blocks_too_long")


def check_view(view, kind):
    shapes = _Shapes("invalid_arguments")
    shapes.need(view.get("type") == kind, "type")
    shapes.blocks(view["blocks"], 100, inputs=True)
    shapes.string(view.get("private_metadata", " "), 3000)
    shapes.string(view.get("callback_id", " "), 255)
    if kind == "modal":
        shapes.need("submit" in view or all(b["type"] != "input" for b in view["blocks"]), "submit")
        for part in {"title"} | ({"submit", "close"} & set(view)):
            shapes.plain(view[part], 24)


def _units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Shapes:
    def __init__(self, code):
        self.code = code

    def need(self, condition, what):
        need(condition, self.code, response_metadata={"messages": [f"[ERROR] {what}"]})

    def string(self, value, most):
        self.need(isinstance(value, str) and 1 <= _units(value) <= most, f"1 to {most} characters")

    def keys(self, item, *allowed):
        self.need(set(item) <= {"type", *allowed}, f"invalid additional property in {item.get('type')}")

    def plain(self, text, most):
        self.need(text["type"] == "plain_text", "plain_text")
        self.keys(text, "text", "emoji")
        self.string(text["text"], most)

    def distinct(self, items, key):
        ids = [item[key] for item in items if key in item]
        self.need(len(ids) == len(set(ids)), f"{key} already exists")
        for each in ids:
            self.string(each, 255)

    def blocks(self, blocks, most, *, inputs):
        self.need(len(blocks) <= most, f"no more than {most} blocks")
        self.distinct(blocks, "block_id")
        for block in blocks:
            kind = block["type"]
            known = kind in ("header", "context", "actions", "rich_text", "divider")
            self.need(known or (inputs and kind == "input"), f"unsupported type: {kind}")
            getattr(self, kind)(block)

    def divider(self, block):
        self.keys(block, "block_id")

    def header(self, block):
        self.plain(block["text"], 150)

    def context(self, block):
        self.need(1 <= len(block["elements"]) <= 10, "1 to 10 elements")
        for element in block["elements"]:
            self.plain(element, 3000)

    def actions(self, block):
        self.need(1 <= len(block["elements"]) <= 25, "1 to 25 elements")
        self.distinct(block["elements"], "action_id")
        for button in block["elements"]:
            self.keys(button, "text", "value", "action_id", "style")
            self.plain(button["text"], 75)
            self.string(button["value"], 2000)
            self.need(button.get("style", "primary") in ("primary", "danger"), "style")

    def rich_text(self, block):
        for part in block["elements"]:
            self.need(part["type"] in ("rich_text_section", "rich_text_quote"), part["type"])
            self.need(part["elements"], "at least 1 element")
            for element in part["elements"]:
                self.inline(element)

    def inline(self, element):
        kind = element["type"]
        self.need(set(element.get("style", ())) <= {"bold", "italic", "strike", "code"}, "style")
        if kind == "text":
            self.keys(element, "text", "style")
            self.string(element["text"], 12_000)
        elif kind == "user":
            self.need(re.fullmatch(r"[UW][A-Z0-9]+", element["user_id"]), "user_id")
        elif kind == "link":
            self.string(element["url"], 3000)
        elif kind == "date":
            self.need(isinstance(element["timestamp"], int) and element["format"], "date")
        else:
            self.need(kind in ("broadcast", "usergroup", "channel", "emoji"), kind)

    def input(self, block):
        element = block["element"]
        self.keys(block, "block_id", "label", "hint", "optional", "element")
        for part in {"label"} | ({"hint"} & set(block)):
            self.plain(block[part], 2000)
        if element["type"] == "plain_text_input":
            self.keys(element, "action_id", "multiline", "initial_value")
            self.string(element.get("initial_value", " "), 3000)
        elif element["type"] in ("static_select", "multi_static_select"):
            options = element["options"]
            self.need(1 <= len(options) <= 100, "1 to 100 options")
            self.need(element.get("initial_option", options[0]) in options, "initial_option")
            self.need(all(each in options for each in element.get("initial_options", ())), "initial_options")
            for option in options:
                self.plain(option["text"], 75)
                self.string(option["value"], 150)
        else:
            self.need(
                element["type"] in ("users_select", "multi_users_select", "file_input"), element["type"]
            )
