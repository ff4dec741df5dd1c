import json
import re
import threading

import pytest

from bot.ports.chat import ChatError
from tests.bot.operations.records.log import keep
from tests.standins.chat import files, words

BOTH = ["D-1-map.png", "D-1-report.html"]


async def typed(world, name, line, channel="general"):
    reply = await world.entry.typed(world.chat.actor_in(name, channel), line, event="")
    await world.settle()
    return reply


def reports(messages):
    return [message for message in messages if message.files]


async def test_a_report_goes_to_the_thread_once_for_each_state_of_the_debate(any_world):
    world = any_world
    await world.open_copy()
    for name in ("ben", "cy"):
        assert "goes to its thread" in words((await typed(world, name, "report")).card)
    [posted] = reports(world.thread())
    assert list(posted.files) == BOTH
    assert posted.files[BOTH[0]].description.startswith("Argument map of D-1")
    assert b"<mark>" in posted.files[BOTH[1]].content
    assert "The judge ruled for “Postgres”" in posted.text

    await world.do("ana", "decide accept")
    await typed(world, "ben", "report D-1")
    assert len(reports(world.thread())) == 2


async def test_a_report_that_was_interrupted_is_not_posted_twice(world):
    await world.open_copy()
    world.chat.troubles["sent"].append(ChatError("The reply was lost."))
    await typed(world, "ben", "report")
    await world.advance(seconds=5)
    assert len(reports(world.thread())) == 1


async def test_a_what_if_is_private_calls_no_model_and_leaves_the_ruling(world):
    before = await world.open_copy()
    posts, calls = len(world.chat.messages), len(world.model.calls)
    card = (await typed(world, "ben", "report --without e1")).card
    for expected in ("What if “notes.md” (E1) is wrong?", "→ fell"):
        assert expected in words(card)
    assert re.search(r"The judge ruled for “Postgres” .*\. A what-if does not", words(card))
    assert not files(card)
    assert (len(world.chat.messages), len(world.model.calls)) == (posts, calls)
    assert (await world.debate()).entries == before.entries


@pytest.mark.parametrize(
    ("flags", "name", "start"),
    [
        ("--format md", "D-1-report.md", b"# D-1"),
        ("--format MERMAID", "D-1-map.mmd", b"flowchart"),
        ("--format html", "D-1-report.html", b"<!doctype html>"),
        ("--format png --without C1", "D-1-without-C1-map.png", b"\x89PNG"),
    ],
)
async def test_one_format_goes_only_to_whoever_asked(world, flags, name, start):
    await world.open_copy("--pause 0 --rounds 1")
    [file] = files((await typed(world, "ben", f"report {flags}")).card).values()
    assert (file.name, file.content[: len(start)]) == (name, start)
    assert not reports(world.chat.messages)


async def test_a_sealed_report_reaches_only_its_members(world):
    await world.open("--sealed --pause 0 --rounds 1")
    await typed(world, "ana", "report D-1")
    assert [message.place.person for message in reports(world.chat.messages)] == ["ana"]
    for flags in ("", "--without E1", "--format md"):
        assert (await world.refused("ben", f"report D-1 {flags}")).message == "There is no D-1 here."


async def test_a_reader_from_another_channel_cannot_post_to_the_thread(world):
    world.chat.members["general"] = ["ana"]
    await world.open("--pause 0 --rounds 1")
    assert list(files((await typed(world, "ben", "report D-1", "random")).card)) == BOTH
    assert not reports(world.chat.messages)


async def test_a_hidden_turn_is_in_no_report(world):
    await world.open("--pro <@ana> --con <@ben> --pause 0")
    await world.do("ana", "argue Postgres is known")
    assert "once a round is complete" in (await world.refused("cy", "report")).message
    await world.do("ben", "argue Redis is fast")
    await world.do("ana", "argue A surprise --answer P1=Yes")
    [file] = files((await typed(world, "ben", "report --format html")).card).values()
    assert b"Redis is fast" in file.content
    assert b"surprise" not in file.content


async def test_files_are_drawn_off_the_event_loop(world, monkeypatch):
    await world.open_copy("--pause 0 --rounds 1")
    draw, threads = world.context.exporter.report, []
    monkeypatch.setattr(
        world.context.exporter,
        "report",
        lambda *given: threads.append(threading.current_thread()) or draw(*given),
    )
    await typed(world, "ben", "report")
    await typed(world, "ben", "report --format md")
    assert len(threads) == 3
    assert threading.current_thread() not in threads


async def test_a_record_is_exported_only_to_those_who_may_read_it(world):
    world.chat.private.add("board")
    await world.open("--pause 0 --rounds 1", channel="board")
    await world.do("ana", "decide accept", channel="board")
    madr = files((await typed(world, "ana", "record export dr-1", "board")).card)["DR-001.md"]
    assert b'Chosen option: "Postgres"' in madr.content
    whole = files((await typed(world, "ana", "record export D-1 --format json", "board")).card)["DR-001.json"]
    assert json.loads(whole.content)["decision"]["text"] == "Postgres"
    assert (await world.refused("ana", "record export DR-001")).code == "not_found"


async def test_an_exported_record_names_its_neighbours_but_no_hidden_one(world):
    world.chat.private.add("board")
    for number, channel in enumerate(("board", "general", "general", "general")):
        await keep(world, f"Queue {number}", channel=channel)
    for old, new in ((1, 3), (2, 3), (3, 4)):
        await world.do("adm", f"record supersede DR-{old} DR-{new}", channel="board")
    written = files((await typed(world, "ben", "record export DR-3")).card)["DR-003.md"].content
    assert b"status: superseded by ADR-0004\nsupersedes: ADR-0002\n" in written


async def test_a_report_that_cannot_be_posted_is_told_to_the_conductor_and_can_be_asked_for_again(world):
    await world.open_copy("--pause 0 --rounds 1")
    await world.do("ana", "decide accept")
    world.chat.troubles["send"] += [ChatError("The thread is locked.", permanent=True)] * 2
    await typed(world, "ben", "report D-1")
    assert "The thread is locked." in world.dms("ana")[-1].text
    await typed(world, "ben", "report D-1")
    assert len(reports(world.thread())) == 1


@pytest.mark.parametrize("mode", ["consensus", "discussion"])
async def test_a_topic_without_claims_has_no_report(world, mode):
    await world.open(f"--mode {mode} --pause 0")
    refusal = await world.refused("ana", "report D-1")
    assert (refusal.message, refusal.hint) == (f"D-1 is a {mode}, which has no claims to map.", "read D-1")


@pytest.mark.parametrize("command", ["report", "status"])
async def test_a_records_id_in_place_of_a_debates_is_explained(world, command):
    await world.open_copy()
    await world.do("ana", "decide accept")
    refusal = await world.refused("ana", f"{command} DR-001")
    assert "is a record's id" in refusal.message
    assert refusal.hint == "record show DR-001"
