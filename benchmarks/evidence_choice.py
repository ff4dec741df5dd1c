"""Does the embedded model hand each sentence to the side that it helps, and put the weightiest first?

Run `scripts/python -m benchmarks.evidence_choice FILE`, with a file of decisions as `moot eval` takes.
A sentence belongs to the side that quotes it in the file.
"""

import argparse
import asyncio
from collections import Counter
from pathlib import Path

from adapters.models.embedded import load
from adapters.settings import Settings
from adapters.terminal.evaluation.case_file import read_cases
from bot.agents.small_steps.facts import shortlist
from bot.agents.small_steps.leanings import share_out
from bot.agents.small_steps.options import describe
from bot.agents.small_steps.steps import Steps
from bot.agents.small_steps.strength import strongest_first
from bot.rules.evaluation.cases import Case


async def measure(steps: Steps, case: Case) -> Counter[str]:
    owners = {said.quote: number for number, side in enumerate(case.sides) for said in side.arguments}
    options = describe(case.question, [side.option for side in case.sides], [case.evidence])
    facts = [f for f in shortlist(case.question, options, (("E1", case.evidence),)) if f.quote in owners]
    shares = await share_out(steps, case.question, options, facts)
    placed = [owners[fact.quote] == number for number, share in enumerate(shares) for fact in share]
    ranked = await strongest_first(steps, case.question, facts)
    return Counter(
        {
            "sentences on the right side": sum(placed),
            "on the wrong side": len(placed) - sum(placed),
            "left out": sum(quote in case.evidence for quote in owners) - len(placed),
            "cases": 1,
            "where text search ranks a winner's sentence first": owners[facts[0].quote] == case.label - 1,
            "where the model does": owners[ranked[0].quote] == case.label - 1,
        }
    )


async def main(cases: list[Case]) -> None:
    model = load("", Settings().model_dir)
    totals: Counter[str] = Counter()
    try:
        for case in cases:
            totals.update(await measure(Steps(model, lambda _: None), case))
    finally:
        await model.close()
    for name, count in totals.items():
        print(f"{count:4} {name}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    asyncio.run(main(read_cases(parser.parse_args().file)))
