import asyncio
import gc
import json
import logging
import warnings

import pytest
from pydantic import ValidationError

from adapters import logs
from bot.ports.chat import ChatError
from bot.rules.topic.policy import Policy

PRIVATE = "Hushcorp"


@pytest.fixture(params=[False, True], ids=["text", "json"])
def logged(request, capsys, monkeypatch):
    """Sets logging up as `moot run` does, and returns what was written."""
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging, "raiseExceptions", True)

    def read():
        written = capsys.readouterr().err
        assert not request.param or all(json.loads(line)["level"] for line in written.splitlines())
        return written

    yield lambda: logs.configure("debug", as_json=request.param, secrets=["a.discord.token"]) or read
    logging.captureWarnings(False)
    for package in ("adapters", "bot", "storage"):
        logging.getLogger(package).setLevel(logging.NOTSET)


def invalid():
    try:
        Policy(depth=PRIVATE)
    except ValidationError as error:
        raise KeyError(PRIVATE) from error


async def test_a_crash_is_logged_with_its_types_and_frames_but_no_text(world, logged):
    read = logged()
    await world.open("", question=f"Buy {PRIVATE}?")
    world.chat.fits = lambda card: invalid()
    await world.do("ben", f"signal conductor {PRIVATE} is for sale")
    written = read()
    assert all(
        word in written for word in ("A task failed", "KeyError", "ValidationError", "in invalid", "topic")
    )
    assert PRIVATE not in written


async def test_tokens_and_passwords_are_hidden_in_moots_own_words(world, logged):
    read = logged()
    await world.open("")
    secrets = "a.discord.token xoxb-1234-abcdef sk-ant-abcdefgh postgresql://moot:hunter2@db/moot"
    world.chat.troubles["send"].append(ChatError(f"Refused {secrets}"))
    await world.do("ben", "post Hello")
    assert "Refused [hidden] [hidden] [hidden] postgresql://[hidden]@db/moot" in read()


async def test_of_a_librarys_message_only_the_place_is_kept(logged):
    async def forgotten():
        invalid()

    read = logged()
    logging.getLogger("adapters.slack.socket_mode").error("Unhandled request: %s", {"text": PRIVATE})
    warnings.warn(f"Unexpected value {PRIVATE}", stacklevel=1)
    await asyncio.wait([asyncio.create_task(forgotten())])
    await asyncio.sleep(0)
    gc.collect()
    written = read()
    assert "test_logs.py" in written
    assert "in default_exception_handler" in written
    assert PRIVATE not in written
