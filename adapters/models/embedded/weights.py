"""From a model's name to a GGUF file on disk: finding, downloading and converting."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

import huggingface_hub as hub
from filelock import FileLock, Timeout
from huggingface_hub.errors import HfHubHTTPError
from rich.console import Console
from rich.filesize import decimal
from rich.progress import track

from adapters.models.embedded.convert import TEMPLATE_FILE, Unsupported, check_supported, convert
from bot.ports.models import ModelError

DEFAULTS = ("Qwen/Qwen3-4B-GGUF", "HuggingFaceTB/SmolLM3-3B", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
"""Best first. Each is for the machines that cannot get the one before it."""

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_PRECISIONS = ("q4_k_m", "q4_0", "q4", "q5", "q8_0", "q6", "")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json")
_HUB_SECONDS = 15
_WAY_OUT = "set MOOT_MODEL=local:PATH to a .gguf file that you have, or use a hosted model"


@dataclass(frozen=True)
class Weights:
    name: str
    file: Path


class _Unavailable(Exception):
    """One repository gave no model. The message is the cause, as a clause."""


def find_weights(spec: str, folder: Path, console: Console) -> Weights:
    """Whatever is on disk is used without a network call, also if it is not the first default."""
    spec = spec.strip()
    if spec.casefold().endswith(".gguf"):
        file = Path(spec).expanduser()
        if not file.is_file():
            raise ModelError(f"There is no model file at {file}. Check the path in MOOT_MODEL.")
        return Weights(file.stem, file)
    if spec and not _REPOSITORY.fullmatch(spec):
        raise ModelError(
            f"“{spec}” is not a model. After local:, give a Hugging Face repository such as "
            f"{DEFAULTS[0]}, or the path of a .gguf file."
        )
    repositories = (spec,) if spec else DEFAULTS
    try:
        if found := _on_disk(repositories, folder):
            return found
        with _alone(folder, console):
            return _on_disk(repositories, folder) or _fetch_first(repositories, folder, console)
    except OSError as error:
        raise ModelError(
            f"The model cannot be kept in {folder} ({error.strerror or error}). "
            "Free some space, or set MOOT_MODEL_DIR to another folder."
        ) from error


def _name(repository: str) -> str:
    return repository.partition("/")[2].removesuffix("-GGUF")


def _place(repository: str, folder: Path, suffix: str) -> Path:
    return folder / f"{repository.replace('/', '--')}{suffix}"


def _on_disk(repositories: Sequence[str], folder: Path) -> Weights | None:
    """A converted model is in `folder`. For a ready-made one, `folder` points into the hub's cache."""
    for repository in repositories:
        file, pointer = (_place(repository, folder, suffix) for suffix in (".gguf", ".path"))
        if pointer.is_file():
            file = Path(pointer.read_text(encoding="utf-8"))
        if file.is_file():
            return Weights(_name(repository), file)
    return None


@contextmanager
def _alone(folder: Path, console: Console) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "fetch.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        console.print("Waiting for another Moot process, which is fetching a model.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _fetch_first(repositories: Sequence[str], folder: Path, console: Console) -> Weights:
    causes: list[str] = []
    for repository in repositories:
        if causes:
            console.print(f"{causes[-1]} Trying {repository} instead.")
        try:
            return Weights(_name(repository), _fetch(repository, folder, console))
        except _Unavailable as cause:
            causes.append(f"{repository} is not available: {cause}.")
    raise ModelError(f"{' '.join(causes)} Try again, or {_WAY_OUT}.")


def _fetch(repository: str, folder: Path, console: Console) -> Path:
    with _hub_errors():
        listing = hub.HfApi().model_info(repository, timeout=_HUB_SECONDS)
    files = [file.rfilename for file in listing.siblings or ()]
    ready = sorted(f for f in files if f.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(f))
    if ready:
        best = next(file for precision in _PRECISIONS for file in ready if precision in file.casefold())
        (file,) = _download(repository, [best], console)
        _place(repository, folder, ".path").write_text(str(file.absolute()), encoding="utf-8")
        return file
    shards = [file for file in files if fnmatch(file, "model*.safetensors") and "/" not in file]
    if not shards or not set(_DESCRIPTION) <= set(files):
        raise _Unavailable("it holds neither a one-file GGUF model nor a safetensors checkpoint")
    target, partial = (_place(repository, folder, suffix) for suffix in (".gguf", ".partial"))
    try:
        description = [file for file in (*_DESCRIPTION, TEMPLATE_FILE) if file in files]
        checkpoint = _download(repository, description, console)[0].parent
        check_supported(checkpoint)
        _download(repository, shards, console, revision=checkpoint.name)
        console.print(f"Converting {repository} for llama.cpp, once, into {folder}.")
        convert(checkpoint, partial, lambda tensors: track(tensors, "Converting", console=console))
        return partial.replace(target)
    except Unsupported as error:
        raise _Unavailable(f"Moot cannot convert it, as {error}; name a GGUF repository of it") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _Unavailable("its files are damaged or unusual; delete them from the hub's cache") from error
    finally:
        partial.unlink(missing_ok=True)


def _download(
    repository: str, files: Sequence[str], console: Console, revision: str | None = None
) -> list[Path]:
    """The hub's client locks, renames when complete, and draws its progress bar on stderr."""
    with _hub_errors():
        missing = [
            f
            for f in files
            if not isinstance(hub.try_to_load_from_cache(repository, f, revision=revision), str)
        ]
        urls = [hub.hf_hub_url(repository, file, revision=revision) for file in missing]
        if size := sum(hub.get_hf_file_metadata(url, timeout=_HUB_SECONDS).size or 0 for url in urls):
            what = "the description" if _DESCRIPTION[0] in files else "the weights"
            console.print(f"Downloading {what} of {repository}, once: {decimal(size)}.")
        return [Path(hub.hf_hub_download(repository, file, revision=revision)) for file in files]


@contextmanager
def _hub_errors() -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        status = error.response.status_code
        hint = "; check its name, and set HF_TOKEN if it is private" if status in (401, 404) else ""
        raise _Unavailable(f"the hub answered {status}{hint}") from error
    # The client lets its HTTP library's errors through, and which library that is depends on its version.
    except Exception as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise _Unavailable(f"the download failed ({cause}); check the network and the disk") from error
