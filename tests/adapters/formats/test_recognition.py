import json

import pytest

from adapters.formats import recognition
from bot.rules.refusal import Refusal
from tests.adapters.formats.folders import ADRS, DIALECTIC, MDAN, nygard, read, saved


def test_one_folder_may_hold_every_format(tmp_path):
    files = ADRS | {f"bread/{name}": text for name, text in DIALECTIC.items()}
    bundle = read(tmp_path, files | {"decisions/DR-007.json": json.dumps(MDAN), ".git/HEAD": "x"})
    assert (len(bundle.records), len(bundle.argued), bundle.skipped) == (4, 1, ())


def test_an_mdan_record_keeps_its_parts_even_where_a_model_bent_the_format(tmp_path):
    bent = MDAN | {"rationale": ["Small team.", "One\u0000 deploy."], "participants": ["pm", {"name": "dev"}]}
    record = read(tmp_path, {"DR-007.json": json.dumps(bent)}).records[0].record
    assert (record.question, record.decision.text) == ("Monolith or services?", "A monolith")
    assert record.decision.reason == "Small team.\nOne deploy."
    assert record.decided_at.isoformat() == "2024-02-03T10:00:00+00:00"
    assert [participant.who.key for participant in record.participants] == ["pm", "dev"]
    assert record.dissents[0].text == "Deploys will queue."


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ('{"topic": ', "line 1"),
        ("[" * 100_000, "too deeply"),
        (json.dumps(MDAN | {"decision": None}), "no decision"),
        ('{"name": "a package"}', "neither"),
        ('{"version": "1.0.0", "nodes": {}, "edges": []}', "context graph"),
        ('{"format": "moot", "version": 2}', "Upgrade"),
        ('{"format": "moot", "version": 1, "topics": [1]}', "topics"),
    ],
    ids=lambda value: value[:12],
)
def test_unusable_json_is_skipped_with_its_fault(tmp_path, text, why):
    bundle = read(tmp_path, {"x.json": text})
    assert not any((bundle.records, bundle.argued, bundle.archives, bundle.debates))
    assert why in bundle.skipped[0]


def test_a_link_in_a_folder_is_not_followed(tmp_path):
    saved(tmp_path, {"private.md": nygard("Private"), "adr/0001-a.md": nygard("A")})
    (tmp_path / "adr/0002-b.md").symlink_to(tmp_path / "private.md")
    assert [filed.record.question for filed in read(tmp_path / "adr").records] == ["A"]


def test_a_file_past_its_limit_is_skipped(tmp_path):
    bundle = read(tmp_path, {"0001-a.md": nygard("A", decision="x" * recognition.MAX_RECORD_BYTES)})
    assert bundle.skipped == ("0001-a.md: it is larger than 1 MB.",)
    bundle = read(tmp_path, {"0001-a.md": nygard("A", decision="x\n" * recognition.MAX_RECORD_LINES)})
    assert bundle.skipped == ("0001-a.md: it has more than 10,000 lines.",)
    bundle = read(tmp_path / "mdan", {"a.json": json.dumps(MDAN | {"dissent": "x" * 2**20})})
    assert bundle.skipped == ("a.json: it is larger than 1 MB.",)
    bundle = read(tmp_path / "other", {"a.json": json.dumps({"x": "x" * recognition.MAX_JSON_CHARS})})
    assert bundle.skipped == ("a.json: it has more than 5,000,000 characters.",)


@pytest.mark.parametrize(
    ("limit", "code"), [("MAX_FILES", "too_many_files"), ("MAX_TOTAL_BYTES", "too_large")]
)
def test_a_folder_past_a_limit_is_refused(tmp_path, monkeypatch, limit, code):
    monkeypatch.setattr(recognition, limit, 2)
    with pytest.raises(Refusal) as refused:
        read(tmp_path, ADRS)
    assert refused.value.code == code


def test_a_single_record_needs_a_question_and_a_time_that_can_be_stored(tmp_path):
    sound = {"question": "Tea?", "decision": {"text": "Yes", "option": None, "status": "accepted"}}
    changes = {
        "a.json": {"decided_at": "2021-03-14T09:00:00"},
        "b.json": {"decided_at": "9999-12-31T23:00:00-09:00"},
        "c.json": {"question": " "},
    }
    bundle = read(tmp_path, {name: json.dumps(sound | change) for name, change in changes.items()})
    assert [filed.record.decided_at.isoformat() for filed in bundle.records] == ["2021-03-14T09:00:00+00:00"]
    assert [why.split(":")[0] for why in bundle.skipped] == ["b.json", "c.json"]
