"""Fetching a link without letting it reach into the network that Moot runs in."""

import asyncio
import gzip
import io
import socket
import zlib
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from ipaddress import ip_address

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from adapters.sources.addresses import Address, is_public, literal
from bot.rules.arguing.evidence import check_size
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES

MAX_REDIRECTS = 5
FETCH_SECONDS = 20
_REDIRECTS = (301, 302, 303, 307, 308)
_HEADERS = {"User-Agent": "Moot (reads a link given as evidence)", "Accept-Encoding": "gzip"}


@dataclass(frozen=True)
class Fetched:
    """`url` is where the redirects ended."""

    url: str
    content: bytes
    media_type: str
    charset: str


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
                url = URL(link)
                for hop in range(MAX_REDIRECTS + 1):
                    checked = await self._check(
                        f"{name}, once redirected," if hop else name, url, allowed_hosts
                    )
                    answer = await self._get(name, *checked)
                    if isinstance(answer, Fetched):
                        return answer
                    url = answer
        except TimeoutError:
            raise _failed(name, f"did not arrive within {self.seconds:g} seconds") from None
        except aiohttp.ClientSSLError as error:
            raise _failed(name, "has no certificate that this machine trusts") from error
        except socket.gaierror as error:
            raise _failed(name, "leads to a host that does not exist") from error
        except ValueError as error:
            raise Refusal(
                "bad_link", f"{name} does not lead to a valid address. Check its spelling."
            ) from error
        except (aiohttp.ClientError, OSError) as error:
            raise _failed(name, "could not be reached, or the connection broke") from error
        raise _failed(name, f"redirects more than {MAX_REDIRECTS} times")

    async def _check(self, name: str, url: URL, allowed_hosts: Collection[str]) -> tuple[URL, list[Address]]:
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise Refusal("bad_link", f"{name} is not an http or https link. Attach the file instead.")
        if url.raw_user or url.raw_password:
            raise Refusal("bad_link", f"{name} holds a user name or password. Attach the file instead.")
        typed, host = url.raw_host, url.raw_host.rstrip(".")
        if address := literal(host):
            # The client does not resolve what it takes for an address, so it gets the one that is checked.
            url, addresses = url.with_host(str(address)), [address]
        elif ":" in host or host.replace(".", "").isdigit():
            raise ValueError(host)
        else:
            addresses = list(dict.fromkeys(map(ip_address, await self.look_up(typed))))
        names = {host, (url.host or host).rstrip("."), url.host_subcomponent}
        names |= {f"{known}:{url.port}" for known in names}
        allowed = any(entry.strip().lower().rstrip(".") in names for entry in allowed_hosts)
        if not (allowed or all(map(is_public, addresses))):
            raise Refusal(
                "private_address",
                f"{name} leads to a private address. Attach the file, or ask an admin to allow {host}.",
            )
        return url.with_fragment(None), addresses

    async def _get(self, name: str, url: URL, addresses: Sequence[Address]) -> Fetched | URL:
        async with (
            aiohttp.ClientSession(
                connector=self.connector(resolver=_Pinned(addresses)),
                cookie_jar=aiohttp.DummyCookieJar(),
                trust_env=False,
                auto_decompress=False,
            ) as session,
            session.get(url, headers=_HEADERS, allow_redirects=False) as response,
        ):
            if response.status in _REDIRECTS and "Location" in response.headers:
                return url.join(URL(response.headers["Location"]))
            if response.status != HTTPStatus.OK:
                why = "needs a login or turns bots away" if response.status in (401, 403) else "gave no page"
                raise _failed(name, f"{why} (HTTP {response.status})")
            check_size(name, response.content_length or 0)
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                check_size(name, len(body))
        packing = response.headers.get("Content-Encoding", "").lower()
        content = await asyncio.to_thread(_unpack, name, bytes(body), packing)
        return Fetched(str(url), content, response.content_type, response.charset or "")


def _unpack(name: str, body: bytes, packing: str) -> bytes:
    if packing in ("", "identity"):
        return body
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_EVIDENCE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise _failed(name, "is compressed in a way that Moot cannot read") from error
    check_size(name, len(content))
    return content


def _failed(name: str, why: str) -> Refusal:
    return Refusal("unreachable", f"{name} {why}. Check the link, or attach the page as a file.")
