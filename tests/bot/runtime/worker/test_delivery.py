"""The outbox, on a platform that fails."""

import re

from bot.operations.tasks import deadlines
from bot.ports.chat import ChatError
from storage.vocabulary import Cause

GONE = ChatError("Moot is not in the channel.", permanent=True)


def posts(world):
    return re.findall(r"note\d+", " ".join(message.text for message in world.thread()))


async def test_a_post_whose_answer_was_lost_is_found_and_not_sent_twice(any_world):
    await any_world.open_copy("")
    any_world.chat.troubles["sent"].append(ChatError("Timed out."))
    await any_world.do("ben", "post note1")
    await any_world.advance(seconds=5)
    assert posts(any_world) == ["note1"]


async def test_a_rate_limit_is_waited_out_and_keeps_the_order(any_world):
    await any_world.open_copy("")
    any_world.chat.troubles["send"].append(ChatError("Slow down.", retry_after=30))
    await any_world.do("ben", "post note1")
    await any_world.do("ben", "post note2")
    await any_world.advance(seconds=29)
    assert posts(any_world) == []
    await any_world.advance(seconds=1)
    assert posts(any_world) == ["note1", "note2"]


async def test_long_text_is_split_and_never_dropped(world):
    await world.open_copy("")
    world.chat.longest, words = 400, [f"note{n}" for n in range(120)]
    await world.do("ben", f"post {' '.join(words)}")
    assert posts(world) == words


async def test_a_closed_dm_delays_nobody_and_loses_nothing(world):
    world.chat.closed_dms.add("ben")
    debate = await world.open("--pro <@ben> --con <@cy> --sealed --pause 0")
    await world.do("ana", "signal pro Psst")
    assert any("Your opening" in message.text for message in world.dms("cy"))
    assert (await world.do("ben", "inbox")).mail[0].signals[0].text == "Psst"
    assert not debate.escalations


async def test_an_undeliverable_post_is_escalated_and_can_be_retried_days_later(world):
    await world.open_copy("")
    world.chat.troubles["send"].append(GONE)
    await world.do("ben", "post note1")
    assert [escalation.cause for escalation in (await world.debate()).escalations] == [Cause.UNDELIVERED]
    notice = world.dms("ana")[-1]
    await world.advance(days=3)
    await world.context.database.write(lambda session: deadlines.sweep(session, world.clock.now()))
    await world.press("ana", notice, "Retry")
    assert posts(world) == ["note1"]


async def test_a_thread_that_cannot_be_opened_leaves_one_card_in_the_channel(world):
    world.chat.troubles["open_thread"] = [GONE] * 50
    await world.open("")
    await world.do("ben", "post note1")
    world.chat.troubles.clear()
    await world.press("ana", world.dms("ana")[-1], "Retry")
    assert (len(world.channel()), posts(world), (await world.debate()).escalations) == (1, ["note1"], ())


async def test_the_last_posts_of_a_finished_debate_can_be_retried(world):
    await world.open_copy("")
    world.chat.troubles["send"].append(GONE)
    await world.do("ana", "end --abandon --reason note1")
    await world.press("ana", world.dms("ana")[-1], "Retry")
    assert posts(world) == ["note1"]


async def test_an_edit_whose_answer_was_lost_is_undone_when_the_card_changes_back(world, monkeypatch):
    await world.open("--depth quick --pause 0")
    await world.do("ben", "vote accept")
    edit = world.chat.edit

    async def unanswered(*arguments):
        await edit(*arguments)
        raise ChatError("Timed out.")

    with monkeypatch.context() as patch:
        patch.setattr(world.chat, "edit", unanswered)
        await world.do("ben", "vote reject")
    await world.do("ben", "vote accept")
    await world.advance(seconds=5)
    assert "accept 1" in next(message.text for message in world.thread() if "Ruling:" in message.text)


async def test_a_ballot_gets_its_reactions_though_moot_failed_just_after_posting_it(world, monkeypatch):
    async def crash(*_):
        raise RuntimeError

    with monkeypatch.context() as patch:
        patch.setattr(world.chat, "react", crash)
        await world.open("--depth quick --pause 0")
    await world.advance(seconds=5)
    assert [message.seeded for message in world.thread() if message.seeded] == [("👍", "👎", "🤷")]


async def test_a_call_that_is_retried_in_a_later_round_does_not_repeat_that_rounds_call(world, monkeypatch):
    send = world.chat.send

    async def unanswered(place, card, key):
        posted = await send(place, card, key)
        if " due: " in card.summary:
            raise ChatError("Timed out.")
        return posted

    with monkeypatch.context() as patch:
        patch.setattr(world.chat, "send", unanswered)
        await world.open("--pro <@ben> --rounds 2 --pause 0")
    await world.do("ben", "argue One store is simpler.")
    await world.advance(seconds=5)
    assert re.findall(r"Your (opening|closing)", " ".join(m.text for m in world.dms("ben"))) == [
        "opening",
        "closing",
    ]


async def test_a_dm_that_is_refused_for_good_fails_in_the_open_and_holds_up_no_other(world):
    await world.open("--sealed")
    world.chat.troubles["send"].append(ChatError("Refused.", permanent=True))
    await world.do("ana", "post note1")
    assert [escalation.cause for escalation in (await world.debate()).escalations] == [Cause.UNDELIVERED]
    await world.press("ana", world.dms("ana")[-1], "Retry")
    assert sum("note1" in message.text for message in world.dms("ana")) == 1
