"""Forgetting a person who wrote more than one transaction erases."""

import asyncio

import pytest

from bot.commands.catalog.buttons import OpenForm
from bot.operations.erasure import people
from bot.operations.exchange import export_bundle
from bot.rules.refusal import Refusal
from bot.rules.values import ERASED
from storage.tables.work import TaskRow
from storage.tables.workspaces import AuditRow
from tests.bot.operations.erasure.test_forget import MARK, bens_part, on_disk, posted, stored

FORGET = "admin forget <@ben> --confirm"


class Crash(Exception):
    pass


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(people, "_COMMENTS_AT_ONCE", 2)


async def talkative(world):
    """Cy repeats Ben's first remark, which is erased some steps before that copy is."""
    await world.open("--pro <@ben> --con <@cy> --depth quick --pause 0")
    for number in range(4):
        await world.reply("ben", f"Remark {number} is about the {MARK} plant.")
    await bens_part(world)
    await world.do("cy", f"post D-1 I doubt this: Remark 0 is about the {MARK} plant.")
    await world.do("ana", "admin compact D-1")
    await world.open("--pause manual", question="Tabs or spaces?")
    await world.do("ben", "evidence D-2", files={"again.md": f"More on {MARK}."})
    await world.do("ben", "evidence D-1", files={"again.md": f"More on {MARK}."})


async def crash_after(world, steps, monkeypatch):
    step, left = people.step, iter(range(steps, -1, -1))

    def failing(scope, who):
        if not next(left):
            raise Crash
        return step(scope, who)

    monkeypatch.setattr(people, "step", failing)
    with pytest.raises(Crash):
        await world.do("adm", FORGET)
    monkeypatch.setattr(people, "step", step)


async def finished(world):
    return [row.subject for row in await world.rows(AuditRow) if row.action == people.FINISHED]


async def test_it_is_confirmed_only_when_every_copy_has_gone(any_world):
    world = any_world
    await talkative(world)
    erased = await world.do("adm", FORGET, settle=False)
    assert (erased.done, await stored(world), await finished(world)) == (True, set(), ["ben"])
    assert "elsewhere" not in erased.beyond[0]
    await world.settle()
    assert not posted(world)
    assert (await world.do("cy", "search I doubt")).hits[0].excerpt == f"I doubt this: {ERASED}"


async def test_another_persons_write_gets_in_between_the_steps(world):
    await talkative(world)
    forgetting = asyncio.create_task(world.do("adm", FORGET, settle=False))
    while "forget" not in {task.kind for task in await world.rows(TaskRow)}:
        assert not forgetting.done()
    await world.do("cy", "post D-1 Still here.", settle=False)
    assert not forgetting.done()
    await forgetting
    assert (await world.debate()).entries[-1].body.text == "Still here."


@pytest.mark.parametrize("steps", [0, 1, 3])
async def test_a_worker_finishes_what_a_crash_cut_short(any_world, steps, monkeypatch):
    world = any_world
    await talkative(world)
    await crash_after(world, steps, monkeypatch)
    assert await stored(world)
    assert not await finished(world)
    await world.restart()
    await world.advance(seconds=31)
    assert (await stored(world), posted(world), await finished(world)) == (set(), [], ["ben"])


async def test_a_half_erased_debate_is_not_shown_and_the_admin_can_finish_it(world, monkeypatch):
    await talkative(world)
    await world.open("--pause manual", question="Vim or Emacs?")
    await crash_after(world, 1, monkeypatch)
    for line in ("read D-1", "read D-1 --new", "status D-2", "report D-1", f"search D-1 {MARK}"):
        assert (await world.refused("cy", line)).code == "being_erased"
    assert not (await world.do("cy", f"search {MARK}")).hits
    with pytest.raises(Refusal, match="being erased"):
        await world.dispatcher.transact(world.chat.actor_in("adm"), lambda c: export_bundle.choose(c, []))
    await world.dispatcher.dispatch(world.chat.actor_in("cy"), OpenForm(topic="D-1", name="post"))
    assert (await world.debate("D-3")).question == "Vim or Emacs?"

    await world.do("adm", FORGET, settle=False)
    assert (await stored(world), on_disk(world)) == (set(), [])
    await world.do("cy", "read D-1")
