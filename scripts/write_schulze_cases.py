# /// script
# requires-python = ">=3.11"
# dependencies = ["pref_voting==1.18.2"]
# ///
"""Write pref_voting's Schulze results for seeded random profiles, for the tests to compare Moot's with.

    uv run scripts/write_schulze_cases.py

pref_voting brings numba, which needs an older NumPy than Moot pins, so it runs in an environment of its own.
"""

import json
import random
from pathlib import Path

from pref_voting.margin_based_methods import beat_path, beat_path_defeat
from pref_voting.profiles_with_ties import ProfileWithTies

CASES = 400
TARGET = Path(__file__).parents[1] / "tests/bot/rules/deciding/schulze_cases.jsonl"


def ranking(chance: random.Random, options: int) -> dict[int, int]:
    """The rank of some of the options. A fifth of them tie with the one before."""
    ranks, rank = {}, 0
    for option in chance.sample(range(1, options + 1), chance.choice([options, chance.randint(1, options)])):
        rank += not ranks or chance.random() > 0.2
        ranks[option] = rank
    return ranks


def typed(ranks: dict[int, int]) -> str:
    levels = (
        [str(option) for option in ranks if ranks[option] == rank] for rank in sorted({*ranks.values()})
    )
    return ">".join("=".join(level) for level in levels)


def case(seed: int) -> dict[str, object]:
    chance = random.Random(seed)
    options = chance.randint(2, 10)
    rankings = [ranking(chance, options) for _ in range(chance.randint(1, 14))]
    profile = ProfileWithTies(rankings, candidates=list(range(1, options + 1)))
    profile.use_extended_strict_preference()  # A ranked option is above one that is left out.
    defeats, places = beat_path_defeat(profile), []
    while defeats:
        places.append(sorted(int(option) for option in defeats if not defeats.in_degree(option)))
        defeats.remove_nodes_from(places[-1])
    winners = [int(option) for option in beat_path(profile)]
    return {"options": options, "votes": " ".join(map(typed, rankings)), "winners": winners, "places": places}


if __name__ == "__main__":
    lines = (json.dumps(case(seed), separators=(",", ":")) for seed in range(CASES))
    TARGET.write_text("\n".join(lines) + "\n", encoding="utf-8")
