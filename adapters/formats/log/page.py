"""The log as one HTML page that needs nothing else."""

import base64
import calendar
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial

from markupsafe import Markup, escape

from adapters.formats.log.document import as_html
from adapters.formats.report.templating import MARKUP
from bot.cards.blocks import Bold, Link, Span
from bot.cards.record_parts import Line, Told, plain
from bot.results.reports import LogExported
from bot.rules.values import counted

_RECORD_ID = re.compile(r"\bDR-[0-9]{3,9}\b")


def write(log: LogExported) -> bytes:
    records = sorted(map(Told, reversed(log.records)), key=lambda told: told.day, reverse=True)
    by_id = {told.record.id: told for told in records}
    origins = ((told.record.origin, key) for key, told in by_id.items())
    files = {origin.name: key for origin, key in origins if origin}
    script = MARKUP.get_template("log.js").render()
    page = MARKUP.get_template("log.html").render(
        log=log,
        records=records,
        by_id=by_id,
        months=Counter(told.day[:7] for told in records if told.day),
        month_names=calendar.month_name,
        replacements=list(_replacements(records)),
        counted=counted,
        spans=partial(_spans, by_id),
        document=partial(as_html, ids=files),
        script=Markup(script),  # noqa: S704 - Moot's own file, with nobody's text in it.
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _replacements(records: list[Told]) -> Iterator[list[Told]]:
    """Each record that nothing replaces, followed by all that it replaced, directly or not."""
    by_id = {told.record.id: told for told in records}
    for told in records:
        if any(node.id in by_id for node in told.shown.superseded_by.nodes):
            continue
        chain = [told]
        for newer in chain:  # The chain grows while it is read.
            older = (by_id[node.id] for node in newer.shown.supersedes.nodes if node.id in by_id)
            chain += [each for each in older if each not in chain]
        if len(chain) > 1:
            yield chain


def _spans(ids: Collection[str], spans: Line) -> Markup:
    """A line as HTML, in which the id of a record on the page leads to that record."""

    def linked(found: re.Match[str]) -> str:
        return f'<a href="#{found[0]}">{found[0]}</a>' if found[0] in ids else found[0]

    def drawn(span: Span) -> Markup:
        # An imported record can bring any address, and only a thread's should be followed.
        if isinstance(span, Link) and span.url.startswith("https://"):
            return Markup('<a href="{}" rel="noreferrer" target="_blank">{}</a>').format(span.url, span.text)
        words = Markup(_RECORD_ID.sub(linked, str(escape(plain([span])))))  # noqa: S704 - Escaped here.
        return Markup("<b>{}</b>").format(words) if isinstance(span, Bold) else words

    return Markup().join(map(drawn, spans))
