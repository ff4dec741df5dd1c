"""What a reader sees of a text written in Markdown, reST, or the style of mail and chat.

One set of rules serves every item, since pasted text and threads do not say what they are written in. Parsers
for these languages keep no positions within a line, and take many seconds over the largest items.

Each rule rewrites the text without changing its length, so what is seen can be traced to what was written.
Each pattern stops at the next of its own opening marks, or always matches, which keeps the work linear.
"""

import html
import re
from array import array
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff"
"""Scripts that put no spaces between words, as the inside of a character class."""

UNREAD = "\ufffd"
"""Stands where something could not be read. No quote may hold it or touch it."""

# Control characters, which no stored text holds, stand for what the rules have dealt with.
_MARKUP, _HIDDEN, _NOTE = "\x00", "\x01", "\x02"
_SPECIAL, _STAND_INS = "*_`[]<>&\\~|#", "".join(map(chr, range(0x0E, 0x1A)))
_CONTROL = re.compile("[\x00-\x02\x0e-\x19]")
_PROTECT, _RESTORE = str.maketrans(_SPECIAL, _STAND_INS), str.maketrans(_STAND_INS + _NOTE, _SPECIAL + "[")
_KEPT = re.compile(f"[^{_MARKUP}{_HIDDEN}]+")

_FIGURES = "0123456789+-−"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋")

_WRAP = r"\n(?![ \t]*+\n)"  # A line break that does not end the paragraph.
_WORD_PART = rf"[^\W_{UNSPACED}\uac00-\ud7af]"
_INDENTED = r"(?:\n++(?P={0})[ \t][^\n]*+)*+"
_VERBATIM = re.compile(
    rf"""
      ^(?: (?<=\S\n)(?:~{{3,}}+|`{{4,}}+)(?:\n|\Z)
         | [ \t]*+(?:[-*+]\ |\d++\.\ )?(?P<fence>`{{3,}}+|~{{3,}}+)[^`\n]*+\n
           (?P<fenced>.*?)(?:^[ \t]*+(?P=fence)[`~]*+$|\Z)
         | (?P<i>[ \t]*+)\.\.\ (?:code|code-block|sourcecode)::[^\n]*+(?P<directive>{_INDENTED.format("i")})
         | (?P<comment>
               (?P<j>[ \t]*+)\.\.(?:\ ++(?![_\[|]|[\w:.-]++(?<=::)|[\w-]++\ ::)[^\n]++|(?=\n[ \t]++\S))
               {_INDENTED.format("j")}
             | \ {{0,3}}<!--.*?(?:-->|\Z)
             | \[[^\]\n]{{1,20}}\]:\ (?:\#|<>)\ [("][^\n]*+))
    | <(?P<remark>!--.*?(?:(?P<closed>-->)|\n\n|\Z))
    | \\(?:(?P<escaped>[!-/:-@\[-`{{-~]|\n(?=[^\n]))|\ (?=:\w++:`))
    | :(?<!\w:)(?P<role>[a-z][a-z:-]{{0,30}}):`(?P<target>(?:[^`\n]|{_WRAP})++)`
    | (?P<ticks>`(?<!``)`{{0,2}}+)(?!`)(?P<code>(?:[^`\n]++|{_WRAP}|(?!(?P=ticks)(?!`))`++)++)(?P=ticks)
      (?P<link>__?(?!\w))?
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_LITERAL_BLOCK = re.compile(
    rf"^(?P<i>[ \t]*+)(?!\.\. )[^\n]*+(?<=::)(?=\n\n)({_INDENTED.format('i')})", re.MULTILINE
)
_QUOTED_LINES = re.compile(r"^ {0,3}>[^\n]*+(?:\n {0,3}>[^\n]*+)*+", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?: {0,3}>(?![=\d]))++ ?", re.MULTILINE)
_LABEL = r"(?:[^\[\]]|\[[^\[\]]*+\])*+"
_LINK = re.compile(
    rf"!?\[(?<!{_WORD_PART}\[)({_LABEL})\](?:\((?:[^()\n]|\([^()\n]*+\))*+\)|\[([^\[\]]*+)\])?"
)
_DEFINITION = re.compile(r"\n {0,3}\[([^\[\]\n]++)\]:")
_TAGS = "a|b|i|u|em|strong|code|kbd|tt|mark|ins|small|abbr|span"


def shifted(text: str, *, up: bool) -> str:
    """Write a superscript or subscript so that 10², or a footnote's mark, does not read as 102."""
    if re.fullmatch(r"[-+−\d,\s]+", text):
        return text.translate(_RAISED if up else _LOWERED)
    if re.fullmatch(r"\[\w{1,30}\]", text):
        return f"[^{text[1:]}"
    if re.match(r"[-+−.]?\d", text) or (up and re.match(r"[a-df-np-z](?![a-z])", text)):
        return f"{'^' if up else '_'}{text}"
    return text  # Such as the ending of 1st, 2e or No.


class View:
    """A text without some of its parts, and the way between its places and those of the whole."""

    def __init__(self, padded: str) -> None:
        self._padded = padded
        self.text = padded.replace(_MARKUP, "").replace(_HIDDEN, "")
        if re.search("[\x02\x0e-\x19]", self.text):
            self.text = self.text.translate(_RESTORE)
        self._starts, lengths = array("L"), array("L")
        for run in _KEPT.finditer(padded):
            self._starts.append(run.start())
            lengths.append(run.end() - run.start())
        self._offsets = array("L", accumulate(lengths, initial=0))

    def written_at(self, index: int) -> int:
        """Where this view's character `index` was written."""
        run = bisect_right(self._offsets, index) - 1
        return self._starts[run] + index - self._offsets[run]

    def index(self, written_at: int) -> int:
        """How many of this view's characters were written before `written_at`."""
        run = bisect_right(self._starts, written_at) - 1
        if run < 0:
            return 0
        return min(self._offsets[run] + written_at - self._starts[run], self._offsets[run + 1])

    def hides(self, start: int, end: int) -> bool:
        """Whether anything written between these places is struck out or commented out."""
        return self._padded.find(_HIDDEN, start, end) >= 0

    def aloud(self) -> "View":
        """Leave out what people skip when they read aloud: footnote marks, and the bars between cells."""
        padded = self._padded
        for pattern, rule in _UNSPOKEN:
            padded = pattern.sub(rule, padded)
        return self if padded == self._padded else View(padded)


def seen(text: str) -> View:
    """The text without its markup, and without what is struck out or commented out."""
    padded = _QUOTED_LINES.sub(_unquoted, _CONTROL.sub(UNREAD, text))
    if "::\n\n" in padded:
        padded = _LITERAL_BLOCK.sub(_literal_block, padded)
    padded = _VERBATIM.sub(_verbatim, padded)
    defined = {label.casefold() for label in _DEFINITION.findall(f"\n{padded}")}
    for _ in range(2):  # A link's label may be a picture.
        padded = _LINK.sub(lambda link: _link(link, defined), padded) if "[" in padded else padded
    for pattern, rule in _RULES:
        padded = pattern.sub(rule, padded)
    return View(padded)


def _only(match: re.Match[str], group: int | str, words: str | None = None) -> str:
    """Keep one group of a match, or `words` in its place. The rest is markup."""
    kept = match[group] if words is None else words
    return (_MARKUP * (match.start(group) - match.start()) + kept).ljust(len(match[0]), _MARKUP)


def _instead(match: re.Match[str], words: str) -> str:
    return words.ljust(len(match[0]), _MARKUP)


def _dropped(match: re.Match[str]) -> str:
    return _MARKUP * len(match[0])


def _hidden(match: re.Match[str]) -> str:
    return _HIDDEN * len(match[0])


def _inner(match: re.Match[str]) -> str:
    return _only(match, 1)


def _unquoted(lines: re.Match[str]) -> str:
    """A wrapped sentence can put "> 5 ms" at the start of a line, and there the sign stays."""
    wrapped = lines.string[max(0, lines.start() - 2) : lines.start()].strip()
    if wrapped and re.match(r"[ >]++[-+−$€£.]?\d", lines[0]):
        return lines[0]
    return _QUOTE_MARKS.sub(_dropped, lines[0])


def _literal_block(block: re.Match[str]) -> str:
    return block[0][: block.start(2) - block.start()] + block[2].translate(_PROTECT)


def _verbatim(match: re.Match[str]) -> str:
    """Code, escapes and comments, inside which nothing else is markup."""
    if match["comment"] or match["closed"]:
        return _hidden(match)
    if match["remark"] or match["escaped"] == "\\":
        return match[0]
    if match["role"]:
        return _role(match)
    if match["link"]:
        return _only(match, "code", _title(match["code"]))
    for group in ("fenced", "directive", "escaped", "code"):
        if match[group]:
            return _only(match, group, match[group].translate(_PROTECT))
    return _dropped(match)


def _title(reference: str) -> str:
    """The words of a reST reference such as `the survey <https://example.org>`."""
    title = reference.rpartition("<")[0].rstrip() if reference.endswith(">") else reference
    return (title or reference.strip("<>")).translate(_PROTECT)


def _role(match: re.Match[str]) -> str:
    role, words = match["role"], _title(match["target"])
    if role in ("del", "strike", "strikethrough"):
        return _hidden(match)
    if role in ("sup", "superscript", "sub", "subscript"):
        words = shifted(words, up=role.startswith("sup"))
    elif role in ("pep", "rfc") and not match["target"].endswith(">"):
        words = f"{role.upper()} {match['target'].partition('#')[0]}"
    return _instead(match, words)


def _link(link: re.Match[str], defined: set[str]) -> str:
    inline = link[0].endswith(")")
    is_definition = link.string.startswith(":", link.end()) and link.string[link.start() - 1] == "\n"
    if link[1].startswith("^") or is_definition or not (inline or (link[2] or link[1]).casefold() in defined):
        return link[0]
    return _inner(link)


def _between(mark: str, *, whole_words: bool) -> re.Pattern[str]:
    """Text between two marks. Those in `2*3*4`, `snake_case_name` and `src/*/docs/*` are not markup."""
    one, whole = re.escape(mark[0]), re.escape(mark)
    edge = rf"{_WORD_PART}|{one}" if whole_words else {"*": r"\d", "~": "~"}[mark[0]]
    inside = rf"(?:[^{one}\n]++|{_WRAP}|(?!{whole}){one}|(?<=[^\W_])_(?=[^\W_]))++"
    opening = rf"{whole}(?<!(?:{edge}){whole})(?<!/\*)(?<!/\*\*)(?!\s)"
    return re.compile(rf"{opening}({inside})(?<!\s){whole}(?!{edge})")


def _entity(match: re.Match[str]) -> str:
    return _instead(match, _CONTROL.sub(UNREAD, html.unescape(match[0])).translate(_PROTECT))


def _row(row: re.Match[str]) -> str:
    """An empty cell keeps its bars, so that no figure seems to stand in the column before its own."""
    return re.sub(r"\|(?:[ \x00\x01]*+\|)*+", lambda bars: "\t" if bars[0] == "|" else bars[0], row[0])


_Rules = tuple[tuple[re.Pattern[str], Callable[[re.Match[str]], str]], ...]
_RULES: _Rules = (
    (re.compile(r"<(del|s|strike)(?:\s[^<>]*+)?>(?:[^<]++|<(?!/?\1\b))*+</\1>", re.IGNORECASE), _hidden),
    (
        re.compile(r"<su([pb])>([^<]*+)</su\1>", re.IGNORECASE),
        lambda m: _instead(m, shifted(m[2], up=m[1] in "pP")),
    ),
    (re.compile(rf"</?(?:{_TAGS})(?:\s(?:(?!style)[^<>])*+)?>", re.IGNORECASE), _dropped),
    (re.compile(r"<br ?/?>", re.IGNORECASE), lambda m: _instead(m, "\t")),
    (re.compile(r"<(?:https?://[^\s<>|]++\|(?=[^<>\n]++>)|(?=https?://|[\w.+-]++@))([^<>\n]++)>"), _inner),
    (re.compile(r"\[\^([^\s\[\]]{1,30})\]"), lambda m: _instead(m, f"{_NOTE}{m[1]}]")),
    (re.compile(r"\[([\w#*-]{1,30})\]_(?!\w)"), lambda m: _instead(m, f"{_NOTE}{m[1]}]")),
    (re.compile(r"\n(?:([=~^*_-])\1{2,}+|\|?(?: *+:?-++:? *+\|)++[ :-]*+)(?=\n|\Z)"), _dropped),
    (re.compile(r"#(?:(?<=\n\n#)|(?<=\A#))#{0,5} "), _dropped),
    (_between("~~", whole_words=False), _hidden),
    (_between("~", whole_words=True), _hidden),
    (_between("**", whole_words=False), _inner),
    (_between("*", whole_words=True), _inner),
    # Python's __init__ is far more common than one bold word written this way.
    (_between("__", whole_words=True), lambda m: m[0] if m[1].isidentifier() else _inner(m)),
    (_between("_", whole_words=True), lambda m: m[0] if m[1].startswith("_") else _inner(m)),
    (re.compile(r"&(?:\w{2,30}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});"), _entity),
)
_RAISED_DIGIT = "[⁰¹²³⁴-⁹]"
_UNSPOKEN: _Rules = (
    (re.compile(r"^ {0,3}\|[^\n]*+", re.MULTILINE), _row),
    (re.compile(rf" ?{_NOTE}[^\]]{{1,30}}\](?!{_MARKUP}*+\d)"), _dropped),
    # A raised number after a unit or a figure is a power. After a word, a stop or a price it is a note.
    (re.compile(rf"{_RAISED_DIGIT}(?:(?<=[a-z]{{4}}.)|(?<=[.,;:”].)){_RAISED_DIGIT}*+(?!\d)"), _dropped),
    (re.compile(rf"([$€£][\d,.]++){_RAISED_DIGIT}(?!\w)"), _inner),
    (re.compile(r"_(?<!\w_)_([^\W_]++)__(?!\w)"), _inner),
    (re.compile(r"_(?<=[^\W_]_)_?(?!\w)"), _dropped),  # A reST reference_.
)
