"""Admitting documents as evidence."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from urllib.parse import urlsplit

from bot.rules.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS
from bot.rules.refusal import Refusal
from bot.rules.transcript import Evidence

MAX_DOCUMENT_CHARS = 5_000_000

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
_REGISTRIES = frozenset(
    {"ac", "co", "com", "edu", "go", "gob", "gouv", "gov", "govt", "ne", "net", "or", "org"}
)


@dataclass(frozen=True)
class Document:
    """A source, read into text. `locator` says where it came from. If `paged`, form feeds part its pages."""

    title: str
    locator: str
    text: str
    tier: int = 1
    published: date | None = None
    paged: bool = False

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()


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


def check_length(name: str, characters: int) -> None:
    if characters > MAX_DOCUMENT_CHARS:
        raise Refusal(
            "too_large",
            f"{name} holds more than {MAX_DOCUMENT_CHARS:,} characters. Add the part that matters.",
        )


def check_count(items: int) -> None:
    if items > MAX_EVIDENCE_ITEMS:
        raise Refusal("too_much_evidence", f"A debate takes at most {MAX_EVIDENCE_ITEMS} pieces of evidence.")


def admit(documents: Sequence[Document], held: Mapping[str, Evidence]) -> list[tuple[Evidence, Document]]:
    """Number the documents whose content the topic does not have yet."""
    known = {item.sha256 for item in held.values()}
    admitted: list[tuple[Evidence, Document]] = []
    for document in documents:
        if document.sha256 not in known:
            known.add(document.sha256)
            item = Evidence(
                id=f"E{len(held) + len(admitted) + 1}",
                title=document.title,
                locator=document.locator,
                sha256=document.sha256,
                characters=len(document.text),
                tier=document.tier,
            )
            admitted.append((item, document))
    check_count(len(held) + len(admitted))
    return admitted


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
    """Without the public suffix list, tenants of one host count as one site, which errs towards doubt."""
    if not (host := _host(locator)):
        return "file", locator.casefold()
    labels = host.split(".")
    if labels[-1].isdigit():
        return "site", host
    national = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _REGISTRIES
    return "site", ".".join(labels[-3 if national else -2 :])
