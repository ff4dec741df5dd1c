"""Links, supersession and walks."""

from bot.cards.blocks import Button
from bot.commands.catalog.records import Supersede
from bot.operations.records import links as operations
from storage.tables.content import RecordRow
from tests.bot.operations.records.log import decide, graph, keep, shown


async def test_walks_go_both_ways_through_precedents_and_links_and_end_in_a_circle(any_world):
    world = any_world
    first = await keep(world, "Use one database")
    second = await keep(world, "Queue in that database", after=[first])
    await keep(world, "Drop the broker", after=[second])
    await world.do("ben", "record link DR-3 Who is on call for it?")
    await world.do("ben", "record link DR-3 dr1")

    assert await graph(world, "DR-1", "supports") == [
        ("DR-002", 1),
        ("DR-003", 2),
        ("Who is on call for it?", 3),
    ]
    assert await graph(world, "DR-3", "rests_on") == [("DR-002", 1), ("DR-001", 2)]
    assert "DR-003 Drop the broker (accepted, through DR-002)" in await shown(
        world, "record show DR-1 --details"
    )


async def test_a_debates_record_rests_on_its_evidence_and_shows_what_to_watch(world):
    key = await decide(world, "Postgres or Redis?", "--rounds 1 --pause 0", choice="accept")
    assert await graph(world, key, "rests_on") == [("notes.md", 1)]
    claim = (await world.do("ben", "record show D-1")).record.claims[0]
    watched = f"C1 {claim.title} · When: {claim.trigger} · Wrong if: {claim.falsifier}"
    assert watched in await shown(world, "record show D-1 --details")


async def test_a_link_is_made_once_by_the_channel_and_removed_by_its_author(world, monkeypatch):
    monkeypatch.setattr(operations, "MAX_LINKS", 2)
    world.chat.members["general"] = ["ana", "ben", "cy"]
    await decide(world, "Postgres or Redis?")
    for target in ("https://wiki.example/queue", "https://wiki.example/queue", "2031"):
        await world.do("ben", f"record link DR-1 {target}")
    for name, rest, code in [
        ("ben", "a third", "too_many"),
        ("ben", "D-1", "bad_value"),
        ("ben", "DR-9", "not_found"),
        ("ben", "2032 --remove", "not_found"),
        ("cy", "2031 --remove", "not_owner"),
        ("di", "mine", "not_in_channel"),
    ]:
        assert (await world.refused(name, f"record link DR-1 {rest}", channel="random")).code == code
    await world.do("ben", "record link DR-1 2031 --remove")
    assert await graph(world, "DR-1", "supports") == [("https://wiki.example/queue", 1)]


async def test_superseding_changes_the_status_never_the_record_and_makes_no_circle(any_world):
    world = any_world
    for title in ("First", "Second", "Third"):
        await keep(world, title)
    bodies = {row.number: row.body for row in await world.rows(RecordRow)}
    button = Button("Supersede", Supersede(old="DR-001", new="DR-002"))
    assert not (
        await world.entry.press(world.chat.actor_in("adm", "general"), button.action, event="e")
    ).refusal
    await world.do("adm", "record supersede DR-2 DR-3")

    assert "already" in await shown(world, "record supersede DR-2 DR-3", "adm")
    assert (await world.refused("adm", "record supersede DR-3 DR-1")).code == "circular"
    assert (await world.refused("adm", "record supersede DR-3 DR-3")).code == "bad_value"
    assert await graph(world, "DR-1", "superseded_by") == [("DR-002", 1), ("DR-003", 2)]
    assert await graph(world, "DR-3", "supersedes") == [("DR-002", 1), ("DR-001", 2)]
    statuses = [line.status for line in (await world.do("ben", "record list")).records]
    assert statuses == ["accepted", "superseded", "superseded"]
    assert {row.number: row.body for row in await world.rows(RecordRow)} == bodies


async def test_only_an_owner_supersedes_and_another_channels_record_needs_its_own(world):
    world.chat.members["general"] = ["ana", "ben", "cy"]
    await decide(world, "Old?")
    await decide(world, "Theirs?", name="di", channel="random")
    await decide(world, "Ours?", name="ben")
    assert (await world.refused("cy", "record supersede DR-1 DR-3")).code == "not_owner"
    assert (await world.refused("di", "record supersede DR-1 DR-2", channel="random")).code == "not_owner"
    await world.do("ben", "record supersede DR-1 DR-3")
    superseded = await world.do("ana", "record show DR-1")
    assert (superseded.status, superseded.review_on) == ("superseded", None)


async def test_a_record_is_not_superseded_by_one_that_its_readers_cannot_see(world):
    world.chat.private = {"vault"}
    await decide(world, "Public?")
    await decide(world, "Private?", channel="vault")
    await decide(world, "Sealed with Ben?", "--sealed --pro <@ben>")
    await decide(world, "Sealed alone?", "--sealed")
    for pair in ("DR-1 DR-2", "DR-1 DR-3", "DR-3 DR-4", "DR-3 DR-2"):
        assert (await world.refused("ana", f"record supersede {pair}", channel=None)).code == "not_shared"
    for pair in ("DR-2 DR-1", "DR-4 DR-3"):
        assert "now supersedes" in await shown(world, f"record supersede {pair}", channel=None)
