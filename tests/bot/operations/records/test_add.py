import pytest

from bot.cards.rendering import document
from bot.runtime.chat_lines import Via
from tests.bot.operations.records.log import found, shown
from tests.bot.runtime.test_offers import press, say

DATADOG = (
    "record add Use Datadog for monitoring --reason It has the on-call integration we need "
    "--option Self-hosted Grafana --option New Relic --date 2024-03-01"
)


async def test_a_logged_decision_has_its_reasons_and_no_debate(any_world):
    added = await any_world.do("ana", DATADOG)

    assert document(added)["id"] == "DR-001"
    record = document(await any_world.do("ben", "record show DR-001"))
    assert record["decision"]["text"] == record["title"] == "Use Datadog for monitoring"
    assert record["decision"]["reason"] == "It has the on-call integration we need"
    assert list(record["options"].values())[1:] == ["Self-hosted Grafana", "New Relic"]
    assert record["date"] == "2024-03-01"
    assert (record["topic"], record["ruling"], record["vote"]) == (None, None, None)
    assert not record["participants"]
    card = await shown(any_world, "record show DR-001")
    assert "Vote" not in card
    assert "Debate" not in card


async def test_it_is_visible_as_its_channel_is(world):
    await world.do("ana", "record add Pay the ransom", channel="secret")
    await world.do("ana", "record add Never pay a ransom")

    assert await found(world, "ransom", "ben") == ["DR-002"]
    assert sorted(await found(world, "ransom", channel="secret")) == ["DR-001", "DR-002"]


@pytest.mark.parametrize("line", ["We go with Figma", "record add We go with Figma"])
async def test_from_a_dm_it_is_logged_only_for_the_whole_workspace_and_only_if_asked(world, line):
    offered = await say(world, line, Via.DM, where=None)
    assert (await world.do("ben", "record list")).records == ()
    await press(world, offered, "Record it for the whole workspace", channel=None)
    assert (await world.do("ben", "record show DR-1")).record.decision.text == "We go with Figma"


async def test_a_shared_channel_cannot_write_to_the_whole_workspaces_log(world):
    world.chat.external = {"partners"}
    assert (await world.refused("ana", f"{DATADOG} --everyone", channel="partners")).code == "needs_channel"


@pytest.mark.parametrize(
    ("rest", "said"),
    [
        ("Go --date 01/02/2024", "could be 2024-02-01 or 2024-01-02"),
        ("Go --date 2999-01-01", "is in the future"),
        ("Go --date 20 January", "is in the future (2030-01-20)"),
        ("Go --date soonish", "is not a date"),
        ("...", "The decision is missing"),
        ("Go " + " ".join(f"--option way {n}" for n in range(11)), "the limit is 10"),
    ],
)
async def test_bad_input_is_refused_and_takes_no_number(world, rest, said):
    assert said in (await world.refused("ana", f"record add {rest}")).message
    assert (await world.do("ana", "record add Go")).record.id == "DR-001"


async def test_the_form_keeps_what_was_typed_until_it_is_right(world):
    ana = world.chat.actor_in("ana", "general")
    form = (await world.entry.typed(ana, "record add", event="1")).form
    typed = {"decision": "Use Datadog", "reason": "Paging", "option": "Grafana\n\ngrafana\nNew Relic"}

    refused = await world.entry.submit(ana, form.action, typed | {"date": "soonish"}, event="2")
    assert refused.refusal.field == "date"
    for _ in range(2):  # The platform may send one submission twice.
        await world.entry.submit(ana, form.action, {"date": "yesterday"}, event="3")

    assert len((await world.do("ana", "record list")).records) == 1
    record = (await world.do("ana", "record show DR-001")).record
    assert list(record.options.values()) == ["Use Datadog", "grafana", "New Relic"]
    assert (world.clock.now().date() - record.decided_at.date()).days == 1


@pytest.mark.parametrize(
    ("zone", "typed", "day"),
    [
        ("UTC", "last Friday", "Friday 2030-01-04"),
        ("UTC", "two weeks ago", "Monday 2029-12-24"),
        ("UTC", "yesterday", "Sunday 2030-01-06"),
        ("Pacific/Honolulu", "yesterday", "Saturday 2030-01-05"),
    ],
)
async def test_a_day_in_words_is_read_in_the_askers_zone_and_shown_back(world, zone, typed, day):
    await world.do("adm", f"admin settings time_zone {zone}")
    assert f"Decided on {day}" in await shown(world, f"record add Use Figma --date {typed}")
    [listed] = (await world.do("ana", f"record list --since {day} --until yesterday")).records
    assert listed.id == "DR-001"


async def test_rejected_options_can_share_one_value_as_a_debates_do(world):
    added = await world.do("ana", "record add Figma --option Sketch | Adobe XD")
    assert list(added.record.options.values()) == ["Figma", "Sketch", "Adobe XD"]


async def test_forgetting_a_person_names_the_records_that_they_logged(any_world):
    await any_world.do("ana", DATADOG)
    await any_world.do("ben", "record add Lunch at noon")
    assert "DR-002, which they logged" in await shown(any_world, "admin forget <@ben>", "adm")
