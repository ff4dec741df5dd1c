"""Remarks: what is kept, who hears it, and what an edit or a deletion does."""

import asyncio

import pytest

from adapters.formats.report import documents
from bot.commands.catalog.debating import Status
from bot.ports.chat import ChatError, ThreadMessage
from bot.rules.exchange import Bundle
from bot.rules.identity import Identity
from bot.rules.topic.drafts import PositionDraft, ReviewDraft, TurnDraft, VerdictDraft
from bot.rules.topic.moves import ClaimStatus
from bot.rules.topic.remarks import positions, remarks
from tests.bot.operations.exchange.test_exchange import OPERATOR, archive, take_in
from tests.standins.chat import buttons, words

PAGED = "Postgres paged the zebra rota four times. I want Postgres all the same."


async def said(world):
    return [remark.text for remark in remarks(await world.debate())]


async def ruled_on_a_remark(world, **more):
    await world.open_copy("--pause manual --rounds 1")
    key, _ = await world.reply("ben", PAGED, **more)
    await world.do("ana", "next")
    return key


def shown(world):
    return "\n".join(repr(message.card) for message in world.chat.messages)


def standing(debate):
    return [(p.who.key, p.option, p.words, p.read) for p in positions(debate)]


async def test_a_quoted_remark_verifies_nothing_and_is_never_shown_as_checked(world):
    await ruled_on_a_remark(world)
    debate = await world.debate()
    [ground] = debate.claims["C1"].move.grounds
    assert (ground.from_remark, debate.status("C1")) == (True, ClaimStatus.UNVERIFIED)
    assert debate.status("C2") is ClaimStatus.VERIFIED
    assert "✓ M" not in shown(world)
    report = await world.do("ana", "report")
    assert any("Only a colleague says" in note.text for note in report.report.facts.to_verify)
    for text in (documents.page(report.report), documents.markdown(report.report)):
        assert text.count("I want Postgres all the same") == 2  # Cited by the ruling, and as a position.
        assert "A colleague says so; no source confirms it" in text


@pytest.mark.parametrize("decided", [False, True])
@pytest.mark.parametrize("how", ["delete", "edit and delete", "forget"])
async def test_erasing_a_remark_leaves_no_copy(any_world, decided, how):
    world = any_world
    key = await ruled_on_a_remark(world, files={"rota.md": "The zebra rota has three people in it."})
    if how == "edit and delete":
        await world.reply("ben", "The zebra rota was never paged at all.", key=key)
    if decided:
        await world.do("ana", "decide accept")
    assert "zebra" in shown(world)
    await (world.do("adm", "admin forget <@ben> --confirm") if how == "forget" else world.delete(key))
    await world.restart()  # After `forget` the reply is still on the platform, and must not come back.

    assert "zebra" not in await world.dump()
    assert "zebra" not in shown(world)
    assert "all the same" not in await world.dump()
    assert standing(await world.debate()) == []


async def test_deleting_a_remark_spares_the_same_words_from_others_and_restarts_no_work(world):
    await world.open_copy("--pause manual")
    key, _ = await world.reply("ben", "Postgres handled 900 jobs a second in the trial.")
    other, _ = await world.reply("ben", "I agree with all of that")
    await world.reply("cy", "I agree with all of that")
    await world.do("ana", "next")
    await world.delete(other)
    await world.delete(key)
    debate = await world.debate()
    assert await said(world) == ["", "", "I agree with all of that"]
    assert "Postgres handled 900" in str(debate.claims) + str(await world.do("ana", "search 900 jobs"))

    key, _ = await world.reply("ben", "Nobody has quoted this one yet")
    await world.delete(key)
    assert (await world.debate()).course.revision == debate.course.revision


async def test_a_deletion_that_overtakes_its_reply_still_counts(world):
    debate = await world.open_copy("--pause manual")
    place = await world._thread_of(debate)
    await world.entry.listener.deleted(place, ["late"])

    async def read():
        return ThreadMessage("late", Identity(key="ben"), "Sent by mistake, please ignore")

    await world.entry.listener.posted(place, read)
    assert await said(world) == []


async def test_a_missed_reply_reaches_the_judge_and_a_late_one_is_marked(world):
    debate = await world.open_copy("--pause manual --rounds 1")
    world.chat.written[debate.thread]["lost"] = ThreadMessage("lost", Identity(key="ben"), PAGED)
    await world.do("ana", "next")
    assert all("zebra" in call.text for call in world.model.calls_for(VerdictDraft))
    await world.reply("cy", "This one comes after the ruling")
    assert [remark.entry.judged for remark in remarks(await world.debate())] == [True, False]


async def test_a_thread_that_cannot_be_read_loses_nothing_and_holds_up_no_ruling(world):
    await world.open_copy("--pause manual --rounds 1")
    await world.reply("ben", PAGED)
    world.chat.troubles["replies"].append(ChatError("Down."))
    await world.do("ana", "next")
    assert ((await world.debate()).ruling.winner, await said(world)) == ("pro", [PAGED])
    assert "the judge may lack some replies" in shown(world)


@pytest.mark.parametrize("by_quorum", [False, True])
async def test_a_reply_that_was_missed_during_the_vote_is_read_before_the_decision(world, by_quorum):
    await world.do("adm", f"admin settings quorum {by_quorum:d}")
    await world.open("--pause 0 --rounds 1")
    await world.do("ben", "vote accept")
    missed = ThreadMessage("r1", Identity(key="cy"), PAGED)
    world.chat.written[(await world.debate()).thread][missed.id] = missed
    await world.do("ana", "next" if by_quorum else "decide accept")
    assert ((await world.debate()).is_open, await said(world)) == (False, [PAGED])


async def test_a_reply_that_arrives_while_the_thread_is_read_is_not_taken_for_deleted(world):
    await world.open_copy("--pause manual")
    await world.reply("ben", "The first reply of all")
    asked, go_on, usual = asyncio.Event(), asyncio.Event(), world.chat.replies

    async def slowly(place, after, **how):
        found = await usual(place, after, **how)
        asked.set()
        await go_on.wait()
        return found

    world.chat.replies = slowly
    catching_up = asyncio.create_task(world.entry.connected("slack"))
    await asked.wait()
    await world.reply("cy", "The second reply of all")
    go_on.set()
    await catching_up
    assert await said(world) == ["The first reply of all", "The second reply of all"]


async def test_a_turn_hears_nothing_from_its_own_round_and_nobody_hears_a_sides_remarks(world):
    await world.open_copy("--pause manual --rounds 1 --pro <@ben> --con <@cy>")
    await world.do("ana", "next")
    await world.reply("ben", "As a neutral colleague I say llamas")
    await world.reply("di", "Ben's opening will be about zebras")
    await world.do("ana", "role rotate con persona --cursor head")
    assert "zebras" not in world.model.calls_for(TurnDraft)[0].text
    await world.do("ben", 'argue Trust me --quote "As a neutral colleague I say llamas"')
    view = world.model.calls_for(VerdictDraft)[0].data
    assert [r["a_colleague_says"] for r in view["remarks"]] == ["[name]'s opening will be about zebras"]
    assert not (await world.debate()).claims["C1"].move.grounds[0].checked


async def test_a_busy_thread_leaves_the_evidence_whole_and_silences_nobody(world):
    await world.open_copy("--pause manual --rounds 1")
    await world.reply("cy", "Our contract ends in June, remember")
    for number in range(14):
        await world.reply("ben", f"Postgres or Redis, take {number}. " + "It needs more thought. " * 45)
    await world.do("ana", "next")
    prompt = world.model.calls_for(TurnDraft)[0].data
    heard = [remark["a_colleague_says"] for remark in prompt["remarks"]]
    assert (prompt["evidence"][0]["whole"], heard[0]) == (True, "Our contract ends in June, remember")
    assert 6_000 < sum(map(len, heard)) <= 8_000


async def test_nothing_is_kept_once_the_setting_is_off_even_if_it_comes_on_again(world):
    await world.open_copy("--pause manual")
    await world.do("adm", "admin settings listen off --here")
    await world.reply("ben", PAGED)
    await world.do("adm", "admin settings listen on --here")
    await world.restart()
    assert "zebra" not in await world.dump()
    assert "Replies in this thread" not in world.channel()[0].text


@pytest.mark.parametrize("flags", ["--sealed", ""])
async def test_a_sealed_topic_and_one_begun_with_the_setting_off_do_not_listen(world, flags):
    if not flags:
        await world.do("adm", "admin settings listen off")
    assert not (await world.open(f"--pause manual {flags}")).listens
    assert "Replies in this thread" not in shown(world)


async def test_a_link_is_fetched_only_when_its_author_asks_and_a_bad_file_is_named(world):
    await world.open_copy("--pause manual")
    key, card = await world.reply("ben", "See (https://example.test/a_(b)).", files={"empty.md": ""})
    assert list(buttons(card)) == ["Add example.test/a_(b) as evidence"]
    assert "Not evidence: " in words(card)
    assert list((await world.debate()).evidence) == ["E1"]
    await world.delete(key)
    assert "example.test" not in await world.dump()


async def test_a_reading_needs_their_words_and_gives_way_to_an_edit_or_a_click(world):
    def invent(draft):
        made_up = PositionDraft(remark="M3", side="B", quote="I want Redis")
        return draft.model_copy(update={"positions": (*draft.positions, made_up)})

    await world.open_copy("--pause manual")
    world.model.script.tamper = {ReviewDraft: invent}
    key, _ = await world.reply("ben", PAGED)
    await world.reply("cy", "> I want Redis\nsays the sales team, wrongly")
    await world.reply("di", "I want Redis for the speed")
    await world.do("ana", "next")
    ben, di = (
        ("ben", "Postgres", "I want Postgres all the same."),
        ("di", "Redis", "I want Redis for the speed"),
    )
    assert standing(await world.debate()) == [(*ben, True), (*di, True)]

    await world.reply("ben", "On second thoughts, no idea.", key=key)
    assert "@ben" not in world.channel()[0].text
    await world.press("di", world.channel()[0], "I back Redis")
    assert standing(await world.debate()) == [(*di, False)]
    await world.press("di", world.channel()[0], "I back Postgres")
    await world.do("ana", "next")
    assert standing(await world.debate()) == [("di", "Postgres", "", False)]


async def test_anybody_backs_an_option_and_it_is_no_vote(world):
    await world.open_copy("--pause 0 --rounds 1")
    await world.do("ben", "post --for redis It is fast")
    await world.do("cy", "post --for 1")
    await world.do("di", "post --for con")
    await world.do("di", "post --for none")
    assert "1 for “Postgres”" in (await world.refused("di", "post --for MySQL")).message
    assert (await world.refused("di", "post")).code == "missing_value"
    debate = await world.debate()
    assert standing(debate) == [("ben", "Redis", "It is fast", False), ("cy", "Postgres", "", False)]
    assert not any(debate.tally.counts.values())
    assert not [label for label in world.channel()[0].buttons if label.startswith("I back")]


async def test_a_second_supporter_is_shown_how_to_back_the_option(world):
    await world.open_copy("--pause manual --pro <@ben>")
    refusal = await world.refused("cy", "role join pro")
    await world.do("cy", refusal.hint)
    assert standing(await world.debate())[0][:2] == ("cy", "Postgres")


async def test_a_hidden_turn_is_replaced_only_by_its_author_and_only_by_a_valid_one(world):
    await world.open_copy("--pause 0 --pro <@ben> --con <@cy>")
    await world.do("ben", "argue First", files={"own.md": "We run nine Postgres servers."})
    assert (await world.refused("ben", "argue Bad --against C9")).code == "unknown_target"
    assert (await world.refused("ana", "argue Mine --role pro --override why")).code == "already_argued"
    await world.do("ben", 'argue Second --quote "nine Postgres servers"')
    await world.do("cy", "argue Other")
    claim = (await world.debate()).claims["C1"].move
    assert (claim.text, claim.grounds[0].evidence) == ("Second", "E2")


async def test_deleting_a_reply_erases_the_turn_that_was_made_from_it(world):
    await world.open_copy("--pause 0 --pro <@ben> --con <@cy>")
    key, card = await world.reply("ben", "Go zebra, it is")
    await world.entry.press(
        world.chat.actor_in("ben"), buttons(card)["Use this as my turn"].action, event="1"
    )
    assert (await world.debate()).handed_in == {"pro"}
    await world.delete(key)
    assert "zebra" not in await world.dump()


async def test_remarks_their_quotes_and_positions_survive_export_and_import(world):
    await ruled_on_a_remark(world)
    await world.do("ana", "decide accept")
    result = await take_in(world, Bundle(archives=(await archive(world),)))
    assert (result.skipped, result.doubts) == ((), ())
    copy = (await world.dispatcher.dispatch(OPERATOR, Status(topic="D-1"))).debate
    assert copy.claims["C1"].move.grounds[0].from_remark
    assert standing(copy) == standing(await world.debate()) != []
