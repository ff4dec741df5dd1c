"""A payload as Slack's clients show it."""

import re


def walk(item):
    """Every object in a payload, in reading order."""
    if isinstance(item, dict):
        yield item
        item = list(item.values())
    if isinstance(item, list):
        for inner in item:
            yield from walk(inner)


def words(blocks, names=None):
    """The text of everything but buttons, a line to a block."""

    def shown(item):
        if item.get("type") == "user":
            return f"@{(names or {}).get(item['user_id'], item['user_id'])}"
        if item.get("type") == "date":
            return item["fallback"]
        return item["text"] if item.get("type") in ("text", "plain_text", "link") else ""

    return "\n".join("".join(map(shown, walk(block))) for block in blocks if block["type"] != "actions")


def buttons(blocks):
    return [item for item in walk(blocks) if item.get("type") == "button"]


def pings(message):
    """The ids that a message notifies, with "everyone" for a broadcast or a group."""
    items = list(walk(message.get("blocks", [])))
    parsed = " ".join([message.get("text", ""), *(i["text"] for i in items if i.get("type") == "mrkdwn")])
    found = {*re.findall(r"<@(\w+)", parsed), *(i["user_id"] for i in items if i.get("type") == "user")}
    by_name = (message.get("link_names") or message.get("parse") == "full") and "@" in parsed
    if by_name or "<!" in parsed or any(i.get("type") in ("broadcast", "usergroup") for i in items):
        found.add("everyone")
    return found
