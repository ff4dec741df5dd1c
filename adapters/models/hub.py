"""Getting a model's files from the Hugging Face hub."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub.errors import HfHubHTTPError
from rich.console import Console
from rich.filesize import decimal

REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)

_HUB_SECONDS = 15


class Unavailable(Exception):
    """A repository gave no model. The message is the cause, as a clause."""


def cached(repository: str, file: str, revision: str | None = None) -> Path | None:
    """The file in the hub's cache, found without a network call."""
    if not REPOSITORY.fullmatch(repository):
        return None
    found = hub.try_to_load_from_cache(repository, file, revision=revision)
    return Path(found) if isinstance(found, str) else None


def files_in(repository: str) -> list[str]:
    with _hub_errors():
        listing = hub.HfApi().model_info(repository, timeout=_HUB_SECONDS)
    return [file.rfilename for file in listing.siblings or ()]


def download(
    repository: str, files: Sequence[str], what: str, console: Console, revision: str | None = None
) -> list[Path]:
    """State the size, and download. The hub's client locks, renames when complete, and shows its progress."""
    with _hub_errors():
        missing = [file for file in files if not cached(repository, file, revision)]
        urls = [hub.hf_hub_url(repository, file, revision=revision) for file in missing]
        if size := sum(hub.get_hf_file_metadata(url, timeout=_HUB_SECONDS).size or 0 for url in urls):
            console.print(f"Downloading {what} {repository}, once: {decimal(size)}.")
        return [Path(hub.hf_hub_download(repository, file, revision=revision)) for file in files]


@contextmanager
def _hub_errors() -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        hint = "; check its name, and set HF_TOKEN if it is private" if status in (401, 404) else ""
        raise Unavailable(f"the hub answered {status}{hint}") from error
    # The client lets its HTTP library's errors through, and which library that is depends on its version.
    except Exception as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise Unavailable(f"the download failed ({cause}); check the network and the disk") from error
