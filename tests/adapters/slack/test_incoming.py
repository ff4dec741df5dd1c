import asyncio
from datetime import timedelta

from adapters.slack import incoming
from tests.contract.scenes import FILES, all_text, saying, start, through_form
from tests.contract.slack_stage import GENERAL, UNINVITED
from tests.standins.slack.server import DOWN, REPLY_DROPPED


async def test_a_buttons_reply_is_private_and_leaves_the_message_as_it_was(stage):
    await start(stage, "--depth quick --pause 0")
    before, turn = all_text(stage.thread()), saying(stage.thread(), "opening")
    reply = await stage.press("cy", turn, "Details")
    assert (reply.handle["type"], reply.handle["thread_ts"]) == ("ephemeral", turn.handle["thread_ts"])
    assert all_text(stage.thread()) == before


async def test_a_private_reply_in_a_thread_is_an_ephemeral_message_and_only_then_a_response(stage):
    await start(stage, "--depth quick --pause 0")
    turn = saying(stage.thread(), "opening")
    for faults, ways in (
        ([], ["chat.postEphemeral"]),
        (["not_in_channel"], ["chat.postEphemeral", "respond"]),
    ):
        stage.slack.faults["chat.postEphemeral"], before = faults, len(stage.slack.calls)
        reply = await stage.press("cy", turn, "Details")
        assert [way for way in stage.slack.calls[before:] if way in ("chat.postEphemeral", "respond")] == ways
        assert reply.handle["type"] == "ephemeral"


async def test_a_reply_falls_back_to_an_ephemeral_message_and_then_to_the_dm(stage):
    stage.slack.faults["respond"] = ["expired_url"] * 2
    assert (await stage.command("ana", "list")).handle["type"] == "ephemeral"
    stage.slack.faults["chat.postMessage"] = [REPLY_DROPPED]
    await stage.command("ana", "list", invited=False)
    assert ["No debate is open" in dm.text for dm in stage.dms("ana")] == [True]


async def test_a_reply_longer_than_a_response_url_allows_arrives_whole(stage, monkeypatch):
    whole = await stage.command("ana", "help start")
    monkeypatch.setattr("adapters.slack.blocks._MESSAGE_CHARS", 250)
    in_parts = await stage.command("ana", "help start")
    assert ("respond", "used_url") in stage.slack.refusals
    words = "".join(in_parts.text.replace("/debate", "").split())
    assert words == "".join(whole.text.replace("/debate", "").split())


async def test_a_form_that_missed_its_trigger_comes_as_a_button(stage):
    stage.slack.trigger_life = timedelta(0)
    reply = await stage.command("ana", "")
    stage.slack.trigger_life = timedelta(seconds=3)
    assert "question" in (await stage.press("ana", reply, "Start a debate")).blanks


async def test_a_refusal_in_time_is_shown_in_the_form_which_can_then_be_sent_only_once(stage, monkeypatch):
    monkeypatch.setattr(incoming, "FORM_PATIENCE_SECONDS", 8)
    form = await stage.submit("ana", await stage.command("ana", ""), {"question": "why " * 600})
    assert "question: The question has 2,399 characters" in form.text
    for _ in range(2):
        await stage.submit("ana", form, {"question": "Postgres or Redis?"})
    assert len(stage.channel()) == 1


async def test_a_late_refusal_has_a_button_back_to_what_was_typed(stage, monkeypatch):
    monkeypatch.setattr(incoming, "FORM_PATIENCE_SECONDS", 0)
    typed = {"question": "Which <one> & why?", "option": "Only one", "depth": "deep"}
    reply = await stage.submit("ana", await stage.command("ana", ""), typed)
    assert (await stage.press("ana", reply, "Back to the form")).blanks.items() >= typed.items()


async def test_debate_this_says_so_when_it_cannot_read_the_thread(stage):
    root = stage.slack.write("UBEN", UNINVITED, text="Shall we?")
    draft = await stage.shortcut("ana", stage.slack.write("UCY", UNINVITED, root["ts"], text="Yes."))
    assert "Only this message" in draft.text
    assert "/invite @Moot" in draft.text
    assert "/invite @Moot" in (await stage.press("ana", draft, "Debate it")).text


async def test_a_slow_model_holds_up_nobody_and_an_erasure_meanwhile_leaves_no_draft(stage):
    await stage.converse([("ben", "I want Postgres, since it never paged me.")])
    stage.model.gate.clear()
    asking = asyncio.create_task(stage.say("ana", "help us decide", in_dm=False))
    await stage.model.called(1)
    assert "Reading the conversation" in str(stage.slack.private)

    forgetting = asyncio.create_task(stage.command("adm", "admin forget <@UBEN> --confirm"))
    async with asyncio.timeout(10):
        while not any(who == "UADM" for who, _ in stage.slack.private):
            await asyncio.sleep(0.01)
    stage.model.gate.set()
    await forgetting
    assert "Ask again" in (await asking).text
    assert "never paged" not in await stage.dump()


async def test_an_apps_message_that_was_picked_becomes_evidence(stage):
    alert = stage.slack.write("UCY", GENERAL, text="Redis lost 312 jobs &amp; paged twice.", bot_id="B1")
    await stage.press("ana", await stage.shortcut("ana", alert), "Debate it")
    assert "Redis lost 312 jobs & paged twice." in all_text(stage.thread())


async def test_a_deleted_root_is_erased_though_slack_leaves_a_tombstone(stage):
    root = stage.slack.write("UBEN", GENERAL, text="Redis lost 312 invoice jobs in March.")
    reply = stage.slack.write("UCY", GENERAL, root["ts"], text="That was a bad week.")
    await stage.press("ana", await stage.shortcut("ana", reply), "Debate it")
    assert "312 invoice" in await stage.dump()
    stone = {"subtype": "tombstone", "ts": root["ts"], "text": "This message was deleted."}
    await stage.event(
        "message", subtype="message_changed", channel=GENERAL, channel_type="channel", message=stone
    )
    assert "312 invoice" not in await stage.dump()


async def test_the_home_tab_shows_what_waits_and_is_refreshed_after_acting_there(stage):
    await start(stage, f"--pro {stage.mention('ben')} --con {stage.mention('cy')} --pause 0")
    home = await stage.open_home("ben")
    assert "Postgres or Redis?" in home.text
    await through_form(stage, "ben", home, "Take my turn", {"text": "One store is simpler."})
    assert "Take my turn" not in stage.home("ben").buttons
    assert "Waiting for you" in stage.home("ben").text


async def test_a_file_sent_in_the_dm_becomes_evidence(stage):
    await stage.command("ana", 'start "Postgres or Redis?"')
    await stage.say("ana", "evidence add D-1", in_dm=True, files=FILES)
    assert "notes.md" in stage.channel()[0].text


async def test_an_exit_phrase_counts_only_in_a_debates_own_thread(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    other = stage.slack.write("UBEN", GENERAL, text="Unrelated")["ts"]
    own = stage.channel()[0].handle["ts"]
    assert not (await stage.write("ana", "quit", GENERAL, other)).text
    assert not (await stage.write("ana", "status", GENERAL, own)).text
    assert (await stage.write("ana", "End debate", GENERAL, own)).buttons


async def test_edits_bots_and_unknown_events_are_acknowledged_and_ignored(stage):
    dm = {"channel": stage.slack.dm("UANA"), "channel_type": "im", "text": "help", "ts": "1.0"}
    await stage.event("message", subtype="message_changed", **dm)
    await stage.event("message", user="UMOOT", bot_id="B1", **dm)
    unknown = stage.slack.callback({"type": "app_mention"}) | {"event": {"type": "pin_added"}}
    await stage.slack.deliver("events_api", unknown)
    await stage.settle()
    assert stage.slack.calls == ["auth.test", "apps.connections.open"]


async def test_removing_one_skin_tone_leaves_the_other_and_bots_do_not_vote(stage):
    await start(stage, "--depth quick --pause 0")
    ruling = saying(stage.thread(), "Ruling:")
    stage.slack.add_user("bot", is_bot=True)
    await stage.react("bot", ruling, "👎")
    await stage.react("ben", ruling, "thumbsup")
    await stage.react("ben", ruling, "👍🏿")
    await stage.react("ben", ruling, "👍🏿", added=False)
    assert "accept 1 · 👎 reject 0" in saying(stage.thread(), "Ruling:").text


async def test_a_person_is_told_when_slack_cannot_say_who_they_are_and_can_try_again(stage):
    stage.slack.faults["users.info"] = [DOWN]
    assert "Nothing was changed" in (await stage.command("ana", 'start "Postgres or Redis?"')).text
    assert not stage.channel()
    await start(stage, "")
