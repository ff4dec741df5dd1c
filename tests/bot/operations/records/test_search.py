"""Ranked search, precedents, and who may come across a record."""

from sqlalchemy import delete, update

from bot.cards.rendering import document, reply_card
from bot.commands.catalog.debating import Search
from bot.rules.identity import Workspace
from storage.tables.content import RecordRow
from tests.bot.operations.records.log import decide, found, keep, precedents
from tests.standins.chat import HOME


async def test_search_forgives_case_accents_order_and_plurals_and_puts_titles_first(any_world):
    world = any_world
    await keep(world, "Retry policy of the job queue")
    await keep(world, "Backups", "The queue keeps one job for each retention policy.")
    await keep(world, "Café opening hours in Zürich")
    await keep(world, "我们应该把任务队列迁移到新数据库吗？")
    await keep(world, "Политика хранения журналов")
    await keep(world, "Job queue")

    assert await found(world, "QUEUES jobs") == ["DR-006", "DR-001", "DR-002"]
    assert await found(world, "policies for queueing") == ["DR-001", "DR-002"]
    assert await found(world, "job queue retries on Sundays") == ["DR-001"]
    assert await found(world, "zurich cafes") == ["DR-003"]
    assert await found(world, "数据库 队列") == await found(world, "库") == ["DR-004"]
    assert await found(world, "ЖУРНАЛОВ политика") == ["DR-005"]
    assert await found(world, "ckup") == ["DR-002"]
    assert await found(world, "zurich backups") == []


async def test_whatever_is_typed_stays_text(any_world):
    odd = [
        'a "b" OR c*',
        "it's !x & (y | z):*",
        "NEAR(up, down) ^top",
        "100%_\\ /",
        "terms: -{x}",
        "🙂🙂🙂",
        "'''",
    ]
    for text in odd:
        await keep(any_world, f"Title {text}")
    for number, text in enumerate(odd, 1):
        result = await any_world.dispatcher.dispatch(any_world.chat.actor_in("ana"), Search(text=text))
        assert [hit.id for hit in result.hits] == [f"DR-00{number}"], text


async def test_a_huge_record_is_kept_and_found(any_world):
    await keep(any_world, "Glossary", " ".join(["x" * 5000, *(f"entry{n}" for n in range(25_000))]))
    assert await found(any_world, "entry77 glossary") == ["DR-001"]


async def test_the_indexes_follow_rows_that_are_changed_or_deleted(any_world):
    await keep(any_world, "Secret merger")
    await keep(any_world, "Secret recipe")

    def erase(session):
        session.exec(update(RecordRow).filter_by(number=1).values(folded="gone", subject="gon", terms="gon"))
        session.exec(delete(RecordRow).filter_by(number=2))

    await any_world.context.database.write(erase)
    await keep(any_world, "Lunch")  # SQLite gives it the deleted row's id.
    assert await found(any_world, "secret") == []
    assert await found(any_world, "gone") == ["DR-001"]


async def test_a_precedent_settled_the_same_question_and_still_stands(any_world):
    world = any_world
    await keep(world, "Move the job queue to Postgres")
    await keep(world, "Write our own deployment tool")
    await keep(world, "Adopt Kubernetes")
    await keep(world, "任务队列使用哪个数据库")
    await keep(world, "Keep the job queue on Redis")

    assert await precedents(world, "Should our job queues run on PostgreSQL?") == ["DR-001", "DR-005"]
    assert await precedents(world, "Should we use Kubernetes?") == ["DR-003"]
    assert await precedents(world, "任务队列要不要换数据库？") == ["DR-004"]
    for unrelated in (
        "Move billing to Postgres?",
        "Write our own survey tool?",
        "数据库备份多久一次？",
        "Should we?",
    ):
        assert await precedents(world, unrelated) == [], unrelated
    await world.do("adm", "record supersede DR-1 DR-5")
    assert await precedents(world, "Should our job queues run on PostgreSQL?") == ["DR-005"]


async def test_a_precedent_is_only_what_every_reader_of_the_new_debate_may_read(any_world):
    world, question = any_world, "Job queue on Postgres?"
    world.chat.private, world.chat.external, world.chat.guests = {"vault"}, {"partners"}, {"gus"}
    await keep(world, question)
    await decide(world, question, channel="vault")
    await keep(world, question, "Theirs.", channel="partners")
    await decide(world, question, "--sealed")

    assert await precedents(world, question) == ["DR-001"]
    assert await precedents(world, question, channel="vault") == ["DR-002", "DR-001"]
    assert await precedents(world, question, channel="partners") == ["DR-003"]
    assert await precedents(world, question, "gus") == []
    for channel in ("vault", None):
        assert await precedents(world, question, channel=channel, sealed=True) == ["DR-001"]
    assert await precedents(world, question, channel="partners", sealed=True) == []


async def test_hidden_records_change_nothing_that_another_channel_sees(any_world):
    world, question = any_world, "Job queue on Postgres?"
    world.chat.private, world.chat.external = {"vault"}, {"partners"}
    public = await keep(world, question, channel="general")
    other = await keep(world, "Hire a DBA")

    async def seen(name):
        lines = ["search postgres", "search queues job", "record list", "record stats", "record review DR-1"]
        lines += ["record show DR-1", "record show DR-2", "list --all"]
        results = [await world.do(name, line, channel="random", settle=False) for line in lines]
        documents, cards = list(map(document, results)), list(map(reply_card, results))
        refusals = [
            (await world.refused(name, f"record show DR-{n}", channel="random")).message for n in (3, 4, 5)
        ]
        return documents, cards, refusals, await precedents(world, question, name, "random")

    before = await seen("ana")
    hidden = [
        await decide(world, question, "--rounds 1 --pause 0", choice="accept", channel="vault"),
        (await keep(world, question, "Ours.", channel="vault", after=[public])).id,
        await decide(world, question, channel="partners"),
        await decide(world, question, "--sealed"),
    ]
    await keep(world, question, workspace=Workspace(HOME.platform, "T2"))
    for key in hidden:
        await world.do("ana", f"record link DR-1 {key}", channel=None)
        await world.do("ana", f"record link {key} {other.id}", channel=None)
        await world.do("adm" if key == "DR-004" else "ana", f"record review {key} failed", channel=None)

    assert await seen("ana") == before
    assert sorted(await found(world, "queues job", channel=None)) == ["DR-001", *hidden]
    assert (await world.do("ana", "record stats", channel=None)).records == 6


async def test_a_guest_sees_only_their_own_channels_imports(any_world):
    any_world.chat.guests = {"gus"}
    await keep(any_world, "For everybody")
    await keep(any_world, "For this channel", channel="general")
    assert [line.id for line in (await any_world.do("gus", "record list")).records] == ["DR-002"]
    assert document(await any_world.do("ana", "record show DR-1"))["date"] is None
