"""The templates. Whatever they print is escaped for their format."""

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from adapters.formats import markdown
from adapters.formats.report import layout, palette
from bot.cards import phrases, report_phrases


def _in_markdown(value: object) -> str:
    return markdown.line(str(value))


MARKUP = Environment(
    loader=ChoiceLoader([PackageLoader("adapters.formats.report"), PackageLoader("adapters.formats.log")]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
MARKUP.globals |= {"say": report_phrases, "score": phrases.score, "palette": palette, "sizes": layout}
MARKDOWN = MARKUP.overlay(autoescape=False, finalize=_in_markdown)
