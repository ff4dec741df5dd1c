import asyncio

import pytest

from bot.cards.rendering import document, reply_card
from bot.rules.identity import Workspace
from bot.rules.records.matching import ANY_QUESTION
from storage.tables.records import VectorRow
from tests.bot.operations.records.log import decide, keep, shown
from tests.standins.chat import HOME, words
from tests.standins.embedder import WordEmbedder

DATADOG = "record add Use Datadog for monitoring --reason It pages whoever is on call --option Grafana"
IN_OTHER_WORDS = "Which observability vendor?"


async def with_model(world, embedder=None):
    world.embedder = embedder or WordEmbedder()
    await world.restart()
    return world


@pytest.fixture
async def log(any_world):
    await with_model(any_world)
    await any_world.do("ana", DATADOG)
    await any_world.do("ana", "record add Move the job queue to Postgres")
    return any_world


async def ask(world, question, name="ben", **where):
    return document(await world.do(name, f"record ask {question}", **where))


async def answers(world, question, name="ben", **where):
    return [record["id"] for record in (await ask(world, question, name, **where))["records"]]


async def test_the_answer_is_found_by_meaning_and_told_in_the_records_own_words(log):
    [found] = (await ask(log, IN_OTHER_WORDS))["records"]

    assert (found["id"], found["status"], found["by"]) == ("DR-001", "decided", "Ana")
    assert (found["decision"], found["rejected"]) == ("Use Datadog for monitoring", ["Grafana"])
    assert found["reasons"] == ["It pages whoever is on call"]
    assert "Why: It pages whoever is on call" in await shown(log, f"record ask {IN_OTHER_WORDS}")
    assert await answers(log, "Where is the offsite?") == []
    assert "No record answers that" in await shown(log, "record ask Where is the offsite?")


async def test_a_debates_answer_has_the_judges_reasons_only_if_they_were_followed(world):
    await decide(world, "Postgres for the queue?", "--rounds 1 --pause 0", choice="accept")
    ruling = (await world.do("ana", "record show DR-1")).record.ruling
    loser = "con" if ruling.winner == "pro" else "pro"
    await decide(world, "Redis for sessions?", "--rounds 1 --pause 0", choice=f"{loser} --reason Too dear")

    [followed] = (await ask(world, "Postgres queue"))["records"]
    [overridden] = (await ask(world, "Redis sessions"))["records"]
    assert followed["reasons"]
    assert followed["topic"] == "D-1"
    assert overridden["reasons"] == ["Too dear"]
    assert overridden["against"]


@pytest.mark.parametrize("fault", ["none set", "The hub is down."])
async def test_without_the_model_it_goes_by_words_and_says_so(world, fault):
    if fault != "none set":
        await with_model(world, WordEmbedder(fault=fault))
    await world.do("ana", DATADOG)

    assert await answers(world, "Why didn't we go with Grafana?") == ["DR-001"]
    assert await answers(world, IN_OTHER_WORDS) == []
    assert "by words only" in await shown(world, "record ask why did we pick Datadog?")
    assert not world.embedder or len(world.embedder.read) == 1, "A failed download is not tried at every ask."


async def test_a_question_does_not_wait_for_a_slow_download(world):
    await with_model(world)
    await world.do("ana", DATADOG)
    world.context.meaning_search.patience = 0
    world.embedder.gate.clear()

    early = await ask(world, "Why Datadog?")
    assert (early["by_meaning"], len(early["records"])) == (False, 1)
    world.embedder.gate.set()
    await world.context.meaning_search.index_all()
    assert await answers(world, IN_OTHER_WORDS) == ["DR-001"]


async def test_a_language_that_the_model_cannot_read_goes_by_words(log):
    await log.do("ana", "record add 任务队列使用哪个数据库")
    found = await ask(log, "任务队列的数据库")
    assert (found["by_meaning"], found["records"][0]["id"]) == (False, "DR-003")


async def test_the_model_is_not_loaded_while_there_is_nothing_to_find(world):
    await with_model(world)
    await world.open()
    await world.context.meaning_search.index_all()

    assert "No decisions are recorded here yet" in await shown(world, "record ask Why Datadog?")
    assert world.embedder.read == []


async def test_vectors_are_made_once_and_again_for_another_model(log):
    await log.context.meaning_search.index_all()
    await with_model(log)
    assert await answers(log, IN_OTHER_WORDS) == ["DR-001"]
    assert log.embedder.read == [ANY_QUESTION, IN_OTHER_WORDS]

    await with_model(log, WordEmbedder("another"))
    assert await answers(log, IN_OTHER_WORDS) == ["DR-001"]
    assert "Use Datadog for monitoring" in log.embedder.read
    assert [row.model.partition("#")[0] for row in await log.rows(VectorRow)] == ["another"] * 2


async def test_a_question_that_names_a_record_gets_that_one_if_it_may_be_read(log):
    log.chat.private = {"vault"}
    await log.do("ana", "record add Buy Initech", channel="vault")
    assert await answers(log, "why dr-2, and not Datadog?") == ["DR-002"]
    assert await answers(log, "why DR-003?") == await answers(log, "why DR-004?") == []


async def test_the_answer_is_the_records_card_and_a_typed_decision_keeps_its_words(world):
    await world.do("ana", "record add Drop __init__ files --reason Less to read")
    assert (await shown(world, "record ask init files")).startswith(await shown(world, "record show DR-1"))
    assert (await ask(world, "init files"))["records"][0]["decision"] == "Drop __init__ files"
    await world.open("", question="Drop __init__ files?")
    assert "before:\nDR-001 Drop __init__ files\n" in words(world.channel()[0].card)


async def test_a_replaced_record_leads_to_the_one_that_stands(log):
    for number, decision in ((3, "Go over to Honeycomb"), (4, "Go over to Sentry")):
        await log.do("ana", f"record add {decision}")
        await log.do("ana", f"record supersede DR-{1 if number == 3 else 3} DR-{number}")

    [found] = (await ask(log, IN_OTHER_WORDS))["records"]
    assert (found["status"], [newer["id"] for newer in found["superseded_by"]]) == ("superseded", ["DR-004"])
    assert "Superseded by: DR-004 Go over to Sentry" in await shown(log, f"record ask {IN_OTHER_WORDS}")
    debate = await log.open("", question=IN_OTHER_WORDS)
    assert [precedent.record for precedent in debate.precedents] == ["DR-004"]


async def test_a_precedent_is_found_by_meaning(log):
    debate = await log.open("", question="Background tasks in PostgreSQL?")
    assert [precedent.record for precedent in debate.precedents] == ["DR-002"]


async def test_hidden_records_change_no_answer_however_many_fit_better(log, monkeypatch):
    monkeypatch.setattr("bot.operations.records.ask._RATED", 2)
    log.chat.private, log.chat.external = {"vault"}, {"partners"}

    async def seen():
        results = [await log.do("ben", f"record ask {q}") for q in (IN_OTHER_WORDS, "Datadog", "Merger?")]
        return list(map(document, results)), list(map(reply_card, results))

    before = await seen()
    for number in range(10):
        await keep(log, IN_OTHER_WORDS, f"Merger {number}", channel=("vault", "partners")[number % 2])
    await decide(log, IN_OTHER_WORDS, "--sealed")
    await keep(log, IN_OTHER_WORDS, workspace=Workspace(HOME.platform, "T2"))

    assert await seen() == before
    assert "DR-011" in await answers(log, IN_OTHER_WORDS, channel="vault")

    async def nothing(_):
        pass

    await keep(log, "Merger", channel="vault")
    monkeypatch.setattr(log.context.meaning_search, "_catch_up", nothing)
    assert await seen() == before, "A hidden record that waits for its vectors is not counted."
    assert (await ask(log, "Merger", channel="vault"))["unindexed"] == 1


async def test_forgetting_a_record_erases_its_vectors(log):
    assert await answers(log, IN_OTHER_WORDS) == ["DR-001"]
    await log.do("adm", "admin forget DR-001 --confirm")

    assert len(await log.rows(VectorRow)) == 1
    assert await answers(log, IN_OTHER_WORDS) == await answers(log, "erased") == []
    assert sum(bool(row.vectors) for row in await log.rows(VectorRow)) == 1


async def test_a_record_that_is_erased_while_it_is_indexed_leaves_no_vector(any_world):
    world = await with_model(any_world)
    await ask(world, "Anything?")
    await world.do("ana", "record add Lunch at noon")
    await world.context.meaning_search.index_all()
    await world.do("ana", DATADOG)
    world.embedder.gate.clear()
    indexing = asyncio.create_task(world.context.meaning_search.index_all())
    while "Use Datadog for monitoring" not in world.embedder.read:
        await asyncio.sleep(0.005)

    await world.do("adm", "admin forget DR-002 --confirm")
    world.embedder.gate.set()
    await indexing

    assert len(await world.rows(VectorRow)) == 1
