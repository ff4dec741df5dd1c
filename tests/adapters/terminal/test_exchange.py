"""`moot import`, `moot export` and `moot reconcile`, as an operator types them."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from adapters.formats import recognition
from adapters.terminal.cli import cli
from bot.rules.arguing.evidence import MAX_DOCUMENT_CHARS
from tests.adapters.formats.folders import ADRS, DIALECTIC, MDAN, saved
from tests.installation import NOTES


@pytest.fixture(autouse=True)
def claude(chosen_claude, monkeypatch, tmp_path, sqlite_url):
    saved(tmp_path / "adr", ADRS)
    saved(tmp_path / "bread", DIALECTIC)
    monkeypatch.setenv("MOOT_DATABASE_URL", sqlite_url)
    return chosen_claude


@pytest.fixture
def start_afresh(monkeypatch, tmp_path, sqlite_template):
    shutil.copy(sqlite_template, tmp_path / "fresh.db")
    return lambda: monkeypatch.setenv("MOOT_DATABASE_URL", f"sqlite:///{tmp_path}/fresh.db")


def moot(line, code=0):
    result = CliRunner().invoke(cli, line.split(), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if "--json" in line else result.output


def listed():
    return [(r["title"], r["status"], r["date"]) for r in moot("debate record list --json")["records"]]


def decide():
    Path("notes.md").write_text(NOTES)
    topic = moot("debate Postgres or Redis? --evidence notes.md --rounds 2 --json")["id"]
    moot(f"debate decide {topic} accept")


def test_an_imported_debate_waits_until_it_is_continued(claude):
    assert moot("import bread --json") == {"topics": ["D-1"], "records": [], "skipped": []}
    status = moot("debate status D-1 --json")
    assert (len(status["claims"]), status["totals"]) == (4, {"pro": 0.65, "con": -0.65})
    assert not claude.requests
    assert moot("debate next D-1 --json")["ruling"]


@pytest.mark.parametrize("kind", ["madr", "json", "mdan"])
def test_records_come_back_with_their_titles_statuses_and_dates(kind, start_afresh):
    moot("import adr")
    decide()
    before = listed()
    assert len(moot(f"export --format {kind} --to out --json")["records"]) == 4
    assert moot("import out --json")["records"] == []
    start_afresh()
    moot("import out")
    assert [(*line[:2], line[2][:10]) for line in listed()] == [(*line[:2], line[2][:10]) for line in before]


def test_debates_come_back_from_dialectic_with_their_claims_and_totals(start_afresh):
    def standing(topic):
        status = moot(f"debate status {topic} --json")
        return status["options"], status["totals"], [claim["text"] for claim in status["claims"]]

    moot("import bread")
    decide()
    before = standing("D-1"), standing("D-2")
    moot("export --format dialectic --to out")
    start_afresh()
    assert moot("import out --json")["skipped"] == []
    assert (standing("D-1"), standing("D-2")) == before


def test_mdan_gets_the_rounds_and_a_graph_whose_edges_all_lead_somewhere():
    Path("DR-007.json").write_text(json.dumps(MDAN))
    moot("import DR-007.json")
    decide()
    moot("export --format mdan --to out")
    theirs, ours, graph = (
        json.loads(path.read_text()) for path in sorted(Path("out").rglob("*.json"), key=lambda p: p.name)
    )
    assert (theirs["id"], theirs["rounds"], theirs["confidence"]) == ("DR-001", MDAN["rounds"], 0.8)
    assert set(ours["participants"]) == {"proponent", "opponent", "arbitrator"}
    assert [each["type"] for each in ours["rounds"]][::2] == [
        "proposition",
        "counter",
        "synthesis",
    ]
    assert {node["type"] for node in graph["nodes"].values()} == {"decision", "debate", "artifact"}
    assert all({edge["source"], edge["target"]} <= set(graph["nodes"]) for edge in graph["edges"])


def test_a_record_that_was_sent_as_a_file_comes_back_with_its_quotes_unchecked(start_afresh):
    decide()
    before = listed()
    moot("debate record export DR-001 --format json")
    assert moot("import DR-001.json --json")["records"] == []
    start_afresh()
    moot("import DR-001.json")
    assert listed() == before
    shown = json.dumps(moot("debate record show DR-001 --json"))
    assert '"checked": false' in shown
    assert '"checked": true' not in shown


def test_a_consensus_is_exported_as_one(start_afresh):
    moot("debate How do we share the pager? --mode consensus")
    moot("debate decide D-1 accept")
    moot("export --format mdan --to mdan")
    written = json.loads(Path("mdan/decisions/DR-001.json").read_text())
    kinds = [each["type"] for each in written["rounds"]]
    assert (written["mode"], kinds[0], kinds[-1]) == ("consensus", "position", "synthesis")
    assert "two sides" in moot("export --format dialectic --to out", 2)
    moot("export --to all.json")
    start_afresh()
    assert moot("import all.json --json") == {"topics": ["D-1"], "records": ["DR-001"], "skipped": []}


def exported():
    moot("export --to all.json --force")
    return {part: json.loads(Path("all.json").read_text())[part] for part in ("topics", "documents")}


def test_an_export_that_is_longer_than_any_evidence_comes_back_whole(start_afresh, monkeypatch):
    monkeypatch.setenv("MOOT_MODEL", "none")
    for name in "ab":
        Path(f"{name}.txt").write_text(f"{name * 49}\n" * (MAX_DOCUMENT_CHARS // 90))
    moot("debate Tea or coffee? --evidence a.txt --evidence b.txt")
    documents = exported()["documents"]
    assert sum(map(len, documents)) > MAX_DOCUMENT_CHARS
    start_afresh()
    assert moot("import all.json --json") == {"topics": ["D-1"], "records": [], "skipped": []}
    assert exported()["documents"] == documents


@pytest.mark.parametrize("typed", ["cafe\u0301", "a\ufeffb", "x" + "\u0316" * 40])
def test_words_that_reading_a_file_would_tidy_come_back_as_they_were_typed(typed, start_afresh):
    moot("debate Tea or coffee? --pause manual")
    moot(f"debate post D-1 {typed}")
    before = exported()["topics"][0]["message"]
    start_afresh()
    moot("import all.json")
    assert exported()["topics"][0]["message"] == before


def test_an_export_that_is_too_large_to_import_says_so(monkeypatch):
    moot("import adr")
    assert "in parts" not in moot("export --to all.json --force")
    monkeypatch.setattr(recognition, "MAX_TOTAL_BYTES", 100)
    assert "that an import takes" in " ".join(moot("export --to all.json --force").split())
    assert "naming their ids" in moot("import all.json --json", 2)["error"]["message"]


def test_an_export_replaces_nothing_unless_forced():
    moot("import adr")
    mine = saved(Path("out"), {"0003-queue-jobs-in-postgres.md": "Mine"}) / "0003-queue-jobs-in-postgres.md"
    assert moot("export --format madr --to out --json", 2)["error"]["code"] == "exists"
    assert (list(Path("out").iterdir()), mine.read_text()) == ([mine], "Mine")
    moot("export --format madr --to out --force")
    assert "Postgres" in mine.read_text()


def test_a_sealed_topic_is_exported_only_by_name():
    moot("debate Sell the firm? --sealed --pause manual")
    assert moot("export --to all.json --json", 2)["error"]["code"] == "nothing_to_export"
    assert moot("export D-1 --to one.json --json")["topics"] == ["D-1"]
    assert "sealed" in moot("reconcile D-1 --workspace slack:T1 --channel C1 --new", 2)


def test_a_persona_manifest_is_recognised():
    Path("team.csv").write_text("name,displayName,title,role\nbaker,The Baker,Baker,Knows bread\n")
    assert moot("import team.csv --json")["personas"] == ["baker"]


def test_a_dry_run_moves_nothing_and_a_chat_is_exported_by_channel():
    moot("import adr")
    move = "reconcile --workspace slack:T1 --channel C1"
    assert "--new" in moot(move, 2)
    assert "Would move 3 records" in moot(f"{move} --new --dry-run")
    assert len(listed()) == 3
    assert moot(f"{move} --new --json")["records"] == ["DR-001", "DR-002", "DR-003"]
    assert listed() == []
    assert "--channel" in moot("export --workspace slack:T1 --to x.json", 2)
    moot("export --workspace slack:T1 --channel C2 --to x.json", 2)
    assert "3 records" in moot("export --workspace slack:T1 --channel C1 --to x.json")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("import nowhere", "not_found"),
        ("import bread/scores.json", "nothing_to_import"),
        ("export DR-009 --to x.json", "not_found"),
        ("reconcile --workspace teams:1 --channel C1", "bad_value"),
        ("reconcile --workspace slack:T1 --channel general --new", "bad_value"),
    ],
)
def test_a_refusal_exits_2_with_the_error_document(line, code):
    assert moot(f"{line} --json", 2)["error"]["code"] == code


@pytest.mark.parametrize("line", ["import", "export --format xml --to out", "reconcile --nope"])
def test_a_mistake_in_the_arguments_is_a_refusal_in_json(line):
    assert moot(f"{line} --json", 2)["error"]["code"] == "bad_usage"
    assert "Usage:" in moot(line, 2)


def test_a_madr_file_names_the_cost_and_each_source_once():
    decide()
    moot("export --format madr --to out")
    [written] = (path.read_text() for path in Path("out").iterdir())
    assert "* Evidence E1: notes.md\n" in written
    assert "* Models and cost: claude" in written
    assert "* Rounds: " in written


@pytest.mark.parametrize("kind", ["html", "csv"])
def test_the_log_is_one_file_with_only_the_named_channels_records(kind):
    moot("import adr --channel platform")
    moot("debate record add Close the office --channel board")
    assert moot(f"export --format {kind} --to out --json")["files"] == [f"out/decision-log.{kind}"]
    assert "Close the office" in Path(f"out/decision-log.{kind}").read_text()
    assert len(moot(f"export --format {kind} --channel platform --to log.{kind} --json")["records"]) == 3
    assert "Close the office" not in Path(f"log.{kind}").read_text()
    [path] = moot(f"debate record export --format {kind} --json")["paths"]
    assert Path(path).read_bytes() == Path(f"out/decision-log.{kind}").read_bytes()
