"""Actions and deadlines, as they are typed in the terminal."""

import json
import shlex
import time
from datetime import timedelta
from pathlib import Path

import pytest
from typer.testing import CliRunner

from adapters.terminal.cli import cli
from tests.installation import Clock


@pytest.fixture(autouse=True)
def database(monkeypatch, sqlite_url):
    monkeypatch.setenv("MOOT_DATABASE_URL", sqlite_url)
    monkeypatch.setenv("MOOT_MODEL", "none")


@pytest.fixture
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        patch.setattr("tzlocal.unix._cache_tz", None)  # An earlier test's zone would hide a failure.
        time.tzset()
        yield
    time.tzset()


def moot(line, code=0):
    result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in line else result.output


def test_actions_survive_every_export_and_come_back_from_json(monkeypatch, tmp_path):
    moot("debate record add Use Datadog")
    moot("debate record action DR-001 @sam Sign the order --by 'in 3 days'")
    moot("debate record action DR-001 @kim Cancel Grafana")
    moot("debate record done DR-001 --as kim")
    assert "Sign the order" in moot("debate inbox --as sam")
    actions = moot("debate record show DR-001 --json")["actions"]
    assert [(a["owner"]["key"], a["status"]) for a in actions] == [("sam", "open"), ("kim", "done")]

    moot("debate record export DR-001")
    assert "* [x] A2: Cancel Grafana (kim, done)" in Path("DR-001.md").read_text()
    for kind in ("html", "csv"):
        moot(f"export --format {kind} --to log.{kind}")
        assert "Sign the order" in Path(f"log.{kind}").read_text(), kind
    for kind in ("madr", "mdan"):
        moot(f"export --format {kind} --to {kind}")
        assert any("Sign the order" in file.read_text() for file in Path(kind).rglob("*.*")), kind

    moot("debate record export DR-001 --format json")
    moot("export --format json --to all.json")
    for file in ("DR-001.json", "all.json"):
        monkeypatch.setenv("MOOT_DATABASE_URL", f"sqlite:///{tmp_path}/{file}.db")
        moot(f"import {file}")
        assert moot("debate record show DR-001 --json")["actions"] == actions


def test_a_deadline_is_read_in_the_machines_zone_and_closes_the_vote_before_a_late_one(
    monkeypatch, in_berlin
):
    clock = Clock()
    monkeypatch.setattr("storage.clock.DatabaseClock.now", lambda _: clock.now())
    opened = moot("debate Where? --mode vote --option 'Rome | Oslo' --voter @sam --by 'Friday 17:00' --json")
    assert opened["deadline"] == "2030-01-11T16:00:00Z"
    for typed, fault in (("31 March 02:30", "never comes"), ("27 October 02:30", "comes twice")):
        assert fault in moot(f"debate next D-1 --by '{typed}' --json", code=2)["error"]["message"]

    clock.time += timedelta(days=5)
    assert "not counted" in moot("debate vote D-1 1 --as sam --json", code=2)["error"]["message"]
    assert "Did not vote: @sam" in moot("debate inbox")
