import asyncio

from adapters.discord import interactions
from bot.runtime.chat import ChatEntry
from tests.contract.scenes import all_text, offering, saying, start


async def suggested(stage, name, words, option, typed="", **filled):
    choices = await stage.members[name].autocomplete(
        stage.general, f"debate {words}", option, typed, **filled
    )
    return [choice["value"] for choice in choices]


async def test_topics_roles_questions_and_claims_are_suggested_to_those_who_may_see_them(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    await stage.command("ben", "argue One store is simpler.")
    await stage.command("cy", "ask pro Why now?")
    assert await suggested(stage, "cy", "answer", "question") == ["Q1"]
    await start(stage, "--sealed", question="Close the Leeds office?")

    assert sorted(await suggested(stage, "ana", "status", "topic")) == ["D-1", "D-2"]
    assert await suggested(stage, "ana", "status", "topic", "leeds") == ["D-2"]
    assert await suggested(stage, "cy", "status", "topic") == ["D-1"]
    assert await suggested(stage, "cy", "ask", "role", topic="D-2") == []
    assert {"pro", "con", "judge"} <= set(await suggested(stage, "ana", "ask", "role", topic="d1"))
    assert await suggested(stage, "cy", "argue", "against", "simpler") == ["C1"]


async def test_a_long_mandatory_point_can_be_read_whole_in_the_form(stage):
    await stage.stop()
    stage.model = None
    await stage.start()
    seats = f"--pro {stage.mention('ben')} --con {stage.mention('cy')} --judge {stage.mention('adm')}"
    await start(stage, f"{seats} --pause 0")
    await stage.command("ben", "argue One store is simpler.")
    await stage.command("cy", "argue Redis is faster.")
    point = "What about the *peak* hour? " * 10 + "And then?"
    await stage.command("adm", f'judge --summary "Even." --point "pro={point}"')
    assert point in (await stage.press("ben", stage.channel()[0], "Take my turn")).text


async def test_a_form_opened_in_a_dm_is_taken_after_a_restart(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    form = await stage.press("ben", offering(stage.dms("ben"), "Take my turn"), "Take my turn")
    await stage.restart()
    await stage.submit("ben", form, {"text": "Typed while Moot restarted."})
    assert saying(stage.thread(), "Typed while Moot restarted.")


async def test_a_form_that_is_not_ready_in_time_comes_as_a_button(stage, monkeypatch):
    typed, ready = ChatEntry.typed, asyncio.Event()

    async def slow(*given, **named):
        await stage.env.external_wait(ready.wait(), reason="a slow database")
        return await typed(*given, **named)

    monkeypatch.setattr(ChatEntry, "typed", slow)
    try:
        asked = await stage.members["ana"].slash(stage.general, "debate start")
        await stage.env.advance_time(interactions.FORM_WAIT_SECONDS)  # simcord's timers wait for this.
        assert asked.deferred
    finally:
        ready.set()
    reply = await stage.answered(asked)
    assert "question" in (await stage.press("ana", reply, "Start a debate")).blanks


async def test_debate_this_takes_the_chosen_message_and_says_that_it_is_the_only_one(stage):
    await stage.members["cy"].send(stage.general, "An earlier remark.")
    chosen = await stage.members["ben"].send(
        stage.general, "Redis lost 312 invoice jobs in March.", attachments=[("trial.md", b"It ran a week.")]
    )
    draft = await stage.answered(
        await stage.members["ana"].context_menu(stage.general, "Debate this", chosen)
    )
    assert "only the chosen message" in draft.text
    await stage.press("ana", draft, "Debate it")
    assert "Redis lost 312 invoice jobs in March." in all_text(stage.thread())
    assert "trial.md" in stage.channel()[0].text
    assert "earlier remark" not in await stage.dump()


async def test_a_long_private_reply_comes_in_several_private_messages(stage):
    await start(stage, "")
    words = [f"*w{number}*" for number in range(700)]
    await stage.command("ben", f'post "{" ".join(words)}"')
    reply = await stage.command("cy", "read")
    details = reply if words[-1] in reply.text else await stage.press("cy", reply, "Details")
    assert len(details.handle) > 1
    assert [word for word in words if word not in details.text] == []


async def test_a_person_named_in_a_text_appears_by_name_and_is_not_pinged(stage):
    await start(stage, "", question=f"Should {stage.mention('ben')} lead it?")
    assert "Should @ben lead it?" in stage.channel()[0].text
    assert not stage.pinged()
