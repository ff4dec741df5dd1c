"""Does `record ask` find the record that answers a question, and stay quiet when there is none?

Usage: scripts/python -m benchmarks.asking.accuracy benchmarks/asking/held-out.json FOLDER... [--words]

The file holds questions by the name of a folder of ADRs. An answer is the beginning of a file's name. The
questions under `logged` are about the fictional decisions in `logged.json`, entered with `record add`.
Each folder is a log of its own. The questions are model-written and model-labelled. `held-out.json` was
committed before tuning began; tune only on `tuning.json`.
"""

import argparse
import asyncio
import json
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from adapters.app import assembled
from adapters.settings import Settings
from adapters.terminal.chat import DEFAULT_CHANNEL, local_actor, operator
from adapters.terminal.exchange import import_path
from bot.commands.catalog.records import AddRecord, AskRecords
from bot.rules.topic.policy import Policy
from bot.runtime.dispatcher import Dispatcher

ACTOR = local_actor(operator(), DEFAULT_CHANNEL)


async def measure(folder: Path | None, questions: list[Any], settings: Settings) -> Counter[str]:
    async with assembled(settings, Policy()) as context:
        if context.meaning_search:
            context.meaning_search.patience = None
        dispatcher, names, counts = Dispatcher(context), {}, Counter[str]()
        if folder:
            await import_path(context, folder, "")
        for logged in () if folder else read(Path(__file__).with_name("logged.json"))["decisions"]:
            name = logged.pop("name")
            names[(await dispatcher.dispatch(ACTOR, AddRecord(**logged))).record.id] = name
        for case in questions:
            result = await dispatcher.dispatch(ACTOR, AskRecords(question=case["question"]))
            given, near = (
                [names.get(a.record.id) or a.record.origin.name for a in answers]
                for answers in (result.records, result.nearest)
            )
            right = [name.startswith(tuple(case["answers"])) for name in given or near]
            if case["answers"]:
                counts["answerable"] += 1
                counts["first"] += bool(given) and right[0]
                counts["in the top three"] += bool(given) and any(right)
                counts["only among the nearest"] += not given and any(right)
            else:
                counts["unanswerable"] += 1
                counts["answered wrongly"] += bool(given)
            if not (given and any(right)) if case["answers"] else given:
                print(f"  ✗ {case['question']} → {given or 'nothing'}")
        return counts


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--words", action="store_true", help="Search without the embedding model.")
    arguments = parser.parse_args()
    folders = {"logged": None} | {folder.name: folder for folder in arguments.folders}
    model = {"moot_embedding_model": "none"} if arguments.words else {}
    for name, questions in read(arguments.questions).items():
        if name not in folders:
            print(f"{name}: no folder of that name was given")
            continue
        with tempfile.TemporaryDirectory() as place:
            settings = Settings(moot_database_url=f"sqlite:///{place}/moot.db", moot_model="none", **model)
            counts = asyncio.run(measure(folders[name], questions, settings))
        print(f"{name}:", ", ".join(f"{what} {count}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
