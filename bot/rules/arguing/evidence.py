"""Admitting documents as evidence."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache, cached_property
from itertools import combinations
from urllib.parse import urlsplit

from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.text.quotes import Source
from bot.rules.text.validity import valid_until
from bot.rules.topic.debate import Debate
from bot.rules.topic.ledger import lost_a_challenge
from bot.rules.topic.moves import Ground
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS
from bot.rules.topic.transcript import Evidence, Precedent, Sheet

MAX_DOCUMENT_CHARS = 5_000_000
PASTED = "pasted text"
CONVERSATION = "Conversation"
"""The title of a chat thread that was taken as evidence."""
PRIMARY_TIER, SOCIAL_TIER = 1, 4

# Each name covers its subdomains, and the longest name that fits decides.
_SITES = {
    1: """gov mil int gov.uk nhs.uk parliament.uk gouv.fr insee.fr bund.de admin.ch europa.eu gc.ca canada.ca
        gov.au govt.nz gov.in gov.cn gov.br gov.sg gov.za gov.ma gob.es gob.mx go.jp go.kr un.org oecd.org
        worldbank.org imf.org iso.org iec.ch ietf.org rfc-editor.org iana.org w3.org whatwg.org unicode.org
        ecma-international.org standards.ieee.org docs.python.org peps.python.org developer.mozilla.org
        postgresql.org sqlite.org redis.io kubernetes.io docs.kernel.org go.dev doc.rust-lang.org nodejs.org
        docs.oracle.com learn.microsoft.com docs.aws.amazon.com cloud.google.com developer.apple.com
        developer.android.com docs.github.com docs.docker.com""",
    2: """reuters.com apnews.com afp.com bbc.com bbc.co.uk ft.com economist.com nytimes.com wsj.com
        bloomberg.com theguardian.com lemonde.fr nature.com science.org thelancet.com nejm.org bmj.com
        acm.org ieee.org usenix.org lwn.net pewresearch.org ourworldindata.org""",
    4: """x.com twitter.com facebook.com instagram.com threads.net tiktok.com youtube.com youtu.be reddit.com
        linkedin.com bsky.app mastodon.social news.ycombinator.com quora.com medium.com substack.com
        tumblr.com t.me discord.com weibo.com zhihu.com""",
}
_TIERS = {site: tier for tier, sites in _SITES.items() for site in sites.split()}
_GENERAL_TIER = 3


@dataclass(frozen=True)
class Document:
    """A source, read into text.

    `locator` says where it came from. If `paged`, form feeds part its pages, which may be `slides`.
    """

    title: str
    locator: str
    text: str
    tier: int = 1
    published: date | None = None
    paged: bool = False
    precedent: Precedent | None = None
    slides: bool = False
    sheets: tuple[Sheet, ...] = ()

    @cached_property
    def sha256(self) -> str:
        return content_hash(self.text)


@dataclass(frozen=True)
class Reading:
    """What came of reading a command's sources: the documents, and why each of the others failed."""

    documents: tuple[Document, ...] = ()
    unread: tuple[str, ...] = ()


def check_size(name: str, size: int) -> None:
    if size > MAX_EVIDENCE_BYTES:
        raise Refusal(
            "too_large", f"{name} is larger than {MAX_EVIDENCE_BYTES // 2**20} MB. Add the part that matters."
        )


def content_hash(text: str) -> str:
    """What a document is stored and found under."""
    return hashlib.sha256(text.encode()).hexdigest()


def check_length(name: str, characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARS:
        raise Refusal(
            "too_large",
            f"{name} holds more than {MAX_DOCUMENT_CHARS:,} characters. Add the part that matters.",
        )


def check_count(items: int) -> None:
    if items > MAX_EVIDENCE_ITEMS:
        raise Refusal("too_much_evidence", f"A debate takes at most {MAX_EVIDENCE_ITEMS} pieces of evidence.")


def describe(document: Document, by: Identity | None, at: datetime | None) -> Evidence:
    """A document as evidence, without an id until it is admitted."""
    parts = {
        part: getattr(document, part)
        for part in (
            "title",
            "locator",
            "sha256",
            "tier",
            "paged",
            "slides",
            "sheets",
            "published",
            "precedent",
        )
    }
    parts["valid_until"] = valid_until(document.text, document.published)
    return Evidence(id="", characters=len(document.text), added_by=by, added_at=at, **parts)


def location(ground: Ground, item: Evidence) -> str:
    """Where a quote stands, as its reader would look it up: a page, a slide, a sheet and row, or a line."""
    if item.paged:
        return f"{'slide' if item.slides else 'page'} {ground.page or 1}"
    if not ground.line:
        return ""
    for sheet in reversed(item.sheets):
        if ground.line >= sheet.line - 1:  # The line above its first row holds its name.
            return f"sheet {sheet.name}, row {max(1, ground.line - sheet.line + 1)}"
    return f"line {ground.line}"


def as_offered(document: Document, by: Identity | None, debate: Debate) -> Document:
    """Refuse what lost a challenge. What a side types can only supplement, or it would prove itself."""
    lost = lost_a_challenge(debate.entries)
    if fallen := next(
        (key for key, item in debate.evidence.items() if key in lost and item.sha256 == document.sha256), None
    ):
        raise Refusal("discredited", f"That is {fallen}, which lost a challenge.", field="source")
    argues = by is not None and any(role in debate.sides for role in debate.roles_of(by))
    return replace(document, tier=SOCIAL_TIER) if argues and document.locator == PASTED else document


def admit(items: Iterable[Evidence], debate: Debate) -> tuple[Evidence, ...]:
    """Number the items whose content the topic lacks. What lost a challenge cannot come back as new."""
    withdrawn = debate.discredited - lost_a_challenge(debate.entries)
    known = {item.sha256 for key, item in debate.evidence.items() if key not in withdrawn}
    new = {item.sha256: item for item in items if item.sha256 not in known}
    return tuple(_numbered(item, f"E{n}") for n, item in enumerate(new.values(), len(debate.evidence) + 1))


def _numbered(item: Evidence, key: str) -> Evidence:
    """An uploaded ADR is no record here, so as a precedent it goes by its id as evidence."""
    precedent = item.precedent and item.precedent.model_copy(update={"record": item.precedent.record or key})
    return item.model_copy(update={"id": key, "precedent": precedent})


def tier_of(url: str) -> int:
    """1 for governments, standards and official documentation, 2 reputable, 4 social, 3 anything else."""
    labels = _host(url).split(".")
    names = (".".join(labels[at:]) for at in range(len(labels)))
    return next((_TIERS[name] for name in names if name in _TIERS), _GENERAL_TIER)


def independent(locator_a: str, locator_b: str) -> bool:
    """Whether two pieces of evidence come from different sites or files. All pasted text is one source."""
    return _origin(locator_a) != _origin(locator_b)


def _host(locator: str) -> str:
    try:
        parts = urlsplit(locator)
    except ValueError:
        return ""
    return (parts.hostname or "").rstrip(".") if parts.scheme in ("http", "https") else ""


def _origin(locator: str) -> tuple[str, str]:
    if not (host := _host(locator)):
        return "file", locator.casefold()
    host = host.removeprefix("www.")  # Or www.nhs.uk would be a site of its own under the suffix nhs.uk.
    labels = host.split(".")
    if labels[-1].isdigit():
        return "site", host
    # The list does not know private endings such as .internal.
    return "site", _registered_domain()(host) or ".".join(labels[-2:])


@cache
def _registered_domain() -> Callable[[str], str]:
    """Look hosts up in tldextract's bundled public suffix list, with no download and no cache on disk.

    Tenants of one host, such as github.io, count as one site: one person can open any number of them.
    """
    from tldextract import TLDExtract  # Slow to import.

    extract = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=False)
    return lambda host: extract(host).top_domain_under_public_suffix


def can_verify(items: Sequence[Evidence]) -> bool:
    """Whether these hold one primary source, or two independent ones that are more than social."""
    solid = [item for item in items if item.tier < SOCIAL_TIER]
    return any(item.tier == PRIMARY_TIER for item in solid) or any(
        independent(a.locator, b.locator) for a, b in combinations(solid, 2)
    )


def has_changed(item: Evidence, quotes: Sequence[str], fetched: Document) -> bool:
    """A page changes all the time. One that was quoted has changed only if a quote has gone from it."""
    if fetched.sha256 == item.sha256:
        return False
    source = Source(fetched.text)
    return not quotes or not all(source.find(quote) for quote in quotes)
