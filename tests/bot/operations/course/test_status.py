"""Reading, search, the work queue and settings."""

from bot.operations.course import status
from bot.rules.identity import Workspace
from bot.rules.topic.policy import Depth
from storage.vocabulary import State
from tests.standins.chat import HOME


async def numbers(world, name, flags):
    return [entry.seq for entry in (await world.do(name, f"read {flags}")).entries]


async def queue(world):
    return [queued.debate.id for queued in (await world.do("ana", "list")).topics]


async def test_a_watermark_goes_forward_and_passes_on_with_its_seat(world):
    await world.open("--pro <@ben>")
    for n in range(3):
        await world.do("ana", f"post Note {n}")
    assert (await world.do("ben", "read --limit 2")).after == 2
    assert await numbers(world, "ben", "--new --limit 2") == [1, 2]
    assert await numbers(world, "ben", "--new --after 0 --limit 1") == [3]
    await world.do("ana", "role rotate pro <@cy> --cursor head")
    assert await numbers(world, "cy", "--new") == [4, 5]
    assert await numbers(world, "di", "--new --limit 1") == [1]


async def test_compaction_appends_a_snapshot_and_deletes_nothing(world):
    before = (await world.open_copy("--rounds 1 --pause 0")).entries
    snapshot = (await world.do("ana", "admin compact")).entry
    assert "C1" in snapshot.body.text
    assert (await world.do("ben", "read --snapshot")).entries == (snapshot,)
    assert (await world.do("ben", "read --limit 200")).entries == (*before, snapshot)


async def test_search_is_literal_and_ignores_case(any_world):
    await any_world.open_copy("")
    await any_world.do("ben", "post ÉTÉ costs 50% on the Straße")
    for wanted, hits in [("été", 1), ("STRASSE", 1), ("50%", 1), ("c%s", 0), ("5_", 0), ("or redis", 1)]:
        assert len((await any_world.do("cy", f'search "{wanted}"')).hits) == hits, wanted


async def test_only_public_channels_are_found_elsewhere_and_not_by_guests(any_world):
    world = any_world
    world.chat.private, world.chat.external, world.chat.guests = {"vault"}, {"partners"}, {"gus"}
    for channel in ("general", "vault", "partners"):
        await world.open("", channel=channel)

    async def found(name, channel, **where):
        hits = (await world.do(name, "search redis", channel=channel, **where)).hits
        in_evidence = sorted(hit.id for hit in hits if hit.evidence)
        assert in_evidence == sorted(hit.id for hit in hits if not hit.evidence)
        return in_evidence

    assert await found("ana", "random") == ["D-1"]
    assert await found("ana", "vault") == ["D-1", "D-2"]
    assert await found("ana", "partners") == ["D-3"]
    assert await found("gus", "random") == []
    assert await found("ana", "general", workspace=Workspace(HOME.platform, "T2")) == []


async def test_only_a_resolved_topic_is_archived_and_it_is_still_found(world):
    await world.open_copy("")
    assert (await world.refused("ana", "admin archive")).code == "wrong_phase"
    await world.do("ana", "decide pro")
    assert (await world.do("ana", "admin archive D-1")).debate.course.state is State.ARCHIVED
    assert await queue(world) == []
    assert "DR-001" in [hit.id for hit in (await world.do("ben", "search postgres")).hits]


async def test_the_work_queue_has_lanes_then_trouble_then_deadlines_then_questions(any_world, monkeypatch):
    for flags in ("", "", "", "--pro <@ben> --pause 0", "--pro open", ""):
        await any_world.open(flags)
    await any_world.do("ben", "ask D-3 conductor Who pays?")
    await any_world.do("ana", "admin priority D-6 P3")
    await any_world.do("ana", "admin priority D-1 P0")
    await any_world.advance(hours=21)
    assert await queue(any_world) == ["D-1", "D-6", "D-5", "D-4", "D-3", "D-2"]
    monkeypatch.setattr(status, "MAX_LISTED", 2)
    assert await queue(any_world) == ["D-1", "D-6"]


async def test_admins_change_settings_and_a_channels_own_wins(world):
    assert (await world.refused("ana", "admin settings depth quick")).code == "not_admin"
    for line in ("depth bottomless", "turn_hours nan", "dept quick"):
        assert (await world.refused("adm", f"admin settings {line}")).code == "bad_value"
    await world.do("adm", "admin settings depth quick")
    await world.do("adm", "admin settings depth deep --here", channel="random")
    assert [(await world.open("", channel=c)).course.rounds for c in ("general", "random")] == [1, 5]
    await world.do("adm", "admin settings depth default")
    assert (await world.open("")).plan.policy.depth is Depth.STANDARD
