"""`record list` with its filters, and `record export` for the whole log."""

import csv
import io

import pytest

from bot.cards.rendering import document, reply_card
from bot.commands.button_ids import MAX_ACTION_CHARS
from tests.bot.operations.records.log import decide, keep, shown
from tests.standins.chat import buttons, files, words


async def three_years(world):
    for day in ("2023-12-31", "2024-02-29", "2025-01-01"):
        await world.do("ana", f"record add Made on {day} --date {day}")
    await keep(world, "Undated")
    await world.do("ana", "record supersede DR-1 DR-3")


async def exported(world, flags="", name="ana", channel="general"):
    reply = await world.entry.typed(world.chat.actor_in(name, channel), f"record export {flags}", event="")
    [file] = files(reply.card).values()
    return file.content


async def table(world, flags="", **where):
    content = await exported(world, f"{flags} --format csv", **where)
    return {row["Id"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))}


async def test_days_months_years_and_statuses_choose_the_same_records_for_list_and_export(any_world):
    await three_years(any_world)
    for flags, numbers in {
        "": [4, 3, 2, 1],
        "--since 2024": [3, 2],
        "--until 2024": [2, 1],
        "--since 2024-02 --until 2024-2": [2],
        "--since 2023-12-31 --until 31.12.2023": [1],
        '--since "1 March 2024" --until today': [3],
        "--status Superseded": [1],
        "--status current": [4, 3, 2],
        "--status current --until 2024": [2],
    }.items():
        ids = [f"DR-00{number}" for number in numbers]
        listed = document(await any_world.do("ana", f"record list {flags}"))["records"]
        assert [record["id"] for record in listed] == ids, flags
        assert list(await table(any_world, flags)) == ids[::-1], flags
    assert "DR-003" in (await table(any_world, "--status superseded"))["DR-001"]["Superseded by"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("record list --since 20 January", "is in the future"),
        ("record list --since soon", "is not a date"),
        ("record list --until 2024-13", "is not a date"),
        ("record list --since 01/02/2024", "2024-02-01 or 2024-01-02"),
        ("record list --since 2025 --until 2024", "Swap them"),
        ("record list --status gone", "Choose from current"),
        ("record export --format md", "html or csv"),
        ("record export DR-1 --since 2024", "Leave out either"),
        ("record export", "no record to export"),
    ],
)
async def test_a_refusal_names_the_cause(world, line, said):
    assert said in (await world.refused("ana", line)).message


async def test_rows_open_and_pages_keep_their_filters(world):
    for number in range(23):
        await world.do("ana", f"record add Choice {number} --date 2024-03-01")
    actor = world.chat.actor_in("ben", "general")

    async def press(card, label):
        assert len(buttons(card)[label].action) <= MAX_ACTION_CHARS
        return (await world.entry.press(actor, buttons(card)[label].action, event=label)).card

    first = reply_card(await world.do("ben", "record list --since 2024 --until 2024 --status current"))
    second = await press(first, "Older")
    assert "since 2024-01-01, until 2024-12-31, current" in words(second)
    assert await press(second, "Newer") == first
    assert "DR-004 · Choice 3" in words(await press(second, "DR-004"))
    assert list(files(await press(second, "Get them as a page"))) == ["decision-log.html"]
    assert "No decision matches" in await shown(world, "record list --since 2025")
    assert "no page 9" in await shown(world, "record list --page 9")


async def test_an_export_holds_only_what_everybody_where_it_is_asked_for_may_read(any_world):
    world = any_world
    world.chat.private.add("board")
    world.chat.guests.add("gus")
    await world.do("ana", "record add Public choice", channel="random")
    before = [await exported(world, flags) for flags in ("", "--format csv")]

    await world.do("ana", "record add Private choice", channel="board")
    await world.do("ana", "record link DR-1 DR-2", channel="board")
    await world.do("ana", "record link DR-2 DR-1", channel="board")
    sealed = await decide(world, "Sealed choice?", "--sealed")
    await world.do("ana", f"record link {sealed} DR-1")

    for where in ({}, {"channel": None}, {"name": "adm"}):
        assert [await exported(world, flags, **where) for flags in ("", "--format csv")] == before
    inside = await table(world, channel="board")
    assert list(inside) == ["DR-001", "DR-002"]
    assert "DR-002" in inside["DR-001"]["What rests on it"]
    assert (await world.refused("gus", "record export")).code == "nothing_to_export"
    assert list(await table(world, sealed)) == [sealed]
    assert (await world.refused("ben", f"record export {sealed} --format html")).code == "not_found"


async def test_what_was_forgotten_is_in_no_export(world):
    await world.do("ana", "record add Stays")
    await decide(world, "Zebra or yak?")
    await world.do("adm", "admin forget D-1 --confirm")
    assert list(await table(world)) == ["DR-001"]
    assert b"Zebra" not in await exported(world)


async def test_a_row_has_each_part_of_its_record_in_a_column(world):
    await world.open_copy()
    await world.do("ana", 'decide accept --reason "One system less"')
    await world.do("ana", 'record review DR-1 mixed --note "Slow at peaks"')
    await world.do("ben", "record add Use Café Müller --reason Near --option Canteen --date 2024-05-06")
    debated, logged = (await table(world)).values()
    assert (debated["Decision"], debated["Instead of"], debated["By"]) == ("Postgres", "Redis", "Ana")
    assert debated["Why"].startswith("One system less\n")
    assert "Slow at peaks" in debated["Reviews"]
    assert "Ruling: Postgres" in debated["Ruling"]
    assert {name: cell for name, cell in logged.items() if cell} == {
        "Id": "DR-002",
        "Title": "Use Café Müller",
        "Status": "decided",
        "Date": "2024-05-06",
        "By": "Ben",
        "Decision": "Use Café Müller",
        "Why": "Near",
        "Instead of": "Canteen",
    }


async def test_share_is_offered_only_where_everybody_may_read_the_record(world):
    await world.do("ana", "record add Public choice")
    await decide(world, "Sealed choice?", "--sealed")
    for key, channel, offered in (
        ("DR-1", "random", True),
        ("DR-1", None, False),
        ("DR-2", "general", False),
    ):
        reply = await world.entry.typed(world.chat.actor_in("ana", channel), f"record show {key}", event="")
        assert ("Share" in buttons(reply.card)) is offered
