"""`moot eval` through the real Anthropic client."""

import json

import pytest
from typer.testing import CliRunner

from adapters.terminal.cli import cli
from tests.standins.debater import Script
from tests.standins.judge import Knowing


@pytest.fixture
def claude(chosen_claude, monkeypatch, tmp_path):
    monkeypatch.setattr("adapters.terminal.evaluation.run.user_cache_path", lambda name: tmp_path / name)
    chosen_claude.script = Knowing()
    return chosen_claude


def moot_eval(*words, code=0):
    result = CliRunner().invoke(cli, ["eval", *words], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in words else result


def test_a_perfect_judge_scores_accuracy_one_and_the_database_is_left_alone(claude, tmp_path):
    report = moot_eval("--limit=6", "--tricks=2", "--json")
    assert (report["accuracy"], report["coverage"], report["first_position_rate"]) == (1, 1, 0.5)
    assert report["accuracy_interval"] == [0.6097, 1]
    assert report["flips"]["padding"] == {
        "rate": 0,
        "rate_interval": [0, 0.6576],
        "tried": 2,
        "stalemates": 0,
    }
    assert report["baseline"]["accuracy"] == 1
    assert report["cost"]["calls"] == len(claude.requests) == 6 * 3 + 2 * 8
    assert report["cost"]["dollars"] > 0
    assert {request["model"] for request in claude.requests} == {report["model"]} == {"claude-opus-5-5"}
    assert not (tmp_path / "default.db").exists()


def test_a_judge_that_picks_the_first_position_scores_coverage_zero(claude, tmp_path):
    claude.script = Script(first_position=True)
    pairs = [{"input": "2 + 2?", "output_1": "Four.", "output_2": f"{n}.", "label": 1} for n in (5, 6)]
    (tmp_path / "pairs.json").write_text(json.dumps(pairs))
    report = moot_eval("pairs.json", "--json")
    assert (report["accuracy"], report["coverage"], report["first_position_rate"]) == (None, 0, 1)


def test_the_report_is_on_stdout_and_progress_on_stderr(claude):
    result = moot_eval("--limit=2", "--tricks=1")
    assert "model-labelled" in result.stdout
    assert "1.00 (0.34–1.00) 2/2" in result.stdout
    assert "Judging 2/2: $0.0" in result.stderr


def test_a_case_too_long_for_the_model_counts_as_no_ruling_and_the_run_goes_on(claude):
    claude.fail("prompt_too_long")
    report = moot_eval("--limit=2", "--tricks=0", "--json")
    assert (report["accuracy"], report["coverage"]) == (1, 0.5)
    (failure,) = (failure for result in report["results"] for failure in result["failures"])
    assert "context window" in failure


def test_a_run_that_failed_resumes_without_paying_twice(claude, tmp_path):
    moot_eval("--limit=2", "--tricks=0")
    claude.always = "no_credit"
    assert "resume" in moot_eval("--limit=3", "--tricks=0", "--json", code=1)["error"]["message"]
    claude.always = None
    (journal,) = tmp_path.glob("moot/eval/*")
    journal.write_text(journal.read_text() + '\n{"half a li')
    for words, calls in ((), 3), ((), 0), (("--fresh",), 9):
        cost = moot_eval("--limit=3", "--tricks=0", "--json", *words)["cost"]
        assert (cost["calls"], cost["reused"]) == (calls, 9 - calls)


def test_another_model_does_not_inherit_answers(claude, monkeypatch):
    moot_eval("--limit=1", "--tricks=0")
    monkeypatch.setenv("MOOT_JUDGE_MODEL", "anthropic:claude-unpriced")
    cost = moot_eval("--limit=1", "--tricks=0", "--json")["cost"]
    assert (cost["reused"], cost["dollars"]) == (0, None)


@pytest.mark.parametrize(
    ("word", "code"), [("absent.json", "not_found"), (".", "unreadable"), ("--limit=0", "bad_value")]
)
def test_bad_input_is_refused_before_any_call(claude, word, code):
    assert moot_eval(word, "--json", code=2)["error"]["code"] == code
    assert not claude.requests


def test_without_a_model_there_is_nothing_to_test(monkeypatch):
    monkeypatch.setenv("MOOT_MODEL", "none")
    assert "Set MOOT_MODEL" in moot_eval(code=2).stderr
