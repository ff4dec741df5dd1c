"""Finding out what a file or a folder holds, and reading it into one bundle."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath

from adapters.formats import adr, archive, mdan
from adapters.formats.dialectic import reading as dialectic
from adapters.formats.files import File, Malformed, whole_json
from bot.rules.exchange import Bundle
from bot.rules.refusal import Refusal
from bot.rules.values import clean

MAX_FILES = 5_000
MAX_RECORD_BYTES = 2**20
MAX_RECORD_LINES = 10_000
MAX_JSON_CHARS = 5_000_000
"""Of any JSON but a whole export, which may fill an import by itself."""

MAX_TOTAL_BYTES = 256 * 2**20

Decode = Callable[[str, bytes], str]
"""Gives the text of a named file, however it was saved, or raises a `Refusal`."""

_PROSE = (".md", ".markdown", ".mdx", ".adoc", ".rst", ".txt")
_TOO_LARGE = f"it is larger than {MAX_RECORD_BYTES // 2**20} MB"
_UNVISITED = ("node_modules", "__MACOSX", "__pycache__")


def read(path: Path, decode: Decode) -> Bundle:
    if path.name == "debate.md" and (path.parent / "arguments").is_dir():
        path = path.parent
    root = path if path.is_dir() else path.parent
    paths = list(_walk(path)) if path.is_dir() else [path]
    readable = [each for each in paths if each == path or each.suffix.lower() in (*_PROSE, ".json")]
    if sum(each.stat().st_size for each in readable if each.is_file()) > MAX_TOTAL_BYTES:
        parts = "Import it in parts." if path.is_dir() else "Export it again in parts, by naming their ids."
        raise Refusal("too_large", f"{path} holds more than {MAX_TOTAL_BYTES // 2**20} MB. {parts}")

    files, unread = [], {}
    for each in paths:
        name = clean(each.relative_to(root).as_posix())
        try:
            files.append(File(name, _text(each, decode, named=each == path)))
        except Malformed as why:
            unread[name] = why
    bundle = Bundle()
    for debate in filter(dialectic.is_debate, list(files)):
        folder = debate.path.parent
        bundle += _attempt(debate, dialectic.read, [file for file in files if _belongs(file.path, folder)])
        files = [file for file in files if not _belongs(file.path, folder)]
        for drawing in ("argument-graph.mmd", "argument-graph.png"):  # They are drawn from the rest.
            unread.pop(str(folder / drawing), None)
    for file in files:
        bundle += _attempt(file, _read_json) if _is_json(file) else Bundle()
    bundle += adr.read([file for file in files if not _is_json(file)])
    return bundle + Bundle(skipped=tuple(f"{name}: {why}." for name, why in unread.items()))


def _walk(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise Refusal("unreadable", f"{error.filename} cannot be read: {error.strerror}.")

    count = 0
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _UNVISITED)
        if (count := count + len(folders) + len(names)) > MAX_FILES:
            message = f"{folder} holds more than {MAX_FILES:,} files. Name the folder that has the records."
            raise Refusal("too_many_files", message)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _text(path: Path, decode: Decode, *, named: bool) -> str:
    if not named and path.suffix.lower() not in (*_PROSE, ".json"):
        raise Malformed("it is not Markdown or JSON")
    if not named and path.is_symlink():  # It could lead to any file of the operator's.
        raise Malformed("it is a link to another file, which is followed only if you name it")
    try:
        if not path.is_file():
            raise Malformed("it is not an ordinary file")
        content = path.read_bytes()
        if len(content) > MAX_RECORD_BYTES and (path.suffix.lower() in _PROSE or b"{" not in content[:64]):
            raise Malformed(_TOO_LARGE)
        text = decode(path.name, content)
        if path.suffix.lower() in _PROSE and text.count("\n") >= MAX_RECORD_LINES:
            raise Malformed(f"it has more than {MAX_RECORD_LINES:,} lines")
        if len(text) > MAX_JSON_CHARS and not archive.may_be_in(text):
            raise Malformed(f"it has more than {MAX_JSON_CHARS:,} characters")
        return text
    except OSError as error:
        raise Malformed(f"it cannot be read: {error.strerror}") from None
    except Refusal as refusal:
        raise Malformed("it is empty" if refusal.code == "empty" else "it is not text") from None


def _belongs(path: PurePosixPath, debate: PurePosixPath) -> bool:
    own = (debate / "debate.md", debate / "scores.json", debate / "README.md")
    return path in own or path.parent == debate / "arguments"


def _is_json(file: File) -> bool:
    suffix = file.path.suffix.lower()
    return suffix == ".json" or (suffix not in _PROSE and file.text.lstrip().startswith("{"))


def _read_json(file: File) -> Bundle:
    content = whole_json(file.text)
    if archive.recognises(content):
        return archive.read(file, content)
    if archive.recognises_record(content):
        return archive.read_record(file, content)
    if mdan.recognises(content):
        if len(file.text) > MAX_RECORD_BYTES:
            raise Malformed(_TOO_LARGE)
        return mdan.read(file, content)
    if mdan.is_graph(content):
        raise Malformed("it is a context graph, whose links are not imported")
    raise Malformed("it is neither an export of Moot's nor an MDAN decision record")


def _attempt(file: File, reader: Callable[..., Bundle], *others: list[File]) -> Bundle:
    try:
        return reader(file, *others)
    except Malformed as why:
        return Bundle(skipped=(f"{file.name}: {why}.",))
