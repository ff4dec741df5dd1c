"""Can any text stall a parser that Moot wrote: the command line, the quote check or the ADR reader?

Usage: scripts/python -m benchmarks.parsers [--seed N] [--most N] [--only PARSER]

A pattern turns quadratic on a long run of something that almost matches it. So each input repeats a few of
the parser's own marks and words, to the length of the longest Slack message: each piece alone, and
random mixtures. It fails if one raises anything but a refusal, reaches the time cap, or takes time that grows
faster than its length.
"""

import argparse
import gc
import math
import random
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from adapters.formats.adr.reading import read
from adapters.formats.files import File
from adapters.slack import markup
from benchmarks.reading import paragraphs
from bot.commands.parser import from_chat, parse
from bot.rules.refusal import Refusal
from bot.rules.text.figures import figures_in, unsourced_figures
from bot.rules.text.nearest import nearest
from bot.rules.text.quotes import prepare
from bot.rules.topic.policy import MAX_TEXT_CHARS
from bot.rules.values import clean

CHARS = 40_000
MIXTURES = 200
CAP_SECONDS = 1
MOST_GROWTH = 8
"""For four times the text. Linear work shows as 4, and quadratic work as 16."""

_NOTICEABLE_SECONDS = 0.1
_MARKS = [*" \n\t-—_*`~\"'“”«<>[](){}|#=:.,!?/\\&@+%$a1é中\u0301\u00ad", "a ", "1 ", "\n\n", "\r\n"]


class Parser(NamedTuple):
    """`frames` are the texts in which a run is put, in place of `{}`."""

    run: Callable[[str], object]
    frames: list[str]
    words: list[str]


def _command(text: str) -> None:
    with suppress(Refusal):
        parse(from_chat(clean(markup.plain(text, {}))))


def _quote(text: str) -> None:
    """Seek a part of the text, and the same with one more word, which misses."""
    text = clean(text)
    for quote in (text[-60:], text[:MAX_TEXT_CHARS]):
        prepare(text).find(quote)
        prepare(text).find(f"{quote} missing")
    nearest(text[:MAX_TEXT_CHARS], {"E1": text})
    unsourced_figures(text[:MAX_TEXT_CHARS], [text])


def _adr(text: str) -> None:
    suffix = {"=": "adoc", "U": "rst"}.get(text[0], "md")
    read([File(f"0002-queue.{suffix}", text), File("0001-cron.md", "# Cron\n\nStatus: accepted")])


_ADR = "# Use a queue\n\n## Status\n\nAccepted\n\n"
PARSERS = {
    "Command line": Parser(
        _command,
        [
            "{}",
            "{}?",
            "post D-1 {}",
            "argue D-1 Yes --quote {} x",
            "`/debate start {}`",
            "Lunch? --option {}",
        ],
        [
            "--",
            "--ab ",
            "--why ",
            "--option a ",
            "--a=",
            '"a ',
            '" ',
            "<@",
            "<@U1>",
            "<http://a|",
            ":a",
            "&lt;",
        ],
    ),
    "Quote check": Parser(
        _quote,
        ["{}", "It is {}x", "```\n{}", "| {} |"],
        [
            "**",
            "~~",
            "``",
            "](",
            "[^",
            "<s>",
            "<a ",
            "<!--",
            "::\n\n",
            ".. ",
            ":a:`",
            "> ",
            "1,000",
            "-\n",
            "²",
        ],
    ),
    "ADR reader": Parser(
        _adr,
        [
            "# {}x\n\nStatus: accepted",
            "---\n{}x\n---\n" + _ADR,
            "# Use a queue\n\nStatus: {}x",
            "# Use a queue\n\n## Status\n\n{}x",
            _ADR + "Date: {}x",
            _ADR + "Supersedes {}x",
            _ADR + "## Decision\n\n{}x",
            _ADR + "## Considered options\n\n* {}x",
            "= Use a queue\n\n== Status\n\nAccepted {}x",
            "Use a queue\n===========\n\nStatus\n------\n\n{}x",
        ],
        [
            *(
                "## ",
                "\n## Status\n",
                "**",
                "~~",
                "](",
                "[ ]",
                "<!--",
                "```\n",
                "---\n",
                "link:",
                "a: ",
                "\n* ",
            ),
            *("ADR-1 ", "superseded by ", "accepted ", 'Chosen option: "', "2024-01-", "[1](0001-cron.md)"),
        ],
    ),
}


def cases(parser: Parser, seed: int, most: int | None) -> list[tuple[str, str]]:
    """Each frame, and the unit that is repeated in it. With `most`, a random sample of them."""
    dice, pieces = random.Random(seed), [*_MARKS, *parser.words]
    made = list(product(parser.frames, pieces))
    for _ in range(MIXTURES):
        frame = dice.choice(parser.frames)
        made.append((frame, "".join(dice.choices(pieces, k=dice.randint(2, 4)))))
    dice.shuffle(made)
    return made[:most]


def filled(frame: str, unit: str, chars: int) -> str:
    return frame.replace("{}", unit * (chars // len(unit)))


def _stop(*_: object) -> None:
    raise TimeoutError


def _seconds(parser: Parser, text: str, cap: float = CAP_SECONDS) -> float:
    """CPU time, with nothing cached. It is infinite if the work was cut off at the cap."""
    prepare.cache_clear()
    figures_in.cache_clear()
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, cap)
    try:
        parser.run(text)
    except TimeoutError:
        return math.inf
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - began


def fuzz(name: str, seed: int, most: int | None) -> bool:
    """Print each fault and then a row, and return whether there was no fault."""
    parser, faults, timed = PARSERS[name], 0, []
    prose = min(
        _seconds(parser, parser.frames[0].replace("{}", " ".join(paragraphs(CHARS)))) for _ in range(3)
    )
    for frame, unit in cases(parser, seed, most):
        seconds = _seconds(parser, filled(frame, unit, CHARS))
        timed.append((seconds, unit))
        if seconds >= CAP_SECONDS or (seconds > _NOTICEABLE_SECONDS and _grows(parser, frame, unit)):
            faults += 1
            print(f"  {unit!r} in {frame!r}: {seconds:.2f} s", flush=True)
    slowest, unit = max(timed)
    print(
        f"| {name} | {len(timed):,} | {prose * 1e3:.0f} | {slowest * 1e3:.0f} ({unit!r}) | {faults} |",
        flush=True,
    )
    return not faults


def _grows(parser: Parser, frame: str, unit: str) -> bool:
    """Whether the time grows faster than the text. It must do so three times, since timings are noisy."""
    usual, longer = filled(frame, unit, CHARS), filled(frame, unit, 4 * CHARS)
    return all(
        _seconds(parser, longer, MOST_GROWTH * CAP_SECONDS) > MOST_GROWTH * _seconds(parser, usual)
        for _ in range(3)
    )


def main() -> bool:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--seed", type=int, default=0)
    arguments.add_argument("--most", type=int, help="inputs for each parser, for a shorter run")
    arguments.add_argument("--only", choices=PARSERS)
    asked = arguments.parse_args()
    gc.freeze()  # As `moot run` does.
    signal.signal(signal.SIGPROF, _stop)
    print("| Parser | Inputs | Prose, ms | Slowest, ms | Faults |\n|---|---|---|---|---|")
    passed = [fuzz(name, asked.seed, asked.most) for name in ([asked.only] if asked.only else PARSERS)]
    return all(passed)


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
