"""No test here can reach anything but its own server: names and connections are both stubbed."""

import asyncio
import gzip
import socket
from dataclasses import replace

import aiohttp
import pytest
from aiohttp import web
from yarl import URL

from adapters.sources.links import MAX_REDIRECTS, Fetcher
from adapters.sources.reader import SourceReader
from bot.rules.arguing.evidence import Document
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES
from tests.adapters.sources.files import pdf
from tests.adapters.sources.reading import refused

PUBLIC = "93.184.216.34"


class Network:
    """Notes where each connection would go, and leads it to the test's server instead."""

    def __init__(self):
        self.names = {"example.org": [PUBLIC], "www.w3.org": [PUBLIC], "wiki.corp": ["10.0.0.5"]}
        self.pages = {}
        self.connections = []
        self.requests = []
        self.port = None
        self.fetcher = Fetcher(self._look_up, self._connector)

    def read(self, link, *allowed):
        return SourceReader(self.fetcher).read(link, allowed_hosts=allowed)

    def redirect(self, path, to):
        self.pages[path] = {"status": 302, "headers": {"Location": to, "Set-Cookie": "seen=1"}}

    async def answer(self, request):
        self.requests.append(request)
        page = self.pages.get(request.path, {"text": "The page."})
        return await page(request) if callable(page) else web.Response(**page)

    async def _look_up(self, host):
        if host not in self.names:
            raise socket.gaierror
        return self.names[host]

    def _connector(self, resolver):
        network = self

        class Diverting(aiohttp.BaseConnector):
            async def _create_connection(self, request, *_):
                network.connections.append([found["host"] for found in await resolver.resolve(request.host)])
                _, protocol = await self._loop.create_connection(self._factory, "127.0.0.1", network.port)
                return protocol

        return Diverting()


@pytest.fixture
async def network():
    network = Network()
    runner = web.ServerRunner(web.Server(network.answer, handler_cancellation=True), shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    network.port = runner.addresses[0][1]
    yield network
    await runner.cleanup()


PRIVATE = [
    "127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1",
    "192.0.0.8", "::1", "::", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a00:1",
    "2002:a00:1::",
]  # fmt: skip


@pytest.mark.parametrize("address", PRIVATE)
async def test_a_private_address_is_refused_unconnected_whether_typed_or_resolved(network, address):
    network.names["mixed.example"] = [PUBLIC, address]
    for host in (f"[{address}]" if ":" in address else address, "mixed.example"):
        assert (await refused(network.read(f"http://{host}/"))).code == "private_address"
    assert network.connections == []


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.1", "127.0.0.1.", "１２７.0.0.1"]
)
async def test_another_spelling_of_a_private_address_is_refused_unconnected(network, host):
    assert (await refused(network.read(f"http://{host}/"))).code == "private_address"
    assert network.connections == []


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("ftp://example.org/a", "not an http or https link"),
        ("www.example.org", "not an http or https link"),
        ("http://", "not an http or https link"),
        ("http://ann:secret@example.org/", "user name or password"),
        ("http://example.org:port/", "valid address"),
        ("http://1.2.3.4.5/", "valid address"),
        ("http://nowhere.example/", "does not exist"),
        ("http://example.org/" + "a" * 2_000, "longer than"),
    ],
    ids=lambda value: value[:30],
)
async def test_a_bad_link_is_refused_unconnected(network, link, words):
    message = (await refused(network.read(link))).message
    assert words in message
    assert "secret" not in message
    assert network.connections == []


@pytest.mark.parametrize("target", ["http://wiki.corp/", "//10.0.0.5/", "http://[::1]/", "file:///a.txt"])
async def test_every_redirect_is_checked(network, target):
    network.redirect("/a", "/b")
    network.redirect("/b", target)
    assert "once redirected" in (await refused(network.read("http://example.org/a"))).message
    assert network.connections == [[PUBLIC]] * 2


async def test_the_connection_goes_to_the_address_that_was_checked(network):
    answers = iter([[PUBLIC], ["10.0.0.5"]])

    async def changing(_):
        return next(answers)

    network.fetcher = replace(network.fetcher, look_up=changing)
    await network.read("http://example.org/")
    assert network.connections == [[PUBLIC]]


@pytest.mark.parametrize("entry", ["wiki.corp", " Wiki.Corp. ", "wiki.corp:80"])
async def test_an_allowed_host_may_be_private(network, entry):
    assert (await network.read("http://WIKI.corp/", entry)).text == "The page."


@pytest.mark.parametrize("entry", ["corp", "iki.corp", "wiki.corp:8080", "10.0.0.5", ""])
async def test_only_the_very_host_is_allowed(network, entry):
    assert "allow wiki.corp" in (await refused(network.read("http://wiki.corp/", entry))).message
    assert network.connections == []


async def test_an_allowed_host_cannot_pass_its_allowance_on(network):
    network.redirect("/", "http://10.0.0.6/")
    assert (await refused(network.read("http://wiki.corp/", "wiki.corp"))).code == "private_address"
    assert network.connections == [["10.0.0.5"]]


async def test_the_real_connector_uses_the_checked_address_and_no_proxy(network, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{network.port}")
    monkeypatch.setenv("no_proxy", "wiki.invalid")
    network.names["wiki.invalid"] = ["127.0.0.1"]
    network.fetcher = Fetcher(network.fetcher.look_up)
    assert (await network.read(f"http://wiki.invalid:{network.port}/a", "wiki.invalid")).text == "The page."
    assert network.requests[0].raw_path == "/a"


async def test_the_default_fetcher_reaches_this_machine_only_if_allowed(network):
    link = f"http://localhost:{network.port}/"
    assert (await refused(SourceReader().read(link))).code == "private_address"
    assert network.requests == []
    link = link.replace("localhost", "127.0.0.1")
    assert (await SourceReader().read(link, allowed_hosts=["127.0.0.1"])).text == "The page."


async def test_a_page_has_the_address_and_tier_of_where_it_ends_and_gets_no_cookie(network):
    network.redirect("/", "http://www.w3.org/spec#part")
    network.pages["/spec"] = {
        "body": gzip.compress("<title>The spec</title><p>Wysłano.</p>".encode("iso-8859-2")),
        "headers": {"Content-Type": "text/html; charset=iso-8859-2", "Content-Encoding": "gzip"},
    }
    document = await network.read("<http://example.org/>")
    assert document == Document("The spec", "http://www.w3.org/spec", "Wysłano.", tier=1)
    assert "Cookie" not in network.requests[-1].headers


async def test_a_linked_file_is_read_in_its_format(network):
    network.pages["/get"] = {"body": pdf("Text.")}
    document = await network.read("http://example.org/get")
    assert (document.text, document.paged, document.tier) == ("Text.", True, 3)


async def endless(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(bytes(2**20))


async def announced(request):
    await web.StreamResponse(headers={"Content-Length": str(MAX_EVIDENCE_BYTES + 1)}).prepare(request)
    await asyncio.Event().wait()


async def packed(_):
    body = gzip.compress(bytes(MAX_EVIDENCE_BYTES + 1), compresslevel=1)
    return web.Response(body=body, headers={"Content-Encoding": "gzip"})


@pytest.mark.parametrize("page", [endless, announced, packed])
async def test_a_huge_page_is_refused_however_it_comes(network, page):
    network.pages["/"] = page
    assert "larger than 20 MB" in (await refused(network.read("http://example.org/"))).message


async def test_a_silent_server_meets_the_deadline(network):
    network.pages["/"] = lambda _: asyncio.Event().wait()
    network.fetcher = replace(network.fetcher, seconds=0.05)
    assert "within 0.05 seconds" in (await refused(network.read("http://example.org/"))).message


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ({"status": 404}, "gave no page (HTTP 404)"),
        ({"status": 403}, "needs a login"),
        ({"status": 302, "headers": {"Location": "/"}}, f"redirects more than {MAX_REDIRECTS} times"),
        ({"body": b"x", "headers": {"Content-Encoding": "br"}}, "its answer was broken"),
    ],
)
async def test_a_failed_fetch_names_its_cause(network, page, words):
    network.pages["/"] = page
    assert words in (await refused(network.read("http://example.org/"))).message


BOX = '<form><input name="user"><input type="password"><button>Log in</button></form>'
ARTICLE = "<p>" + "The queue holds the jobs until a worker is free. " * 40 + "</p>"


def lead(network, link, end, html):
    """Make `link` end on a page at `end`."""
    network.names |= {URL(url).host: [PUBLIC] for url in (link, end or link)}
    if end:
        network.redirect(URL(link).path, end)
    network.pages[URL(end or link).path] = {"text": html, "content_type": "text/html"}


@pytest.mark.parametrize(
    ("link", "end", "html", "words"),
    [
        (
            "docs.google.com/document/d/1",
            "accounts.google.com/v3/signin/identifier",
            ARTICLE,
            "File → Download",
        ),
        ("acme.sharepoint.com/plan", "login.microsoftonline.com/1/oauth2/authorize", "", "download a copy"),
        ("acme.atlassian.net/wiki/x", "id.atlassian.com/login?continue=x", "", "In Confluence or Jira"),
        ("www.notion.so/Plan-1", "", "<title>Notion</title><script></script>", "In Notion"),
        ("github.com/acme/plans", "github.com/orgs/acme/sso", ARTICLE, "On GitHub"),
        ("example.org/a", "acme.okta.com/app/wiki/1/sso/saml", ARTICLE, "print it to PDF"),
        ("example.org/a", "example.org/users/sign_in", "<p>Welcome back.</p>", "sign-in page"),
        ("example.org/a", "example.org/login.action", BOX + ARTICLE, "sign-in page"),
        ("example.org/a", "id.example.org/auth?redirect_uri=x", "<script></script>", "sign-in page"),
        ("example.org/a", "", f"<title>Wiki: Sign-in</title><p>Welcome back.</p>{BOX}", "sign-in page"),
        ("example.org/a", "", "<h1>Anmelden</h1><input type=email>", "sign-in page"),
        ("example.org/a", "", f"<title>Wiki</title>{BOX}", "sign-in page"),
        ("example.org/a", "", '<form><input type="hidden" name="SAMLRequest"></form>', "sign-in page"),
        ("example.org/a", "", '<meta http-equiv="refresh" content="0; URL=/login">Wait.', "sign-in page"),
    ],
    ids=lambda value: value[:20],
)
async def test_a_link_that_ends_on_a_sign_in_page_is_refused_with_the_way_out(
    network, link, end, html, words
):
    lead(network, f"https://{link}", end and f"https://{end}", html)
    message = (await refused(network.read(f"https://{link}"))).message
    assert words in message
    assert message.endswith("and attach that file.")


@pytest.mark.parametrize(
    ("link", "end", "html"),
    [
        ("example.org/a", "", f"<title>Queues</title>{BOX}{ARTICLE}"),
        ("example.org/a", "example.org/b", f"<title>Prices</title><h2>Log in</h2>{BOX}<p>It is $40.</p>"),
        ("example.org/a", "", f"<title>Queues</title><form><input type=password>{ARTICLE}</form>"),
        ("example.org/docs/login", "example.org/docs/login/", f"<title>Login | Docs</title>{ARTICLE}"),
        ("example.org/a", "", "<title>Sign-in rates fell</title><p>By 4%.</p><![bad]>"),
        ("developer.okta.com/docs/sign-in", "", f"<title>Sign in to your app</title>{ARTICLE}"),
        ("github.com/acme/login", "", f"<title>acme/login</title><script></script>{ARTICLE}"),
    ],
    ids=lambda value: value[:20],
)
async def test_a_page_that_has_a_login_box_or_is_about_logging_in_is_taken(network, link, end, html):
    lead(network, f"https://{link}", end and f"https://{end}", html)
    assert (await network.fetcher.fetch("It", f"https://{link}")).content == html.encode()


async def test_a_way_through_a_sign_in_service_is_refused_only_if_it_never_comes_back(network):
    network.redirect("/a", "/authorize")
    network.redirect("/authorize", "/b")
    assert (await network.read("http://example.org/a")).text == "The page."
    network.redirect("/b", "/a")
    assert "sign-in page" in (await refused(network.read("http://example.org/a"))).message


async def test_a_private_repository_is_not_taken_for_a_misspelling(network):
    network.names["github.com"] = [PUBLIC]
    network.pages["/acme/plans"] = {"status": 404}
    assert "missing or private" in (await refused(network.read("https://github.com/acme/plans"))).message
