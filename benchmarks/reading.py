"""Does ten times the document cost about ten times the time and memory? Linux only.

Run `scripts/python -m benchmarks.reading`. It fails if a ratio is above `MOST_RATIO`. With `--refusals` it
times how long files just past a limit take to be refused.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
import re
import string
import sys
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from email.message import EmailMessage
from functools import partial
from pathlib import Path
from typing import NamedTuple

from adapters.sources.formats import Format, parse
from adapters.sources.reader import SourceReader
from bot.commands.grammar import Upload
from bot.rules.arguing.evidence import MAX_DOCUMENT_CHARS
from bot.rules.refusal import Refusal
from bot.rules.text.excerpts import choose
from bot.rules.text.figures import figures_in, unsourced_figures
from bot.rules.text.nearest import nearest
from bot.rules.text.quotes import Source
from tests.adapters.sources.files import deck, open_document, pdf, saved, word, workbook

Work = Callable[[], object]

USUAL_CHARS = 40_000
MOST_RATIO = 15  # Room for noise and the processor's caches. Quadratic work would show as 100.
_LEAST_SECONDS, _LEAST_RUNS = 0.6, 5
_PARAGRAPHS_A_PAGE = 10


class Cost(NamedTuple):
    seconds: float
    heap: int
    resident: int


def paragraphs(chars: int) -> list[str]:
    """Made-up words, some far more common than others, and a figure in each sentence."""
    dice = random.Random(0)
    words = ["".join(dice.choices(string.ascii_lowercase + "é", k=dice.randint(2, 9))) for _ in range(5_000)]

    def sentence() -> str:
        chosen = (words[int(len(words) ** dice.random()) - 1] for _ in range(14))
        return f"{' '.join(chosen).capitalize()} {dice.randint(1, 99_999):,}."

    made: list[str] = []
    while chars > 0:
        made.append(" ".join(sentence() for _ in range(3)))
        chars -= len(made[-1]) + 2
    return made


def _text(parts: list[str], encoding: str = "utf-8") -> bytes:
    return "\n\n".join(parts).encode(encoding)


def _csv(parts: list[str]) -> bytes:
    return "\n".join(";".join(part.split(" ", 7)) for part in parts).encode()


def _page(parts: list[str]) -> bytes:
    return f"<html><body><article>{''.join(f'<p>{part}</p>' for part in parts)}</article>".encode()


def _html_table(parts: list[str]) -> bytes:
    return ("<table>" + "".join("<tr><td>" + "<td>".join(part.split(" ", 7)) for part in parts)).encode()


def _pdf(parts: list[str]) -> bytes:
    starts = range(0, len(parts), _PARAGRAPHS_A_PAGE)
    return pdf(*("\n".join(parts[at : at + _PARAGRAPHS_A_PAGE]).replace(". ", ".\n") for at in starts))


def _workbook(parts: list[str]) -> bytes:
    return saved(workbook(*(part.split(" ", 7) for part in parts)).save)


def _deck(parts: list[str]) -> bytes:
    return saved(deck(*("\n".join(parts[at : at + 3]) for at in range(0, len(parts), 3))).save)


def _open_text(parts: list[str]) -> bytes:
    return open_document("text", "".join(f"<text:p>{part}</text:p>" for part in parts))


def _open_sheet(parts: list[str]) -> bytes:
    cell = "<table:table-cell><text:p>{}</text:p></table:table-cell>".format
    rows = (f"<table:table-row>{''.join(map(cell, part.split(' ', 7)))}</table:table-row>" for part in parts)
    return open_document("spreadsheet", f"<table:table>{''.join(rows)}</table:table>")


def _mail(parts: list[str]) -> bytes:
    message = EmailMessage()
    message.set_content(_page(parts).decode(), subtype="html", cte="quoted-printable")
    return bytes(message)


def _reading(kind: Format, write: Callable[[list[str]], bytes], parts: list[str]) -> Work:
    return partial(parse, kind, "file", write(parts))


def _marked_up(parts: list[str]) -> str:
    return "\n\n".join(re.sub(r"(\w+) (\w+) (\d[\d,]*)", r"**\1** [\2](a.md) `\3`", part) for part in parts)


def _check(text: str, *quotes: str) -> object:
    """A new `Source`, since a cached one would hide the cost of preparing it."""
    source = Source(text)
    return [source.find(quote) for quote in quotes]


def _figures(text: str) -> object:
    figures_in.cache_clear()
    return unsourced_figures("It rose by 12.5%.", [text])


CASES: dict[str, Callable[[list[str]], Work]] = {
    "Text": partial(_reading, Format.TEXT, _text),
    "Text, Windows-1252": partial(_reading, Format.TEXT, partial(_text, encoding="cp1252")),
    "CSV": partial(_reading, Format.TABLE, _csv),
    "HTML": partial(_reading, Format.HTML, _page),
    "HTML, one table": partial(_reading, Format.HTML, _html_table),
    "Linked page": partial(_reading, Format.ARTICLE, _page),
    "PDF": partial(_reading, Format.PDF, _pdf),
    "docx": partial(_reading, Format.OFFICE, lambda parts: saved(word(*parts).save)),
    "xlsx": partial(_reading, Format.OFFICE, _workbook),
    "pptx": partial(_reading, Format.OFFICE, _deck),
    "odt": partial(_reading, Format.OFFICE, _open_text),
    "ods": partial(_reading, Format.OFFICE, _open_sheet),
    "E-mail": partial(_reading, Format.MAIL, _mail),
    "Choosing passages": lambda parts: partial(choose, parts[0], {"E1": "\n\n".join(parts)}, 24_000),
    "Choosing, one paragraph": lambda parts: partial(choose, parts[0], {"E1": " ".join(parts)}, 24_000),
    "Nearest passage": lambda parts: partial(nearest, parts[-1], {"E1": "\n\n".join(parts)}),
    "Quote check": lambda parts: partial(_check, "\n\n".join(parts), parts[-1], "It is not there"),
    "Quote check, Markdown": lambda parts: partial(_check, _marked_up(parts), parts[-1], "It is not there"),
    "Quote check, open marks": lambda parts: partial(_check, "*a _b [c `` ~~d <s>" * len(parts) * 15, "a b"),
    "Quote check, repetitive": lambda parts: partial(_check, "11 " * (len(parts) * 100), "1 11 11 1"),
    "Figures": lambda parts: partial(_figures, "\n\n".join(parts)),
}


def _measure(small: Work, large: Work) -> tuple[Cost, Cost]:
    """The two take turns, since a shared machine's speed changes even in CPU time."""
    residents = _resident(small), _resident(large)
    pairs: list[tuple[float, float]] = []
    while len(pairs) < _LEAST_RUNS or sum(map(sum, pairs)) < _LEAST_SECONDS:
        pairs.append((_seconds(small), _seconds(large)))
    seconds = sorted(pairs, key=lambda pair: pair[1] / pair[0])[len(pairs) // 2]
    return Cost(seconds[0], _heap(small), residents[0]), Cost(seconds[1], _heap(large), residents[1])


def _seconds(work: Work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def _heap(work: Work) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _resident(work: Work) -> int:
    """The process's peak, with what lxml holds outside Python. `ru_maxrss` would be the parent's."""
    work()
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) * 1024


PAST_A_LIMIT: dict[str, Callable[[list[str]], bytes]] = {
    "long.txt": _text,
    "long.csv": _csv,
    "small-cells.csv": lambda _: b"1,2,3,4,5,6\n" * 400_000,  # Too long only once its cells are spaced out.
    "long.html": _page,
    "long.eml": _mail,
    "long.pdf": _pdf,
    "long.docx": lambda parts: saved(
        word(*("\n".join(parts[at : at + 20]) for at in range(0, len(parts), 20))).save
    ),
    "long.xlsx": lambda parts: saved(workbook(*([part] for part in parts)).save),
    "long.pptx": lambda parts: saved(
        deck(*("\n".join(parts[at : at + 50]) for at in range(0, len(parts), 50))).save
    ),
    "long.odt": _open_text,
    "long.ods": _open_sheet,
}


def _refusals() -> None:
    """Through the reader that the bot uses, so the start of the parser's process counts."""
    parts = paragraphs(MAX_DOCUMENT_CHARS * 11 // 10)
    print("| File | MB | CPU until refused, s |\n|---|---|---|")
    for name, write in PAST_A_LIMIT.items():
        content = write(parts)
        start = sum(os.times()[:4])
        try:
            asyncio.run(SourceReader().read(Upload.of(name, content)))
        except Refusal as refusal:
            if refusal.code != "too_large":
                raise
            print(f"| {name} | {len(content) / 1e6:.1f} | {sum(os.times()[:4]) - start:.1f} |", flush=True)
        else:
            sys.exit(f"{name} was not refused.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chars", type=int, default=USUAL_CHARS, help="the length of the smaller document")
    parser.add_argument("--refusals", action="store_true", help="time the refusal of files past a limit")
    given = parser.parse_args()
    if given.refusals:
        _refusals()
        return
    documents = paragraphs(given.chars), paragraphs(10 * given.chars)
    print("| Work | CPU, ms | Ratio | Python heap, MB | Ratio | Process, MB |\n|---|---|---|---|---|---|")
    worst = 0.0
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh:
        for name, case in CASES.items():
            small, large = fresh.submit(_measure, *map(case, documents)).result()
            ratios = [after / before for before, after in zip(small, large, strict=True)]
            worst = max(worst, *ratios)
            print(
                f"| {name} | {small.seconds * 1e3:.1f} → {large.seconds * 1e3:.1f} | {ratios[0]:.1f} "
                f"| {small.heap / 2**20:.1f} → {large.heap / 2**20:.1f} | {ratios[1]:.1f} "
                f"| {small.resident / 2**20:.0f} → {large.resident / 2**20:.0f} |",
                flush=True,
            )
    if worst > MOST_RATIO:
        sys.exit(f"Ten times the document cost {worst:.0f} times as much.")


if __name__ == "__main__":
    main()
