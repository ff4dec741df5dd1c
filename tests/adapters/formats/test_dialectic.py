import pytest

from bot.rules.topic.transcript import Review, Turn
from tests.adapters.formats.folders import DIALECTIC, argument, read


def moves(bundle):
    turns = (said.body for said in bundle.argued[0].transcript if isinstance(said.body, Turn))
    return {move.id: move for turn in turns for move in turn.moves}


def scores(bundle):
    reviews = (said.body for said in bundle.argued[0].transcript if isinstance(said.body, Review))
    return [{score.id: score.change for score in review.scores} for review in reviews]


def test_attacks_and_defences_belong_to_the_argument_that_makes_them(tmp_path):
    found = moves(read(tmp_path, DIALECTIC))
    assert [(m.id, m.by, m.target, m.text) for m in found.values() if m.by] == [
        ("A1", "C3", "C2", "By claim_attack."),
        ("A2", "C3", "C2", "By warrant_attack."),
        ("R1", "C3", "C1", "By clarify."),
        ("A3", "C4", "C1", "By grounds_attack."),
    ]


def test_a_quote_is_unchecked_and_keeps_its_source(tmp_path):
    (ground,) = moves(read(tmp_path, DIALECTIC))["C1"].grounds
    assert (ground.quote, ground.checked) == ("Most *bakers*\nagree.", False)
    assert ground.relevance == "It is typical.\nSource: A survey"


def test_a_rescore_falls_in_the_round_that_caused_it(tmp_path):
    assert scores(read(tmp_path, DIALECTIC)) == [{"C1": 30, "C2": -30}, {"C2": -15, "C3": 35, "C4": -20}]


@pytest.mark.parametrize("broken", ['{"id": "opp_000a"', "[]", '{"id": "x", "side": "up"}', "Words."])
def test_a_malformed_argument_is_skipped_with_what_aims_at_it(tmp_path, broken):
    bundle = read(tmp_path, DIALECTIC | {"arguments/opp_000a.md": broken})
    assert [line.split(":")[0] for line in bundle.skipped] == ["arguments/opp_000a.md"]
    assert len(bundle.doubts) == 2
    assert sorted(moves(bundle)) == ["A1", "C1", "C2", "C3", "R1"]


@pytest.mark.parametrize("broken", ["{", "[]", '{"prop_000a": {"current_score": NaN}}'])
def test_broken_scores_leave_the_arguments_unscored(tmp_path, broken):
    bundle = read(tmp_path, DIALECTIC | {"scores.json": broken})
    assert (bundle.skipped + bundle.doubts)[0].startswith("scores.json")
    assert (scores(bundle), len(moves(bundle))) == ([], 8)


def test_each_debate_under_a_folder_is_found(tmp_path):
    files = {f"{folder}/{name}": text for folder in ("a", "b/c") for name, text in DIALECTIC.items()}
    bundle = read(tmp_path, files | {"a/arguments/prop_002.md": argument("prop_002", 2)})
    assert [len(argued.transcript) for argued in bundle.argued] == [9, 8]
    assert not bundle.skipped
