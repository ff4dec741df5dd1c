"""Work that hangs holds up no other, through each real adapter."""

import asyncio

import pytest

from bot.rules.topic.transcript import Notice
from bot.runtime.worker.loop import SLOTS, Worker
from storage.tasks import Beat
from storage.vocabulary import Lane
from tests.contract.scenes import all_text, saying, start


async def until(look):
    async with asyncio.timeout(30):
        while not look():
            await asyncio.sleep(0.005)


@pytest.mark.quick_on_both
async def test_after_a_restart_posts_do_not_wait_for_the_recount(stage, monkeypatch):
    await start(stage, "--depth quick --pause 0")
    ballot, [chat] = saying(stage.thread(), "Ruling:"), map(type, stage.context.chats.values())
    await stage.worker.stop()
    await stage.context.write(1, lambda scope: scope.append(Notice(text="Still here.")))
    await stage.stop()
    await stage.react("ben", ballot, "👍")
    asked, answered, reactions = asyncio.Event(), asyncio.Event(), chat.reactions

    async def hanging(*arguments):
        asked.set()
        if hasattr(stage, "env"):  # simcord must be told, or its login waits for this.
            await stage.env.external_wait(answered.wait(), reason="The recount hangs.")
        await answered.wait()
        return await reactions(*arguments)

    monkeypatch.setattr(chat, "reactions", hanging)
    async with asyncio.timeout(30):
        await stage.start()
    await until(lambda: asked.is_set() and "Still here." in all_text(stage.thread()))
    assert await accepting(stage) == 0
    answered.set()
    await stage.settle()
    assert await accepting(stage) == 1


async def accepting(stage):
    return await stage.context.read(1, lambda scope: scope.debate.tally.counts["accept"])


@pytest.mark.quick_on_both
async def test_a_vote_closes_while_a_hanging_model_holds_every_slot(stage):
    await start(stage, "--depth quick --pause 0")
    await stage.react("ben", saying(stage.thread(), "Ruling:"), "👍")
    await stage.worker.stop()
    stage.worker = Worker(stage.context, Beat(list(stage.context.chats)), {**SLOTS, Lane.JOB: 1})
    stage.worker.start()
    stage.model.gate.clear()
    calls = len(stage.model.calls)
    await stage.say("cy", "start Tabs? --sealed", in_dm=True)
    await until(lambda: len(stage.model.calls) > calls)

    await stage.command("ana", "next D-1")
    await until(lambda: "Vote closed" in all_text(stage.thread()))
    closed = saying(stage.thread(), "Vote closed").text
    assert ("accept 1" in closed, "verified" in closed) == (True, False)
