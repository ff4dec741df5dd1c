"""Reviews, reopening and statistics."""

import pytest

from bot.cards.records import review_card
from bot.cards.rendering import document, reply_card
from bot.rules.judging.rulings import confidence_word
from tests.bot.operations.records.log import decide, graph, keep, shown
from tests.standins.chat import buttons, words

QUESTION = "Postgres or Redis?"


async def test_only_an_owner_or_admin_reviews_and_it_is_kept_beside_the_record(any_world):
    world = any_world
    await decide(world, QUESTION)
    record = (await world.do("ana", "record show DR-1")).record
    assert not buttons(reply_card(await world.do("ben", "record review DR-1")))
    for line in ("held", "--reopen"):
        assert (await world.refused("ben", f"record review DR-1 {line}")).code == "not_owner"
    assert (await world.refused("ana", "record review DR-1 --note So far")).code == "missing_value"

    await world.do("ana", "record review DR-1 HELD")
    assert (await world.do("ben", "record show DR-1")).review_on == record.review_on
    await world.advance(days=90)
    await world.do("adm", "record review DR-1 failed --note It fell over in May")

    after = await world.do("ben", "record show DR-1")
    assert [(review.outcome, review.by.key) for review in after.reviews] == [
        ("held", "ana"),
        ("failed", "adm"),
    ]
    assert (after.record, after.review_on) == (record, None)
    assert "It fell over in May" in await shown(world, "record show DR-1", "ben")


async def test_reopening_from_the_dm_debates_it_once_in_its_own_channel_with_the_record(any_world):
    world = any_world
    world.chat.private = {"vault"}
    await decide(world, QUESTION, '--option "Postgres | Redis | Neither"', channel="vault")
    card = review_card((await world.do("ana", "record show DR-1", channel=None)).record, ["notes.md"])
    assert "Changed since: notes.md" in words(card)

    owner, reopen = world.chat.actor_in("ana"), buttons(card)["Reopen"].action
    assert not (await world.entry.press(owner, reopen, event="1")).refusal
    assert (await world.entry.press(owner, reopen, event="2")).refusal.code == "duplicate"
    await world.settle()

    debate = await world.debate("D-2", channel="vault")
    assert (debate.channel, debate.question) == ("vault", QUESTION)
    assert [side.option for side in debate.sides] == ["Postgres", "Redis", "Neither"]
    assert [item.locator for item in debate.evidence.values()] == ["DR-001"]
    await world.do("ana", "decide D-2 con", channel="vault")
    assert await graph(world, "DR-1", "supports", channel="vault") == [("DR-002", 1)]


async def test_a_sealed_decision_is_reopened_sealed_and_an_import_where_it_is_asked(world):
    await decide(world, QUESTION, "--sealed")
    assert (await world.do("ana", "record review DR-1 mixed --reopen")).debate.sealed
    assert world.channel() == []

    await keep(world, "Tabs or spaces")
    assert (await world.refused("adm", "record review DR-2 --reopen", channel=None)).code == "needs_channel"
    assert (await world.do("adm", "record review DR-2 --reopen", channel="random")).debate.channel == "random"


async def test_stats_count_each_decision_once_by_its_latest_review_and_every_clash(any_world):
    world = any_world
    assert await shown(world, "record stats") == "No decisions yet."
    await decide(world, QUESTION, "--rounds 3 --pause 0", choice="accept")
    record = (await world.do("ana", "record show DR-1")).record
    await decide(world, "Tabs or spaces?", "--rounds 1 --pause 0", choice="Neither --reason Both hurt")
    await keep(world, "Imported")
    for line in ("review DR-1 held", "review DR-1 failed", "supersede DR-1 DR-2", "review DR-2 mixed"):
        await world.do("ana", f"record {line}")

    stats = document(await world.do("ben", "record stats"))
    assert {row.pop("basis"): {k: n for k, n in row.items() if n} for row in stats["outcomes"]} == {
        confidence_word(record.ruling.confidence).lower(): {"decisions": 1, "failed": 1, "superseded": 1},
        "against_ruling": {"decisions": 1, "mixed": 1},
        "no_confidence": {"decisions": 1, "unreviewed": 1},
    }
    assert sum(row["attacks"] for row in stats["attacks"]) == len(record.clashes) > 0
    assert "Departed from the ruling: 1 mixed" in await shown(world, "record stats")


@pytest.mark.parametrize("bar", "|｜")
async def test_reopening_keeps_an_option_with_a_bar_in_it_whole(world, bar):
    await world.do("ana", f'record add "Weekly {bar} daily" --option Monthly')
    debate = (await world.do("ana", "record review DR-1 --reopen")).debate
    assert list(debate.options.values()) == ["Weekly / daily", "Monthly"]
