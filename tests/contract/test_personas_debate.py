"""A debate between personas, through each real adapter."""

import pytest

from adapters.models.claude import ClaudeModel
from tests.contract.scenes import FILES, all_text, offering, saying, start, through_form
from tests.standins.claude import ClaudeServer


async def with_claude(stage, server, key=None):
    """Swap the scripted model for the real client, talking to the stand-in."""
    await stage.stop()
    stage.model = ClaudeModel("claude-sonnet-5-6", api_key=key or server.key, base_url=server.url, retries=0)
    await stage.start()


@pytest.mark.quick_on_both
async def test_a_debate_runs_from_the_command_to_the_record(stage):
    with ClaudeServer() as server:
        await with_claude(stage, server)
        await start(stage, "")
        await stage.command("ana", "next D-1")
        assert "opening" in all_text(stage.thread())
        assert "rebuttal" not in all_text(stage.thread())
        await stage.advance(seconds=20)
        await stage.restart()
        await stage.advance(minutes=3)
        await stage.model.close()

    thread = stage.thread()
    for phase in ("opening", "rebuttal", "closing"):
        assert sum(f"· {phase}" in message.text for message in thread) == 2
    assert "✓ E1 “Postgres handled 900 jobs a second in the trial.”" in all_text(thread)
    assert "P4" in saying(thread, "Review of round 2").text
    ruling = saying(thread, "Ruling: 🟢 Postgres")
    assert ruling.reactions == ["👍", "👎", "🤷"]

    await stage.react("ben", ruling, "👍🏽")
    await stage.react("cy", ruling, "👍")
    await stage.react("adm", ruling, "👎")
    assert "accept 2 · 👎 reject 1" in saying(stage.thread(), "Ruling:").text
    await stage.advance(hours=24)
    assert "DR-001" in (await stage.command("ana", "decide D-1 accept")).text

    record = await stage.command("cy", "record show DR-001 --details")
    assert "Decision: Postgres" in record.text
    assert "accept 2 · 👎 reject 1" in record.text
    assert "claude-sonnet-5-6" in record.text
    assert "DR-001" in (await stage.command("cy", "record list")).text
    [status] = stage.channel()
    assert "Decided: Postgres" in status.text
    assert len(stage.thread()) <= 8 + 3 * 2
    assert not stage.pinged()


async def test_a_whole_debate_needs_nothing_typed_after_the_bare_command(stage):
    form = await stage.command("ana", "")
    await stage.submit(
        "ana", form, {"question": "Which queue?", "option": "Postgres\nRedis\nKafka"}, files=FILES
    )
    two_files = {"costs.txt": b"Redis costs more each month.", "staff.txt": b"Everybody knows Postgres."}
    await through_form(stage, "ben", stage.channel()[0], "Add evidence", {}, files=two_files)
    await through_form(stage, "ana", stage.channel()[0], "Edit options", {"option": "Postgres\nRedis"})
    await through_form(
        stage, "ana", stage.channel()[0], "Change participants", {"seat.con": stage.mention("ben")}
    )
    setup = stage.channel()[0]
    assert "costs.txt" in setup.text
    assert "Redis: @ben" in setup.text
    assert "Kafka" not in setup.text

    await stage.press("ana", setup, "Start")
    assert "waiting for @ben until" in stage.channel()[0].text
    turn = {"text": "Redis has headroom.", "quote": "Redis handled 4,800 jobs a second"}
    await through_form(stage, "ben", offering(stage.dms("ben"), "Take my turn"), "Take my turn", turn)
    assert "Wrong if" in (await stage.press("cy", saying(stage.thread(), "does better on"), "Details")).text

    await stage.restart()
    await stage.press("ana", offering(stage.thread(), "Continue"), "Continue")
    turn = {"answer.P2": "Replicas cover it.", "text": "Cost is not the limit.", "against": "C1"}
    await through_form(stage, "ben", stage.channel()[0], "Take my turn", turn)
    await through_form(stage, "cy", stage.channel()[0], "Ask", {"role": "pro", "text": "And at the peak?"})
    assert "answers Q1" in all_text(stage.thread())
    await stage.press("ana", stage.channel()[0], "Continue")
    await through_form(
        stage, "ben", stage.channel()[0], "Take my turn", {"answer.P4": "Little.", "text": "Stay."}
    )

    await stage.react("cy", saying(stage.thread(), "Ruling:"), "👍")
    await stage.press("ana", saying(stage.thread(), "Ruling:"), "Close vote")
    await stage.press("ana", offering(stage.dms("ana"), "Confirm"), "Confirm")
    [status] = stage.channel()
    assert "Decided: Postgres" in status.text
    assert "accept 1" in (await stage.press("ben", status, "Record")).text


async def test_a_judge_that_prefers_the_first_position_gives_a_stalemate_and_a_vote_by_option(stage):
    stage.model.script.first_position = True
    await start(stage, "--depth quick --pause 0")
    ballot = saying(stage.thread(), "too close to call")
    assert ballot.reactions == ["1️⃣", "2️⃣", "🤷"]
    assert "Add a round" in saying(stage.dms("ana"), "no ruling").buttons

    await stage.react("ben", ballot, "2️⃣")
    await stage.command("ana", "next D-1")
    await stage.press("ana", offering(stage.dms("ana"), "Confirm"), "Confirm")
    assert "Decided: Redis" in stage.channel()[0].text


async def test_reactions_count_whether_or_not_moot_was_there_to_see_them(stage):
    await start(stage, "--depth quick --pause 0")
    ruling = saying(stage.thread(), "Ruling:")
    await stage.react("ana", ruling, "👎")
    await stage.react("ana", ruling, "👍")
    await stage.react("ben", ruling, "👎")
    await stage.stop()
    await stage.react("ben", ruling, "👎", added=False)
    await stage.react("cy", ruling, "👍🏿")
    await stage.react("adm", ruling, "👍")
    await stage.react("adm", ruling, "👎")
    await stage.start()
    await stage.advance(hours=24)
    assert "accept 2 · 👎 reject 0 · 🤷 abstain 1" in saying(stage.thread(), "Vote closed").text


async def test_a_second_click_or_an_old_button_does_nothing_and_says_why(stage):
    await start(stage, "")
    setup = stage.channel()[0]
    assert "conductor" in (await stage.press("ben", setup, "Start")).text
    await stage.press("ana", setup, "Start")
    posted = len(stage.thread())
    assert "out of date" in (await stage.press("ana", setup, "Start")).text
    assert len(stage.thread()) == posted


async def test_the_thread_names_a_models_failure_and_next_retries(stage):
    with ClaudeServer() as server:
        await with_claude(stage, server, key="wrong")
        await start(stage, "--depth quick --pause 0")
        assert "ANTHROPIC_API_KEY" in stage.thread()[-1].text
        await stage.model.close()
        await with_claude(stage, server)
        for trouble, cause in (("refusal", "refused"), ("max_tokens", "cut off"), ("down", "Claude API")):
            server.always = trouble
            await stage.command("ana", "next D-1")
            await stage.advance(seconds=10)
            await stage.advance(seconds=60)
            assert cause in stage.thread()[-1].text
        server.always = None
        await stage.command("ana", "next D-1")
        await stage.model.close()
    assert saying(stage.thread(), "Ruling: 🟢 Postgres")
