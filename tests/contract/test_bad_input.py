"""Bad input gets a private error and loses nothing, through each real adapter."""

import pytest

from tests.contract.scenes import all_text, saying, start

PINGS = "<!channel> @everyone @here <!subteam^S1> <@&1>"


async def test_a_question_that_is_empty_or_too_long_opens_nothing(stage):
    assert "question is missing" in (await stage.command("ana", 'start "?"')).text
    assert "2,000" in (await stage.command("ana", f'start "{"why " * 750}"')).text
    assert not stage.channel()


async def test_a_channel_that_moot_cannot_post_in_is_named_and_nothing_is_opened(stage):
    reply = await stage.command("ana", 'start "Postgres or Redis?"', invited=False)
    assert "Moot" in reply.text
    assert "Opened" not in reply.text
    assert "No debate is open" in (await stage.command("ana", "list")).text


async def test_a_repeated_event_takes_effect_once(stage):
    await start(stage, "")
    await stage.repeat()
    assert len(stage.channel()) == 1


@pytest.mark.quick_on_both
async def test_nobodys_text_pings_or_becomes_markup(stage):
    stage.model.script.inject = f"{PINGS} {stage.mention('ben')} *bold* [x](http://a.example)"
    await start(stage, '--option "Yes | No" --depth quick --pause 0', question=f"Tell {PINGS}?")
    assert "<!channel>" in stage.channel()[0].text
    assert "*bold* [x](http://a.example)" in saying(stage.thread(), "opening").text
    assert not stage.pinged()


async def test_text_longer_than_a_message_is_split_and_never_dropped(stage):
    await start(stage, "")
    words = [f"<w{number}>" for number in range(800)]
    await stage.command("ben", f'post D-1 "{" ".join(words)}"')
    shown = all_text(stage.thread())
    assert [word for word in words if word not in shown] == []


async def test_a_file_that_cannot_be_read_is_named_and_the_debate_goes_on(stage):
    files = {"empty.md": b"", "notes.txt": "Café costs rose.".encode("utf-16")}
    await stage.command("ana", 'start "Postgres or Redis?" --depth quick --pause 0', files=files)
    assert "empty.md is empty" in all_text(stage.thread())
    assert "✓ E1 “Café costs rose.”" in all_text(stage.thread())
    assert saying(stage.thread(), "Ruling:")


async def test_a_command_pasted_with_its_formatting_is_still_that_command(stage):
    await start(stage, "")
    assert "Postgres or Redis?" in (await stage.say("ana", "`/debate status D-1`", in_dm=True)).text
    assert "Everybody can read" in (await stage.say("ana", "*signal D-1 pro Psst*", in_dm=False)).text


async def test_a_decision_that_names_no_debate_closes_none_until_it_is_confirmed(stage):
    await start(stage, "--depth quick --pause 0 --web off --name queue")
    asked = await stage.command("ana", 'decide "We chose Figma" --reason "The designers know it"')
    assert "would close D-1" in asked.text
    assert "Postgres or Redis?" in (await stage.command("ana", "list")).text
    assert "DR-001" in (await stage.press("ana", asked, "Record it as a new decision")).text
    confirm = await stage.command("ana", "decide accept")
    assert "Decided D-1" in (await stage.press("ana", confirm, "Yes, decide D-1")).text


async def test_plain_words_and_a_doubtful_question_get_buttons(stage):
    assert (await stage.say("ana", "search Figma?", in_dm=True)).buttons[0] == "search Figma"
    offered = await stage.say("ana", "maybe we should move to Figma", in_dm=True)
    assert "Opened D-1" in (await stage.press("ana", offered, "Debate it here, sealed")).text
    assert not stage.channel()
