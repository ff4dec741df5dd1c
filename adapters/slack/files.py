"""Files to and from Slack."""

from collections.abc import Sequence
from functools import partial
from http import HTTPStatus

import aiohttp
from yarl import URL

from adapters.slack.api import Api, Json, SlackError, translated
from adapters.slack.blocks import clipped
from bot.cards.blocks import File
from bot.commands.grammar import Upload
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES

_FILE_HOSTS = tuple(
    URL(f"https://{host}.{domain}")
    for host in ("files", "files-origin")
    for domain in ("slack.com", "slack-gov.com")
)
_MOST_REDIRECTS = 3
_DOWNLOAD = aiohttp.ClientTimeout(total=120, sock_read=15)
_CHUNK = 2**16
_ALT_CHARS = 1_000
_TAG_CHARS = 8


def uploads(api: Api, files: list[Json]) -> list[Upload]:
    return [Upload(_name(file), file.get("size", 0), partial(_fetch, api, file)) for file in files]


def takes_token(url: str, api_url: str) -> bool:
    """A file that is only linked, from Google Drive for one, has an address that anybody may have chosen."""
    return _is_at(url, (*_FILE_HOSTS, URL(api_url)))


def _is_at(url: str, hosts: Sequence[URL]) -> bool:
    try:
        address = URL(url)
        return any(
            (address.scheme, address.host, address.port) == (own.scheme, own.host, own.port) for own in hosts
        )
    except ValueError:
        return False


async def share(api: Api, files: Sequence[File], channel: str, thread: str | None, key: str) -> None:
    """Share all of a card's files or none. They take no metadata, so their titles bear the card's key."""
    shared = [{"id": await _upload(api, file), "title": file.name + _tag(key)} for file in files]
    await api.post("files.completeUploadExternal", files=shared, channel_id=channel, thread_ts=thread)


def is_share(message: Json, key: str) -> bool:
    """Whether `share` made this message, for the card with that key."""
    return any(file.get("title", "").endswith(_tag(key)) for file in message.get("files", ()))


def _tag(key: str) -> str:
    return f" ({key[-_TAG_CHARS:]})"


async def _upload(api: Api, file: File) -> str:
    alt = clipped(file.description, _ALT_CHARS) if file.is_picture and file.description else None
    slot = await api.call(
        "files.getUploadURLExternal", filename=file.name, length=len(file.content), alt_txt=alt
    )
    with translated():
        async with api.session.post(slot["upload_url"], data=file.content, proxy=api.client.proxy) as sent:
            sent.raise_for_status()
    return str(slot["file_id"])


async def _fetch(api: Api, file: Json) -> bytes:
    if file.get("file_access") == "check_file_info":  # How files from another organisation arrive.
        file = (await api.call("files.info", file=file["id"]))["file"]
    url = file.get("url_private_download") or file.get("url_private", "")
    if not takes_token(url, api.client.base_url):
        raise SlackError("It is not stored in Slack. Upload the file itself.", permanent=True)
    return await _download(api, url)


async def _download(api: Api, url: str, redirects: int = _MOST_REDIRECTS) -> bytes:
    """Read one byte past the limit, so that a file larger than it claimed is refused, not cut."""
    content, headers = bytearray(), {"Authorization": f"Bearer {api.client.token}"}
    with translated():
        async with api.session.get(
            url, headers=headers, allow_redirects=False, proxy=api.client.proxy, timeout=_DOWNLOAD
        ) as response:
            # Enterprise Grid redirects to a second file host. aiohttp would drop the token on the way.
            onward = response.headers.get("Location", "")
            if redirects and _is_at(onward, _FILE_HOSTS):
                return await _download(api, onward, redirects - 1)
            if response.status != HTTPStatus.OK:  # Without files:read, a redirect to the sign-in page.
                advice = "Upload it again; if that fails, Moot's operator should run moot doctor."
                raise SlackError(f"Slack answered HTTP {response.status}. {advice}")
            while chunk := await response.content.read(min(_CHUNK, MAX_EVIDENCE_BYTES + 1 - len(content))):
                content += chunk
    return bytes(content)


def _name(file: Json) -> str:
    return str(file.get("name") or file.get("title") or "A file")
