"""Votes with no debate, by form and button, through each real adapter."""

import pytest

from tests.contract.scenes import offering, saying, through_form

TEN = [f"Place {letter}" for letter in "ABCDEFGHIJ"]


@pytest.mark.quick_on_both
async def test_a_secret_ranked_vote_with_an_approver_runs_by_form_alone(stage):
    form = await stage.command("ana", "")
    await stage.submit("ana", form, {"question": "Where?", "option": "\n".join(TEN), "depth": "ranked"})
    people = {"voter": f"{stage.mention('ben')},{stage.mention('adm')}", "approver": stage.mention("cy")}
    await through_form(stage, "ana", stage.channel()[0], "Voters…", people | {"secret": "true"})
    assert "Must approve: @cy · Asked to vote: @ben, @adm · secret ballot" in stage.channel()[0].text
    await stage.press("ana", stage.channel()[0], "Open the vote")

    twice = await through_form(
        stage, "ben", stage.dms("ben")[0], "Vote…", {"picks#1": "option3", "picks#2": "option3"}
    )
    assert "an option twice" in twice.text
    await through_form(stage, "ben", stage.dms("ben")[0], "Vote…", {"picks#2": "option10"})
    await stage.command("ana", "vote D-1 10 > 3")
    await through_form(
        stage, "cy", stage.dms("cy")[0], "Vote…", {"picks#1": "option1", "picks#2": "option10"}
    )
    assert "3 votes so far" in stage.thread()[0].text
    await stage.press("ana", stage.thread()[0], "Close vote")
    assert "Asked, and did not vote: @adm" in saying(stage.thread(), "Place J wins").text

    assert "Not decided" in (await stage.press("ana", stage.dms("ana")[-1], "Ask for approval")).text
    await stage.press("cy", saying(stage.dms("cy"), "For approval: Place J"), "Approve")
    await stage.press("ana", offering(stage.dms("ana"), "Confirm"), "Confirm")
    assert "Decided: Place J" in stage.channel()[0].text


async def test_approvals_come_by_reaction_and_by_form(stage):
    await stage.command("ana", f'start "Where?" --mode vote --ballot approval --option {" | ".join(TEN)}')
    for emoji in ("5️⃣", "🔟"):
        await stage.react("ben", stage.thread()[0], emoji)
    reply = await through_form(stage, "cy", stage.channel()[0], "Vote…", {"choice": "option2,option10"})
    assert "Place B and Place J" in reply.text
    await stage.press("ana", stage.thread()[0], "Close vote")
    assert "Place J wins, 2 votes cast" in stage.thread()[-1].text


async def test_a_secret_vote_on_a_ruling_is_one_click_and_an_objection_one_form(stage):
    named = f"--voter {stage.mention('ben')} --approver {stage.mention('cy')}"
    await stage.command("ana", f'start "Postgres or Redis?" --rounds 1 --pause 0 --secret {named}')
    assert not saying(stage.thread(), "Ruling:").reactions
    assert "Your secret vote" in (await stage.press("ben", stage.dms("ben")[0], "👍 Accept")).text
    await stage.press("cy", stage.dms("cy")[0], "👎 Reject")
    await through_form(
        stage, "cy", offering(stage.dms("cy"), "Say why…"), "Say why…", {"reason": "Clause 9."}
    )
    await through_form(stage, "ana", stage.channel()[0], "Decide…", {"reason": "Time.", "override": "Board."})
    record = (await stage.press("ana", stage.channel()[0], "Record")).text
    assert "voted to reject: “Clause 9.”" in record
    assert "“Board.”" in record


async def test_an_approver_who_has_left_cannot_be_named_and_is_passed_only_by_an_override(stage):
    line = f'start "Sign?" --mode vote --approver {stage.mention("cy")}'
    await stage.command("ana", line)
    await stage.command("ben", "vote D-1 Yes")
    await stage.remove_person("cy")
    assert (
        "is not a person in this workspace" in (await stage.command("ana", line.replace("Sign", "Buy"))).text
    )
    assert len(stage.channel()) == 1

    await stage.advance(hours=13)
    await stage.advance(hours=11)
    assert "--override" in (await stage.command("ana", "decide D-1 accept")).text
    assert len(stage.dms("cy")) == 1
    await stage.command("ana", "decide D-1 accept --override Cy has left.")
    record = (await stage.press("ana", stage.channel()[0], "Record")).text
    assert "without the approval of cy: “Cy has left.”" in record


async def test_an_approver_whose_dms_are_closed_is_asked_once_in_the_thread(stage):
    stage.close_dms("cy")
    await stage.command("ana", f'start "Sign?" --mode vote --approver {stage.mention("cy")}')
    await stage.advance(hours=13)
    assert len([seen for seen in stage.thread() if "Your approval is needed" in seen.text]) == 1
    assert stage.pinged() == {"cy"}
    assert "Yes" in (await stage.press("cy", await stage.command("cy", "inbox"), "1️⃣ Yes")).text
