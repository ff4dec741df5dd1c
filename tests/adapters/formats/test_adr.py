from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.formats import adr
from adapters.formats.files import File
from bot.rules.deciding.decisions import Decision
from bot.rules.exchange import Bundle, Edge, Filed
from bot.rules.records.record import Record
from storage.vocabulary import RecordStatus, Relation
from tests.adapters.formats.folders import ADRS, nygard, read

BODY = "\n\n## Context\n\nJobs pile up.\n\n## Decision\n\nWe do it.\n"
DAY = date(2021, 3, 14)


def facts(filed):
    return filed.record.question, filed.status, filed.record.decided_at and filed.record.decided_at.date()


def one(text, name="0007-queue.md"):
    (filed,) = adr.read([File(name, text)]).records
    return filed


@pytest.mark.parametrize(
    "head",
    [
        "# 7. Use a queue\n\nDate: 2021-03-14\n\n## Status\n\nRejected",
        "---\nstatus: rejected\ndate: 2021-03-14\n---\n# Use a queue",
        "---\ntitle: 'ADR007: Use a queue'\nstatus: rejected\ndate: 2021-03-14T09:00:00Z\n---",
        "---\ntitle: Broken: YAML\nstatus: rejected\ndate: 2021-03-14\n---\n# Use a queue",
        '+++\ntitle = "Use a queue"\nstatus = "rejected"\ndate = "2021-03-14"\n+++',
        "# Use a queue\n\n* Status: rejected <!-- optional -->\n* Deciders: all\n* Date: 14/03/2021",
        "# ADR-0007: Use a queue\n\n**Status:** ❌ Rejected\n**Date**: March 14th, 2021",
        "# ADR 7 — Use a queue\n\n> **Status**: Declined · **Date**: 14 Mar 2021",
        "# [ADR-007] Use a queue\n\n**Date:** 2021/03/14 **Status:** Not accepted",
        "# 0007 - Use a queue\n\n| | |\n|---|---|\n| **Status** | Rejected |\n| Date | 2021-03-14 |",
        "# Use a queue\n\n| Status | Rejected |\n|---|---|\n| Date | 2021-03-14 |",
        "# Use a queue\n## Status\n|Date|Status|\n|-|-|\n|2021-03-01|Draft|\n|2021-03-14|Rejected|",
        "# Use a queue\n\n## Status\n\n- 2021-03-01: Proposed\n- 2021-03-14: Rejected",
        "#\xa07.\xa0Use\xa0a queue\n\nDate:\xa02021-03-14\n\n##\xa0Status\n\nRejected",
        "# Use a queue\n## Status\n- [ ] Accepted\n- [x] Rejected\n- [ ] Superseded by 9\n- Date: 2021-03-14",
        "# Use a queue\n\nStatus: [ ] Proposed [X] Rejected [ ] Accepted\nDate: 2021-03-14",
        "# Use a queue\n## Changelog\n* 2021 Sep 1: Typos\n* 2021 Mar 14: Begun\n## Status\nRejected",
        "# Use a queue\n\n## Status: Rejected\n\n## Date\n\n03/14/2021",
        "# Use a queue\n\n## Status\n\n~~Accepted~~ Rejected (2021-03-14)",
        "Use a queue\n===========\n\n:Status: Rejected\n:Date: 2021-03-14",
        "# Use a **queue**\n\n![](https://img.shields.io/badge/status-rejected-red)\n\nDate: 2021-03-14",
        "# ADR-007 : Use a queue\n\n- Statut : **Rejeté**\n- Date : 14 mars 2021",
        "# Use a queue\n\n* Status: abgelehnt\n* Datum: 14.03.2021",
        "# Use a queue\n\nFecha: 14 de marzo de 2021\n\n## Estado\n\nRechazada",
        "# Use a queue\n\n日期：2021年3月14日\n\n## 状态\n\n已拒绝",
        "# Use a queue\n\nДата: 14 марта 2021\n\n## Статус\n\nОтклонено",
    ],
)
def test_title_status_and_date_are_found_however_they_are_written(head):
    assert facts(one(head + BODY)) == ("Use a queue", "rejected", DAY)


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        ("Approved", "accepted"),
        ("Pending", "proposed"),
        ("on hold", "proposed"),
        ("Partly superseded", "accepted"),
        ("Superseded in part by ADR-0009", "accepted"),
        ("Accepted; its cache is superseded by ADR-0009", "accepted"),
        ("Accepted\n\nAmended by [9. Other](0009-other.md)", "accepted"),
        ("Accepted\n\nSuperseded by [9. Missing](0009-missing.md)", "superseded"),
        ("Accepted. Its cache is\nsuperseded by ADR-0009. The rest stands.", "accepted"),
        ("Accepted. This decision is\nsuperseded by ADR-0009.", "superseded"),
        ("Частично заменено ADR-0026", "accepted"),
        ("Remplacé par ADR-9\n\nIl y en avait neuf.", "superseded"),
        ("Superceded", "superseded"),
        ("Simmering", "noted"),
        ("Proposed → Accepted", "accepted"),
        ("Draft -> Accepted (2021-03-01) -> Withdrawn", "rejected"),
        ("Accepted → see the rollout plan", "accepted"),
        ("Accepted, then reverted", "noted"),
        ("Review", "proposed"),
        ("Needs review", "proposed"),
        ("Final review", "proposed"),
        ("Awaiting approval", "proposed"),
        ("To be decided", "proposed"),
        ("Provisional\n\nImplemented by: pull request 7", "proposed"),
        ("This decision was rejected", "rejected"),
        ("✅ Accepted on 3 May 2021, with changes", "accepted"),
        ("Implemented in 2.0", "accepted"),
        ("Acceptée", "accepted"),
        ("承認済み", "accepted"),
    ],
)
def test_a_status_is_mapped_and_its_own_words_are_kept(stated, status):
    filed = one(nygard("Use a queue", stated))
    assert (filed.status, filed.record.origin.status) == (status, stated.split("\n")[0])


@pytest.mark.parametrize(
    "stated",
    [
        "Follows ADR 4, which replaced ADR 3.",
        "Replaced ADR 3",
        "ADR 3 is deprecated",
        "Text completed, vote next week",
        "Simmering\n\nImplemented by: pull request 7",
        "Simmering\n\nAgreed to meet again",
        "Approved by: Ann\n\nSimmering",
        "Approved by: TBD",
        "- 2021-03-01: Accepted\n- 2021-06-01: Paused",
        "Not implemented",
        "Never approved",
        "Nicht akzeptiert",
        "Acceptance criteria missing",
        "Active debate",
        "Complete rewrite needed",
        "Accepted?",
        "Approved: no",
        "Accepted if legal agrees",
        "Accepted | Rejected | Superseded",
        "May be accepted",
        "~~Accepted~~",
        "[ ] Proposed [ ] Accepted",
        "未承認",
        "承認待ち",
    ],
)
def test_a_status_that_is_not_understood_is_noted(stated):
    assert one(nygard("Use a queue", stated)).status == "noted"


@pytest.mark.parametrize(
    ("title", "status"),
    [("[DRAFT] Use it", "proposed"), ("Use it (rejected)", "rejected"), ("Use it (open)", "accepted")],
)
def test_a_tag_in_the_title_stands_in_for_a_missing_status(title, status):
    assert one(f"# {title}{BODY}").status == status


@pytest.mark.parametrize(
    ("stated", "status"),
    [
        ("**Provisional** *2021-03-14*\n\nImplemented by: pull request 7", "proposed"),
        ("Deciders: all\n\nAccepted by the board, 2021-03-14", "accepted"),
        ("Follows ADR 4.\n\nAccepted on 14 March 2021", "accepted"),
        ("- 2021-03-14: Accepted\n- 2021-06-01: Updated the diagram", "accepted"),
    ],
)
def test_the_status_and_its_date_are_told_from_the_remarks_around_them(stated, status):
    assert facts(one(f"# Use a queue\n\n## Status\n\n{stated}{BODY}")) == ("Use a queue", status, DAY)


@pytest.mark.parametrize(
    ("body", "decision", "status"),
    [
        ("## Proposal\n\nWe do it.", "We do it.", "accepted"),
        ("## Proposed solution\n\nWe might.\n\n## Decision\n\nWe do it.", "We do it.", "accepted"),
        ("## Decision\n\nApproved\n\n## Detailed design\n\nWe do it.", "We do it.", "accepted"),
        ("## Proposal\n\nWe do it.\n\n## Decision\n\n**Rejected** by the board.", "We do it.", "rejected"),
        ("## Decision\n\nTBD", "Use a queue", "proposed"),
        ("## Decision\n\nOpen the queue to all.", "Open the queue to all.", "accepted"),
        ("## Decision\n\nAgreed on Postgres.", "Agreed on Postgres.", "accepted"),
    ],
)
def test_the_proposal_stands_in_for_a_decision_that_is_missing_or_only_a_status(body, decision, status):
    filed = one(f"# Use a queue\n\n## Context\n\nJobs pile up.\n\n{body}")
    assert (filed.record.decision.text, filed.status) == (decision, status)


@pytest.mark.parametrize(
    "prefix",
    [
        "Architecture Decision Record: ",
        "Architectural Decision Record (ADR) – ",
        "Decision: ",
        "7. ADR: ",
        "ADR: 0007 - ",
        "ABC-ADR-0007: ",
        "ABC-ADR-OPS-0007: ",
        "[ADR-SEC-007] ",
    ],
)
def test_a_title_loses_its_number_and_the_kind_of_document(prefix):
    assert one(f"# {prefix}Use a queue{BODY}").record.question == "Use a queue"


@pytest.mark.parametrize(
    "title", ["ADR tooling: use a script", "Decision trees for routing", "Decision-making"]
)
def test_a_title_about_decisions_stays_whole(title):
    assert one(f"# {title}{BODY}").record.question == title


@pytest.mark.parametrize("title", ["2024 roadmap", "3.11 is the floor", "1. First things", "Status"])
def test_a_title_that_only_looks_numbered_or_like_a_section_survives_a_round_trip(title):
    record = Record(
        id="DR-001", question=title, decision=Decision(text="Yes", option=None, status="accepted")
    )
    assert one(adr.write(record)).record.question == title


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("## Status\n\nSuperseded by [New](./0002-new.md#context)", ""),
        ("## Status\n\nAccepted\n\nSuperceded by [ADR 2](0002-renamed.html)", ""),
        ("* Status: superseded by ADR-0002 (2021-03-01), see ADR-0003", ""),
        ("Statut : ~~Accepté~~ **Remplacé par [ADR-2](0002-new.md)**", ""),
        ("This ADR has been superseded by [ADR002](0002-new.md) and no longer applies.", ""),
        ("Superseded-by: 0002", ""),
        ("## Status\n\nSuperseded by\n[New](0002-new.md)", ""),
        ("", "## Status\n\nAccepted\n\nSupersedes [1. Old](0001-old.md)"),
        ("", "* Supersedes: ADR-1"),
        ("", "Status: accepted (supersedes ADR 0001)"),
        ("", "## Links\n\n- Supersedes [old](0001-old.md)"),
    ],
)
def test_supersession_is_read_from_either_end(old, new):
    texts = {"0001-old.md": old, "0002-new.md": new, "0003-other.md": "* Supersedes: nothing"}
    records = adr.read([File(name, f"# A title\n\n{head}{BODY}") for name, head in texts.items()]).records
    assert [(filed.status, filed.supersedes) for filed in records] == [
        ("superseded", []),
        ("accepted", ["0001-old.md"]),
        ("accepted", []),
    ]


@pytest.mark.parametrize(
    ("head", "doubted"),
    [
        ("Status: Proposed\nSupersedes: ADR-1", True),
        ("Status: Rejected\nSupersedes: ADR-1", True),
        ("Supersedes: ADR-1 §5", False),
        ("Supersedes: ADR-1 and ADR-3 where they name SQLite", False),
        ("Supersedes: ADR-1 только в части хранения", False),
    ],
)
def test_a_proposal_or_a_successor_to_one_part_leaves_a_record_in_force(head, doubted):
    bundle = adr.read([File("0001-old.md", nygard("Old")), File("0002-new.md", f"# New\n\n{head}{BODY}")])
    assert (bundle.records[0].status, bundle.records[1].supersedes) == ("accepted", [])
    assert any("does not supersede 0001-old.md" in doubt for doubt in bundle.doubts) == doubted


def test_a_project_may_put_its_initials_before_its_numbers():
    texts = {
        "ABC-ADR-0000-template.md": "Approved |",
        "ABC-ADR-0003-licence.md": "Approved |",
        "ABC-ADR-Operator-0004-scope.md": "Approved |\n| Supersedes | ABC-ADR-0003 |",
    }
    page = "# A title\n\n| | |\n|-|-|\n| Status | {}\n\n## What\n\nWe do it."
    bundle = adr.read([File(name, page.format(rows)) for name, rows in texts.items()])
    assert [(f.record.origin.number, f.status) for f in bundle.records] == [
        ("3", "superseded"),
        ("4", "accepted"),
    ]
    assert bundle.skipped == ("ABC-ADR-0000-template.md: it is a template.",)


@pytest.mark.parametrize(
    ("body", "decision"),
    [
        ("## Decision\nChosen option: 'Say \"no\"', because it's short.", 'Say "no"'),
        ('## Decision\n![Plan](./plan.png "Plan")\n\nWe do it.', "We do it."),
        ("| | |\n|-|-|\n| Status | Draft |\n| Scope | All |\n\n## What\n\nWe do it.", "We do it."),
        ("**Superseded by ADR 9.** Kept for its history.\n\nWe do it.", "We do it."),
    ],
)
def test_the_decision_is_its_own_words_alone(body, decision):
    assert one(f"# Use the NUMBER type\n\n{body}").record.decision.text == decision


def test_a_number_means_the_record_in_the_same_folder(tmp_path):
    files = {f"{team}/0001-old/README.md": nygard(f"Old {team}") for team in "ab"}
    bundle = read(tmp_path, files | {"b/0002-new.md": nygard("New", "Supersedes ADR-1")})
    assert [filed.supersedes for filed in bundle.records] == [[], [], ["b/0001-old/README.md"]]
    assert bundle.records[2].status == "accepted"


def test_a_number_reaches_another_folder_only_if_they_share_one_series():
    files = [
        File("a/0001-old.md", nygard("Old", "Superseded by ADR-2")),
        File("b/0002-new.md", nygard("New")),
    ]
    assert adr.read(files).records[1].supersedes == ["a/0001-old.md"]
    apart = adr.read([*files, File("b/0001-first.md", nygard("First"))])
    assert not any(filed.supersedes for filed in apart.records)


@pytest.mark.parametrize(
    ("suffix", "title", "section", "link"),
    [
        ("rst", ".. _label:\n\n{}\n###########", "{}\n********", ":doc:`0002-new`"),
        ("rst", "===========\n {}\n===========", "{}\n========", ":doc:`The new one <0002-new>`"),
        ("rst", "{}\n-----------", "{}\n~~~~~~~~", "`ADR 2 <0002-new.rst>`_"),
        ("adoc", "= {}", "== {}", "link:0002-new.adoc[[ADR 2]]"),
        ("adoc", "= {}", "== {}", "xref:0002-new.adoc[]"),
        ("adoc", "= {}", "== {}", "<<0002-new.adoc#,the new one>>"),
    ],
)
def test_restructuredtext_and_asciidoc_have_their_own_headings_and_links(suffix, title, section, link):
    def file(name, status):
        parts = [title.format("Use a queue"), section.format("Status"), status, section.format("Decision")]
        return File(f"{name}.{suffix}", "\n\n".join([*parts, "We do it."]))

    old, new = adr.read([file("0001-old", f"Superseded by {link}."), file("0002-new", "Draft")]).records
    assert (facts(new), new.record.decision.text) == (("Use a queue", "proposed", None), "We do it.")
    assert new.supersedes == [old.record.id]


def test_a_superseded_record_keeps_the_day_on_which_it_was_accepted():
    text = "# Use a queue\n\n## Status\n\n- 2021-03-14: Accepted\n- 2022-01-05: Superseded by ADR-9"
    assert facts(one(text + BODY)) == ("Use a queue", "superseded", DAY)


def test_a_rule_under_the_title_is_not_the_decision():
    assert one("# Queue\n\n---\n\nStatus: Draft\n\n---\n\nWe do it.").record.decision.text == "We do it."


def test_what_is_in_a_code_fence_or_the_body_is_not_a_field():
    text = "# Add a status\n```\n## Status\nRejected\n```\n## Context\nStatus: rejected\n## Decision\nYes."
    assert facts(one(text)) == ("Add a status", "accepted", None)


def test_a_file_named_by_its_date_has_that_date_and_the_chosen_option():
    text = "# Queue\n\n## Considered Options\n\n* Redis\n* [Postgres](x)\n\n## Decision Outcome\n\n"
    text += 'Chosen option: "Postgres", because we have it.'
    record = one(text, "20210314-queue.md").record
    assert record.decided_at.date() == DAY
    assert record.options[record.decision.option] == record.decision.text == "Postgres"
    assert record.decision.reason == "we have it."


def test_a_date_with_two_readings_follows_its_folder_or_is_left_out_with_a_reason():
    unclear = File("0001-a.md", nygard("A", date="01/02/2021"))
    alone = adr.read([unclear])
    assert alone.records[0].record.decided_at is None
    assert "0001-a.md" in alone.doubts[0]
    for other, month in (("25/02/2021", 2), ("02/25/2021", 1)):
        together = adr.read([unclear, File("0002-b.md", nygard("B", date=other))])
        assert together.records[0].record.decided_at.month == month


def test_what_is_no_record_is_named_and_the_rest_is_read(tmp_path):
    others = {
        "adr-template.md": nygard("Anything"),
        "0000-start-here.md": nygard("{short title}"),
        "README.md": nygard("Our decisions"),
        "CONTRIBUTING.md": "# Contributing\n\nBe kind.",
        "0005-empty.md": "",
        "0006-binary.md": bytes(range(256)) * 4,
        "0007-untitled.md": "Just a thought.",
        "diagram.png": b"\x89PNG",
    }
    bundle = read(
        tmp_path, ADRS | others | {"0008-use-a-template-engine.md": nygard("Use a template engine")}
    )
    assert len(bundle.records) == 4
    assert sorted(line.split(":")[0] for line in bundle.skipped) == sorted(others)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_saved_on_windows_reads_the_same(tmp_path, encoding):
    windows = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in ADRS.items()}
    assert read(tmp_path / "windows", windows) == read(tmp_path / "plain", ADRS)


def test_exported_records_come_back_the_same_and_their_links_follow(tmp_path):
    first = read(tmp_path / "in", ADRS)
    ids = {filed.record.id: f"DR-{number:03}" for number, filed in enumerate(first.records, 4)}
    numbered = [
        Filed(
            filed.record.model_copy(update={"id": ids[filed.record.id]}),
            filed.status,
            tuple(replace(edge, target=ids[edge.target]) for edge in filed.edges),
        )
        for filed in first.records
    ]
    files = adr.folder(Bundle(records=tuple(numbered)))
    second = read(tmp_path / "out", files)
    assert list(map(facts, second.records)) == list(map(facts, first.records))
    assert second.records[2].edges == (Edge(Relation.SUPERSEDES, "0004-queue-jobs-in-redis.md"),)
    assert "See [1](0004-queue-jobs-in-redis.md)." in files["0005-order-from-the-cafe.md"]


MARKUP = st.lists(
    st.sampled_from([*"#*_`[]()<>&\\\"'|~!-=:./\n a1é", "<b>", "&amp;", "## Status", "1. "]), max_size=12
)


@given(MARKUP.map("".join), st.sampled_from(RecordStatus))
def test_anybodys_text_stays_text_and_comes_back(words, status):
    title, text = " ".join(f"{words}?".split()), f"{words}x"
    decision = Decision(text=text, option=None, status=status, reason=text)
    record = Record(id="DR-001", question=title, decision=decision, context=text, options={"pro": text})
    written = adr.write(record)
    tokens = MarkdownIt().parse(written.split("---\n", 2)[2])
    assert sum(token.type == "heading_open" for token in tokens) == 4
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "softbreak"}
    assert facts(one(written, adr.file_name(record))) == (title, status, None)
    assert "/" not in adr.file_name(record)


@pytest.mark.parametrize(
    ("option", "chosen"),
    [
        ('Use "jobs" tables', "\"Use 'jobs' tables\""),
        ("Use “jobs” tables", "'Use \"jobs\" tables'"),
        ("Keep the team’s queue", '"Keep the team\'s queue"'),
        ('"Postgres"', '"Postgres"'),
        ("Postgres " * 30 + "alone", f'"{"Postgres " * 30}alone"'),
    ],
)
def test_the_chosen_option_is_found_whatever_its_quote_marks_or_length(option, chosen):
    text = f"# Queue\n\n## Considered Options\n\n* Redis\n* {option}\n\n## Decision Outcome\n\n"
    assert one(f"{text}Chosen option: {chosen}, because we have it.").record.decision.option == "option2"
