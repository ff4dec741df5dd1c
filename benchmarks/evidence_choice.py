"""Does the embedded model give each sentence to the side that it helps, and show the decisive ones?

Run `scripts/python -m benchmarks.evidence_choice benchmarks/sorting/held-out.json`. The decisions are
fictional and model-labelled. A fact's `side` is 1 for the first option or for yes, 2 for the other, and 0 for
neither. `held-out.json` was committed before tuning began; tune only on `tuning.json`.
"""

import argparse
import asyncio
import json
from collections import Counter
from pathlib import Path
from typing import Any, cast

from adapters.models.embedded import load
from adapters.settings import Settings
from adapters.terminal.evaluation.journal import Journal
from bot.agents.small_steps.debater import OPENING_FACTS
from bot.agents.small_steps.leanings import sort_evidence
from bot.agents.small_steps.options import Option, describe, read_options
from bot.agents.small_steps.steps import Steps
from bot.ports.models import SmallModel
from bot.runtime.evaluation.answer_cache import AnswerCache

_KINDS = ("yes or no", "two options")
_SHARES = (("on the wrong side", "sentences with a side"), ("decisive: shown", "decisive facts"))


async def measure(steps: Steps, case: Any, options: tuple[Option, ...], evidence: str) -> Counter[str]:
    """Count what becomes of each sentence. It is shown if the opening round puts it in the thread."""
    found = await sort_evidence(steps, case["question"], options, {"E1": evidence})
    places = {
        fact.quote: (side, rank)
        for side, facts in enumerate((found.unplaced, *found.sides))
        for rank, fact in enumerate(facts)
    }
    counts: Counter[str] = Counter()
    for fact in case["facts"]:
        side, rank = places.get(fact["text"], (None, 0))
        shown = side is not None and (side == 0 or rank < OPENING_FACTS)
        if not fact["side"]:
            counts.update(
                {"neutral sentences": 1, "neutral: given a side": bool(side), "neutral: shown": shown}
            )
            continue
        right = side == fact["side"]
        counts.update(
            {
                "sentences with a side": 1,
                "on the right side": int(right),
                "on the wrong side": int(bool(side) and not right),
                "shown as unplaced": int(side == 0),
                "left out": int(side is None),
            }
        )
        if fact.get("decisive"):
            counts.update(
                {
                    "decisive facts": 1,
                    "decisive: shown": int(shown),
                    "decisive: shown on the right side": int(shown and right),
                    "decisive: first on the right side": int(right and rank == 0),
                }
            )
        if side and not right:
            print(f"Wrong side: {case['question']} {fact['text']}", flush=True)
    return counts


async def main(cases: list[Any], spec: str, answers: Path | None) -> None:
    model = load(spec, Settings().model_dir)
    cache = AnswerCache(Journal(answers) if answers else {})
    steps = Steps(cast(SmallModel, cache.around(model)), lambda _: None)
    totals: dict[str, Counter[str]] = {kind: Counter() for kind in _KINDS}
    try:
        for case in cases:
            evidence = " ".join(fact["text"] for fact in case["facts"])
            options = describe(case["question"], read_options(case["question"]), [evidence])
            kind = _KINDS[0] if " or " not in case["question"] else _KINDS[1]
            totals[kind].update(await measure(steps, case, options, evidence))
    finally:
        await model.close()
    print(f"{model.name:36}", *(f"{kind:>12}" for kind in (*_KINDS, "all")))
    for name in dict.fromkeys(name for counts in totals.values() for name in counts):
        counts = [totals[kind][name] for kind in _KINDS]
        print(f"{name:36}", *(f"{count:12}" for count in (*counts, sum(counts))))
    total = sum(totals.values(), Counter[str]())
    for part, whole in _SHARES:
        if total[whole]:
            print(f"{part}: {total[part]} of {total[whole]} {whole}, {total[part] / total[whole]:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", default="", help="What follows local: in MOOT_MODEL.")
    parser.add_argument("--answers", type=Path, help="Keep this model's answers here, and reuse them.")
    arguments = parser.parse_args()
    asyncio.run(main(json.loads(arguments.file.read_bytes()), arguments.model, arguments.answers))
