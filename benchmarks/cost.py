"""What prompt caching saves on the input of a standard debate with a 20-page document.

Usage: scripts/python -m benchmarks.cost

The document is uploaded with a mention in Slack. The stand-in for Claude counts four characters as a token,
and a hit only for the same model, schema and earlier text, within 20 blocks and five minutes, and not before
the first reply has begun. The least that Sonnet 5.6 caches is not known, so the debate is run with the lowest
and the highest minimum reported for other models.
The tokens that Moot metered are priced as they were counted, and again as if all had been plain input.
"""

import asyncio
import random
import sys
from itertools import groupby
from operator import itemgetter

from adapters.models.prices import priced, total
from benchmarks.rig import CALLS, App, moot, seat
from bot.ports.models import Usage
from bot.rules.topic.drafts import TurnDraft
from tests.standins.claude import ClaudeServer
from tests.standins.slack.workspace import BOT

PAGES, WORDS_A_PAGE, WORDS_A_SENTENCE = 20, 500, 20
TURN_TOKENS = 1_500
LEAST_CACHED = (512, 4_096)
LIMIT = 0.7

_WORDS = (  # noqa: SIM905
    "the a of in and queue worker invoice trial latency backlog failover database retry night team "
    "handled lost needed measured delayed during after every busiest slowly load jobs was with"
).split()
_CALL_SECONDS = 2  # Long enough for the calls of one stage to overlap, as real ones do.
_PATIENCE_SECONDS = 80


def prose(seeded: random.Random, words: int) -> str:
    sentences = (seeded.choices(_WORDS, k=WORDS_A_SENTENCE) for _ in range(words // WORDS_A_SENTENCE))
    return " ".join(f"{' '.join(sentence).capitalize()}." for sentence in sentences)


def at_full_length(draft: TurnDraft) -> TurnDraft:
    """The script's turns are terse. Judges read turns uncached, so short ones would flatter the ratio."""
    seeded = random.Random(draft.model_dump_json())
    parts = {"arguments": "warrant", "answers": "text", "attacks": "text", "defences": "text"}
    while len(draft.model_dump_json()) < 4 * TURN_TOKENS:
        longer = {
            part: tuple(
                move.model_copy(update={field: f"{getattr(move, field)} {prose(seeded, WORDS_A_SENTENCE)}"})
                for move in getattr(draft, part)
            )
            for part, field in parts.items()
        }
        draft = draft.model_copy(update=longer)
    return draft


async def start_with_document(app: App) -> None:
    seeded, slack = random.Random(0), app.slack
    document = "\n\n".join(prose(seeded, WORDS_A_PAGE) for _ in range(PAGES))
    message = slack.write(
        *seat(0),
        text=f"<@{BOT}> start Should we move the job queue to Postgres? --pause 0",
        files=[slack.add_file("report.txt", document.encode())],
    )
    await slack.deliver("events_api", slack.callback(message | {"type": "app_mention"}))


async def metered(least_cached: int) -> list[tuple[str, Usage]]:
    """Each call's purpose and input."""
    with ClaudeServer(seconds=_CALL_SECONDS, tamper={TurnDraft: at_full_length}) as claude:
        claude.least_cached = least_cached
        async with moot(claude) as (app, stored):

            def calls() -> list[tuple[str, Usage]]:
                columns = "purpose, model, input_tokens, 0, cache_read_tokens, cache_write_tokens"
                rows = stored.execute(f"SELECT {columns} FROM model_call ORDER BY purpose")
                return [(purpose, Usage(*tokens)) for purpose, *tokens in rows]

            await start_with_document(app)
            ruling = "SELECT 1 FROM message WHERE kind = 'ruling'"
            ended = await app.until(
                lambda: len(calls()) == CALLS and stored.execute(ruling).fetchall(), _PATIENCE_SECONDS
            )
            if not ended:
                sys.exit(f"The debate did not end after {CALLS} calls. It made {len(calls())}.")
            return calls()


def uncached(usage: Usage) -> Usage:
    return Usage(usage.model, usage.input_tokens + usage.cache_read_tokens + usage.cache_write_tokens)


def show(name: str, usages: list[Usage]) -> float:
    """Print a row, and return its ratio."""
    cached = total(name, [priced(usage) for usage in usages])
    plain = total(name, [priced(uncached(usage)) for usage in usages])
    ratio = cached.dollars / plain.dollars
    tokens = f"{cached.input_tokens:8}{cached.cache_write_tokens:8}{cached.cache_read_tokens:8}"
    print(
        f"  {name:<10}{len(usages):6}{tokens}{cached.dollars:10.4f}{plain.dollars:10.4f}{ratio:7.2f}",
        flush=True,
    )
    return ratio


async def measure() -> bool:
    within = True
    for least_cached in LEAST_CACHED:
        calls = await metered(least_cached)
        print(f"If a prefix needs {least_cached:,} tokens (limit: {LIMIT})")
        print(
            f"{'calls':>18}{'plain':>8}{'written':>8}{'read':>8}{'$ with':>10}{'$ without':>10}{'ratio':>7}"
        )
        for purpose, group in groupby(calls, itemgetter(0)):
            show(purpose, [usage for _, usage in group])
        within &= show("all", [usage for _, usage in calls]) <= LIMIT
    return within


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(measure()) else 1)
