"""`moot debate`, with the real anthropic client against its stand-in."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import pytest
from typer.testing import CliRunner

from adapters.terminal.cli import cli
from bot.rules.topic.drafts import FrameDraft, TeamQuestion, TurnDraft
from tests.installation import NOTES

MOOT = [sys.executable, "-m", "adapters.terminal"]


@pytest.fixture
def claude(chosen_claude, monkeypatch, tmp_path, sqlite_url):
    (tmp_path / "notes.md").write_text(NOTES)
    monkeypatch.setenv("MOOT_DATABASE_URL", sqlite_url)
    return chosen_claude


def moot(*arguments, code=0, **options):
    result = CliRunner().invoke(cli, ["debate", *arguments], catch_exceptions=False, **options)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in arguments else result.output


def test_a_debate_prints_its_thread_and_then_the_next_command(claude):
    shown = moot("Postgres or Redis?", "--evidence", "notes.md", "--as", "ana")
    stages = [
        "E1 notes.md",
        "· opening",
        "Review of round 1",
        "· rebuttal",
        "· closing",
        "Ruling: 🟢 Postgres",
    ]
    assert sorted(stages, key=shown.index) == stages
    assert "moot debate decide D-1 accept --as ana" in shown


def test_json_is_one_document_with_the_promised_keys(claude):
    topic = moot("start", "Postgres or Redis?", "--evidence", "notes.md", "--depth", "quick", "--json")
    assert (topic["id"], topic["state"], topic["phase"]) == ("D-1", "ACTIVE", "vote")
    assert topic["options"] == ["Postgres", "Redis"]
    assert topic["totals"]["pro"] == -topic["totals"]["con"] != 0
    assert [(claim["id"], claim["role"]) for claim in topic["claims"]][1:3] == [("C2", "pro"), ("C3", "con")]
    for claim in topic["claims"]:
        [ground] = claim["grounds"]
        assert (ground["evidence"], ground["checked"], ground["quote"] in NOTES) == ("E1", True, True)
    assert topic["ruling"]["winner"] == "pro"
    assert [order["order"] for order in topic["ruling"]["orders"]] == [["pro", "con"], ["con", "pro"]]

    assert moot("vote", "accept", "--as", "ben", "--json")["vote"]["accept"] == 1
    assert moot("decide", "accept", "--json")["state"] == "RESOLVED"
    [record] = moot("record", "list", "--json")["records"]
    assert (record["id"], record["title"], record["status"]) == ("DR-001", "Postgres or Redis?", "accepted")
    assert moot("record", "show", "dr-1", "--json")["date"] == record["date"]


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([""], "missing_value"),
        (["why " * 750], "too_long"),
        (["Move?", "--evidence", "missing.md"], "not_found"),
        (["Move?", "--evidence", "."], "unreadable"),
        (["Move?", "--option", "Only one"], "bad_options"),
        (["Move?", "--as"], "bad_usage"),
        (["status", "D-9"], "not_found"),
    ],
)
def test_a_refusal_exits_2_and_opens_nothing(claude, arguments, code):
    assert moot("--json", *arguments, code=2)["error"]["code"] == code
    assert moot("list", "--json")["topics"] == []


def test_a_wrong_key_exits_1_naming_it_and_next_retries(claude):
    failed = moot("Move?", "--rounds", "1", "--json", code=1, env={"ANTHROPIC_API_KEY": "wrong"})["error"]
    assert "ANTHROPIC_API_KEY" in failed["message"]
    assert failed["hint"] == "next D-1"
    assert moot("next", "--json")["ruling"]["without_evidence"]


def test_people_alone_argue_blind_and_vote_without_a_judge(claude, monkeypatch):
    monkeypatch.setenv("MOOT_MODEL", "none")
    assert "argue D-1" in moot("Move?", "--pro", "@ben", "--con", "@cy", "--rounds", "1", "--as", "ana")
    moot("argue", "It is cheaper.", "--as", "ben")
    assert "cheaper" not in moot("read", "--as", "cy")
    assert "It is cheaper." in moot("argue", "It is riskier.", "--as", "cy")
    moot("vote", "2", "--as", "dee")
    assert "Decided: No" in moot("decide", "accept", "--as", "ana")
    assert not claude.requests


def test_control_characters_and_markup_stay_text(claude):
    claude.script.inject = "\x1b]0;title\x07[bold]x[/bold] :smile:"
    shown = moot("Move?", "--rounds", "1")
    assert "\x1b" not in shown
    assert "[bold]x[/bold]" in shown
    assert ":smile:" in shown


@pytest.fixture
def in_the_foreground():
    """A shell's background job ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.slow
def test_next_resumes_after_ctrl_c(claude, in_the_foreground):
    arguing, interrupted = threading.Event(), threading.Event()

    def hold(draft):
        arguing.set()
        interrupted.wait(60)
        return draft

    claude.script.tamper[TurnDraft] = hold
    with subprocess.Popen(
        [*MOOT, "debate", "Move?"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as running:
        assert arguing.wait(60)
        running.send_signal(signal.SIGINT)
        assert b"moot debate next D-1" in running.communicate()[1]
    interrupted.set()
    assert running.returncode == 130
    assert moot("next", "--json")["phase"] == "vote"


@pytest.mark.parametrize("flags", [[], ["--json"]])
@pytest.mark.slow
def test_a_debate_whose_reader_has_left_runs_on_quietly(claude, flags):
    with subprocess.Popen(
        [*MOOT, "debate", "Move?", "--rounds", "1", *flags], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as running:
        running.stdout.close()
        assert b"Broken" not in running.stderr.read()
    assert running.returncode == 0
    assert moot("status", "--json")["phase"] == "vote"


@pytest.mark.parametrize("after_own_turn", [False, True])
@pytest.mark.slow
def test_at_a_terminal_the_conductor_is_asked_to_decide(claude, after_own_turn):
    arguments = ["Postgres or Redis?", "--rounds", "1"]
    if after_own_turn:
        moot(*arguments, "--con", "@ana", "--as", "ana")
        arguments = ["argue", "We know it.", "--as", "ana"]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"r\nRedis\nWe know it.\n")
    with subprocess.Popen([*MOOT, "debate", *arguments], stdin=terminal, stdout=terminal) as run:
        os.close(terminal)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while os.read(keyboard, 4096):
                pass
    os.close(keyboard)
    assert run.returncode == 0
    decision = moot("record", "show", "DR-001", "--json")["decision"]
    assert (decision["text"], decision["status"], decision["reason"]) == (
        "Redis",
        "overridden",
        "We know it.",
    )


@pytest.mark.slow
def test_a_command_that_needs_no_model_imports_no_sdk(claude):
    traced = subprocess.run(
        [sys.executable, "-X", "importtime", *MOOT[1:], "debate", "list"],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("| ")[2].strip() for line in traced.stderr.splitlines()}
    assert "sqlmodel" in imported
    assert not imported & {"anthropic", "xllamacpp", "discord", "slack_bolt", "alembic"}


def test_a_report_and_a_record_are_saved_in_the_current_folder(claude, tmp_path):
    moot("Postgres or Redis?", "--evidence", "notes.md", "--rounds", "1")
    assert f"Saved {tmp_path / 'D-1-map.png'}" in moot("report")
    report = moot("report", "D-1", "--json")
    assert report["paths"] == [str(tmp_path / "D-1-map.png"), str(tmp_path / "D-1-report.html")]
    assert report["mermaid"].startswith("flowchart")
    assert {claim["fate"] for claim in report["claims"]} == {"untested"}
    what_if = moot("report", "--without", "C1", "--json")
    assert (what_if["changed"], what_if["paths"], what_if["ruling"]) == (["C1"], [], report["ruling"])
    moot("decide", "D-1", "accept")
    assert moot("record", "export", "DR-001", "--json")["paths"] == [str(tmp_path / "DR-001.md")]


def test_the_options_are_shown_before_a_debate_is_started(claude):
    shown = moot("Postgres or Redis?", "--pause", "manual")
    assert shown.index("🔴 Redis: ") < shown.index("Ready to start")
    assert "moot debate judge D-1" in moot("next")
    assert "moot debate report D-1" in moot("judge")


def test_a_question_for_the_team_comes_with_its_command(claude):
    asking = {"team_questions": (TeamQuestion(text="Who runs it?", answers=("We do", "A vendor")),)}
    claude.script.tamper = {FrameDraft: lambda draft: draft.model_copy(update=asking)}
    assert "moot debate answer D-1 T1 TEXT" in moot("Postgres or Redis?", "--pause", "manual")
    assert "Question for the team" not in moot("answer", "D-1", "T1", "We do")


def test_open_questions_and_challenges_come_with_their_commands(claude):
    moot("Ship?", "--pro", "@ben", "--con", "@cy", "--judge", "none", "--evidence", "notes.md", "--as", "ana")
    assert 'moot debate answer D-1 Q1 "…" --as ben' in moot("ask", "pro", "Why now?", "--as", "dee")
    shown = moot("challenge", "E1", "It is old.", "--as", "dee")
    assert 'moot debate challenge D-1 X1 "…" --verdict uphold --as ana' in shown


def test_a_deferral_is_not_called_too_late_to_judge(claude):
    moot("Ship?", "--pro", "@ben", "--con", "@cy", "--rounds", "1")
    moot("ask", "pro", "Why now?")
    for name in ("ben", "cy"):
        moot("argue", "It depends.", "--as", name)
    assert "Try: moot debate answer D-1 Q1 TEXT" in moot("decide", "1", "--reason", "So.", code=2)
    shown = moot("decide", "1", "--reason", "So.", "--defer")
    assert ("defers Q1" in shown, "Not judged" in shown) == (True, False)


def test_a_sealed_debate_shows_its_title_once_and_a_stalemate_offers_each_dissent(claude):
    shown = moot("Ship?", "--sealed", "--pro", "@ben", "--judge", "@jo", "--rounds", "1")
    assert (shown.count("D-1 · Ship?"), "The debate begins." in shown) == (1, True)
    moot("argue", "It is ready.", "--as", "ben")
    assert 'argue D-1 "DISSENT" --as ben' in moot("judge", "too-close", "--reason", "Even.", "--as", "jo")
    assert "DISSENT" not in moot("argue", "It is, though.", "--as", "ben")
