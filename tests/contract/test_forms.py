"""The forms that a plain debate does not need, through each real adapter."""

import pytest

from tests.contract.scenes import all_text, offering, saying, start, through_form


@pytest.mark.quick_on_both
async def test_what_is_behind_more_is_done_by_form(stage):
    await start(stage, f"--pro {stage.mention('ben')} --pause 0")
    more = await stage.press("ana", stage.channel()[0], "More…")
    for label, values in {
        "Post": {"text": "Budget is fixed.", "to": "pro"},
        "Send a signal": {"who": "pro", "text": "Mention backups.", "suggest": "true"},
        "Add evidence": {"source": "Backups take an hour."},
        "Escalate": {"text": "This drags."},
        "Redirect or add rounds": {"note": "Mind the cost.", "rounds": "1"},
    }.items():
        await through_form(stage, "ana", more, label, values)
    assert "Round 1 of 4" in stage.channel()[0].text
    assert "Mention backups." in all_text(stage.dms("ben"))
    assert "Mark as handled" in saying(stage.dms("ana"), "This drags.").buttons

    turn = {"text": "It is easy to restore.", "quote": "Backups take an hour", "credit": "S2"}
    await through_form(stage, "ben", stage.channel()[0], "Take my turn", turn)
    for words in ("Budget is fixed.", "Mind the cost.", "✓ E2", "Suggested by @ana"):
        assert words in all_text(stage.thread())

    ending = await stage.press("ana", more, "End")
    await through_form(stage, "ana", ending, "Abandon…", {"reason": "No longer needed."})
    assert "No longer needed." in stage.channel()[0].text


async def test_a_person_rules_a_side_dissents_and_the_conductor_decides_by_form(stage):
    await start(stage, f"--pro {stage.mention('ben')} --judge {stage.mention('cy')} --rounds 1 --pause 0")
    await through_form(stage, "ben", stage.channel()[0], "Take my turn", {"text": "One store is simpler."})
    ruling = {"option": "too-close", "reason": "Both would do."}
    await through_form(stage, "cy", offering(stage.dms("cy"), "Give my ruling"), "Give my ruling", ruling)
    await through_form(stage, "ben", stage.channel()[0], "Dissent", {"text": "Simplicity was ignored."})
    await through_form(
        stage, "adm", await stage.press("adm", stage.channel()[0], "More…"), "Vote", {"choice": "con"}
    )
    await through_form(
        stage, "ana", stage.channel()[0], "Decide…", {"decision": "con", "review": "2031-01-01"}
    )

    card = await stage.press("ben", stage.channel()[0], "Record")
    record = (await stage.press("ben", card, "Details")).text
    for words in ("Decision: Redis", "Simplicity was ignored.", "2031-01-01"):
        assert words in record
