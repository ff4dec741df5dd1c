"""A search of long evidence holds nobody else up. Each test stops one in the middle, and acts meanwhile."""

import asyncio
import threading

import pytest

from bot.rules.arguing import turns
from bot.rules.refusal import Refusal

PEOPLE = "--pause 0 --pro <@ben> --con <@cy>"
LONG = {"log.txt": "".join(f"Night {n} was quiet.\n" for n in range(2_000))}
MISS = "The vendor confirmed that support ends in June."


class Search:
    def __init__(self):
        self.count, self.begun, self.may_end = 0, threading.Event(), threading.Event()

    def nearest(self, *_):
        self.count += 1
        self.begun.set()
        assert self.may_end.wait(20)

    async def during(self, world, slow, *others):
        self.begun.clear()
        self.may_end.clear()
        task = asyncio.create_task(world.do("ben", slow, settle=False))
        try:
            assert await asyncio.to_thread(self.begun.wait, 20)
            for name, line in others:
                await world.do(name, line, settle=False)
            assert not task.done()
        finally:
            self.may_end.set()
        return await task


@pytest.fixture
def search(monkeypatch):
    search = Search()
    monkeypatch.setattr(turns, "nearest", search.nearest)
    return search


async def with_long_evidence(world, flags=PEOPLE):
    await world.open(flags)
    await world.do("ana", "evidence D-1", files=LONG)


@pytest.mark.parametrize("flags", [PEOPLE, f"{PEOPLE} --mode consensus"])
async def test_others_write_while_a_quote_is_sought_and_it_is_sought_once(any_world, search, flags):
    await with_long_evidence(any_world, flags)
    await any_world.advance(seconds=5)
    result = await search.during(
        any_world, f'argue D-1 Leave --quote "{MISS}"', ("cy", "post D-1 Hello"), ("cy", "argue D-1 Stay")
    )
    assert [ground.checked for ground in result.moves[0].grounds] == [False]
    assert search.count == 1


async def test_evidence_that_arrives_during_the_search_is_searched_too(world, search):
    await with_long_evidence(world)
    result = await search.during(world, f'argue D-1 Leave --quote "{MISS}"', ("cy", f"evidence D-1 {MISS}"))
    assert [(ground.checked, ground.evidence) for ground in result.moves[0].grounds] == [(True, "E3")]


async def test_a_turn_that_is_no_longer_due_after_the_search_is_refused(world, search):
    await with_long_evidence(world)
    with pytest.raises(Refusal) as refused:
        await search.during(world, f'argue D-1 Leave --quote "{MISS}"', ("ben", "role leave D-1"))
    assert refused.value.code == "not_bound"


async def test_a_refusal_found_away_from_the_lock_reaches_its_author(world):
    await with_long_evidence(world)
    assert (await world.refused("ben", "argue D-1 No --against C9")).code == "unknown_target"
