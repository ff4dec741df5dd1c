"""`admin workers`, `admin wake` and `admin audit`."""

import json
from datetime import timedelta

import pytest

from bot.cards.rendering import document, reply_card
from bot.operations.tasks import deadlines
from bot.ports.chat import ChatError
from bot.results.admin import TaskStanding, Way
from bot.rules.identity import Workspace
from storage import tasks
from storage.tables.work import TaskRow
from storage.vocabulary import Lane, Platform
from tests.standins.chat import buttons, words

GONE = ChatError("Moot is not in the channel.", permanent=True)
ELSEWHERE = Workspace(Platform.SLACK, "T2")


async def trail(world, **where):
    shown = await world.do("adm", "admin audit", settle=False, **where)
    return [(line.actor, line.action, line.subject) for line in shown.lines]


async def abandon_a_lease(world, flags=""):
    """A worker takes the job of framing a debate, and dies."""
    await world.worker.stop()
    await world.do("ana", f"start Buy Hushcorp? {flags}", settle=False)
    beat, now = tasks.Beat([Platform.SLACK]), world.clock.now()
    [lease] = await world.context.database.write(lambda s: tasks.claim(s, beat, Lane.JOB, "dead", now, 1))
    world.clock.time += tasks.LEASE
    return lease


@pytest.mark.parametrize("line", ["workers", "workers retry", "wake D-1", "audit"])
async def test_only_admins_may(world, line):
    await world.open_copy("")
    assert (await world.refused("ana", f"admin {line}")).code == "not_admin"


async def test_a_stale_claim_is_listed_reclaimed_and_can_no_longer_finish(any_world):
    lease = await abandon_a_lease(any_world)
    shown = await any_world.do("adm", "admin workers", settle=False)
    first = shown.tasks[0]
    assert (first.topic, first.kind, first.standing, first.worker) == ("D-1", "frame", "stale", "dead")
    assert list(buttons(reply_card(shown))) == ["Reclaim"]

    assert (
        await any_world.do("adm", "admin workers reclaim", settle=False)
    ).message == "Reclaimed 1 stale task."
    assert not await any_world.context.database.write(lambda session: tasks.finish(session, lease))
    assert await trail(any_world) == [("adm", "reclaim", "1 task")]


async def test_a_live_claim_is_not_reclaimed(world):
    await abandon_a_lease(world)
    world.clock.time -= timedelta(seconds=1)
    assert "no stale task" in (await world.do("adm", "admin workers reclaim", settle=False)).message


async def test_a_worker_that_takes_over_leaves_an_audit_row(any_world):
    await abandon_a_lease(any_world)
    await any_world.restart()
    assert (await any_world.debate()).course.framed
    assert await trail(any_world) == [("", "reclaim", "D-1")]


async def test_the_list_shows_nothing_of_a_sealed_topic_but_its_id(world):
    await abandon_a_lease(world, "--sealed")
    shown = await world.do("adm", "admin workers", settle=False)
    said = words(reply_card(shown)) + json.dumps(document(shown))
    assert "D-1" in said
    assert not [word for word in ("Hushcorp", "frame", "ana") if word in said]
    assert (await world.refused("adm", "admin wake D-1")).code == "not_found"


async def test_what_failed_is_retried_in_the_admins_own_workspace_only(any_world):
    await any_world.open_copy("")
    any_world.chat.troubles["send"].append(GONE)
    await any_world.do("ben", "post note1")

    assert not (await any_world.do("adm", "admin workers", workspace=ELSEWHERE)).tasks
    for action in ("retry", "reap"):
        assert (
            "There is no"
            in (await any_world.do("adm", f"admin workers {action}", workspace=ELSEWHERE)).message
        )
    assert (await any_world.do("adm", "admin workers")).counts[Lane.OUTBOX][TaskStanding.FAILED] == 1

    await any_world.do("adm", "admin workers retry")
    assert "note1" in any_world.thread()[-1].text
    assert not (await any_world.debate()).escalations
    assert await trail(any_world) == [("adm", "retry", "1 task")]
    assert await trail(any_world, workspace=ELSEWHERE) == []


async def test_reaping_by_hand_or_by_the_sweep_is_audited_and_keeps_what_is_pending(any_world):
    await any_world.open_copy("")
    await any_world.do("adm", "admin workers reap")
    assert {task.lane for task in await any_world.rows(TaskRow)} == {Lane.DEADLINE}
    await any_world.do("ben", "post note1")
    for days in (0, 2, 2):
        when = any_world.clock.now() + timedelta(days=days)
        await any_world.context.database.write(lambda session, when=when: deadlines.sweep(session, when))
    assert [line[:2] for line in await trail(any_world)] == [("", "reap"), ("adm", "reap")]


async def test_a_wake_names_who_it_would_reach_and_sends_nothing(world):
    await world.open_copy("--pro <@ben> --pause 0")
    before = len(world.chat.messages), len(await world.rows(TaskRow))
    everybody = await world.do("adm", "admin wake")
    [pro] = (await world.do("adm", "admin wake D-1 pro")).reached

    assert (pro.who.key, pro.way, "remind" in pro.due) == ("ben", Way.DM, True)
    assert {each.role: each.way for each in everybody.reached}["con"] is Way.MODEL
    assert "Nothing was sent" in words(reply_card(everybody))
    assert (len(world.chat.messages), len(await world.rows(TaskRow))) == before
    assert await trail(world) == [("adm", "wake (dry run)", "D-1")] * 2


async def test_the_audit_trail_comes_in_pages_newest_first(world):
    await world.do("adm", "admin settings depth quick")
    for _ in range(10):
        await world.do("adm", "admin settings quorum 3")
    assert "Older" in buttons(reply_card(await world.do("adm", "admin audit")))
    last = await world.do("adm", "admin audit --page 2")
    assert [line["subject"] for line in document(last)["audit"]] == ["depth"]
