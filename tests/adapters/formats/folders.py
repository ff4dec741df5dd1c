"""Small folders in other tools' formats."""

import json

from adapters.formats import recognition
from adapters.sources.decoding import decode


def saved(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read(folder, files=None):
    return recognition.read(saved(folder, files or {}), decode)


def nygard(title, status="Accepted", date="2021-03-04", decision="We do it."):
    return (
        f"# {title}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Context\n\nJobs pile up.\n\n"
        f"## Decision\n\n{decision}\n\n## Consequences\n\nOne more thing to run.\n"
    )


ADRS = {
    "0001-redis.md": nygard("1. Queue jobs in Redis", "Superseded by [4. Postgres](0004-postgres.md)"),
    "0002-café.md": nygard("2. Order from the café", "Pending", "4 mars 2021", "See [1](0001-redis.md)."),
    "0004-postgres.md": nygard("4. Queue jobs in Postgres", "Accepted", "2022-05-06"),
}

MDAN = {
    "id": "DR-007",
    "topic": "Monolith or services?",
    "mode": "debate",
    "participants": {"proponent": {"name": "architect", "displayName": "The Architect", "icon": "🏗️"}},
    "rounds": [
        {"round": 1, "speaker": "architect", "role": "proponent", "type": "proposition", "content": "One."}
    ],
    "decision": "A monolith",
    "rationale": "The team is small.",
    "confidence": 0.8,
    "dissent": "Deploys will queue.",
    "date": "2024-02-03T10:00:00Z",
}


def argument(key, exchange, attacks=(), defends=()):
    head = {"id": key, "side": key.split("_")[0], "exchange": exchange, "title": f"Title {key}"}
    head["claim"] = f"The claim of {key}."
    text = "## Grounds\n\n### 1. A survey\n\n> Most *bakers*\n> agree.\n\n**Relevance:** It is typical.\n\n"
    text += "## Warrant\n\nSo it follows.\n\n"
    for part, verb, aims in (("attacks", "Attacking", attacks), ("defends", "Defending", defends)):
        head[part] = [{"target_id": target, "type": how} for target, how in aims]
        text += f"## {part.title()}\n\n"
        text += "".join(f"### {verb} {target}\n\n**Type:** {how}\n\nBy {how}.\n\n" for target, how in aims)
    return f"{json.dumps(head, indent=2)}\n\n{text}"


DIALECTIC = {
    "debate.md": '{"debate_id": "bread"}\n\n# Motion\n\nWe should bake at night.\n\n## Scope\n\nOne bakery\n',
    "arguments/prop_000a.md": argument("prop_000a", 0),
    "arguments/opp_000a.md": argument("opp_000a", 0),
    "arguments/prop_001.md": argument(
        "prop_001",
        1,
        [("opp_000a", "claim_attack"), ("opp_000a", "warrant_attack")],
        [("prop_000a", "clarify")],
    ),
    "arguments/opp_001.md": argument("opp_001", 1, [("prop_000a", "grounds_attack")]),
    "scores.json": json.dumps(
        {
            "prop_000a": {"current_score": 0.3, "history": [{"score": 0.3, "reasoning": "Sound."}]},
            "opp_000a": {
                "current_score": -0.45,
                "history": [{"score": -0.3}, {"score": -0.45, "triggered_by": "prop_001"}],
            },
            "prop_001": {"current_score": 0.35},
            "opp_001": {"current_score": -0.2, "history": [{"score": -0.2}]},
        }
    ),
}
