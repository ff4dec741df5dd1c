"""Sign by Friday 17:00, and legal must sign off: a deadline, an approver, an objection and actions."""

from datetime import UTC, datetime

from tests.contract.discord_stage import DiscordStage
from tests.contract.scenes import FILES, all_text, offering, saying, through_form

MONDAY = datetime(2030, 1, 7, 9, tzinfo=UTC)
FRIDAY_IN_BERLIN = datetime(2030, 1, 11, 16, tzinfo=UTC)


def reminders(stage, name):
    return [seen for seen in stage.dms(name) if "Reminder" in seen.text]


async def test_the_friday_case(stage):
    ben, cy, adm = map(stage.mention, ("ben", "cy", "adm"))
    assert stage.clock.now() == MONDAY
    await stage.lives_in("ana", "Europe/Berlin")
    named = f"--approver {cy} --voter {ben} --voter {adm}"
    line = f'start "Postgres or Redis?" --pause 0 --by "Friday 17:00" {named}'
    opened = await stage.command("ana", line, files=FILES)
    closes = stage.moment(FRIDAY_IN_BERLIN)
    assert f"Deadline: {closes}" in opened.text
    assert f"closes {closes}" in stage.channel()[0].text
    assert [f"Open until {closes}" in all_text(stage.dms(name)) for name in ("ben", "cy", "adm")] == [
        True
    ] * 3

    # Ben votes at once. By Wednesday evening, halfway, the other two have not.
    await stage.press("ben", stage.dms("ben")[0], "👍 Accept")
    await stage.advance(days=2)
    assert not reminders(stage, "cy")
    await stage.restart()
    await stage.advance(hours=4)
    assert [len(reminders(stage, name)) for name in ("ben", "cy", "adm")] == [0, 1, 1]

    # Legal objects, and a passer-by's vote changes nothing about that.
    await stage.press("cy", stage.dms("cy")[-1], "👎 Reject")
    await through_form(
        stage, "cy", offering(stage.dms("cy"), "Say why…"), "Say why…", {"reason": "Clause 9."}
    )
    await stage.react("ana", saying(stage.thread(), "Ruling:"), "👍")

    # Moot is down when the deadline comes.
    await stage.advance(days=2, hours=2, minutes=59)
    assert "closes" in stage.channel()[0].text
    told = len(stage.dms("ana"))
    await stage.stop()
    await stage.advance(minutes=2)
    await stage.restart()
    [deadline] = stage.dms("ana")[told:]
    for words in ("the vote is closed", "Did not vote: @adm", "@cy voted to reject: “Clause 9.”"):
        assert words in deadline.text
    assert [len(stage.dms(name)) for name in ("ben", "adm")] == [1, 2]
    assert "not counted" in (await stage.command("adm", "vote D-1 accept")).text

    # Neither silence nor one click decides it.
    assert "Confirm" not in deadline.buttons + stage.channel()[0].buttons
    blocked = await through_form(stage, "ana", deadline, "Decide…", {})
    assert "Not decided" in blocked.text
    assert "Clause 9." in blocked.text
    assert "Decided" not in stage.channel()[0].text
    await through_form(stage, "ana", deadline, "Decide…", {"override": "The board has agreed."})
    assert "Decided" in stage.channel()[0].text

    # The conductor has flown to New York, and hands out the work.
    await stage.lives_in("ana", "America/New_York")
    work = {"text": "Renegotiate clause 9", "who": cy, "by": "Tuesday 17:00"}
    added = await through_form(stage, "ana", offering(stage.thread(), "Add an action"), "Add an action", work)
    assert stage.moment(datetime(2030, 1, 15, 22, tzinfo=UTC)) in added.text
    await stage.command("ana", f'record action DR-001 {ben} Sign the order --by "Wednesday 09:00 Tokyo"')
    await stage.press("ben", saying(stage.dms("ben"), "Sign the order"), "Done")
    await stage.restart()
    await stage.advance(days=4)
    assert "Renegotiate" in reminders(stage, "cy")[-1].text
    assert not reminders(stage, "ben")

    record = (await stage.press("ben", stage.channel()[0], "Record")).text
    madr = stage.sent_file(await stage.command("ben", "record export DR-001"))
    for words in ("Clause 9.", "The board has agreed.", "Renegotiate clause 9"):
        assert words in record
        assert words in madr
    assert "Asked, and never answered: adm" in madr
    assert "* [ ] A1: Renegotiate clause 9 (cy, by 2030-01-15 22:00 UTC, open)" in madr
    assert "* [x] A2: Sign the order (ben, by 2030-01-16 00:00 UTC, done)" in madr


async def test_a_deadline_is_set_by_form_and_a_doubtful_one_loses_nothing(stage):
    await stage.command("ana", 'start "Where?" --mode vote --option Rome | Oslo --pause manual')
    refused = await through_form(stage, "ana", stage.channel()[0], "Deadline…", {"by": "03/04"})
    assert "could be" in refused.text
    form = await stage.press("ana", stage.channel()[0], "Deadline…")
    assert form.blanks["by"] == "03/04"
    reply = await stage.submit("ana", form, {"by": f"<t:{FRIDAY_IN_BERLIN.timestamp():.0f}:F>"})
    assert stage.moment(FRIDAY_IN_BERLIN) in reply.text
    await stage.press("ana", stage.channel()[0], "Open the vote")
    assert f"closes {stage.moment(FRIDAY_IN_BERLIN)}" in stage.channel()[0].text


async def test_the_start_form_asks_for_a_deadline_only_if_that_costs_no_second_page(stage):
    form = await stage.command("ana", "")
    has_room = stage.context.chats.keys() == {"slack"}
    assert ("by" in form.blanks) == has_room
    assert ("a deadline in the next step" in form.text) != has_room
    by = {"by": "Friday 17:00 Berlin"}
    reply = await stage.submit("ana", form, {"question": "Where?"} | (by if has_room else {}))
    if not has_room:
        refused = await through_form(stage, "ana", reply, "Deadline…", {"by": "Friday 17:00"})
        assert "needs a time zone" in refused.text
        assert "@time" not in refused.text
        reply = await through_form(stage, "ana", refused, "Back to the form", by)
    assert stage.moment(FRIDAY_IN_BERLIN) in reply.text
    assert "Move the deadline…" in stage.channel()[0].buttons


async def test_an_approver_sees_in_the_form_what_they_object_to(stage):
    await stage.command("ana", f'start "Where?" --mode vote --approver {stage.mention("cy")}')
    await through_form(stage, "ana", stage.channel()[0], "Decide…", {"wording": "Rome", "reason": "Sun"})
    form = await stage.press("cy", offering(stage.dms("cy"), "Object…"), "Object…")
    assert "You object to “Rome”." in form.text


async def test_somebody_with_no_time_zone_is_told_of_a_picker_only_where_there_is_one(stage):
    told = (await stage.command("ana", 'start "Postgres or Redis?" --by "Friday 17:00"')).text
    assert "needs a time zone" in told
    assert ("@time" in told) is isinstance(stage, DiscordStage)
