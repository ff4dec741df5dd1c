"""Importing, exporting and reconciling, on both databases."""

import json
from dataclasses import replace

import pytest

from adapters.terminal.chat import local_actor, operator
from bot.commands.catalog.admin import Forget
from bot.commands.catalog.debating import Search, Status
from bot.operations.exchange import export_bundle, import_bundle
from bot.operations.exchange.reconcile import Destination, move_to_chat
from bot.operations.outcomes import review_date
from bot.operations.transaction import ungated
from bot.rules.exchange import Archive, Bundle, objects_in
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.records.record import Record
from bot.rules.records.search_terms import TERMS_VERSION
from bot.rules.refusal import Refusal
from storage.tables.content import RecordRow
from storage.tables.records import EdgeRow
from storage.tables.topics import SignalRow
from storage.tables.work import TaskRow
from storage.tables.workspaces import AuditRow, DocumentRow
from storage.vocabulary import Platform
from tests.adapters.formats.folders import ADRS, DIALECTIC, nygard, read
from tests.bot.operations.records.log import shown
from tests.standins.chat import HOME

OPERATOR = local_actor(operator(), "general")
TO_GENERAL = Destination(HOME, "general", Identity(key="ana"))


async def take_in(world, bundle):
    return await world.dispatcher.transact(
        OPERATOR, lambda call: import_bundle.take_in(call, bundle), write=True
    )


async def archive(world, *named, channels=("general",), actor=None):
    actor = actor or Actor(HOME, Identity(key="the operator"), member_of=frozenset(channels), admin=True)
    made = await world.dispatcher.transact(actor, lambda call: export_bundle.archive(call, named))
    return Archive(**json.loads(json.dumps(vars(made))))


async def reconcile(world, *named, to=TO_GENERAL):
    moved = await world.dispatcher.transact(OPERATOR, lambda c: move_to_chat(c, to, named), write=True)
    await world.settle()
    return moved


async def decided(world, question="Postgres or Redis?", **where):
    debate = await world.open("--pause 0 --depth quick", question=question, **where)
    await world.do("ben", f"vote {debate.id} accept", **where)
    await world.do("ana", f"decide {debate.id} accept", **where)


def ids(arrivals):
    return [arrival.id for arrival in arrivals]


async def test_importing_twice_adds_nothing_and_queues_no_work(any_world, tmp_path):
    bundle = read(tmp_path / "a", ADRS) + read(tmp_path / "b", DIALECTIC)
    first, second = await take_in(any_world, bundle), await take_in(any_world, bundle)
    assert (ids(first.topics), ids(first.records)) == (["D-1"], ["DR-001", "DR-002", "DR-003"])
    assert (second.topics, second.records, len(second.skipped)) == ((), (), 4)
    assert len(await any_world.rows(EdgeRow)) == 1
    assert not await any_world.rows(TaskRow)


async def test_a_folder_that_has_moved_on_adds_only_its_news(world, tmp_path):
    await take_in(world, read(tmp_path / "a", ADRS))
    later = {
        "0002-café.md": ADRS["0002-café.md"].replace("Pending", "Rejected"),
        "0005-kafka.md": nygard("5. Queue jobs in Kafka", "Accepted\n\nSupersedes ADR-4"),
    }
    result = await take_in(world, read(tmp_path / "a", later))
    assert ids(result.records) == ["DR-004"]
    statuses = {row.number: row.status for row in await world.rows(RecordRow)}
    assert statuses == {1: "superseded", 2: "rejected", 3: "superseded", 4: "accepted"}


async def test_an_edited_adr_stays_one_record_whose_status_follows_it(any_world, tmp_path):
    title, words = "Use Postgres for the job queue", "keep every job in a table of the main database."
    draft = {"0002-queue.md": nygard(title, "Proposed", decision=f"We propose to {words}")}
    final = nygard(title.replace("Postgres", "PostgreSQL"), "Accepted", "2021-05-06", f"We will {words}")
    for number, files in enumerate((draft, {"docs/0002-queue.md": final}, draft)):
        await take_in(any_world, read(tmp_path / str(number), files))
        (row,) = await any_world.rows(RecordRow)
        assert row.status == ("proposed" if files is draft else "accepted")


async def test_a_file_is_known_again_even_if_its_decision_was_first_read_otherwise(world, tmp_path):
    (filed,) = read(tmp_path / "a", {"0002-queue.md": nygard("Use a queue")}).records
    misread = filed.record.decision.model_copy(update={"text": "![A plan](plan.png)"})
    stored = replace(filed, record=filed.record.model_copy(update={"decision": misread}))
    await take_in(world, Bundle(records=(stored,)))
    renamed = read(tmp_path / "b", {"0001-use-a-queue.md": nygard("1. Use a queue")})
    assert (await take_in(world, renamed)).records == ()


async def test_another_decision_under_a_known_file_name_is_a_new_record(world, tmp_path):
    await take_in(world, read(tmp_path / "a", {"shop/0002-queue.md": nygard("Queue in Redis")}))
    others = {
        "shop/0002-queue.md": nygard("Serve customers by ticket", decision="A machine prints numbers."),
        "mill/0002-queue.md": nygard("Queue in Kafka"),
    }
    assert len((await take_in(world, read(tmp_path / "b", others))).records) == 2


@pytest.mark.parametrize("channel", ["general", "random"])
async def test_reconciling_again_brings_that_channels_records_up_to_date(any_world, tmp_path, channel):
    world = any_world
    await take_in(world, read(tmp_path / "a", ADRS))
    await reconcile(world)
    later = ADRS | {
        "0002-café.md": ADRS["0002-café.md"].replace("Pending", "Rejected"),
        "0005-kafka.md": nygard("5. Queue jobs in Kafka", "Accepted\n\nSupersedes ADR-4"),
    }
    await take_in(world, read(tmp_path / "b", later))
    again = await reconcile(world, to=replace(TO_GENERAL, channel=channel))
    statuses = [line.status for line in (await world.do("ben", "record list")).records]
    if channel == "general":
        assert statuses == ["accepted", "superseded", "rejected", "superseded"]
        assert "which is now rejected" in again.skipped[1]
        walked = (await world.do("ben", "record show DR-004")).supersedes
        assert [node.id for node in walked.nodes] == ["DR-003", "DR-001"]
    else:
        assert statuses == ["accepted", "accepted", "proposed", "superseded"]
        assert "in another channel" in again.skipped[1]


async def test_two_projects_may_start_with_the_same_file(world, tmp_path):
    for year in (2020, 2021):
        bundle = read(tmp_path / str(year), {"0001-keep.md": nygard("Keep records", date=f"{year}-01-01")})
        assert len((await take_in(world, bundle)).records) == 1


async def test_a_circle_of_supersessions_is_reported_and_not_closed(world, tmp_path):
    files = {f"000{n}-x.md": nygard(f"Way {n}", f"Supersedes ADR-{3 - n}") for n in (1, 2)}
    result = await take_in(world, read(tmp_path / "a", files))
    assert (len(result.records), len(result.doubts), len(await world.rows(EdgeRow))) == (2, 1, 1)


async def test_an_archive_comes_back_whole_under_new_numbers(any_world, tmp_path):
    await any_world.copy_of(decided)
    await any_world.do("ana", "record link DR-001 https://example.org/runbook")
    await any_world.do("ana", "record review DR-001 held")
    original = await archive(any_world)
    await take_in(any_world, read(tmp_path / "a", ADRS) + read(tmp_path / "b", DIALECTIC))
    result = await take_in(any_world, Bundle(archives=(original,)))
    assert (ids(result.topics), ids(result.records), result.doubts) == (["D-2"], ["DR-004"], ())

    copy = await archive(any_world, "D-2", actor=OPERATOR)
    assert (len(copy.records[0]["edge"]), len(copy.records[0]["record_review"])) == (2, 1)
    assert copy.documents == original.documents != []
    for part, moved in (("topics", {"number", "thread", "platform", "binding"}), ("records", {"number"})):
        before, after = (dict(getattr(each, part)[0]) for each in (original, copy))
        after = json.loads(json.dumps(after).replace('"D-2"', '"D-1"').replace('"DR-004"', '"DR-001"'))
        assert {key for key in before if before[key] != after[key]} == moved
    assert not (await take_in(any_world, Bundle(archives=(original,)))).topics


async def test_search_terms_are_made_afresh_on_import_whatever_the_file_says(world):
    await decided(world)
    made = await archive(world)
    assert not {"terms", "terms_version"} & set(made.records[0])
    made.records[0]["terms_version"] = 999
    await take_in(world, Bundle(archives=(made,)))
    assert [row.terms_version for row in await world.rows(RecordRow)] == [TERMS_VERSION] * 2


async def test_a_precedent_follows_its_record_or_else_is_marked_as_elsewhere(world, tmp_path):
    await world.copy_of(decided)
    await world.open("--pause 0 --depth quick --evidence DR-001", question="Tabs or spaces?")
    await take_in(world, read(tmp_path / "a", ADRS))
    await take_in(world, Bundle(archives=(await archive(world),)))
    arrived = await world.dispatcher.dispatch(OPERATOR, Status(topic="D-2"))
    assert [each.record for each in arrived.debate.precedents] == ["DR-004"]
    elsewhere = Workspace(Platform.DISCORD, "1")
    await reconcile(world, "D-2", to=replace(TO_GENERAL, workspace=elsewhere))
    moved = await world.dispatcher.dispatch(replace(OPERATOR, workspace=elsewhere), Status(topic="D-1"))
    assert [each.record for each in moved.debate.precedents] == ["another workspace's DR-004"]


async def test_what_is_left_after_an_erasure_still_imports(world):
    await world.copy_of(decided)
    await decided(world, "Tea or coffee?")
    admin = replace(world.chat.actor_in("ben", "general"), admin=True)
    for what in ("D-2", "<@ana>"):
        await world.dispatcher.dispatch(admin, Forget(what=what, confirm=True))
    result = await take_in(world, Bundle(archives=(await archive(world),)))
    assert (ids(result.topics + result.records), result.skipped) == (["D-1", "DR-001"], ())


async def test_an_export_holds_no_signal_hidden_turn_sealed_topic_or_other_channel(world):
    world.chat.private.add("random")
    await decided(world, "Whom do we let go?", channel="random")
    await world.open("--sealed", question="Sell the firm?")
    await world.open("--pro <@ben> --con <@cy> --pause 0")
    await world.do("ben", "argue D-3 A hidden turn --why It is blind")
    await world.do("ana", "signal D-3 pro A whisper")
    exported = await archive(world)
    assert [topic["id"] for topic in exported.topics] == ["D-3"]
    assert not any(words in repr(exported) for words in ("let go", "Sell the", "hidden turn", "whisper"))
    for named in ("D-1", "DR-001", "D-2"):
        with pytest.raises(Refusal, match="There is no"):
            await archive(world, named)


async def test_a_quote_that_its_source_does_not_hold_arrives_unchecked(world):
    await world.copy_of(decided)
    forged = await archive(world)
    for ground in objects_in([forged.topics, forged.records]):
        if "quote" in ground:
            ground["quote"] = "Everybody agrees."
    assert (await take_in(world, Bundle(archives=(forged,)))).doubts
    copy = await archive(world, actor=OPERATOR)
    assert {each["checked"] for each in objects_in([copy.topics, copy.records]) if "quote" in each} == {False}


async def test_a_damaged_topic_is_skipped_with_its_record_and_uses_no_number(any_world):
    await any_world.copy_of(decided)
    exported = await archive(any_world)
    (sound,), (record,) = exported.topics, exported.records
    first, second, *rest = sound["message"]
    damages = [
        {"question": None},
        {"message": [first, *rest]},
        {"message": [first, second | {"body": {"kind": "unheard of"}}, *rest]},
        {"binding": []},
        {"role": sound["role"] * 2},
    ]
    topics = [*(sound | damage | {"id": f"D-{n}"} for n, damage in enumerate(damages, 2)), sound]
    records = [record | {"id": "DR-002", "body": record["body"] | {"topic": "D-2"}}, record]
    result = await take_in(any_world, Bundle(archives=(replace(exported, topics=topics, records=records),)))
    assert ids(result.topics + result.records) == ["D-1", "DR-001"]
    assert len(result.skipped) == len(damages) + 1


@pytest.mark.parametrize(("damage", "place"), [({"question": None}, " at “question”"), ({"author": 7}, "")])
async def test_damage_is_located_only_if_it_lies_in_one_field(world, damage, place):
    await world.copy_of(decided)
    exported = await archive(world)
    damaged = replace(exported, topics=[exported.topics[0] | damage], records=[])
    with pytest.raises(Refusal, match=rf"D-1: it is damaged{place}\."):
        await take_in(world, Bundle(archives=(damaged,)))


async def test_reconciling_renumbers_audits_and_happens_once(any_world, tmp_path):
    world = any_world
    await decided(world, "Tea or coffee?")
    bundle = read(tmp_path / "a", ADRS)
    await take_in(world, bundle)
    assert (await reconcile(world)).ids == {"DR-001": "DR-002", "DR-002": "DR-003", "DR-003": "DR-004"}
    assert (await world.do("ben", "record show DR-004")).record.id == "DR-004"
    audit = [row.subject for row in await world.rows(AuditRow) if row.action == "reconcile"]
    assert audit[:2] == ["DR-001 to slack:T1 DR-002", "DR-002"]

    with pytest.raises(Refusal, match="no debate or record left"):
        await reconcile(world)
    await take_in(world, bundle)
    again = await reconcile(world)
    assert (again.records, len(again.skipped)) == ((), 3)


async def test_an_open_topic_gets_a_conductor_and_a_thread_and_goes_on(any_world, tmp_path):
    world = any_world
    await take_in(world, read(tmp_path / "a", DIALECTIC))
    with pytest.raises(Refusal, match="needs a conductor"):
        await reconcile(world, to=Destination(HOME, "general"))
    await reconcile(world)
    assert "bake at night" in world.channel()[0].text
    assert (await world.debate()).last_round == 2

    await world.do("ana", "next D-1")
    assert (await world.debate()).ruling
    assert world.ballot() in world.thread()


async def test_a_reconciled_debate_keeps_its_evidence_and_its_record(world):
    await decided(world, channel="random")
    exported = await archive(world, channels=["random"])
    exported.topics[0]["question"] = "Postgres, or Redis?"
    exported.records[0]["body"]["question"] = exported.records[0]["title"] = "Postgres, or Redis?"
    await take_in(world, Bundle(archives=(exported,)))
    assert (await reconcile(world, "D-1")).ids == {"D-1": "D-2", "DR-001": "DR-002"}
    assert (await world.debate("D-2")).resolution.record == "DR-002"
    assert Record.model_validate((await world.rows(RecordRow))[1].body).topic == "D-2"
    assert (await archive(world, "D-2")).documents == exported.documents
    assert len(await world.rows(DocumentRow)) == 1
    assert sum(task.kind == "recheck" for task in await world.rows(TaskRow)) == 2


async def test_an_imported_record_is_reviewed_on_its_date_by_whoever_imported_it(world):
    await world.copy_of(decided)
    await take_in(world, Bundle(archives=(await archive(world),)))
    (task,) = [task for task in await world.rows(TaskRow) if task.platform is Platform.LOCAL]
    assert (task.kind, task.due_at.date()) == ("recheck", (await world.rows(RecordRow))[1].review_on)

    def review(session):
        scope = ungated.system_scope(session, task.topic_id, task.due_at, lock=True)
        review_date.ask_owner(scope, (), ())

    await world.context.database.write(review)
    assert [row.to_person for row in await world.rows(SignalRow)] == [OPERATOR.identity.key]


async def test_a_reconciled_record_is_reviewed_by_its_new_conductor(world):
    await world.copy_of(decided)
    await take_in(world, Bundle(archives=(await archive(world),)))
    await world.dispatcher.dispatch(world.chat.actor_in("adm", "general"), Forget(what="D-1", confirm=True))
    with pytest.raises(Refusal, match="has a review to come"):
        await reconcile(world, to=Destination(HOME, "general"))
    await reconcile(world, to=replace(TO_GENERAL, conductor=Identity(key="cy")))
    await world.advance(days=91)
    assert not any("hold?" in message.text for message in world.dms("ana"))
    assert not (await world.press("cy", world.dms("cy")[-1], "Held", channel=None)).refusal


async def test_a_record_that_is_not_in_force_says_so_as_a_precedent(world, tmp_path):
    await take_in(world, read(tmp_path, ADRS | {"0005-k.md": nygard("Run Kafka clusters", "Rejected")}))
    await reconcile(world)
    debate = await world.open("--pause manual --evidence DR-001", question="Run Kafka clusters?")
    assert {each.record: each.decision for each in debate.precedents} == {
        "DR-001": "(superseded) We do it.",
        "DR-004": "(rejected) We do it.",
    }
    assert "Superseded · 2021-03-04" in await shown(world, "record show DR-001")


async def test_no_edge_crosses_workspaces_and_a_private_channel_keeps_what_it_gets(world, tmp_path):
    world.chat.private.add("random")
    await take_in(world, read(tmp_path / "a", ADRS))
    await reconcile(world, "DR-003", to=Destination(HOME, "random"))
    (edge,) = await world.rows(EdgeRow)
    assert (edge.target_id, edge.title) == (None, "another workspace's DR-001")
    assert (await world.refused("ben", "record show DR-001")).code == "not_found"
    assert (await world.do("ben", "record show DR-001", channel="random")).record.origin


async def test_imported_evidence_is_searched_where_it_arrives_and_where_it_is_moved(world):
    await world.do("ana", "start Tabs or spaces? --pause manual", files={"poll.md": "Most chose tabs."})
    await take_in(world, Bundle(archives=(await archive(world),)))
    here = await world.dispatcher.dispatch(OPERATOR, Search(text="most chose"))
    assert [(hit.id, hit.evidence) for hit in here.hits] == [("D-1", "E1")]
    await world.do("adm", "admin forget D-1 --confirm")
    await reconcile(world)
    assert [(hit.id, hit.evidence) for hit in (await world.do("ana", "search most chose")).hits] == [
        ("D-2", "E1")
    ]
