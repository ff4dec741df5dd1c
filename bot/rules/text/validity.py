"""The date until which a document says that it holds."""

import re
from datetime import date, timedelta

from bot.rules.text.dates import readings

_EDGE_CHARS = 3_000
# Only a line's own label, or a sentence about the document or its prices. "The certificate is valid
# until…" is a fact that the document reports, and does not put it out of date.
_SUBJECT = (
    r"(?:^[-*_>|#( \t]*+|[|·;(][ \t]*+|[.,][ \t]++"
    r"|\b(?:quot(?:e|ation)|offer|proposal|estimate|prices?|pricing|price list|rates"
    r"|this (?:document|policy|agreement|contract)"
    r"|offre|devis|tarifs?|angebot|preise|oferta|presupuesto|precios)\s+"
    r"(?:(?:is|are|remains?|only|est|sont|ist|sind|es|son)\s+){0,2})"
)
_UNTIL = re.compile(
    _SUBJECT + r"(?:(?:valid|good)\s+(?:until|till|through|thru|to)|expires(?:\s+on)?|expir(?:y|ation)\s+date"
    r"|valables?\s+jusqu['’]au|gültig\s+bis(?:\s+zum)?|válid[oa]s?\s+hasta(?:\s+el)?)"
    r"[*_:：|\s]{1,8}(?=(?:the |\w+day,? )?(?=\d|\w+\.? \d\d?\D)(?P<date>[^|;]{6,24}))",
    re.IGNORECASE | re.MULTILINE,
)
_FOR_DAYS = re.compile(
    _SUBJECT + r"valid\s+for\s+(\d{1,3})\s+days\b(?!\s+after)", re.IGNORECASE | re.MULTILINE
)


def valid_until(text: str, published: date | None) -> date | None:
    """Read "valid until …" or "valid for 30 days" near the top or the end. In doubt, the later date."""
    edges = text if len(text) <= 2 * _EDGE_CHARS else f"{text[:_EDGE_CHARS]}\n{text[-_EDGE_CHARS:]}"
    days = [day for found in _UNTIL.finditer(edges) for day in readings(found["date"])]
    if published and published.year < date.max.year - 3:
        days += [published + timedelta(days=int(number)) for number in _FOR_DAYS.findall(edges)]
    return max(days, default=None)
