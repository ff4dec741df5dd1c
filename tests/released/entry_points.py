"""The ways into Moot that these tests use. They work on the released code and on today's."""

import gzip
import json
import shlex
from pathlib import Path

from typer.testing import CliRunner

from adapters.terminal.cli import cli
from bot.cards.blocks import Card
from bot.ports.chat import Place, Posted, Reaction
from tests.installation import Clock
from tests.standins.chat import HOME, Message
from tests.world import World

DATA = Path(__file__).with_name("data")


def stored(name):
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def unpack_database(path):
    path.write_bytes(gzip.decompress((DATA / "moot.sqlite.gz").read_bytes()))
    return path


class Terminal:
    """The `moot` command, run in this process by a login called "operator", on a clock that tests move."""

    def __init__(self, monkeypatch, url):
        self.url, self.clock, self._monkeypatch = url, Clock(), monkeypatch
        monkeypatch.setattr("storage.clock.DatabaseClock.now", lambda _: self.clock.now())
        self.set(MOOT_DATABASE_URL=url, MOOT_MODEL="none", LOGNAME="operator")

    def set(self, **variables):
        for name, value in variables.items():
            self._monkeypatch.setenv(name, value)

    def text(self, line, code=0):
        result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == code, f"moot {line}\n{result.output}"
        return result.stdout

    def json(self, line, code=0):
        return json.loads(self.text(f"{line} --json", code))

    def debate(self, line, code=0):
        return self.json(f"debate {line}", code)


def slack(url):
    """Moot on the in-memory platform, which holds the messages and reactions that the release left there."""
    world = World(url)
    for kept in stored("slack.json")["messages"]:
        place, posted = Place(HOME, *kept["place"]), Posted(*kept["posted"])
        reactions = [Reaction(person, emoji, emoji) for person, emoji in kept["reactions"]]
        world.chat.messages.append(Message(place, posted, kept["key"], Card("", ()), reactions))
    return world
