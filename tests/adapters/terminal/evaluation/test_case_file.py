import json

import pytest

from adapters.terminal.evaluation.case_file import read_cases
from bot.rules.evaluation.cases import Pair, shipped
from bot.rules.refusal import Refusal

PAIR = {"input": "Où est le café?", "output_1": "Là’bas.", "output_2": "Non.", "label": 2}
LINE = json.dumps(PAIR, ensure_ascii=False)


def read(tmp_path, content):
    (tmp_path / "cases").write_bytes(content.encode() if isinstance(content, str) else content)
    return read_cases(tmp_path / "cases")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", [f"[{LINE},\r\n{LINE}]", f"{LINE}\r\n\r\n{LINE}\n"], ids=["array", "lines"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == [Pair(**PAIR).case()] * 2


def test_a_label_may_be_text_and_other_fields_are_ignored(tmp_path):
    assert read(tmp_path, json.dumps(PAIR | {"label": "2", "id": 7})) == [Pair(**PAIR).case()]


def test_a_decision_can_stand_beside_a_pair(tmp_path):
    assert read(tmp_path, f"{LINE}\n{shipped()[0].model_dump_json()}")[1] == shipped()[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no cases"),
        ("[]", "holds no cases"),
        (f"{LINE}\n{LINE[:-9]}", "not JSON at line 2"),
        ("[" * 100_000, "too deep"),
        ("[1]", "Case 1 .* not an object"),
        ('{"input": "x"}', "has no output_1"),
        (json.dumps([PAIR, PAIR | {"label": 0}]), "Case 2 .* wrong label. It should be 1 or 2"),
        (json.dumps(PAIR | {"label": True}), "wrong label"),
        (json.dumps(PAIR | {"output_2": None}), "wrong output_2"),
        (json.dumps(PAIR | {"output_1": "x" * 15_001}), "at most 15000"),
        (b"\x81\xff\x90", "Save it as UTF-8"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_broken_file_is_refused_with_the_place_and_the_cause(tmp_path, content, message):
    with pytest.raises(Refusal, match=message):
        read(tmp_path, content)
