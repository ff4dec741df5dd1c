"""A flag's value of several words, typed without the shell's quotes."""

import json

import pytest
from typer.testing import CliRunner

from adapters.terminal.cli import cli

SPILLING = "decide 1 --reason it is cheaper"


@pytest.fixture
def moot(sqlite_url):
    environment = {"MOOT_DATABASE_URL": sqlite_url, "MOOT_MODEL": "none"}
    return lambda line, typed=None: CliRunner().invoke(cli, f"debate {line}", typed, environment)


def decision(moot):
    kept = json.loads(moot("record show DR-001 --json").stdout).get("decision")
    return kept and (kept["text"], kept["reason"])


def test_a_logged_decision_keeps_its_whole_reason(moot):
    moot("record add We chose Figma --reason it is cheaper")
    assert decision(moot) == ("We chose Figma", "it is cheaper")


def test_a_script_is_warned_and_its_released_line_reads_as_before(moot):
    moot("Ship? --mode vote")
    decided = moot(f"{SPILLING} --json")
    assert "--reason gets only “it”, and not “is cheaper”" in decided.stderr
    assert json.loads(decided.stdout)["state"] == "RESOLVED"
    assert decision(moot) == ("1 is cheaper", "it")


@pytest.mark.parametrize(("answer", "code", "kept"), [("\n", 2, None), ("y\n", 0, ("1 is cheaper", "it"))])
def test_a_person_is_asked_first(moot, monkeypatch, answer, code, kept):
    moot("Ship? --mode vote")
    monkeypatch.setattr("adapters.terminal.debate._is_interactive", lambda: True)
    asked = moot(SPILLING, answer)
    assert "It reads as: decide '1 is cheaper' --reason it" in asked.stderr
    assert (asked.exit_code, decision(moot)) == (code, kept)
