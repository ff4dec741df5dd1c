"""Fetching a link without letting it reach into the network that Moot runs in."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from adapters.sources import sign_in
from adapters.sources.addresses import Address, is_public, literal
from bot.rules.arguing.evidence import check_size
from bot.rules.refusal import Refusal

MAX_REDIRECTS = 5
FETCH_SECONDS = 20
_REDIRECTS = (301, 302, 303, 307, 308)
_HTML = ("text/html", "application/xhtml+xml")
_HEADERS = {"User-Agent": "Moot (reads a link given as evidence)", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Fetched:
    """`url` is where the redirects ended."""

    url: str
    content: bytes
    media_type: str
    charset: str


@dataclass(frozen=True)
class _Route:
    """The way to `url`. With no `addresses`, the proxy is trusted to look its host up."""

    url: URL
    addresses: Sequence[Address]
    proxy: URL | None


async def _look_up(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(address[0]) for *_, address in found]


class _Pinned(AbstractResolver):
    """Answers with the addresses that were checked, since a second look-up could give others."""

    def __init__(self, addresses: Sequence[Address]) -> None:
        self._addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        return [
            ResolveResult(
                hostname=host,
                host=str(address),
                port=port,
                family=socket.AF_INET if address.version == 4 else socket.AF_INET6,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in self._addresses
        ]

    async def close(self) -> None:
        """There is nothing to release."""


@dataclass(frozen=True)
class Fetcher:
    look_up: Callable[[str], Awaitable[Sequence[str]]] = _look_up
    connector: Callable[..., aiohttp.BaseConnector] = aiohttp.TCPConnector
    seconds: float = FETCH_SECONDS

    async def fetch(self, name: str, link: str, allowed_hosts: Collection[str] = ()) -> Fetched:
        """Get `link`, which refusals call `name`."""
        try:
            async with asyncio.timeout(self.seconds):
                return await self._follow(name, URL(link), allowed_hosts)
        except TimeoutError:
            raise _failed(name, f"did not arrive within {self.seconds:g} seconds") from None
        except aiohttp.ClientSSLError as error:
            raise _failed(name, "has no certificate that this machine trusts") from error
        except aiohttp.ClientProxyConnectionError:
            raise _proxy_failed(name, "could not be reached") from None
        except aiohttp.ClientHttpProxyError as error:  # Not chained, since it holds the proxy's password.
            raise _proxy_failed(name, f"refused it (HTTP {error.status})") from None
        except socket.gaierror as error:
            raise _failed(name, "leads to a host that does not exist") from error
        except ValueError as error:
            raise Refusal(
                "bad_link", f"{name} does not lead to a valid address. Check its spelling."
            ) from error
        except (aiohttp.ClientError, OSError) as error:
            raise _failed(name, "could not be reached, or its answer was broken") from error

    async def _follow(self, name: str, link: URL, allowed_hosts: Collection[str]) -> Fetched:
        url, met_sign_in = link, False
        for hop in range(MAX_REDIRECTS + 1):
            route = await self._check(f"{name}, once redirected," if hop else name, url, allowed_hosts)
            answer = await self._get(name, route)
            if isinstance(answer, int):
                raise _no_page(name, link, url, answer)
            if isinstance(answer, Fetched):
                if answer.media_type in _HTML:
                    await asyncio.to_thread(sign_in.check_page, name, link, url, answer.content)
                return answer
            # Some sites send every visitor by their sign-in service and back, so the redirect is followed.
            url, met_sign_in = answer, met_sign_in or sign_in.is_sign_in_address(answer)
        if met_sign_in:
            raise sign_in.needs_sign_in(name, link)
        raise _failed(name, f"redirects more than {MAX_REDIRECTS} times")

    async def _check(self, name: str, url: URL, allowed_hosts: Collection[str]) -> _Route:
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise Refusal("bad_link", f"{name} is not an http or https link. Attach the file instead.")
        if url.raw_user or url.raw_password:
            raise Refusal("bad_link", f"{name} holds a user name or password. Attach the file instead.")
        typed, host = url.raw_host, url.raw_host.rstrip(".")
        if address := literal(host):
            # The client does not resolve what it takes for an address, so it gets the one that is checked.
            url = url.with_host(str(address))
        elif ":" in host or host.replace(".", "").isdigit():
            raise ValueError(host)
        names = {host, (url.host or host).rstrip("."), url.host_subcomponent}
        names |= {f"{known}:{url.port}" for known in names}
        allowed = any(entry.strip().lower().rstrip(".") in names for entry in allowed_hosts)
        url, proxy = url.with_fragment(None), _proxy_for(name, url)
        if proxy and allowed:
            return _Route(url, (), proxy)
        try:
            addresses = [address] if address else await self._addresses(typed)
        except socket.gaierror:
            if proxy:
                raise _unchecked(name, host, "leads to a host that Moot cannot look up to check it") from None
            raise
        if not (allowed or all(map(is_public, addresses))):
            raise _unchecked(name, host, "leads to a private address")
        if proxy and url.scheme == "http" and not address:
            # Plain HTTP has no tunnel: the proxy must be given the name, and would look it up again.
            raise _unchecked(name, host, "cannot be checked through the proxy unless it starts with https")
        return _Route(url, addresses, proxy)

    async def _addresses(self, host: str) -> list[Address]:
        return list(dict.fromkeys(map(ip_address, await self.look_up(host))))

    async def _first_stop(self, name: str, route: _Route) -> Sequence[Address]:
        """The addresses that Moot itself connects to."""
        if route.proxy is None:
            return route.addresses
        host = route.proxy.raw_host or ""
        try:
            return [address] if (address := literal(host)) else await self._addresses(host)
        except socket.gaierror:
            raise _proxy_failed(name, "could not be reached") from None

    async def _get(self, name: str, route: _Route) -> Fetched | URL | int:
        """The page, or where it redirects to, or the status of any other answer."""
        url = target = route.url
        if route.proxy and route.addresses:
            # The proxy is asked for an address that was checked. The certificate must still fit the name.
            target = url.with_host(str(min(route.addresses, key=lambda address: address.version)))
        async with (
            aiohttp.ClientSession(
                connector=self.connector(resolver=_Pinned(await self._first_stop(name, route))),
                cookie_jar=aiohttp.DummyCookieJar(),
                trust_env=False,  # It would also send the passwords in ~/.netrc.
            ) as session,
            session.get(
                target,
                headers={**_HEADERS, "Host": url.host_port_subcomponent or ""},
                server_hostname=(url.raw_host or "").rstrip(".") if url.scheme == "https" else None,
                proxy=route.proxy,
                allow_redirects=False,
            ) as response,
        ):
            if response.status in _REDIRECTS and "Location" in response.headers:
                return url.join(URL(response.headers["Location"]))
            if response.status != HTTPStatus.OK:
                return response.status
            check_size(name, response.content_length or 0)
            body = bytearray()
            async for chunk in response.content.iter_any():  # Unpacked, a small piece at a time.
                body += chunk
                check_size(name, len(body))
        return Fetched(str(url), bytes(body), response.content_type, response.charset or "")


def _proxy_for(name: str, url: URL) -> URL | None:
    """The proxy that HTTPS_PROXY or HTTP_PROXY names, unless NO_PROXY has the link's host."""
    address = getproxies().get(url.scheme)
    if not address or proxy_bypass(f"{url.raw_host}:{url.port}"):
        return None
    with suppress(ValueError):
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.scheme in ("http", "https") and proxy.raw_host:
            return proxy
    raise _proxy_failed(name, "is not set to an http or https address")


def _failed(name: str, why: str) -> Refusal:
    return Refusal("unreachable", f"{name} {why}. Check the link, or attach the page as a file.")


def _no_page(name: str, link: URL, end: URL, status: int) -> Refusal:
    if status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return _proxy_failed(name, f"refused it (HTTP {status})")
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return sign_in.needs_sign_in(name, link, f"needs a login or turns bots away (HTTP {status})")
    if end != link and sign_in.is_sign_in_address(end):
        return sign_in.needs_sign_in(name, link)
    if status == HTTPStatus.NOT_FOUND and end.host == "github.com":  # Its answer for a private repository.
        return sign_in.needs_sign_in(name, link, f"is missing or private (HTTP {status})")
    return _failed(name, f"gave no page (HTTP {status})")


def _unchecked(name: str, host: str, why: str) -> Refusal:
    return Refusal("private_address", f"{name} {why}. Attach the file, or ask an admin to allow {host}.")


def _proxy_failed(name: str, why: str) -> Refusal:
    message = f"{name} was not fetched, because Moot's proxy {why}. Attach the file, or tell Moot's operator."
    return Refusal("unreachable", message)
