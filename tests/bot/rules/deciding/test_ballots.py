"""Approval and ranked ballots: what may be typed, and how it is counted."""

import json
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import pytest

from bot.rules.deciding import votes
from bot.rules.deciding.ballots.single import TYPED, Cast
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import OPTION_NAMES, Role
from bot.rules.topic.tally import Tally, Voting
from storage.vocabulary import Phase, RoleKind
from tests.argued import AT
from tests.topics import UNJUDGED, cases, topic

PLACES = ("Oslo", "Rome", "Porto, Portugal", "Riga")


def ballot(kind, options=PLACES):
    debate = topic(Phase.VOTE, UNJUDGED, mode=Mode.VOTE)
    sides = (
        Role(name, RoleKind.SIDE, option, ()) for name, option in zip(OPTION_NAMES, options, strict=False)
    )
    plan = debate.plan.model_copy(update={"ballot": Voting(kind)})
    return replace(debate, plan=plan, roles=(*sides, *debate.roles[2:]))


def read(debate, text):
    return votes.typed(text, debate, votes.offered(debate))


def counted(debate, typed):
    return votes.count(
        debate, [Cast(str(n), read(debate, t), AT, n, True, TYPED) for n, t in enumerate(typed)]
    )


@pytest.mark.parametrize(
    ("kind", "text", "told"),
    [
        ("approval", "2, 4", "Rome and Riga"),
        ("approval", "4 2 2", "Rome and Riga"),
        ("approval", "riga,OSLO,", "Oslo and Riga"),
        ("approval", "Porto, Portugal", "Porto, Portugal"),
        ("approval", "🤷", "abstain"),
        ("ranked", "4 > 1 > 2", "Riga > Oslo > Rome"),
        ("ranked", "4＞1", "Riga > Oslo"),
        ("ranked", "4 >> 1", "Riga > Oslo"),
        ("ranked", "4, 1", "Riga > Oslo"),
        ("ranked", "4 1", "Riga > Oslo"),
        ("ranked", "Porto, Portugal > Rome", "Porto, Portugal > Rome"),
        ("ranked", "Rome = Riga > 1", "Rome = Riga > Oslo"),
        ("ranked", "abstain", "abstain"),
    ],
)
def test_a_vote_is_typed_by_number_or_by_name(kind, text, told):
    debate = ballot(kind)
    assert votes.told(debate, read(debate, text)) == told


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("single", "1, 2", "not on the ballot"),
        ("single", "accept", "not on the ballot"),
        ("approval", "1, 5", "“5” is not on the ballot"),
        ("approval", "1, abstain", "not on the ballot"),
        ("approval", ",", "not on the ballot"),
        ("ranked", "1 > Paris", "“Paris” is not on the ballot"),
        ("ranked", "1 > 2 > Oslo", "an option twice"),
        ("ranked", "1 = 1", "an option twice"),
        ("ranked", "1 < 2", "Write the best first"),
        ("ranked", ">", "“>” is not on the ballot"),
        ("approval", "1 and 2", "Put commas between several"),
        ("ranked", "=", "not on the ballot"),
    ],
)
def test_an_unknown_or_repeated_option_is_refused(kind, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(ballot(kind), text)


APPROVALS = {
    "reactions add up": (["option1", "option2"], "option1,option2"),
    "a typed vote replaces them": (["option1", "typed option3"], "option3"),
    "a later reaction adds to it": (["typed option3", "option1"], "option1,option3"),
    "abstaining replaces them": (["option1", "abstain"], "abstain"),
    "and is replaced in turn": (["abstain", "option1"], "option1"),
}


@pytest.mark.parametrize(("marks", "vote"), **cases(APPROVALS))
def test_approvals_by_reaction_and_by_command_make_one_vote(marks, vote):
    casts = [
        Cast("ben", mark.split()[-1], AT + timedelta(seconds=n), n, True, mark.split()[0])
        for n, mark in enumerate(marks)
    ]
    assert votes.standing(votes.kind_of(ballot("approval")), casts) == {"ben": vote}


def test_schulze_agrees_with_pref_voting():
    """The results are pref_voting's, written by `scripts/write_schulze_cases.py`."""
    known = [
        json.loads(line)
        for line in Path(__file__).with_name("schulze_cases.jsonl").read_text().split("\n")[:-1]
    ]
    cycles = 0
    for case in known:
        debate = ballot("ranked", "ABCDEFGHIJ"[: case["options"]])
        tally = counted(debate, case["votes"].split())
        places = [[OPTION_NAMES.index(role) + 1 for role in tied] for tied in votes.places(tally)]
        assert (places[0], places) == (case["winners"], case["places"]), case
        cycles += "chain of wins" in votes.explained(tally, debate.options)
    assert cycles > 20
    assert sum(len(case["winners"]) > 1 for case in known) > 20


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        (
            ["1>2", "1>2", "2>1"],
            "Oslo beats every other option head to head; the closest is Rome, at 2 to 1.",
        ),
        (["1>2", "2>1"], "Oslo and Rome come out level."),
        (
            ["1>2>4"] * 4 + ["2>4>1"] * 3 + ["4>1>2"] * 2,
            "No option beats all the others head to head; Oslo is",
        ),
    ],
)
def test_a_ranked_result_is_explained_in_a_sentence(typed, sentence):
    debate = ballot("ranked")
    assert sentence in votes.explained(counted(debate, typed), debate.options)


@pytest.mark.parametrize(
    ("kind", "typed", "decides"),
    [
        ("approval", ["1, 2", "1, 3", "4"], True),
        ("approval", ["1, 2, 3, 4", "1"], False),  # Five approvals, from too few people.
        ("ranked", ["1 > 2", "3 > 2", "4 > 2"], True),
        ("ranked", ["1", "1", "2", "3"], False),
        ("ranked", ["abstain"] * 3, False),
    ],
)
def test_a_quorum_counts_people_and_needs_a_majority_of_them(kind, typed, decides):
    assert votes.decides_alone(counted(ballot(kind), typed), 3) is decides


def test_a_tally_from_before_there_were_kinds_reads_as_one_choice_a_person():
    tally = Tally.model_validate({"counts": {"accept": 2, "reject": 1, "abstain": 1}})
    assert (tally.kind, tally.turnout, votes.leader(tally)) == (Voting.SINGLE, 4, "accept")
