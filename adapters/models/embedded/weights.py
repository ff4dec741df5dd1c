"""From a model's name to a GGUF file on disk: finding, downloading and converting."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from filelock import FileLock, Timeout
from rich.console import Console
from rich.progress import track

from adapters.models import hub
from adapters.models.embedded.convert import TEMPLATE_FILE, Unsupported, check_supported, convert
from bot.ports.models import ModelError

DEFAULTS = ("Qwen/Qwen3-4B-GGUF", "HuggingFaceTB/SmolLM3-3B", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
"""Best first. Each is for the machines that cannot get the one before it."""

_PRECISIONS = ("q4_k_m", "q4_0", "q4", "q5", "q8_0", "q6", "")
_NOT_A_WHOLE_MODEL = re.compile(r"mmproj|-\d{5}-of-\d{5}")
_DESCRIPTION = ("config.json", "tokenizer.json", "tokenizer_config.json")
_WAY_OUT = "set MOOT_MODEL=local:PATH to a .gguf file that you have, or use a hosted model"


@dataclass(frozen=True)
class Weights:
    name: str
    file: Path


def find_weights(spec: str, folder: Path, console: Console) -> Weights:
    """Whatever is on disk is used without a network call, also if it is not the first default."""
    spec = spec.strip()
    if spec.casefold().endswith(".gguf"):
        file = Path(spec).expanduser()
        if not file.is_file():
            raise ModelError(f"There is no model file at {file}. Check the path in MOOT_MODEL.")
        return Weights(file.stem, file)
    if spec and not hub.REPOSITORY.fullmatch(spec):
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
        except hub.Unavailable as cause:
            causes.append(f"{repository} is not available: {cause}.")
    raise ModelError(f"{' '.join(causes)} Try again, or {_WAY_OUT}.")


def _fetch(repository: str, folder: Path, console: Console) -> Path:
    files = hub.files_in(repository)
    ready = sorted(f for f in files if f.endswith(".gguf") and not _NOT_A_WHOLE_MODEL.search(f))
    if ready:
        best = next(file for precision in _PRECISIONS for file in ready if precision in file.casefold())
        (file,) = hub.download(repository, [best], "the weights of", console)
        _place(repository, folder, ".path").write_text(str(file.absolute()), encoding="utf-8")
        return file
    shards = [file for file in files if fnmatch(file, "model*.safetensors") and "/" not in file]
    if not shards or not set(_DESCRIPTION) <= set(files):
        raise hub.Unavailable("it holds neither a one-file GGUF model nor a safetensors checkpoint")
    target, partial = (_place(repository, folder, suffix) for suffix in (".gguf", ".partial"))
    try:
        description = [file for file in (*_DESCRIPTION, TEMPLATE_FILE) if file in files]
        checkpoint = hub.download(repository, description, "the description of", console)[0].parent
        check_supported(checkpoint)
        hub.download(repository, shards, "the weights of", console, revision=checkpoint.name)
        console.print(f"Converting {repository} for llama.cpp, once, into {folder}.")
        convert(checkpoint, partial, lambda tensors: track(tensors, "Converting", console=console))
        return partial.replace(target)
    except Unsupported as error:
        raise hub.Unavailable(f"Moot cannot convert it, as {error}; name a GGUF repository of it") from error
    except (ValueError, KeyError, TypeError) as error:
        raise hub.Unavailable("its files are damaged or unusual; delete them from the hub's cache") from error
    finally:
        partial.unlink(missing_ok=True)
