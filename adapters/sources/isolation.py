"""Parsing in a process of its own.

A thread cannot be stopped, and a crafted PDF, page or archive can keep a parser busy or hungry without end.
"""

import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path

from pydantic import TypeAdapter

from adapters.sources.formats import Format, parse
from bot.rules.arguing.evidence import Document
from bot.rules.refusal import Refusal

MAX_MEMORY_BYTES = 1024 * 2**20
_INHERITED = ("PATH", "SYSTEMROOT", "HOME", "APPDATA", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONUSERBASE")


async def parse_apart(kind: Format, name: str, content: bytes, charset: str, seconds: float) -> Document:
    paths = filter(None, (str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")))
    without_secrets = {key: os.environ[key] for key in _INHERITED if key in os.environ}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", __name__, json.dumps([kind, name, charset])),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
        env={**without_secrets, "PYTHONPATH": os.pathsep.join(paths)},
    )
    try:
        async with asyncio.timeout(seconds):
            output, _ = await process.communicate(content)
    except TimeoutError:
        raise Refusal(
            "too_slow", f"{name} took more than {seconds:g} seconds to read. Add the part that matters."
        ) from None
    finally:
        if process.returncode is None:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
    if process.returncode:
        # A parser that is not written in Python aborts when it runs out of memory.
        cause = (
            "damaged, or too large to read" if process.returncode < 0 else "damaged, or is not what it seems"
        )
        raise Refusal("unreadable", f"{name} is {cause}. Save it again, or as text.")
    answer: Document | list[str] = TypeAdapter(Document | list[str]).validate_json(output)
    if isinstance(answer, list):
        raise Refusal(*answer)
    return answer


def _main() -> None:
    """Any other exception ends the process: parsers raise all kinds of them for a damaged file."""
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    kind, name, charset = json.loads(sys.argv[1])
    answer: Document | list[str]
    try:
        answer = parse(Format(kind), name, sys.stdin.buffer.read(), charset)
    except Refusal as refusal:
        answer = [refusal.code, refusal.message]
    except MemoryError:
        answer = ["too_large", f"{name} takes too much memory to read. Add the part that matters."]
    sys.stdout.buffer.write(TypeAdapter(Document | list[str]).dump_json(answer))


if __name__ == "__main__":
    _main()
