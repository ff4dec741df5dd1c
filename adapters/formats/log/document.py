"""An imported Markdown document as HTML. Its tags stay text, and it loads and links to nothing outside."""

import posixpath
import re
from collections.abc import Mapping

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from bot.rules.records.record import Origin

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A---\n(.*?)\n---\n", re.DOTALL)
_HEADINGS_ABOVE = 2
"""The page's own h1 and h2 are above any heading of a document."""


def as_html(origin: Origin, ids: Mapping[str, str]) -> Markup:
    """`ids` has the record of each imported file on the page, by the file's name."""
    if not origin.name.lower().endswith((".md", ".markdown")):
        return Markup("<pre>{}</pre>").format(origin.text)
    tokens = _MARKDOWN.parse(_FRONT_MATTER.sub(r"```\n\1\n```\n", origin.text))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + _HEADINGS_ABOVE)}"
        token.attrs.pop("style", None)
        if token.children:
            token.children = _without_addresses(token.children, posixpath.dirname(origin.name), ids)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))  # noqa: S704 - `html` is off.


def _without_addresses(tokens: list[Token], folder: str, ids: Mapping[str, str]) -> list[Token]:
    """A link to another record leads there. Any other address is written out, so that it hides nothing."""
    kept, address, record = [], "", None
    for token in tokens:
        if token.type == "image":
            kept.append(_text(f"[Picture: {token.content or token.attrs['src']}]"))
        elif token.type == "link_open":
            address = str(token.attrs["href"])
            record = ids.get(posixpath.normpath(posixpath.join(folder, address.partition("#")[0])))
            kept += [token.copy(attrs={"href": f"#{record}"})] if record else []
        elif token.type != "link_close" or record:
            kept.append(token)
        elif token.markup != "autolink" and not address.startswith("#"):
            kept.append(_text(f" ({address})"))
    return kept


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)
