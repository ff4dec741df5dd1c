"""Writing an export's files, without replacing anything unasked."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from bot.rules.refusal import Refusal


def save(files: Mapping[Path, str | bytes], *, force: bool) -> None:
    """Write all the files, or none if one is in the way. One with the same content already is skipped."""
    contents = {path: each.encode() if isinstance(each, str) else each for path, each in files.items()}
    try:
        changed = {path: content for path, content in contents.items() if not holds(path, content)}
        for path in changed:
            if os.path.lexists(path) and not (force and path.is_file()):
                way_out = "Choose another --to, or add --force." if path.is_file() else "Choose another --to."
                raise Refusal("exists", f"{path} is in the way, so nothing was written. {way_out}")
        for path, content in changed.items():
            _write(path, content)
    except OSError as error:
        raise Refusal(
            "unwritable", f"{error.filename or 'The export'} cannot be written: {error.strerror}."
        ) from None


def holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, so that a full disk does not cost the file that was there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".moot-") as scratch:
        draft = Path(scratch, path.name)
        draft.write_bytes(content)
        draft.replace(path)
