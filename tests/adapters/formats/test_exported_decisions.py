"""What the exports say of a decision that Moot made."""

import html
import json

import pytest

from adapters.formats import adr, mdan
from adapters.formats.dialectic import writing as dialectic
from adapters.formats.markdown import outline
from adapters.formats.report import documents
from bot.cards.reports import report_card
from bot.rules.exchange import Bundle, Filed
from bot.rules.reports.report import analyse
from bot.rules.topic.transcript import Verdict
from tests.adapters.formats.folders import read
from tests.argued import AT, Argued, record_of
from tests.standins.chat import words


def argued():
    made = Argued(E1="A fact.")
    made.claim("pro", "Postgres keeps its jobs.", implication="No job is lost.")
    made.claim("pro", "Postgres costs nothing.", implication="The bill falls.")
    made.claim("pro", "Redis forgets.", implication="Orders go missing.")
    made.claim("con", "Redis is fast.", implication="Peaks pass unnoticed.")
    made.review({"contention": ["Whether speed matters."]}, C2=90)
    made.attack("con", "C2", "It needs a larger disk.").grant(
        "pro", "C4", "Redis is faster at peak."
    ).review()
    made.defend("pro", "C2", "The disk does cost more.", how="concede_and_pivot")
    return made.review({"convergence": ["Both need backups."]})


def ruled():
    return (
        argued().rule("pro", ["C1", "C4"], dissent="Peaks are slower.", conditions=["Load stays low."]).debate
    )


def sections(record):
    return {section.heading: section.text for section in outline(adr.write(record))}


def test_the_context_says_what_was_at_issue_and_on_what_evidence():
    context = sections(record_of(ruled(), "pro"))["Context and Problem Statement"]
    for said in ("Postgres or Redis?", "E1.md", "* Whether speed matters.", "* Both need backups."):
        assert said in context


def test_the_consequences_are_those_of_the_chosen_option_alone():
    followed, overridden = (sections(record_of(ruled(), option)) for option in ("pro", "con"))
    assert followed["Consequences"] == "* Good: No job is lost.\n* Bad: Peaks are slower."
    assert overridden["Consequences"] == "* Good: Peaks pass unnoticed."


def test_a_ruling_that_was_overridden_neither_drives_nor_confirms_the_decision():
    followed, overridden = (sections(record_of(ruled(), option)) for option in ("pro", "con"))
    assert "Reason 1." in followed["Decision Drivers"]
    assert "Load stays low." in followed["Confirmation"]
    assert not {"Decision Drivers", "Confirmation"} & overridden.keys()
    for said in ("ruled for “Postgres”", "Reason 1.", "Load stays low."):
        assert said in overridden["The Judge's Advice"]


def test_each_option_has_its_pros_and_cons_with_what_it_conceded():
    written = sections(record_of(ruled(), "pro"))
    assert written["Postgres"].split("\n") == [
        "* Good, because of this untested claim: Postgres keeps its jobs. (C1)",
        "* Good, because of this untested claim: Redis forgets. (C3)",
        "* Bad, because this claim fell: Postgres costs nothing. (C2)",
        "  * Objection: It needs a larger disk.",
        "  * Conceded: The disk does cost more.",
        "* Bad, because its side granted this: Redis is faster at peak.",
    ]
    assert written["Redis"] == "* Good, because of this untested claim: Redis is fast. (C4)"


def test_an_older_record_without_its_debate_lists_its_claims_and_guesses_no_side():
    written = sections(record_of(ruled(), "pro").model_copy(update={"standings": ()}))
    assert written["Consequences"] == "* Bad: Peaks are slower."
    assert "* C4: Redis is fast." in written["Arguments"]


@pytest.mark.parametrize(("option", "reason"), [("pro", ""), ("con", "Peaks matter *most*.")])
def test_the_file_reads_back_as_the_same_decision(tmp_path, option, reason):
    record = record_of(ruled(), option, reason)
    [filed] = read(tmp_path, {adr.file_name(record): adr.write(record)}).records
    back = filed.record
    assert (back.question, back.decided_at.date()) == (record.question, AT.date())
    assert (back.decision.text, back.decision.reason) == (record.decision.text, reason)
    assert list(back.options.values()) == ["Postgres", "Redis"]
    assert back.options[back.decision.option] == record.decision.text
    assert back.consequences == sections(record)["Consequences"]


@pytest.mark.parametrize("stored_with_reasons", [True, False])
def test_every_export_says_what_kept_a_stalemate_open_and_how_to_settle_it(stored_with_reasons, monkeypatch):
    monkeypatch.setattr("adapters.formats.report.picture", lambda _: b"")
    reasons = {
        "pro": {"text": "Jobs are kept.", "claims": ["C1"]},
        "con": {"text": "It is fast.", "claims": ["C4"]},
    }
    orders = [
        Verdict(order=[role], view="", outcome="winner", winner=role, confidence=0.5, reasons=[reason])
        for role, reason in reasons.items()
    ]
    stored = list(reasons.values()) if stored_with_reasons else []
    advice = {"missing_facts": ["The peak load."], "cheapest_step": "Read last week's graph."}
    debate = argued().rule(None, orders=orders, reasons=stored, **advice).debate
    record = record_of(debate, "con")
    bundle = Bundle(records=(Filed(record, record.decision.status),), debates=(debate,))
    decision = json.loads(mdan.folder(bundle, AT)["decisions/DR-001.json"])
    [summary] = (text for name, text in dialectic.folder(debate).items() if name.endswith("README.md"))
    report = analyse(debate)
    for written in (
        *(adr.write(record), decision["rationale"], decision["rounds"][-1]["content"], summary),
        *(words(report_card(report)), documents.markdown(report), html.unescape(documents.page(report))),
    ):
        for said in (
            "For “Postgres”: Jobs are kept.",
            "For “Redis”: It is fast.",
            "The peak load.",
            "week's graph.",
        ):
            assert said in written


def test_dialectic_never_names_a_fallen_claim_as_a_sides_best(monkeypatch):
    monkeypatch.setattr("adapters.formats.report.picture", lambda _: b"")
    [summary] = (text for name, text in dialectic.folder(ruled()).items() if name.endswith("README.md"))
    assert "Best for “Postgres” (prop_000a, untested): Postgres keeps its jobs." in summary


def test_an_id_in_the_judges_words_is_spelled_out_wherever_they_are_kept(monkeypatch):
    monkeypatch.setattr("adapters.formats.report.picture", lambda _: b"")
    debate = argued().rule("pro", reasons=[{"text": "C1 holds despite A1.", "claims": ["C1"]}]).debate
    record, report = record_of(debate, "pro"), analyse(debate)
    decision = mdan.folder(Bundle(records=(Filed(record, record.decision.status),)), AT)[
        "decisions/DR-001.json"
    ]
    [summary] = (text for name, text in dialectic.folder(debate).items() if name.endswith("README.md"))
    for written in (
        *(adr.write(record), json.loads(decision)["rationale"], summary),
        *(words(report_card(report)), documents.markdown(report), documents.page(report)),
    ):
        assert (
            "“Postgres keeps its jobs” holds despite A1 (the attack on “Postgres costs nothing”)." in written
        )
