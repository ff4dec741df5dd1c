"""Which ADR supersedes which."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import unquote

from adapters.formats.adr.page import Page, ticked
from adapters.formats.adr.vocabulary import ADR_PREFIX, PARTLY, SUPERSEDED_BY, SUPERSEDES, Part, folded

_LONGEST_LINE = 1_000
_STRUCK = re.compile(r"~~[^~]*~~")
_REFERENCE = re.compile(
    r"(?:the |by )?(?:\[[^\[\]]*\] ?\(<?(?P<link>[^()#>]*)[^()]*\)"
    r"|(?P<file>[\w./-]+\.md|\d{8}-[\w-]+)"
    rf"|\[{{0,2}}(?:{ADR_PREFIX}|decision)?"
    r"[-\s#]{0,3}(?P<number>\d{1,6})(?![-./]?\d)[\w-]*\]{0,2})",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"\b((?:is|are|was|were|been|now|\w{1,20}ed by)) ?\n *(?=[\w\[])")
_GAP = re.compile(r"(?:[\s:：*_`\"',&>-]|(?:and|et|und)\b)*")
_A_PART_OF_IT = re.compile(r"[\s,(*_]*(?:§|(?:section|where|wherever|insofar|except)\b)", re.IGNORECASE)
_THIS_RECORD = re.compile(
    r"[\W_]*(?:(?:note|warning)\W*)?(?:this \w+ (?:record )?(?:is|was|has been) (?:now )?)?"
)
_NOTHING = re.compile(
    r"[\W_]*(?:(?:none|null|nothing|n/?a|no|tbd|false|aucun|kein\w*|无)\b.*)?", re.IGNORECASE
)


class Index:
    """Finds a record by a link to its file, or by its number. One in the same folder is preferred."""

    def __init__(self, records: Mapping[str, tuple[str, int | None]]) -> None:
        self._homes = {name: _home(name, stem) for name, (stem, _) in records.items()}
        self._known: dict[str | int | None, list[str]] = defaultdict(list)
        for name, (stem, number) in records.items():
            self._known[stem.casefold()].append(name)
            self._known[number].append(name)
        numbered = (names for key, names in self._known.items() if isinstance(key, int))
        self._one_series = all(len({self._homes[name] for name in names}) == 1 for names in numbered)

    def find(self, source: str, reference: re.Match[str]) -> str | None:
        folder = posixpath.dirname(source)
        path = unquote(reference["link"] or reference["file"] or "").split(' "')[0].rstrip("/")
        if (exact := posixpath.normpath(posixpath.join(folder, path))) in self._homes:
            return exact
        stem = re.sub(r"\.[a-z]+$", "", posixpath.basename(path).casefold())
        # A link to another site names another project's record, whatever its number.
        digits = None if "://" in path else re.match(r"\D{0,4}(\d{1,6})(?!\d)", reference["number"] or stem)
        for key in (stem, int(digits[1]) if digits else ""):
            found = self._known.get(key, [])
            near = [name for name in found if self._homes[name] == self._homes[source]]
            # Where each folder counts from 1, a number says nothing about another folder's records.
            found = near or (found if key == stem or self._one_series else [])
            if len(found) == 1:
                return found[0]
        return None


def _home(name: str, stem: str) -> str:
    """The folder of a record's siblings, which is one higher if it has a folder to itself."""
    folder = posixpath.dirname(name)
    return posixpath.dirname(folder) if posixpath.basename(folder) == stem else folder


def successors(name: str, page: Page, index: Index) -> list[str]:
    """The records that this page says have superseded it."""
    texts = _statements(page, Part.SUPERSEDED_BY, SUPERSEDED_BY)
    return _others(name, (found for text in texts for found in _references(text)), index)


def predecessors(name: str, page: Page, index: Index) -> list[str]:
    """The records that this page says it supersedes whole. “Supersedes ADR-4 §5” leaves ADR-4 in force."""
    whole = []
    for text in _statements(page, Part.SUPERSEDES, SUPERSEDES):
        found = list(_references(text))
        if found and not _A_PART_OF_IT.match(text, found[-1].end()):
            whole += found
    return _others(name, whole, index)


def _others(name: str, references: Iterable[re.Match[str]], index: Index) -> list[str]:
    found = dict.fromkeys(index.find(name, reference) for reference in references)
    return [other for other in found if other and other != name]


def names_a_successor(page: Page) -> bool:
    """Whether the page names a successor, even one that is not in its folder."""
    return any(any(_references(text)) for text in _statements(page, Part.SUPERSEDED_BY, SUPERSEDED_BY))


def _statements(page: Page, part: Part, phrase: re.Pattern[str]) -> Iterator[str]:
    """What follows each “superseded by”, or each “supersedes”, that is said of the whole record."""
    for value in page.fields.get(part, ()):
        lines = [line for line in value.split("\n") if not _NOTHING.fullmatch(line)]
        yield from (line for line in lines if not PARTLY.search(folded(line)))
    in_status = _lines(page.fields.get(Part.STATUS, ()))
    elsewhere = [] if page.by_moot else _lines(ticked(s.prose) for s in page.head + page.find(Part.LINKS))
    for lines, anywhere in ((in_status, True), (elsewhere, False)):
        for line in (_STRUCK.sub("", line[:_LONGEST_LINE]) for line in lines):
            words = folded(line)
            for found in phrase.finditer(words):
                before = words[: found.start()]
                # "Accepted; its cache is superseded by…" leaves the record in force.
                whole = _THIS_RECORD.fullmatch(before) or (anywhere and _starts_a_clause(before))
                if whole and not PARTLY.search(words):
                    yield line[found.end() :]


def _lines(texts: Iterable[str]) -> list[str]:
    """A sentence that is wrapped just before or after “superseded by” is put on one line."""
    return [line for text in texts for line in _WRAPPED.sub(r"\1 ", text).split("\n")]


def _starts_a_clause(before: str) -> bool:
    clause = re.split(r"[,;:(—–]| - |\. ", before)[-1].replace("then", "")
    return bool(_THIS_RECORD.fullmatch(clause)) or not re.search(r"[^\W\d_]", clause)


def _references(text: str) -> Iterator[re.Match[str]]:
    """The references that `text` starts with. Those in the prose after them are about something else."""
    position = 0
    while (gap := _GAP.match(text, position)) and (found := _REFERENCE.match(text, gap.end())):
        yield found
        position = found.end()
