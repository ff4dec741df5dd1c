"""Links through a proxy. Names are stubbed, the proxy forwards nothing, and only loopback can be reached."""

import asyncio
import socket
import ssl
from datetime import UTC, datetime
from functools import partial

import aiohttp
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from adapters.sources.links import Fetcher
from tests.adapters.sources.reading import refused

PUBLIC = "93.184.216.34"


def certificate(path, *hosts):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Test")
    valid = datetime(2020, 1, 1, tzinfo=UTC), datetime(2120, 1, 1, tzinfo=UTC)
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, *valid)
    made = made.add_extension(x509.SubjectAlternativeName(map(x509.DNSName, hosts)), critical=False)
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + made.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def loopback_only(found):
    family, kind, protocol, _, address = found
    assert address[0] == "127.0.0.1"
    return socket.socket(family, kind, protocol)


class Proxy:
    """Notes what it is asked for, and plays the site at the end of each tunnel itself."""

    def __init__(self, pem):
        self.names = {
            "example.org": ["2606:2800:220:1::1", PUBLIC],
            "other.example": [PUBLIC],
            "wiki.corp": ["10.0.0.5"],
            "proxy.corp": ["127.0.0.1"],
        }
        self.asked, self.tunnelled, self.redirects, self.refusal, self.port = [], [], [], "", None
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(pem)
        trusting = ssl.create_default_context(cafile=pem)
        connector = partial(aiohttp.TCPConnector, ssl=trusting, socket_factory=loopback_only)
        self.fetch = partial(Fetcher(self._look_up, connector).fetch, "The link")

    @property
    def targets(self):
        return [head.split(" HTTP/")[0] for head in self.asked]

    async def serve(self, reader, writer):
        self.asked.append((await reader.readuntil(b"\r\n\r\n")).decode())
        try:
            if self.asked[-1].startswith("CONNECT") and not self.refusal:
                writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
                await writer.start_tls(self._tls)
                self.tunnelled.append((await reader.readuntil(b"\r\n\r\n")).decode())
            status = f"302 Found\r\nLocation: {self.redirects.pop(0)}" if self.redirects else "200 OK"
            writer.write(f"HTTP/1.1 {self.refusal or status}\r\nContent-Length: 4\r\n\r\nPage".encode())
        except (OSError, asyncio.IncompleteReadError):
            pass  # The client did not trust the certificate.
        writer.close()

    async def _look_up(self, host):
        if host not in self.names:
            raise socket.gaierror
        return self.names[host]


@pytest.fixture
async def proxy(tmp_path, monkeypatch):
    proxy = Proxy(certificate(tmp_path / "site.pem", "example.org", "unresolved.example"))
    async with await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as server:
        proxy.port = server.sockets[0].getsockname()[1]
        monkeypatch.setenv("HTTPS_PROXY", f"http://moot:secret@proxy.corp:{proxy.port}")
        monkeypatch.setenv("HTTP_PROXY", f"127.0.0.1:{proxy.port}")
        yield proxy


async def test_the_tunnel_goes_to_the_checked_address_and_the_site_gets_its_name(proxy):
    proxy.redirects = ["/b"]
    page = await proxy.fetch("https://example.org/a")
    assert (page.url, page.content) == ("https://example.org/b", b"Page")
    assert proxy.targets == [f"CONNECT {PUBLIC}:443"] * 2
    assert "Proxy-Authorization: Basic" in proxy.asked[0]
    assert "Host: example.org\r\n" in proxy.tunnelled[0]
    assert "Authorization" not in proxy.tunnelled[0]


async def test_the_certificate_must_fit_the_name(proxy):
    assert "certificate" in (await refused(proxy.fetch("https://other.example/"))).message
    assert proxy.tunnelled == []


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("https://wiki.corp/", "private address"),
        ("http://wiki.corp/", "private address"),
        ("https://proxy.corp/", "private address"),
        ("https://unresolved.example/", "cannot look up"),
        ("http://example.org/", "starts with https"),
    ],
)
async def test_the_proxy_is_never_asked_for_what_was_not_checked(proxy, link, words):
    assert words in (await refused(proxy.fetch(link))).message
    assert proxy.asked == []
    proxy.redirects = [link]
    assert words in (await refused(proxy.fetch("https://example.org/"))).message
    assert proxy.targets == [f"CONNECT {PUBLIC}:443"]


async def test_an_allowed_host_is_given_to_the_proxy_by_name(proxy):
    proxy.redirects = ["https://unresolved.example/"]
    assert (await proxy.fetch("http://wiki.corp/a", ["wiki.corp", "unresolved.example"])).content == b"Page"
    assert proxy.targets == ["GET http://wiki.corp/a", "CONNECT unresolved.example:443"]


async def test_a_host_in_no_proxy_is_reached_directly_and_still_checked(proxy, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "localhost, .corp")
    link = f"http://proxy.corp:{proxy.port}/a"
    assert (await refused(proxy.fetch(link))).code == "private_address"
    proxy.redirects = ["https://example.org/"]
    await proxy.fetch(link, ["proxy.corp"])
    assert proxy.targets == ["GET /a", f"CONNECT {PUBLIC}:443"]


async def test_a_proxy_that_fails_is_named_without_its_password(proxy, monkeypatch):
    async def why():
        message = (await refused(proxy.fetch("https://example.org/"))).message
        assert "secret" not in message
        return message

    proxy.refusal = "403 Forbidden"
    assert "proxy refused it (HTTP 403)" in await why()
    del proxy.names["proxy.corp"]
    assert "proxy could not be reached" in await why()
    monkeypatch.setenv("HTTPS_PROXY", f"socks5://moot:secret@127.0.0.1:{proxy.port}")
    assert "not set to an http or https address" in await why()
