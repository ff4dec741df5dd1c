"""Telling a sign-in page from the page that a link was meant to show."""

import re

from lxml import etree
from yarl import URL

from adapters.sources.decoding import raw_text
from bot.rules.refusal import Refusal

# By the end of the link's host. These services also send pages that are empty until their scripts run.
_EXPORTS = {
    "docs.google.com drive.google.com": "In Google Docs, Sheets or Slides, choose File → Download",
    "sharepoint.com onedrive.live.com 1drv.ms office.com cloud.microsoft": (
        "In SharePoint, OneDrive or Office, download a copy"
    ),
    "atlassian.net": "In Confluence or Jira, export the page to Word or PDF",
    "notion.so notion.site app.notion.com": "In Notion, choose ••• → Export",
    "github.com": "On GitHub, download the raw file or print the page to PDF",
}
_ANY_EXPORT = "Export the page or print it to PDF"

_PROVIDER = re.compile(
    r"(?:accounts\.google\.com|login\.(?:microsoftonline\.(?:com|us)|microsoft\.com|live\.com|windows\.net)"
    r"|(?:id|auth)\.atlassian\.com)/.*"
    r"|github\.com/(?:login|session|(?:orgs|enterprises)/[^/]+/sso)(?:/.*)?"
    r"|(?:www\.|app\.)?notion\.(?:so|com)/login"
    r"|[^/]+\.okta(?:preview|-emea)?\.com/(?:login|signin|app|oauth2|sso)/.*"
)
_SIGN_IN_PATH = re.compile(
    r"/(?:wp-|service)?(?:log[-_]?[io]n|sign[-_]?in|sso|authori[sz]e|authenticate|sessions?/new|adfs/ls)"
    r"(?:\.\w+)?(?:/|;.*)?$|/cdn-cgi/access/login/",
    re.IGNORECASE,
)
_PROTOCOL_KEYS = {"SAMLRequest", "redirect_uri", "wtrealm"}  # SAML, OAuth and WS-Federation.
_SIGN_IN_WORDS = re.compile(
    r"(?:^|[|:·•–—]|\s-)\s*(?:please )?(?:(?:sign|log)[- ]?[io]n|single sign-on|authentication required"
    r"|anmeld(?:en|ung)|connexion|se connecter|iniciar sesión|iniciar sessão|accedi|inloggen|вход|войти"
    r"|登录|ログイン|로그인)(?: required| page| to .*)?\s*(?:$|[|:·•–—]|-\s)",
    re.IGNORECASE,
)
_REFRESH = re.compile(r"url\s*=\s*['\"]?([^'\"\s]+)", re.IGNORECASE)
_UNSEEN = ("title", "script", "style", "noscript", "template", "select", "nav", "footer")
_LARGEST_PAGE = 300_000
_SHORT_CHARS, _BARE_CHARS = 1_500, 200


class _Page:
    """The few things in a page that tell whether it asks to sign in."""

    def __init__(self, html: bytes) -> None:
        root = etree.HTML(f"<html>{raw_text(html)}".encode(), etree.HTMLParser(encoding="utf-8"))
        self.headings = [root.xpath(f"normalize-space(//{tag})")[:_BARE_CHARS] for tag in ("title", "h1")]
        named = root.xpath("//input/@type | //input/@name | //input/@autocomplete")
        self.fields = set(map(str.lower, named))
        self.refresh = "".join(_REFRESH.findall(" ".join(root.xpath("//meta[@http-equiv]/@content")))[:1])
        self.has_script = bool(root.xpath("//script"))
        etree.strip_elements(root, *_UNSEEN, with_tail=False)
        self.chars = len(root.xpath("normalize-space()"))
        self.has_only_forms = not root.xpath("//text()[normalize-space()][not(ancestor::form)]")


def is_sign_in_address(url: URL) -> bool:
    return _is_a_provider(url) or bool(_SIGN_IN_PATH.search(url.path) or _PROTOCOL_KEYS & set(url.query))


def check_page(name: str, link: URL, end: URL, html: bytes) -> None:
    """Refuse the page at `end`, where `link` led, if all that it offers is to sign in."""
    sent_there = is_sign_in_address(end) and not is_sign_in_address(link)
    if _is_a_provider(end) or (sent_there and len(html) > _LARGEST_PAGE):
        raise needs_sign_in(name, link)
    if len(html) > _LARGEST_PAGE:
        return
    page = _Page(html)
    if _asks_to_sign_in(page, end, sent_there=sent_there):
        raise needs_sign_in(name, link)
    if page.has_script and page.chars < _BARE_CHARS and _export(link) != _ANY_EXPORT:
        raise needs_sign_in(name, link, "shows its text only in a browser")


def needs_sign_in(name: str, link: URL, why: str = "leads to a sign-in page") -> Refusal:
    message = f"{name} {why}, and Moot cannot sign in. {_export(link)}, and attach that file."
    return Refusal("unreachable", message)


def _asks_to_sign_in(page: _Page, end: URL, *, sent_there: bool) -> bool:
    """No one sign is enough: an article may have a login box, or be about logging in."""
    titled = any(map(_SIGN_IN_WORDS.search, page.headings))
    password = "password" in page.fields
    if page.chars > _SHORT_CHARS:
        return (sent_there and (titled or password)) or (titled and password and is_sign_in_address(end))
    if sent_there or "samlrequest" in page.fields or _forwards_to_sign_in(page, end):
        return True
    if titled:
        return page.chars < _BARE_CHARS or not page.fields.isdisjoint(("password", "username", "email"))
    only_a_form = page.chars < _BARE_CHARS and page.has_only_forms
    return password and (only_a_form or is_sign_in_address(end))


def _forwards_to_sign_in(page: _Page, end: URL) -> bool:
    try:
        return bool(page.refresh) and is_sign_in_address(end.join(URL(page.refresh)))
    except ValueError:
        return False


def _is_a_provider(url: URL) -> bool:
    return bool(_PROVIDER.fullmatch(f"{url.host}{url.path}"))


def _export(link: URL) -> str:
    for sites, how in _EXPORTS.items():
        if any(f".{link.host}".endswith(f".{site}") for site in sites.split()):
            return how
    return _ANY_EXPORT
