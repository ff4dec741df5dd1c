"""Named voters and approvers, objections, the override, and a ruling that waits for an answer."""

import json

import pytest

from adapters.formats import mdan
from adapters.formats.adr import writing
from bot.cards.phrases import next_commands
from bot.cards.rendering import document, reply_card
from bot.cards.sign_off_lines import sign_off_lines
from bot.commands.catalog.debating import Decide
from bot.commands.catalog.records import ShowRecord
from bot.operations.exchange import export_bundle
from bot.rules.exchange import Bundle
from bot.rules.records.record import as_text
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Policy
from storage.vocabulary import Phase
from tests.bot.operations.exchange.test_exchange import OPERATOR, archive, reconcile, take_in
from tests.standins.chat import words

NAMED = "--rounds 1 --pause 0 --approver <@legal> --voter <@ben> --voter <@cy>"
VOTE = "start Where do we meet? --mode vote --option Oslo | Rome | Porto --approver <@legal>"


def asked(world, name, about):
    return [message for message in world.dms(name) if about in message.card.summary]


async def kept(world):
    return (await world.do("ana", "record show DR-1")).record


async def test_the_named_vote_from_a_dm_and_only_the_missing_are_reminded_once(world):
    await world.open_copy(NAMED)
    [request] = world.dms("ben")
    assert "Ruling:" in request.text
    assert "To accept is to vote for Postgres." in request.text
    await world.press("ben", request, "👍 Accept", channel=None)
    assert "Your vote: accept." in request.text
    await world.advance(hours=12)
    await world.restart()
    await world.advance(hours=11)
    assert [len(world.dms(name)) for name in ("ben", "cy", "legal")] == [1, 2, 2]
    assert "You are asked to vote." in words(reply_card(await world.do("cy", "inbox")))
    await world.advance(hours=1)
    assert not any(message.buttons for message in world.dms("cy"))


async def test_an_objection_blocks_and_the_record_holds_it_with_the_override(world):
    await world.open_copy(NAMED)
    for name, emoji in (("legal", "👎"), ("ben", "👍"), ("dee", "👍")):
        await world.react(name, world.ballot(), emoji)
    await world.do("ana", "next D-1")
    [why] = asked(world, "legal", "Why do you object?")
    form = (await world.press("legal", why, "Say why…", channel=None)).form
    await world.entry.submit(
        world.chat.actor_in("legal"), form.action, {"reason": "Clause 9 is open."}, event="e"
    )
    refusal = await world.refused("ana", "decide D-1 accept")
    assert (refusal.code, "Clause 9 is open." in refusal.message) == ("approval_needed", True)
    await world.do("ana", 'decide D-1 accept --override "The board has signed."')

    shown = await world.do("ana", "record show DR-1")
    bundle = await world.dispatcher.transact(
        world.chat.actor_in("adm"), lambda call: export_bundle.bundle(call, [])
    )
    for told in (
        words(reply_card(shown)),
        writing.write(shown.record),
        json.dumps(mdan.folder(bundle, world.clock.now())),
    ):
        for part in (
            "Legal voted to reject",
            "Clause 9 is open.",
            "without the approval of Legal",
            "The board has",
        ):
            assert part in told
    assert [who["key"] for who in document(shown)["sign_off"]["unanswered"]] == ["cy"]

    await world.do("adm", "admin forget <@legal> --confirm")
    [objection] = (await kept(world)).sign_off.objections
    assert objection.text == "[erased]"
    assert not any("Clause 9" in message.text for message in world.chat.messages)


async def test_an_approver_is_asked_again_if_something_else_is_decided(world):
    await world.do("ana", VOTE)
    await world.do("legal", "vote D-1 Oslo")
    await world.do("ana", "next D-1")
    for _ in range(2):
        refusal = await world.refused("ana", 'decide D-1 "Rome, in May" --reason Warmer.')
        await world.settle()
    assert "It has been put to Legal." in refusal.message
    [_, again] = world.dms("legal")
    assert "For approval: Rome, in May" in again.text
    await world.press("legal", again, "Approve", channel=None)
    await world.press("ana", world.dms("ana")[-1], "Confirm", channel=None)
    record = await kept(world)
    assert (record.decision.text, record.decision.reason) == ("Rome, in May", "Warmer.")
    assert ([voice.who.key for voice in record.sign_off.approved], record.sign_off.override) == (
        ["legal"],
        None,
    )


@pytest.mark.parametrize("approves", [False, True])
async def test_rewording_a_decision_keeps_the_objection_to_its_first_wording(world, approves):
    await world.do("ana", VOTE)
    await world.refused("ana", 'decide D-1 "Rome, in May" --reason Warmer.')
    await world.do("legal", 'vote D-1 reject --reason "May is the audit."')
    reworded = 'decide D-1 "Rome, in spring" --reason Warmer.'
    if approves:
        await world.refused("ana", reworded)
        await world.do("legal", "vote D-1 accept")
    await world.do("ana", f'{reworded} --override "It is booked."')

    record = await kept(world)
    label = "Also said" if approves else "Objection"
    said = "Legal did not approve an earlier proposal: “May is the audit.”"
    assert (label, said) in sign_off_lines(record.sign_off)
    assert "May is the audit." in writing.write(record)
    assert not record.sign_off.unanswered

    await world.do("adm", "admin forget <@legal> --confirm")
    assert "May is the audit" not in await world.dump()


async def test_an_approval_is_of_one_decision_and_an_old_button_gives_no_other(world):
    await world.do("ana", VOTE)
    await world.refused("ana", "decide D-1 Oslo")
    await world.settle()
    old = world.dms("legal")[-1].buttons["Approve"].action
    await world.do("legal", "vote D-1 approve")
    await world.refused("ana", "decide D-1 Rome")
    assert (await world.entry.press(world.chat.actor_in("legal"), old, event="e")).refusal
    assert (await world.refused("ana", "decide D-1 Rome")).code == "approval_needed"


async def test_voting_for_what_is_decided_approves_it_until_the_vote_is_withdrawn(world):
    await world.open_copy(NAMED)
    await world.react("legal", world.ballot(), "👍")
    await world.react("legal", world.ballot(), "👍", added=False)
    await world.refused("ana", "decide D-1 accept")
    await world.stop()
    await world.react("legal", world.ballot(), "👍")
    await world.restart()
    await world.do("ana", "decide D-1 accept")
    assert (await kept(world)).sign_off.approved[0].answer == "voted to accept"


async def test_naming_the_option_that_overrides_the_ruling_approves_it(world):
    debate = await world.open_copy(NAMED)
    other = next(role for role in debate.options if role != debate.ruling.winner)
    await world.do("legal", f"vote D-1 {other}")
    await world.do("ana", f"decide D-1 {other} --reason Safer.")
    assert not (await kept(world)).sign_off.not_approved


async def test_a_quorum_does_not_decide_without_every_approval(world):
    world.policy = Policy(quorum=2)
    await world.restart()
    await world.do("ana", VOTE)
    for name in ("ben", "cy"):
        await world.do(name, "vote D-1 2")
    await world.advance(hours=24)
    assert (await world.debate()).phase is Phase.DECISION
    assert "For approval: Rome" in world.dms("legal")[-1].text


async def test_whoever_rejects_is_asked_why_once_and_a_reason_goes_with_its_vote(world):
    await world.open_copy("--rounds 1 --pause 0")
    for added in (True, False, True):
        await world.react("ben", world.ballot(), "👎", added=added)
    assert len(world.dms("ben")) == 1
    await world.do("cy", "vote D-1 reject --reason Slow.")
    await world.do("dee", "vote D-1 reject --reason Costly.")
    await world.do("dee", "vote D-1 accept")
    assert not world.dms("cy")
    await world.do("ana", "decide D-1 accept --reason Enough.")
    assert [(voice.who.key, voice.text) for voice in (await kept(world)).sign_off.objections] == [
        ("cy", "Slow.")
    ]


async def test_an_approver_must_see_the_channel_and_cannot_be_taken_off(world):
    world.chat.private, world.chat.members = {"general"}, {"general": ["ana", "ben", "legal"]}
    assert "Cy cannot see" in (await world.refused("ana", f"{VOTE} --approver <@cy>")).message
    await world.do("ana", VOTE)
    for name, line in (
        ("ben", "role join D-1 approver"),
        ("legal", "role leave D-1"),
        ("ana", "role leave D-1 --who <@legal>"),
        ("ana", "role rotate D-1 approver <@ben> --cursor head"),
    ):
        assert "approver" in (await world.refused(name, line)).message
    await world.do("ana", "role bind D-1 voter <@ben>")
    assert "You are asked to vote." in world.dms("ben")[-1].text


async def question_to_legal(world, flags=""):
    await world.open(f"--rounds 1 --approver <@legal> {flags}")
    await world.do("ana", "ask D-1 approver Do you sign off?")
    return (await world.do("ana", "next D-1")).debate


async def test_a_ruling_waits_for_a_persons_answer_which_is_then_judged(world):
    await world.copy_of(question_to_legal)
    await world.advance(hours=3)
    assert "The ruling waits for an answer · waiting for @legal" in world.channel()[0].text
    answered = await world.do("legal", "answer D-1 Q1 I do not sign off.")
    assert answered.entry.judged
    assert (await world.debate()).ruling


async def test_the_wait_ends_at_the_questions_deadline(world):
    await world.copy_of(question_to_legal)
    await world.advance(hours=23)
    assert not (await world.debate()).ruling
    await world.advance(hours=1)
    assert (await world.debate()).ruling


async def test_the_conductor_can_jump_past_the_wait(world):
    await world.copy_of(question_to_legal)
    await world.press("ana", world.channel()[0], "Rule without it")
    assert (await world.debate()).ruling


@pytest.mark.parametrize(("ballot", "choice"), [("ranked", "2 > 1"), ("single", "2"), ("approval", "2, 3")])
async def test_the_reason_for_an_option_that_lost_is_kept_but_is_no_objection(world, ballot, choice):
    await world.do("ana", f"{VOTE} --ballot {ballot}")
    await world.do("ben", f"vote D-1 {choice} --reason Rome is warm.")
    for name in ("ana", "legal"):
        await world.do(name, "vote D-1 1")
    await world.do("ana", "decide D-1 Oslo")
    stood = (await kept(world)).sign_off
    assert (stood.objections, [voice.text for voice in stood.reasons]) == ((), ["Rome is warm."])


@pytest.mark.parametrize(("flag", "speaker"), [("", "Ben voted for Rome"), ("--secret", "a secret voter")])
async def test_a_reason_that_is_no_objection_is_found_and_exported(world, flag, speaker):
    await world.do("ana", f"{VOTE} {flag}")
    await world.do("ben", "vote D-1 2 --reason The gelato is cheap.")
    for name in ("ana", "legal"):
        await world.do(name, "vote D-1 1")
    await world.do("ana", "decide D-1 Oslo")
    found = words(reply_card(await world.do("cy", "record ask cheap gelato")))
    record = await kept(world)
    exported = writing.write(record)
    assert "DR-001" in found
    assert f"Also said: {speaker}: “The gelato is cheap.”" in exported
    assert "Also said: The gelato is cheap." in as_text(record)
    assert "ben" not in (as_text(record) + (found + exported if flag else "")).casefold()


async def test_a_vote_and_its_sign_off_survive_export_and_import(world):
    await world.do("ana", f"{VOTE} --ballot ranked")
    await world.do("legal", "vote D-1 2 > 1 --reason Nearer.")
    await world.do("ana", "decide D-1 Oslo --reason Cheaper. --override Late.")
    exported = await archive(world)
    await take_in(world, Bundle(archives=(exported,)))
    copy = (await world.dispatcher.dispatch(OPERATOR, ShowRecord(record="DR-1"))).record
    record = await kept(world)
    assert (copy.vote, copy.sign_off) == (record.vote, record.sign_off)
    assert copy.sign_off.objections[0].answer == "voted for Rome > Oslo"


async def test_an_objection_outlasts_an_import_and_a_move_to_chat(world):
    await world.open_copy(NAMED)
    await world.do("legal", "vote D-1 reject --reason Clause 9.")
    await take_in(world, Bundle(archives=(await archive(world),)))
    with pytest.raises(Refusal, match="Legal voted to reject: “Clause 9"):
        await world.dispatcher.dispatch(OPERATOR, Decide(topic="D-1", decision="accept", reason="So."))
    await world.do("adm", "admin forget D-1 --confirm")
    await reconcile(world)
    assert (await world.refused("ana", "decide D-2 accept --reason So.")).code == "approval_needed"
    await world.do("ana", "decide D-2 accept --reason So. --override Late.")
    assert [voice.text for voice in (await kept(world)).sign_off.objections] == ["Clause 9."]


@pytest.mark.parametrize("deadline", ["", '--by "in 24 hours"'])
async def test_the_conductor_is_shown_an_objection_and_is_not_offered_to_confirm(world, deadline):
    await world.open_copy(f"{NAMED} {deadline}")
    for name in ("ben", "cy"):
        await world.do(name, "vote D-1 accept")
    voted = await world.do("legal", "vote D-1 reject --reason Clause 9.")
    assert "Your reason is kept." in voted.message
    await world.advance(hours=24)
    for card in (world.channel()[0], world.dms("ana")[-1]):
        assert "Confirm" not in card.buttons
        assert "@legal voted to reject" in card.text
    assert "voted to reject: “Clause 9.”" in world.channel()[0].text
    assert 'decide D-1 accept --override "…"' in next_commands(await world.debate())
    await world.do("adm", "admin forget <@legal> --confirm")
    assert not any("Clause 9" in message.text for message in world.chat.messages)
    await world.do("legal", "vote D-1 accept")
    assert all("Confirm" in card.buttons for card in (world.channel()[0], world.dms("ana")[-1]))
