"""Do true quotes pass the check, and do false ones fail?

Run `scripts/python -m benchmarks.quoting FOLDER…` on folders of Markdown and reST files. markdown-it and
docutils render each file; the quote check uses neither. Every rendered sentence should pass. Sentences with a
changed digit, a changed sign or a dropped "not" should fail, unless the changed text is on the page too.
"""

import argparse
import random
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import lxml.html
from docutils import nodes
from docutils.core import publish_parts
from docutils.parsers.rst import roles
from markdown_it import MarkdownIt

from adapters.sources.formats import Format, parse
from bot.rules.text.quotes import Source

LEAST_SHARE = 0.99
_LEAST_WORDS = 4
_BLOCKS = ("p", "li", "td", "th", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "pre", "ul", "ol", "div")
_NEGATION = re.compile(r"(?<=\w) (?:not|no|never)(?= \w)|(?<=\w\w)n['’]t(?= \w)|(?<=\bcan)not(?= \w)")


@dataclass
class Tally:
    sentences: int = 0
    missed: list[str] = field(default_factory=list)
    changes: int = 0
    distinct: int = 0
    passed: list[str] = field(default_factory=list)


def _pep(name: str, raw: str, text: str, *_: object) -> tuple[list[nodes.Node], list[nodes.Node]]:
    """The role as Sphinx has it, with a title or an anchor, which plain docutils refuses."""
    titled = re.fullmatch(r"(.+?)\s*<.*>", text, re.DOTALL)
    return [nodes.Text(titled[1] if titled else f"PEP {text.partition('#')[0]}")], []


def rendered(path: Path) -> list[str]:
    """The text of each paragraph, list item, heading and cell."""
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
    else:
        roles.register_local_role("pep", _pep)
        roles.register_generic_role("ref", nodes.inline)
        quiet = {"report_level": 5, "file_insertion_enabled": False, "syntax_highlight": "none"}
        page = publish_parts(text, writer="html5", settings_overrides=quiet)["html_body"]
    root = lxml.html.fromstring(f"<div>{page}</div>")
    for struck in list(root.iter("s", "del")):
        struck.drop_tree()
    for block in root.iter(*_BLOCKS):
        block.text, block.tail = f"¶{block.text or ''}", f"¶{block.tail or ''}"
    return [" ".join(block.split()) for block in root.text_content().split("¶") if block.strip()]


def changed(sentence: str, dice: random.Random) -> Iterator[str]:
    """The sentence with one change, for each place that can be changed."""
    for digit in re.finditer(r"\d", sentence):
        other = dice.choice([d for d in "0123456789" if d != digit[0]])
        for instead in (other, digit[0] + other, other + digit[0]):
            yield sentence[: digit.start()] + instead + sentence[digit.end() :]
    for number in re.finditer(r"(?<![^\s(])([-+−]?)\d", sentence):
        signs = ("", "-" if number[1] == "+" else "+") if number[1] else "-+−"
        yield sentence[: number.start()] + dice.choice(signs) + sentence[number.end(1) :]
    for negation in _NEGATION.finditer(sentence):
        yield sentence[: negation.start()] + sentence[negation.end() :]


def measure(paths: Sequence[Path], changes: int) -> Tally:
    tally, dice = Tally(), random.Random(0)
    changeable = []
    for path in paths:
        source = Source(parse(Format.TEXT, path.name, path.read_bytes()).text)
        blocks = rendered(path)
        page = f"{' '.join(blocks)} {' '.join(source.text.split())}".casefold()
        for sentence in (s for block in blocks for s in re.split(r"(?<=[.!?]) (?=[A-Z])", block)):
            if len(sentence.split()) < _LEAST_WORDS:
                continue
            tally.sentences += 1
            if not source.find(sentence):
                tally.missed.append(f"{path.name}: {sentence}")
            if any(changed(sentence, dice)):
                changeable.append((source, page, sentence))
    tried = set()
    while changeable and tally.changes < changes:
        source, page, sentence = dice.choice(changeable)
        # A run of the sentence's words, so that changes also fall at a quote's two ends.
        words = sentence.split()
        start = dice.randint(0, len(words) - _LEAST_WORDS)
        part = " ".join(words[start : dice.randint(start + _LEAST_WORDS, len(words))])
        if not (quotes := list(changed(dice.choice((sentence, part, part)), dice))):
            continue
        tally.changes += 1
        if (page, quote := dice.choice(quotes)) not in tried:
            tried.add((page, quote))
            if source.find(quote) and not re.search(rf"(?<!\w){re.escape(quote.casefold())}(?!\w)", page):
                tally.passed.append(quote)
    tally.distinct = len(tried)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--changes", type=int, default=100_000)
    given = parser.parse_args()
    paths = sorted(p for folder in given.folders for p in folder.rglob("*") if p.suffix in (".md", ".rst"))
    tally = measure(paths, given.changes)
    if not tally.sentences:
        sys.exit("These folders hold no Markdown or reST sentences.")
    for line in tally.missed:
        print("Missed:", line)
    for line in tally.passed:
        print("Passed, though changed:", line)
    share = 1 - len(tally.missed) / tally.sentences
    print(f"{share:.2%} of {tally.sentences:,} sentences in {len(paths)} files pass.")
    print(f"{len(tally.passed)} of {tally.changes:,} changed quotes ({tally.distinct:,} distinct) pass.")
    if share < LEAST_SHARE or tally.passed:
        sys.exit(1)


if __name__ == "__main__":
    main()
