"""Logging a decision and asking why, through each real adapter."""

from tests.contract.scenes import all_text


async def test_a_decision_is_logged_by_form_asked_about_in_private_and_shared(stage):
    form = await stage.press("ana", await stage.command("ana", "help"), "Record a decision")
    typed = {"decision": "Use Datadog", "reason": "It pages <!channel> @everyone at night"}
    assert "DR-001" in (await stage.submit("ana", form, typed)).text

    await stage.converse([("ana", "Morning!")])
    asked = await stage.say("ben", "why did we pick Datadog?", in_dm=False)
    assert typed["reason"] in asked.text
    assert "Debate it anyway" in asked.buttons
    assert "Datadog" not in all_text(stage.thread())

    assert "Shared DR-001" in (await stage.press("ben", asked, "Share")).text
    shared = stage.thread()[-1]
    assert typed["reason"] in shared.text
    assert not stage.pinged()
    assert "Use Datadog" in (await stage.press("ana", shared, "Open DR-001")).text
