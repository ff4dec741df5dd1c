"""New posts go first. Edits, seeds and tombstones wait for their own limits, and keep their order."""

import asyncio
from datetime import timedelta

import pytest

from bot.ports.chat import ChatError
from bot.rules.values import ERASED
from bot.runtime.worker.loop import SLOTS, Worker
from storage.tasks import Beat
from storage.vocabulary import Lane, Platform


class Held:
    """Keeps one of the chat's methods waiting, as a rate limit does, until it is released."""

    def __init__(self, world, method):
        self.calls, self._open, self._method = 0, asyncio.Event(), getattr(world.chat, method)
        setattr(world.chat, method, self)

    async def __call__(self, *arguments):
        self.calls += 1
        await self._open.wait()
        return await self._method(*arguments)

    def release(self):
        self._open.set()


async def until(reached):
    async with asyncio.timeout(20):
        while not reached():
            await asyncio.sleep(0.005)


def shown(world, text):
    return any(text in message.text for message in world.chat.messages)


@pytest.mark.parametrize("flags", ["", "--sealed"])
async def test_a_whole_debate_is_posted_while_its_edits_and_seeds_wait(any_world, flags):
    world = any_world
    await world.worker.stop()
    world.worker = Worker(world.context, Beat([Platform.SLACK]), {**SLOTS, Lane.OUTBOX: 1})
    world.worker.start()
    edits, seeds = Held(world, "edit"), Held(world, "react")
    await world.do("ana", f"start Tabs? --depth quick --pause 0 {flags}", settle=False)
    await until(lambda: seeds.calls)
    await world.do("ana", "post D-1 note1", settle=False)
    await until(lambda: shown(world, "note1"))
    edits.release()
    await until(lambda: "Ruling:" in world.chat.messages[0].text)
    seeds.release()
    await world.settle()
    assert [message.seeded for message in world.chat.messages if message.seeded] == [("👍", "👎", "🤷")]


async def test_changes_that_meet_a_waiting_edit_make_one_more_edit_of_each_card(any_world):
    world = any_world
    await world.open("--depth quick --pause 0")
    edits = Held(world, "edit")
    await world.do("p0", "vote accept", settle=False)
    await until(lambda: edits.calls)
    for number in range(1, 10):
        await world.do(f"p{number}", "vote accept", settle=False)
    edits.release()
    await world.settle()
    assert edits.calls == 3  # The ballot twice, and the status card once.
    assert all("accept 10" in message.text for message in (world.channel()[0], world.ballot()))


async def test_a_card_that_changes_while_it_is_being_posted_is_posted_once_and_then_edited(world):
    sends = Held(world, "send")
    await world.do("ana", "start Tabs?", settle=False)
    await until(lambda: sends.calls)
    await world.do("ana", "end D-1 --abandon --reason note1", settle=False)
    sends.release()
    await world.settle()
    assert ["note1" in message.text for message in world.channel()] == [True]


@pytest.mark.parametrize("method", ["send", "edit"])
async def test_what_was_drawn_before_an_erasure_does_not_outlast_it(any_world, method):
    world = any_world
    await world.open("--depth quick --pause 0")
    held = Held(world, method)
    await world.do("ben", "post note1" if method == "send" else "vote accept", settle=False)
    await until(lambda: held.calls)
    await world.do("adm", "admin forget D-1 --confirm", settle=False)
    held.release()
    await world.settle()
    await world.advance(minutes=1)
    assert all(message.card.summary == ERASED for message in world.chat.messages)


@pytest.mark.parametrize("command", ["post", "signal conductor"])
async def test_a_persons_words_that_are_being_posted_as_they_are_erased_do_not_stay(any_world, command):
    world = any_world
    await world.open("--depth quick --pause 0")
    sends = Held(world, "send")
    await world.do("ben", f"{command} My secret is a long note1", settle=False)
    await until(lambda: sends.calls)
    await world.do("adm", "admin forget <@ben> --confirm", settle=False)
    sends.release()
    await world.settle()
    assert shown(world, ERASED)
    assert not shown(world, "note1")


@pytest.mark.parametrize("closes", [False, True])
async def test_seeds_wait_out_an_outage_unless_the_vote_closes_first(world, closes):
    world.chat.troubles["react"].append(ChatError("Down."))
    await world.open("--depth quick --pause 0")
    if closes:
        await world.do("ana", "decide accept")
    await world.advance(seconds=5)
    assert any(message.seeded for message in world.thread()) != closes


async def test_a_post_that_is_found_after_a_lost_answer_holds_up_no_other_for_its_edit(world):
    world.chat.troubles["sent"].append(ChatError("Timed out."))
    await world.do("ana", "start Tabs?")
    await world.do("ana", "end D-1 --abandon --reason note1")
    edits = Held(world, "edit")
    world.clock.time += timedelta(seconds=5)
    await world.worker.tick()
    await until(lambda: shown(world, "note1"))
    edits.release()
    await world.settle()
    assert ["note1" in message.text for message in world.channel()] == [True]
