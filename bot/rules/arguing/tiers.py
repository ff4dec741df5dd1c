"""How far a source is trusted: its tier, and whether two sources are independent."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations
from urllib.parse import urlsplit

from bot.rules.topic.transcript import Evidence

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
