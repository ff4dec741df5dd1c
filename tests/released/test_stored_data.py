"""What the release stored opens whole, and work on it carries on. README.md lists what it holds."""

import json
import re
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from tests.adapters.mcp.playing import connected
from tests.released.entry_points import DATA, Terminal, slack, stored, unpack_database
from tests.released.surface import keys, missing

POSTGRES = pytest.param("postgres", marks=pytest.mark.slow)
HIDDEN_TURN = "The rent is frozen for three years."

# No search here is the exact text of its record, so only the stored search terms can find it.
INFLECTED = {
    "statuses cached": "DR-001",
    "caching shared": "DR-002",
    "expiring price": "DR-002",
    "policies retries": "DR-003",
    "libraries shipped": "DR-003",
    "delivery dropping cafe": "DR-003",
    "queues jobs postgresql": "DR-004",
}


@pytest.fixture(params=["sqlite", POSTGRES])
def upgraded(request, monkeypatch, tmp_path):
    """Today's Moot on the released database: opened in place on SQLite, or else loaded by `moot restore`."""
    path = unpack_database(tmp_path / "released.db")
    if request.param == "sqlite":
        return Terminal(monkeypatch, f"sqlite:///{path}")
    on_postgres = request.param == "postgres"
    url = request.getfixturevalue("new_postgres")() if on_postgres else f"sqlite:///{tmp_path / 'new.db'}"
    moot = Terminal(monkeypatch, url)
    assert "Restored 12 debates" in moot.text("restore released.db")
    return moot


@pytest.fixture
def upgraded_url(upgraded):
    """The same database for a `World`, which does not migrate it by itself."""
    upgraded.debate("list")
    return upgraded.url


def check_the_records(moot):
    listed = {record["id"]: record["status"] for record in moot.debate("record list")["records"]}
    assert listed == {
        "DR-001": "superseded",
        "DR-002": "accepted",
        "DR-003": "proposed",
        "DR-004": "accepted",
    }
    for words, record in INFLECTED.items():
        assert record in [hit["id"] for hit in moot.debate(f"search {words}")["hits"]], words
    assert "Exponential backoff" in moot.text("debate record show DR-003")
    assert [node["id"] for node in moot.debate("record show DR-001")["graph"]["superseded_by"]] == ["DR-002"]
    record = moot.debate("record show DR-004")
    assert (record["question"], record["ruling"]["winner"]) == ("Postgres or Redis for the job queue?", "pro")

    claims = moot.debate("status D-1")["claims"]
    assert {ground["checked"] for claim in claims for ground in claim["grounds"]} == {True}
    [path] = moot.debate("report D-1 --format md")["paths"]
    assert "Postgres or Redis for the job queue?" in Path(path).read_text(encoding="utf-8")

    [path] = moot.debate("record export DR-004")["paths"]
    moot.text("export DR-004 --format madr --to madr")
    for written in (Path(path), *Path("madr").iterdir()):
        assert re.search(
            r"### Postgres\n\n\* Good, because .*### Redis", written.read_text("utf-8"), re.DOTALL
        )


def close_the_vote_and_decide(moot):
    assert moot.debate("status D-3")["vote"] == {"pro": 2, "con": 1, "abstain": 0, "winner": "Yes"}
    assert moot.debate("vote D-3 1 --as eve")["vote"]["pro"] == 3
    assert moot.debate("next D-3")["phase"] == "decision"
    assert moot.debate("decide D-3 accept")["record"] == "DR-005"
    assert "Ship on Friday?" in moot.text("debate record show DR-005")


def test_the_terminals_debates_carry_on(upgraded):
    moot = upgraded
    check_the_records(moot)

    [signal] = moot.debate("inbox D-2 --as cy")["signals"]
    assert signal["text"] == "Read the break clause first."
    assert "error" in moot.debate("read D-2 --as dee", code=2)
    assert HIDDEN_TURN not in moot.text("debate read D-2 --as cy")
    moot.debate('argue D-2 "The lease is too long." --as cy')
    assert HIDDEN_TURN in moot.text("debate read D-2 --as cy")

    close_the_vote_and_decide(moot)
    assert {s["name"]: s["value"] for s in moot.debate("admin settings")["settings"]}["vote_hours"] == "48"
    assert moot.debate('start "Paint the hall?" --pause manual')["id"] == "D-5"

    moot.clock.time += timedelta(days=91)
    assert "DR-004" in moot.text("debate inbox"), "The stored review date did not fire."


async def test_slacks_debates_carry_on(upgraded_url):
    async with slack(upgraded_url) as world:
        before = len(stored("slack.json")["messages"])
        await world.settle()
        assert (await world.debate("D-8")).phase == "vote", "The pending job did not run."
        assert any("for emails?" in message.text for message in world.chat.messages[before:])

        async with connected(world.context, stored("slack.json")["token"]) as scout:
            [signal] = (await scout.call("signal_check"))["signals"]
            assert signal["text"] == "Look at the build times."
            assert (await scout.call("worker_claim", topic="D-3"))["claim"]

        [ballot] = [message for message in world.chat.messages if message.reactions]
        await world.react("eve", ballot, "👍")
        await world.advance(hours=24)
        debate = await world.debate("D-2")
        assert (debate.phase, debate.tally.counts) == ("decision", {"accept": 3, "reject": 1, "abstain": 0})
        await world.do("ana", "decide D-2 accept")
        assert (await world.do("ana", "record show DR-002")).record.question.endswith("for sessions?")


@pytest.mark.parametrize("upgraded", ["sqlite", "restored", POSTGRES], indirect=True)
def test_no_row_is_lost(upgraded, tmp_path):
    def counts(path):
        with closing(sqlite3.connect(path)) as database:
            names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            own = [name for (name,) in names if not name.startswith(("search_", "sqlite_"))]
            return {name: database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for name in own}

    upgraded.debate("help")
    upgraded.text("backup again.db")
    released, now = counts(unpack_database(tmp_path / "untouched.db")), counts("again.db")
    assert not [table for table, rows in released.items() if now.get(table, 0) < rows]


def test_the_export_imports_whole_and_carries_on(monkeypatch, database_url):
    moot = Terminal(monkeypatch, database_url)
    Path("export.json").write_bytes((DATA / "export.json").read_bytes())
    imported = moot.json("import export.json")
    assert (len(imported["topics"]), len(imported["records"]), imported["skipped"]) == (4, 4, [])

    moot.text("export D-1 D-2 D-3 D-4 DR-001 DR-002 DR-003 --to again.json")
    released, again = stored("export.json"), json.loads(Path("again.json").read_text(encoding="utf-8"))
    assert not missing(keys(released), keys(again))
    for before, after in zip(released["topics"], again["topics"], strict=True):
        assert not [k for k, rows in before.items() if isinstance(rows, list) and len(after[k]) < len(rows)]

    check_the_records(moot)
    close_the_vote_and_decide(moot)

    # An export holds no hidden turn, so the sealed debate asks for it again.
    assert "error" in moot.debate("read D-2 --as dee", code=2)
    moot.debate(f'argue D-2 "{HIDDEN_TURN}" --as ben')
    assert moot.debate('argue D-2 "The lease is too long." --as cy')["phase"] == "vote"


def test_the_data_names_no_path_of_a_machine(tmp_path):
    for path in (unpack_database(tmp_path / "released.db"), *DATA.glob("*.json")):
        assert not re.findall(rb"/(?:tmp|home|root|work|Users|var|usr)/|[A-Z]:\\\\?Users", path.read_bytes())
