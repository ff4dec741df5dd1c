import pytest

from bot.cards.rendering import document
from bot.ports.chat import ChatError
from bot.rules.records.actions import MAX_ACTIONS
from storage.tables.records import ActionRow
from tests.bot.operations.records.log import decide, keep, shown

SIGN = "record action DR-001 <@ben> Sign the Datadog order"


@pytest.fixture
async def logged(any_world):
    """A world on Monday 7 January 2030 at 09:00 UTC, with a record that had no debate."""
    await any_world.do("ana", "record add Use Datadog")
    return any_world


async def statuses(world):
    return [action["status"] for action in document(await world.do("ana", "record show DR-001"))["actions"]]


async def test_the_owner_is_told_reminded_once_and_presses_done(logged):
    added = document(await logged.do("ana", f"{SIGN} --by Friday"))
    assert (added["record"], added["id"], added["due_on"]) == ("DR-001", "A1", "2030-01-11")
    [told] = logged.dms("ben")
    assert "@ana has given you an action · DR-001 Use Datadog" in told.text
    assert "Sign the Datadog order · by Fri 11 Jan 2030" in told.text

    await logged.advance(days=3, hours=23)
    assert len(logged.dms("ben")) == 1
    await logged.restart()
    await logged.advance(hours=1)
    assert "Reminder" in logged.dms("ben")[1].text
    await logged.advance(days=30)
    assert "Overdue" in await shown(logged, "inbox", "ben")
    for line in ("record show DR-001", "record review DR-001"):
        assert "A1 @ben: Sign the Datadog order" in await shown(logged, line, "cy")

    await logged.press("ben", told, "Done", channel=None)
    assert await statuses(logged) == ["done"]
    assert ["Undo" in message.buttons for message in logged.dms("ben")] == [True, True]
    assert "Nothing is waiting" in await shown(logged, "inbox", "ben")
    assert "Sign the" not in await shown(logged, "record review DR-001")
    await logged.press("ben", told, "Undo", channel=None)
    assert await statuses(logged) == ["open"]


async def test_what_is_done_in_time_gets_no_reminder(logged):
    await logged.do("ana", SIGN)
    await logged.do("ana", "record action DR-001 <@cy> Cancel Grafana")
    await logged.do("ben", "record done DR-001")
    await logged.advance(days=7)
    assert (len(logged.dms("ben")), len(logged.dms("cy"))) == (1, 2)


@pytest.mark.parametrize(
    "make", [lambda world: keep(world, "Use Redis"), lambda world: decide(world, "A or B?")]
)
async def test_imported_and_debated_records_take_actions_too(world, make):
    await make(world)
    await world.do("ana", SIGN)
    assert "Sign the Datadog order" in world.dms("ben")[-1].text
    assert [action["id"] for action in document(await world.do("ben", "inbox"))["actions"]] == ["A1"]


async def test_an_action_is_as_private_as_its_record(world):
    world.chat.private.add("secret")
    world.chat.members["secret"] = {"ana", "ben"}
    await world.do("ana", "record add Pay the ransom", channel="secret")
    refused = await world.refused("ana", "record action DR-001 <@cy> Buy coins", channel="secret")
    assert (refused.code, refused.field) == ("no_access", "who")
    await world.do("ana", "record action DR-001 <@ben> Buy coins", channel="secret")
    for line in ("record done DR-001 A1", "record action DR-001 me Look"):
        assert (await world.refused("cy", line)).code == "not_found"

    world.chat.members["secret"] = {"ana"}
    await world.advance(days=7)
    assert "coins" not in await shown(world, "inbox", "ben")
    assert [message.text for message in world.dms("ben")] == ["[erased]"]


@pytest.mark.parametrize("what", ["DR-001", "<@ana>"])
async def test_forget_reaches_the_action_and_its_dms(logged, what):
    await logged.do("ana", SIGN)
    await logged.do("adm", f"admin forget {what} --confirm")
    await logged.advance(days=8)
    assert [message.text for message in logged.dms("ben")] == ["[erased]"]
    assert "Sign" not in repr(await logged.rows(ActionRow))
    assert await statuses(logged) == []
    assert "Nothing is waiting" in await shown(logged, "inbox", "ben")


async def test_forgetting_a_debate_reaches_its_records_actions(world):
    await decide(world, "A or B?")
    await world.do("ana", SIGN)
    await world.do("adm", "admin forget D-1 --confirm")
    assert world.dms("ben")[-1].text == "[erased]"
    assert (await world.refused("ana", SIGN)).code == "not_found"


async def test_an_interrupted_dm_is_not_sent_twice_and_a_failed_one_can_be_retried(logged):
    logged.chat.troubles["sent"].append(ChatError("The answer was lost."))
    await logged.do("ana", SIGN)
    await logged.advance(minutes=1)
    assert len(logged.dms("ben")) == 1

    logged.chat.troubles["send"].append(ChatError("No.", permanent=True))
    await logged.do("ana", "record action DR-001 <@cy> Cancel Grafana")
    assert "DR-001" in await shown(logged, "admin workers", "adm")
    await logged.do("adm", "admin workers retry")
    assert len(logged.dms("cy")) == 1


async def test_a_closed_dm_loses_nothing(logged):
    logged.chat.closed_dms.add("ben")
    await logged.do("ana", SIGN)
    assert "Sign the Datadog order" in await shown(logged, "inbox", "ben")


async def test_bad_input_is_refused_and_changes_nothing(logged):
    await logged.do("ana", SIGN)
    for name, line, code in [
        ("ana", f"{SIGN} --by yesterday", "bad_value"),
        ("ana", f"{SIGN} --by 03/04", "bad_value"),
        ("ana", "record action DR-001 Sign the order", "unknown_person"),
        ("ana", "record action DR-001 <@ben>", "missing_value"),
        ("ana", "record action DR-002 <@ben> Sign", "not_found"),
        ("ana", "record done DR-001 A2", "not_found"),
        ("ana", "record done DR-001", "not_found"),
        ("cy", "record done DR-001 A1", "not_owner"),
    ]:
        assert (await logged.refused(name, line)).code == code, line
    assert await statuses(logged) == ["open"]
    await logged.do("ana", "record done DR-001 a1 --drop")
    assert await statuses(logged) == ["dropped"]


async def test_a_record_holds_only_so_many(world):
    await world.do("ana", "record add Use Datadog")
    for _ in range(MAX_ACTIONS):
        await world.do("ana", SIGN, settle=False)
    assert (await world.refused("ana", SIGN)).code == "too_many"


async def test_the_review_dm_lists_what_is_still_open(world):
    await decide(world, "A or B?")
    await world.do("ana", SIGN)
    await world.advance(days=91)
    assert "Open actions: A1 @ben: Sign the Datadog order" in world.dms("ana")[-1].text
