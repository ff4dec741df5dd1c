"""A team that learns no command: its people only reply in the thread and click."""

import pytest

from bot.rules.topic.drafts import TurnDraft, VerdictDraft
from tests.contract.discord_stage import DiscordStage
from tests.contract.scenes import FILES, all_text, offering, saying, start, through_form
from tests.contract.slack_stage import SlackStage

LATECOMERS = ("dee", "eli", "fay", "gus", "hana")
REPLIES = {
    "ben": "I was on call in March and Postgres never paged me once. The other one woke me four times.",
    "cy": "I want Redis, because the sales launch will triple our load.",
    "dee": "+1",
    "eli": "ben is right about the pages, I covered his second week",
    "fay": "Postgres handled 9,000 jobs a second in the trial.",
    "gus": "off to lunch, back in an hour",
}
FAQ = {"on-call.md": b"The on-call rota has three people, and none of them knows Redis."}


async def hearing(stage):
    """Turn on what a platform needs to let Moot read every reply."""
    if isinstance(stage, DiscordStage):
        stage.discord.switch_message_content(on=True)
        await stage.restart()


@pytest.fixture(params=["slack", "discord", "discord without message content"])
async def team(request, sqlite_url):
    """A stage whose `remark` is written in the way that the first post asks for."""
    async with (SlackStage if request.param == "slack" else DiscordStage)(sqlite_url) as stage:
        stage.deaf = "without" in request.param
        stage.lead = f"<@{stage.backend.bot_user.id}> " if stage.deaf else ""
        stage.remark = lambda name, text, **more: stage.reply(name, stage.lead + text, **more)
        if not stage.deaf:
            await hearing(stage)
        yield stage


async def transcript(stage):
    return (await stage.command("adm", "read D-1 --limit 200")).text


async def eight_people_decide(team):
    for name in LATECOMERS:
        team.add_person(name)
    await start(team, "--pause manual --rounds 2")
    assert ("mention Moot" if team.deaf else "Replies in this thread count") in team.channel()[0].text

    posts, calls = len(team.thread()), len(team.model.calls)
    answers = {name: (await team.remark(name, text))[1].text for name, text in REPLIES.items()}
    answers["hana"] = (await team.remark("hana", "Our rota, for what it is worth", files=FAQ))[1].text
    assert "Postgres handled 900 jobs a second" in answers.pop("fay")
    assert "on-call.md (E2)" in answers.pop("hana")
    assert not any(answers.values())
    await team.press("ben", team.channel()[0], "I back Postgres")
    assert (len(team.thread()), len(team.model.calls)) == (posts, calls)

    backed = await team.press("eli", team.channel()[0], "I back Postgres")
    await through_form(team, "eli", backed, "Say why", {"text": "One system less to look after."})
    await team.press("ana", team.channel()[0], "Start")
    assert "For “Redis”, as Moot reads it:\n• @cy: “I want Redis, because" in team.channel()[0].text
    await team.press("ana", offering(team.thread(), "Continue"), "Continue")

    ruling = saying(team.thread(), "Ruling: ")
    await team.react("hana", ruling, "👍")
    await team.press("ana", ruling, "Close vote")
    await team.press("ana", offering(team.thread(), "Confirm"), "Confirm")
    card = await team.press("gus", team.channel()[0], "Record")
    assert "For “Redis”: 1 as Moot reads it" in card.text  # Or the team would look unanimous.
    return ruling, await team.press("gus", card, "Details")


@pytest.mark.quick_on_both
async def test_eight_people_who_only_reply_and_click_are_heard(team):
    ruling, record = await eight_people_decide(team)

    assert "A colleague says “I was on call in March" in all_text(team.thread())
    assert "@ben says “I was on call in March and Postgres never paged me once." in ruling.text
    assert "For “Postgres”:\n• @eli: “One system less to look after.”\n• @ben" in record.text
    assert "For “Redis”, as Moot reads it:\n• @cy: “I want Redis, because the sales" in record.text
    assert "none of them knows Redis" in team.model.calls_for(TurnDraft)[0].text
    for call in team.model.calls_for(VerdictDraft):
        heard = [remark["a_colleague_says"] for remark in call.data["remarks"]]
        assert "[name] is right about the pages, I covered his second week" in heard
        assert "+1" not in heard
    assert not team.pinged()


async def test_edits_and_deletions_are_followed_also_after_downtime(team):
    await start(team, "--pause manual")
    said = [(await team.remark("ben", f"The {n} thing that I know"))[0] for n in ("1st", "2nd", "3rd", "4th")]
    await team.edit("ben", said[0], f"{team.lead}Mended at once")
    await team.delete("ben", said[1])
    assert "Mended at once" in await transcript(team)
    assert "2nd" not in await transcript(team)

    await team.stop()
    await team.edit("ben", said[2], f"{team.lead}Mended at night")
    await team.delete("ben", said[3])
    await team.remark("cy", "Written at night", files=FAQ)
    await team.restart()
    await team.restart()

    read = await transcript(team)
    assert [read.count(words) for words in ("at once", "Mended at night", "Written at night")] == [1, 1, 1]
    assert "thing that I know" not in read
    assert "on-call.md" in team.channel()[0].text


async def test_a_seats_holder_takes_turns_by_replying_and_mends_a_hidden_one(team):
    await start(team, f"--pause 0 --rounds 2 --pro {team.mention('ben')} --con {team.mention('cy')}")
    _, offer = await team.remark("ben", "Postgres is one system less to run.")
    sent = await team.press("ben", offer, "Use this as my turn")
    assert "Your turn in D-1 is in" in sent.text

    form = await team.press("ben", sent, "Replace my turn")
    assert form.blanks["text"] == "Postgres is one system less to run."
    warned = await team.submit("ben", form, {"quote": "Postgres handled 990 jobs a second"})
    assert "unchecked" in warned.text
    await through_form(team, "ben", warned, "Mend it", {"quote": "Postgres handled 900 jobs a second"})

    offer = await team.say("cy", "Redis is five times as fast.", in_dm=True)
    assert "five times" not in await transcript(team)
    await team.press("cy", offer, "Use this as my turn")
    first, second = saying(team.thread(), "one system less"), saying(team.thread(), "five times")
    assert ("Not blind" in first.text, "Not blind" in second.text) == (True, False)
    assert "✓ E1 “Postgres handled 900" in first.text

    offer = await team.say("cy", "Speed still matters most to us.", in_dm=True)
    form = await team.press("cy", offer, "Use this as my turn")
    assert form.blanks["text"] == "Speed still matters most to us."
    assert "is in" in (await team.submit("cy", form, {"answer.P2": "Nothing."})).text


async def test_a_plain_reply_to_a_questions_dm_is_offered_as_its_answer(stage):
    await start(stage, f"--pause manual --pro {stage.mention('ben')}")
    await stage.command("cy", "ask D-1 pro Who would run it?")
    offer = await stage.say("ben", "Me", in_dm=True)
    await stage.press("ben", offer, "Use this as my answer to Q1")
    assert saying(stage.thread(), "answers Q1").text.endswith("Me")


async def test_commands_in_the_thread_are_no_remarks_even_when_it_is_read_again(stage):
    await hearing(stage)
    await start(stage, "--pause manual")
    await stage.say("ben", "signal pro the secret plan", in_dm=False)
    await stage.say("ben", "status", in_dm=False)
    await stage.restart()
    assert "@ben" not in await transcript(stage)


async def test_a_message_in_any_other_thread_stores_nothing_and_costs_no_call(stage):
    await hearing(stage)
    await stage.command("ana", 'start "Postgres or Redis?" --pause manual', files=FILES)
    before, calls = await stage.dump(but="nonce"), stage.platform_calls()  # HTTP keeps each signature.
    await stage.chatter_elsewhere("ben", ["Postgres handled 9,000 jobs a second", "quit"])
    assert (await stage.dump(but="nonce"), stage.platform_calls()) == (before, calls)


async def test_without_message_content_a_plain_reply_is_not_kept_until_the_switch_is_on(sqlite_url):
    async with DiscordStage(sqlite_url) as stage:
        await start(stage, "--pause manual")
        await stage.reply("ben", "Nobody hears this one")
        await through_form(stage, "cy", stage.channel()[0], "Add a remark", {"text": "Said by button"})
        await stage.restart()
        assert "@ben" not in await transcript(stage)
        assert "Said by button" in await transcript(stage)

        await hearing(stage)
        assert "Replies in this thread count" in stage.channel()[0].text
        assert "Nobody hears this one" not in await transcript(stage)


async def test_a_question_after_a_mention_is_kept_and_offered_and_its_deletion_leaves_no_copy(team):
    await start(team, "--pause manual")
    moot = f"<@{team.backend.bot_user.id}>" if isinstance(team, DiscordStage) else team.mention("moot")
    message, offer = await team.reply("ben", f"{moot} who feeds the zebra?")
    assert "Ask every side" in offer.buttons
    assert "says: who feeds the zebra?" in await transcript(team)
    await team.delete("ben", message)
    assert "zebra" not in await team.dump()


async def test_a_misquote_against_a_persona_is_mended_before_the_round_is_revealed(stage):
    await start(stage, f"--pause manual --rounds 2 --pro {stage.mention('ben')}")
    await stage.press("ana", stage.channel()[0], "Start")
    warned = await stage.command(
        "ben", 'argue It is fast enough --quote "Postgres handled 990 jobs a second"'
    )
    assert all(shown in warned.text for shown in ("not sent yet", "Postgres handled 900 jobs a second"))
    again = await through_form(
        stage, "ben", warned, "Mend it", {"quote": "Postgres handled 909 jobs a second"}
    )
    assert "fast enough" not in all_text(stage.thread())

    await through_form(stage, "ben", again, "Mend it", {"quote": "Postgres handled 900 jobs a second"})
    assert "✓ E1 “Postgres handled 900" in saying(stage.thread(), "@ben · opening").text
    await stage.press("ana", offering(stage.thread(), "Continue"), "Continue")
    assert "was for round 1" in (await stage.press("ben", warned, "Send it as it is")).text


async def test_a_reply_with_a_wrong_figure_is_sent_as_it_is_and_erased_after_the_decision(stage):
    await hearing(stage)
    await start(stage, f"--pause 0 --rounds 1 --pro {stage.mention('ben')}")
    message, offer = await stage.reply("ben", "Our zebra cluster takes 990 jobs a second.")
    warned = await stage.press("ben", offer, "Use this as my turn")
    assert "Not in the sources: 990" in warned.text
    await stage.press("ben", warned, "Send it as it is")
    assert "Not blind" in saying(stage.thread(), "@ben · opening").text

    assert "DR-001" in (await stage.command("ana", "decide D-1 accept")).text
    await stage.delete("ben", message)
    assert "zebra" not in await stage.dump() + all_text(stage.thread() + stage.channel())
