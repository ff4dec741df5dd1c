"""Erasure. A marker is planted everywhere, and then every table that the database has is searched for it."""

import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import inspect, make_url
from sqlmodel import SQLModel

from bot.cards.rendering import document, reply_card
from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import OpenForm
from bot.operations import forms
from bot.ports.chat import ChatError
from bot.rules.identity import Workspace
from bot.rules.values import ERASED
from bot.runtime.worker.erasure import apply_retention
from storage import database
from storage.vocabulary import Phase, Platform, State
from tests.standins.chat import words

MARK = "zyzzqv"
SECRET = f"The {MARK} plant made 77 faulty parts in May. The {MARK} audit was never finished at all."

NOT_ABOUT_A_TOPIC = {
    "pace",
    "nonce",
    "installation",
    "workspace",
    "setting",
    "event",
    "audit",
    "persona",
    "agent_token",
}
ERASED_BY_HAND = {"topic", "document", "form_draft", "action_post"}  # The last only locates DMs to blank.


async def stored(world, word=MARK):
    """The tables that hold `word`, as the database lists them: text indexes too."""

    def search(session):
        connection = session.connection()
        names = inspect(connection).get_table_names()
        rows = {name: connection.exec_driver_sql(f'SELECT * FROM "{name}"').all() for name in names}
        # As tuples, since a row's own repr cuts long values short.
        return {name for name in names if word in str(list(map(tuple, rows[name]))).casefold()}

    return await world.context.database.read(search)


def posted(world, word=MARK):
    return [message.text for message in world.chat.messages if word in repr(message.card).casefold()]


async def bens_part(world, topic="D-1"):
    await world.do("ben", f"evidence {topic}", files={f"{MARK}.md": SECRET})
    await world.do("ben", f"post {topic} {MARK}")
    await world.do("ben", f"ask {topic} con {MARK}?")
    await world.do("ben", f"signal {topic} conductor Psst, {MARK}")
    await world.do("ben", f"escalate {topic} Trouble with {MARK}")
    key, actor = encode(OpenForm(topic=topic, name="argue")), world.chat.actor_in("ben")
    await world.dispatcher.transact(
        actor, lambda call: forms.keep_draft(call, key, {"text": MARK}), write=True
    )
    claim = f"Nobody at {MARK} would stand for it{', and that is so' * 20}"
    await world.do(
        "ben", f'argue {topic} {claim} --why {MARK} --quote "The {MARK} plant made 77 faulty parts"'
    )


async def decided(world, question="Postgres or Redis?", flags=""):
    await world.open(f"--pro <@ben> --con <@cy> --depth quick --pause 0 {flags}", question=question)
    await bens_part(world)
    await world.do("cy", 'argue D-1 Redis is faster --quote "Redis handled 4,800 jobs a second"')
    await world.do("ana", "admin compact D-1")
    await world.do("ana", "decide D-1 pro --defer --reason Enough")


async def readable(world, *lines):
    for line in lines:
        result = await world.do("ana", line)
        assert document(result)
        assert words(reply_card(result, roomy=True))


def test_every_table_is_within_reach_of_erasure():
    """A table that holds a topic's content needs a `topic_id` or a `record_id`, or a step of its own."""
    tables = SQLModel.metadata.tables
    loose = {name for name, table in tables.items() if not {"topic_id", "record_id"} & set(table.c.keys())}
    assert loose <= NOT_ABOUT_A_TOPIC | ERASED_BY_HAND


async def test_a_forgotten_topic_is_in_no_table_and_no_post(any_world):
    world = any_world
    flags = f'--name {MARK} --language {MARK} --option "Buy {MARK}" --option "Sell {MARK}"'
    await decided(world, f"What of {MARK}?", flags)
    await world.do("ana", f"record link DR-001 The {MARK} project")
    await world.do("ana", f"record review DR-001 held --note {MARK}")
    await world.open("--depth quick --pause 0", question="Tabs or spaces?")
    assert await stored(world) >= {
        *("topic", "role", "message", "judge_view", "signal", "escalation"),
        *("document", "form_draft", "record", "edge", "record_review"),
    }
    assert posted(world)

    erased = await world.do("adm", "admin forget D-1 --confirm")
    assert (await stored(world), posted(world)) == (set(), [])
    assert "1 document also added as evidence elsewhere." in erased.beyond
    assert (await world.debate()).course.state is State.ARCHIVED
    assert (await world.debate("D-2")).ruling
    assert posted(world, "tabs or spaces")
    await readable(
        world,
        "status D-1",
        "read D-1",
        "record show DR-001 --details",
        "record list",
        "record stats",
        "list",
    )


def on_disk(world):
    """The files that hold the marker, or a piece of it as an index would. Moot is still running."""
    path = Path(make_url(world.url).database)
    return [file.name for file in (path, Path(f"{path}-wal")) if MARK[1:4].encode() in file.read_bytes()]


@pytest.mark.parametrize("what", ["DR-001", "<@ben>", "retention"])
async def test_the_sqlite_files_keep_no_trace_from_the_moment_of_erasure(world, what):
    await decided(world)
    await world.restart()  # This moves the text from the write-ahead log into the main file.
    assert "moot.db" in on_disk(world)
    if what == "retention":
        await world.advance(days=2)
        await apply_retention(world.context, timedelta(days=1))
    else:
        await world.do("adm", f"admin forget {what} --confirm", settle=False)
    assert on_disk(world) == []


@pytest.mark.parametrize("restart", [False, True])
async def test_a_trace_that_a_reader_held_on_to_goes_with_the_next_write(world, restart, monkeypatch):
    monkeypatch.setattr(database, "_READER_PATIENCE_MS", 10)
    await world.open("", question=f"Buy {MARK}?")
    with closing(sqlite3.connect(make_url(world.url).database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM topic").fetchall()
        await world.do("adm", "admin forget D-1 --confirm")
        if restart:
            await world.restart()
        backup.rollback()
        await world.open("")
        assert on_disk(world) == []


async def test_a_sealed_topic_is_erased_unseen_with_its_hidden_turn(any_world):
    await any_world.open("--pro <@ben> --con <@cy> --sealed --pause 0", question=f"Buy {MARK}?")
    await any_world.do("ana", f"role add D-1 {MARK}")
    await bens_part(any_world)
    assert "held_turn" in await stored(any_world)
    await any_world.do("adm", "admin forget D-1 --confirm")
    await any_world.advance(days=30)
    assert (await stored(any_world), posted(any_world)) == (set(), [])


async def test_a_persons_words_go_with_their_copies_and_everybody_elses_stay(any_world):
    await decided(any_world)
    await any_world.do("ben", f"record link DR-001 The {MARK} project")
    await any_world.do("adm", "admin forget <@ben> --confirm")
    assert (await stored(any_world), posted(any_world)) == (set(), [])
    assert {"message", "document", "record"} <= await stored(any_world, "4,800 jobs")
    assert posted(any_world, "redis is faster")
    await readable(any_world, "status D-1", "read D-1", "report D-1", "record show DR-001 --details")


async def test_a_debate_goes_on_after_one_of_its_people_is_forgotten(any_world):
    await any_world.open("--pro <@ben> --con <@cy> --depth quick --pause 0")
    await bens_part(any_world)
    erased = await any_world.do("adm", "admin forget <@ben> --confirm")
    await any_world.do("cy", "argue D-1 Redis is faster")
    assert (await any_world.debate()).phase in (Phase.VOTE, Phase.STALEMATE)
    assert (erased.what, await stored(any_world)) == ("what ben wrote or added, in 1 debate", set())


async def test_a_record_that_was_evidence_elsewhere_is_erased_there_too(any_world):
    await decided(any_world, f"What of {MARK}?")
    await any_world.do("adm", "admin forget <@ben> --confirm")
    await any_world.do("ana", "record review DR-001 --reopen")
    await any_world.do("adm", "admin forget D-1 --confirm")
    assert [item.title for item in (await any_world.debate("D-2")).evidence.values()] == [ERASED]
    assert "document" not in await stored(any_world)
    await any_world.do("ana", "next D-2")


async def test_a_precedent_goes_from_later_debates_with_every_quote_from_it(any_world):
    await any_world.open(f'--option "Buy {MARK}" --option Wait --depth quick --pause 0')
    await any_world.do("ana", "decide D-1 pro --reason Enough")
    await any_world.do("cy", "start Postgres or Redis? --pro <@cy> --depth quick --pause 0")
    await any_world.do("cy", f'argue D-2 We chose before --quote "Decision: Buy {MARK}"')
    await any_world.do("cy", "decide D-2 pro --reason Enough")
    await any_world.do("adm", "admin forget DR-001 --confirm")
    assert (await stored(any_world), posted(any_world)) == (set(), [])
    assert posted(any_world, "we chose before")
    [source] = (await any_world.debate("D-2")).evidence.values()
    assert (source.precedent.record, source.precedent.question) == ("DR-001", ERASED)
    assert (await any_world.do("cy", "record show DR-002")).record.question == "Postgres or Redis?"
    await readable(any_world, "status D-2", "read D-2", "report D-2", "record show DR-002 --details")


async def test_nothing_is_erased_until_an_admin_of_that_workspace_confirms(world):
    await world.open("", question=f"Buy {MARK}?")
    assert (await world.refused("ana", "admin forget D-1 --confirm")).code == "not_admin"
    elsewhere = Workspace(Platform.SLACK, "T2")
    assert (await world.refused("adm", "admin forget D-1 --confirm", workspace=elsewhere)).code == "not_found"
    await world.do("adm", "admin forget <@ana> --confirm", workspace=elsewhere)
    assert (await world.refused("adm", "admin forget 1 --confirm")).code == "bad_value"
    card = reply_card(await world.do("adm", "admin forget D-1"))
    assert ("Backups" in words(card), MARK in words(card)) == (True, False)
    assert await stored(world, "4,800 jobs")

    await world.entry.press(world.chat.actor_in("adm"), card.blocks[-1].buttons[0].action, event="")
    assert not await stored(world)


async def test_a_post_that_cannot_be_blanked_is_audited_and_tried_again_on_request(world):
    await world.open("", question=f"Buy {MARK}?")
    world.chat.troubles["edit"] = [ChatError("Slow down.", retry_after=5), ChatError("No.", permanent=True)]
    await world.do("adm", "admin forget D-1 --confirm")
    await world.advance(seconds=5)
    assert (await world.do("adm", "admin audit")).lines[0].action == "could not blank 1 post"
    assert posted(world)
    await world.do("adm", "admin forget D-1 --confirm")
    assert not posted(world)


async def test_a_rate_limit_that_names_no_wait_never_makes_blanking_give_up(world, monkeypatch):
    monkeypatch.setattr("bot.runtime.worker.delivery.MAX_FAILURES", 3)
    await world.open("", question=f"Buy {MARK}?")
    limits = 5
    world.chat.troubles["edit"] = [ChatError("Slow down.", retry_after=0)] * limits
    await world.do("adm", "admin forget D-1 --confirm")
    for _ in range(limits):
        await world.advance(seconds=1)
    assert not posted(world)


async def test_retention_erases_old_finished_topics_once_and_no_others(any_world):
    world, kept = any_world, timedelta(days=5)
    await decided(world, f"What of {MARK}?")
    await world.open("", question="Still open?")
    await world.advance(days=4)
    await apply_retention(world.context, kept)
    assert await stored(world)
    for days in (1, 6):
        await world.advance(days=days)
        await apply_retention(world.context, kept)
    await world.settle()
    assert (await stored(world), posted(world), (await world.debate("D-2")).is_open) == (set(), [], True)
    assert [(line.action, line.subject) for line in (await world.do("adm", "admin audit")).lines] == [
        ("forget (retention)", "D-1")
    ]


async def test_an_objection_that_a_record_keeps_goes_with_its_author(world):
    await world.open("--pro <@ben> --con <@cy> --judge <@dee> --rounds 3 --pause 0")
    for bens in ("Postgres is known", f"{MARK} --against C2", "Postgres is safe"):
        await world.do("ben", f"argue D-1 {bens}")
        await world.do("cy", f"argue D-1 Redis is faster than {len(bens)} jobs")
        await world.settle()
    await world.do("ana", "decide D-1 Postgres")
    record = (await world.do("ana", "record show DR-001")).record
    assert [objection.text for claim in record.standings for objection in claim.objections] == [MARK]
    await world.do("adm", "admin forget <@ben> --confirm")
    assert (await stored(world), posted(world)) == (set(), [])
