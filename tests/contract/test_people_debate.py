"""People at the table, through each real adapter."""

import pytest

from tests.contract.scenes import all_text, offering, saying, start, through_form


def seats(stage):
    return f"--pro {stage.mention('ben')} --con {stage.mention('cy')}"


@pytest.mark.quick_on_both
async def test_two_people_debate_for_three_days_through_a_missed_deadline_and_a_restart(stage):
    began = stage.clock.now()
    await start(stage, seats(stage))
    assert "Leave" in saying(stage.dms("ben"), "You have been asked to argue").buttons
    await stage.command("ana", "next D-1")

    await stage.command("ben", 'argue D-1 "One store is simpler." --quote "lost 312 invoice jobs"')
    assert "simpler" not in all_text(stage.thread()) + (await stage.command("cy", "read D-1")).text
    await stage.advance(hours=12)
    assert "Reminder" in stage.dms("cy")[-1].text
    assert "Reminder" not in all_text(stage.dms("ben"))

    await stage.stop()
    await stage.advance(hours=15)
    await stage.start()
    await stage.settle()
    await stage.press("ana", saying(stage.dms("ana"), "@cy missed the deadline"), "Extend 24 h")
    await stage.advance(hours=5)
    reply = await stage.say("cy", 'argue Redis is faster. --quote "Redis handled 9,000 jobs"', in_dm=True)
    assert "unchecked" in reply.text
    assert "Redis handled 4,800 jobs" in reply.text
    await stage.press("cy", reply, "Send it as it is")
    assert "✓ E1 “lost 312 invoice jobs”" in saying(stage.thread(), "One store is simpler.").text

    await stage.advance(seconds=20)
    assert "P1" in (await stage.command("ben", 'argue D-1 "Speed is not the limit." --against C2')).text
    await stage.command("ben", 'argue D-1 "Speed is not the limit." --against C2 --answer "P1=We batch."')
    await stage.command("cy", 'argue D-1 "Two stores fail apart." --against C1 --answer "P2=Little."')
    await stage.say("adm", "ask con Who repairs it at night?", in_dm=False)
    await through_form(stage, "cy", offering(stage.thread(), "Answer"), "Answer", {"text": "The rota."})
    await stage.advance(hours=24)

    await stage.command("ben", 'argue D-1 "Move it." --answer "P3=Less risk."')
    await stage.command("cy", 'argue D-1 "Keep it." --answer "P4=Known risk."')
    await stage.react("adm", saying(stage.thread(), "Ruling:"), "👍")
    await stage.advance(hours=24)
    await stage.press("ana", offering(stage.dms("ana"), "Confirm"), "Confirm")

    assert (stage.clock.now() - began).days == 3
    record = (await stage.command("adm", "record show DR-001 --details")).text
    assert "Postgres: @ben" in record
    assert "Redis: @cy" in record
    assert len(stage.channel()) == 1


async def test_a_refused_form_keeps_what_was_typed(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    await stage.command("cy", "signal D-1 pro Mind the March outage. --priority H")
    refused = await through_form(stage, "ben", stage.channel()[0], "Take my turn", {"text": "My long case."})
    assert "Mind the March outage." in refused.text

    await stage.press("ben", offering(stage.dms("ben"), "Mark as read"), "Mark as read")
    form = await stage.press("ben", stage.channel()[0], "Take my turn")
    assert form.blanks["text"] == "My long case."
    await stage.submit("ben", form, {"text": form.blanks["text"]})
    assert "March outage" not in all_text(stage.thread())
    assert saying(stage.thread(), "My long case.")


async def test_a_closed_dm_loses_nothing_and_delays_nobody(stage):
    stage.close_dms("ben")
    await start(stage, f"{seats(stage)} --pause 0")
    await stage.command("ana", "signal D-1 pro Lead with the outage.")
    assert not stage.dms("ben")
    assert saying(stage.dms("cy"), "Your opening")
    inbox = await stage.command("ben", "inbox")
    assert "Lead with the outage." in inbox.text
    assert "Take my turn" in inbox.buttons


async def test_a_sealed_debate_runs_by_dm_and_does_not_exist_for_others(stage):
    missing = (await stage.command("cy", "status D-1")).text
    await stage.command(
        "ana", f"start Postgres or Redis? --pro {stage.mention('ben')} --sealed --rounds 1 --pause 0"
    )
    await stage.say("ben", "argue One store is simpler.", in_dm=True)
    await stage.react("ben", saying(stage.dms("ben"), "Ruling: 🟢 Postgres"), "👍")
    assert "accept 1" in (await stage.say("ana", "status", in_dm=True)).text
    assert not stage.channel()
    assert not stage.dms("cy")
    assert (await stage.command("cy", "status D-1")).text == missing


async def test_a_turn_typed_in_a_mention_is_not_taken_and_its_author_is_warned(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    assert (
        "Everybody can read a mention" in (await stage.say("ben", "argue My secret case.", in_dm=False)).text
    )
    assert "waiting for @ben" in stage.channel()[0].text
