"""`search` inside evidence: what it finds, where, and for whom."""

from sqlalchemy import text

from bot.cards.rendering import document, reply_card
from bot.operations.records import search
from bot.rules.arguing.evidence import content_hash
from storage import backup
from storage.tables.content import CitationRow
from storage.tables.workspaces import DocumentRow
from tests.adapters.sources.files import pdf
from tests.standins.chat import words
from tests.world import World

START = "start Postgres or Redis? --pause manual"
NOTES = {"notes.md": "# Große Straße\n\nIn March Redis **lost 312**\njobs, ~~none paid~~ 100% of them paid."}


async def found(world, typed, name="ana", **where):
    hits = (await world.do(name, f"search {typed}", **where)).hits
    return [(hit.id, hit.evidence, hit.location) for hit in hits if hit.evidence]


async def test_evidence_is_found_as_it_is_seen_with_its_id_and_place(any_world):
    world = any_world
    await world.do("ana", START, files=NOTES | {"report.pdf": pdf("First page.", "The zebra page.")})
    assert await found(world, "redis LOST 312 jobs") == [("D-1", "E1", "line 3")]
    assert await found(world, "jobs,") == await found(world, "100%") == [("D-1", "E1", "line 4")]
    assert await found(world, "grosse strasse") == [("D-1", "E1", "line 1")]
    assert await found(world, "zebra") == await found(world, "D-1 ze") == [("D-1", "E2", "page 2")]
    assert await found(world, "none paid") == await found(world, "1%m") == await found(world, "ze") == []

    result = await world.do("ana", "search lost 312")
    assert "E1 notes.md, line 3\nGroße Straße In March Redis lost 312 jobs" in words(reply_card(result))
    assert document(result)["hits"][0]["evidence"] == "E1"


async def test_evidence_is_found_only_through_a_debate_that_the_searcher_may_read(any_world):
    world = any_world
    world.chat.private.add("legal")
    world.chat.guests.add("gus")
    await world.do("ana", START, files=NOTES, channel="legal")
    await world.do("ana", "start Tabs or spaces? --sealed --pause manual", files=NOTES)
    assert await found(world, "lost 312", "ben") == []
    assert await found(world, "lost 312", "ben", channel="legal") == [("D-1", "E1", "line 3")]
    await world.do("ana", "start Tea or coffee? --pause manual", files=NOTES, channel="random")
    assert await found(world, "lost 312", "ben") == [("D-3", "E1", "line 3")]
    assert await found(world, "lost 312", "gus") == []


async def test_evidence_in_a_turn_is_found_only_once_the_round_is_revealed(world):
    await world.do("ana", "start Postgres or Redis? --pause 0 --pro <@ben> --con <@cy>")
    await world.do("ben", "argue Redis loses jobs", files=NOTES)
    for name in ("ben", "cy"):
        assert await found(world, "lost 312", name) == await found(world, "D-1 lost 312", name) == []
    await world.do("cy", "argue Stay")
    assert await found(world, "lost 312", "cy") == [("D-1", "E1", "line 3")]


async def test_withdrawn_evidence_is_not_found_and_hides_no_other(any_world, monkeypatch):
    world = any_world
    monkeypatch.setattr(search, "_CANDIDATES", 1)
    await world.do("ana", START, files=NOTES | {"later.md": "We lost 312 users."})
    await world.do("ana", "evidence --withdraw E2")
    assert await found(world, "lost 312") == await found(world, "D-1 lost 312") == [("D-1", "E1", "line 3")]
    await world.do("ana", "evidence D-1", files={"later.md": "We lost 312 users."})
    assert await found(world, "312 users") == [("D-1", "E3", "line 1")]


async def test_many_messages_leave_room_for_evidence(world, monkeypatch):
    monkeypatch.setattr(search, "MAX_HITS", 3)
    await world.do("ana", START, files=NOTES)
    for number in range(3):
        await world.do("ana", f"post We lost 312, I say {number} times.")
    result = await world.do("ana", "search lost 312")
    assert ([hit.evidence for hit in result.hits], result.more) == ([None, None, "E1"], True)


async def test_what_is_erased_leaves_the_index_and_what_stays_survives_a_backup(any_world, tmp_path):
    world = any_world
    await world.do("ana", START, files=NOTES)
    await world.do("ben", "evidence D-1", files={"mine.md": "The quokka is ill."})
    await world.do("ana", "start Tabs or spaces? --pause manual", files={"poll.md": "The quokka chose tabs."})
    assert len(await found(world, "quokka")) == 2
    await world.do("adm", "admin forget <@ben> --confirm")
    await world.do("adm", "admin forget D-2 --confirm")
    assert await found(world, "quokka") == await found(world, "erased") == []
    assert not [row for row in await world.rows(DocumentRow) if "quokka" in row.folded]
    assert content_hash("The quokka is ill.") not in [row.sha256 for row in await world.rows(CitationRow)]

    backup.write(world.url, tmp_path / "backup.db")
    backup.restore(tmp_path / "backup.db", url := f"sqlite:///{tmp_path}/restored.db")
    async with World(url) as restored:
        assert await found(restored, "lost 312") == [("D-1", "E1", "line 3")]
        with restored.context.database.engine.connect() as connection:
            assert not connection.execute(text("SELECT rowid FROM search_document_folded('quo')")).all()
