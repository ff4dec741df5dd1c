"""Model calls that fail, come late or are interrupted."""

import asyncio

import pytest

from bot.ports.models import ModelError
from bot.results.debates import Repeated
from bot.rules.topic.drafts import AnswerDraft, FrameDraft, GroundDraft, TurnDraft, VerdictDraft
from bot.rules.topic.transcript import Notice, Post
from bot.runtime.worker.loop import Worker
from storage.tables.topics import HeldTurnRow
from storage.tasks import LEASE, Beat
from storage.vocabulary import Cause, Phase


def changed(value, **changes):
    return value.model_copy(update=changes)


def invented_quote(turn):
    grounds = (GroundDraft(evidence="E1", quote="Zebras run the queue."),)
    return changed(turn, arguments=tuple(changed(argument, grounds=grounds) for argument in turn.arguments))


def skipped_point(turn):
    return changed(turn, answers=())


def unknown_target(turn):
    return changed(turn, attacks=(changed(turn.attacks[0], target="Zebras"),))


def failing(**how):
    def fail(_):
        raise ModelError("The model is down.", **how)

    return fail


@pytest.mark.parametrize("fault", [invented_quote, skipped_point, unknown_target])
async def test_a_bad_turn_stores_nothing_goes_back_twice_and_then_to_the_conductor(world, fault):
    await world.open_copy("--pro <@ben> --pause 0")
    world.model.script.tamper[TurnDraft] = fault
    await world.do("ben", "argue Simpler.")
    debate = await world.debate()
    assert [bool(call.data.get("problems")) for call in world.model.calls_for(TurnDraft)[1:]] == [
        False,
        True,
        True,
    ]
    assert (await world.rows(HeldTurnRow), debate.last_round) == ([], 1)
    assert [escalation.cause for escalation in debate.escalations] == [Cause.MODEL_FAILED]
    assert "Zebras" not in repr(world.chat.messages), "a rejected draft is still a blind turn"

    world.model.script.tamper.clear()
    await world.press("ana", world.dms("ana")[-1], "Retry")
    debate = await world.debate()
    assert (debate.handed_in, debate.escalations) == ({"con"}, ())


async def test_a_model_that_is_down_is_tried_again_then_named_once_and_next_retries(world):
    world.model.script.tamper[TurnDraft] = failing(transient=True)
    assert not (await world.open("--rounds 1 --pause 0")).escalations
    await world.advance(seconds=10)
    await world.advance(seconds=60)
    assert len(world.model.calls_for(TurnDraft)) == 6
    assert [notice.text for _, notice in (await world.debate()).said(Notice)] == ["The model is down."]
    world.model.script.tamper.clear()
    await world.do("ana", "next")
    assert (await world.debate()).phase is Phase.VOTE


async def test_a_shared_escalation_lasts_while_any_of_its_failures_does(world):
    await world.open_copy("--rounds 1")
    world.model.script.tamper = {TurnDraft: failing(), AnswerDraft: failing()}
    await world.do("di", "ask pro Who pays?")
    await world.do("ana", "answer Q1 [DEFERRED: later]")
    await world.do("di", "ask pro Who runs it?")
    await world.do("di", "ask con Who runs it?")
    await world.do("ana", "answer Q2 [DEFERRED: later]")
    assert len((await world.debate()).escalations) == 1
    await world.do("ana", "answer Q3 [DEFERRED: later]")
    assert not (await world.debate()).escalations


async def held_at_the_opening(world):
    await world.open_copy("--rounds 1")
    world.model.gate.clear()
    await world.do("ana", "next")
    await world.model.called(2, TurnDraft)


async def test_a_result_for_an_older_revision_is_dropped_and_work_still_due_is_done_again(any_world):
    await held_at_the_opening(any_world)
    await any_world.do("ana", "role rotate pro <@ben> --cursor head")
    await any_world.model.called(3, TurnDraft)
    any_world.model.gate.set()
    await any_world.settle()
    assert [row.role for row in await any_world.rows(HeldTurnRow)] == ["con"]


async def test_an_urgent_signal_during_a_call_makes_the_persona_write_again(world):
    await held_at_the_opening(world)
    await world.do("ana", "signal pro Mind the zebras. --priority H")
    world.model.gate.set()
    await world.settle()
    assert ["zebras" in call.text for call in world.model.calls_for(TurnDraft)] == [False, False, True]
    assert (await world.debate()).phase is Phase.VOTE


async def test_a_restart_during_a_call_resumes_it(any_world):
    await held_at_the_opening(any_world)
    await any_world.stop()
    any_world.model.gate.set()
    await any_world.restart()
    debate = await any_world.debate()
    assert (debate.phase, len(debate.turns)) == (Phase.VOTE, 2)


async def test_of_two_workers_with_the_same_task_only_the_later_lease_commits(any_world, monkeypatch):
    world = any_world
    await held_at_the_opening(world)
    second, stalled_at = Worker(world.context, Beat(list(world.context.chats))), world.clock.now()
    with monkeypatch.context() as patch:
        patch.setattr(world.worker, "_now", lambda: stalled_at)  # Or a late wake-up would renew its leases.
        world.clock.time += LEASE
        second.start()
        await world.model.called(4, TurnDraft)
    world.model.gate.set()
    for worker in (second, world.worker, second):
        await worker.idle()
    await second.stop()
    debate = await world.debate()
    assert (debate.phase, len(debate.turns), debate.escalations) == (Phase.VOTE, 2, ())
    assert len({message.key for message in world.chat.messages}) == len(world.chat.messages)


async def test_a_repeated_event_takes_effect_once_even_when_the_copies_race(any_world):
    await any_world.open_copy("")
    results = await asyncio.gather(*(any_world.do("ben", "post Hello", event="Ev1") for _ in range(4)))
    assert sum(isinstance(result, Repeated) for result in results) == 3
    assert len(list((await any_world.debate()).said(Post))) == 1


async def test_a_confidence_in_per_cent_goes_back_and_never_becomes_certainty(world):
    world.model.script.tamper[VerdictDraft] = lambda verdict: changed(verdict, confidence=55)
    debate = await world.open("--rounds 1 --pause 0")
    assert debate.ruling is None
    assert "The confidence must be from 0 to 1." in world.model.calls_for(VerdictDraft)[-1].text


async def test_a_retry_is_given_the_draft_that_was_rejected(world):
    def once(draft):
        world.model.script.tamper = {}
        return draft.model_copy(update={"options": ("Only this",)})

    world.model.script.tamper = {FrameDraft: once}
    await world.open("")
    _, retry = world.model.calls_for(FrameDraft)
    assert retry.data["rejected"]["options"] == ["Only this"]
    assert retry.data["problems"] == ["A debate needs 2 to 4 options, not 1."]
