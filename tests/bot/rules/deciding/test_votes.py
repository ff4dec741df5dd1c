"""What is on a ballot, and how it is counted."""

from datetime import timedelta

import pytest

from bot.rules.deciding import votes
from bot.rules.deciding.ballots.single import ABSTAIN, Cast
from bot.rules.deciding.votes import ACCEPT, REJECT, VERDICT_EMOJI
from bot.rules.refusal import Refusal
from storage.vocabulary import Phase
from tests.argued import AT
from tests.topics import AGREED, PRO_WINS, TOO_CLOSE, UNJUDGED, cases, review, tally, topic

BY_OPTION = {"pro": "1️⃣", "con": "2️⃣", ABSTAIN: "🤷"}


def cast(choice, person="ben", *, second=0, change=0, ordered=True):
    return Cast(person, choice, AT + timedelta(seconds=second), change, ordered)


def typed(ballot, text):
    debate = topic(Phase.VOTE, ballot)
    return votes.typed(text, debate, votes.choices(debate, ballot))


@pytest.mark.parametrize(
    ("ballot", "offered"),
    [
        (PRO_WINS, VERDICT_EMOJI),
        (AGREED, VERDICT_EMOJI),
        (TOO_CLOSE, BY_OPTION),
        (UNJUDGED, BY_OPTION),
        (review(), {}),
    ],
)
def test_a_result_is_accepted_or_rejected_and_without_one_the_options_are_offered(ballot, offered):
    assert votes.choices(topic(Phase.VOTE, ballot), ballot) == offered


@pytest.mark.parametrize(
    ("emoji", "offered", "choice"),
    [
        ("👍", VERDICT_EMOJI, ACCEPT),
        ("👎🏽", VERDICT_EMOJI, REJECT),
        ("🤷🏿‍♀️", VERDICT_EMOJI, ABSTAIN),
        ("🎉", VERDICT_EMOJI, None),
        ("2\u20e3", BY_OPTION, "con"),
        ("3️⃣", BY_OPTION, None),
        ("👍", BY_OPTION, None),
    ],
)
def test_a_reaction_counts_in_any_variant_if_it_is_on_the_ballot(emoji, offered, choice):
    assert votes.reacted(emoji, offered) == choice


@pytest.mark.parametrize(
    ("ballot", "text", "choice"),
    [
        (PRO_WINS, "Accept", ACCEPT),
        (PRO_WINS, "yes", ACCEPT),
        (PRO_WINS, "-1", REJECT),
        (PRO_WINS, "🤷", ABSTAIN),
        (PRO_WINS, "postgres", ACCEPT),
        (PRO_WINS, "2", REJECT),
        (TOO_CLOSE, "Redis", "con"),
        (UNJUDGED, "1", "pro"),
    ],
)
def test_a_vote_is_typed_as_a_word_an_emoji_or_an_option(ballot, text, choice):
    assert typed(ballot, text) == choice


@pytest.mark.parametrize(
    ("ballot", "text", "valid"),
    [(PRO_WINS, "maybe", "accept, reject or abstain"), (TOO_CLOSE, "yes", "2 (Redis) or abstain")],
)
def test_anything_else_is_refused_with_the_choices(ballot, text, valid):
    with pytest.raises(Refusal) as caught:
        typed(ballot, text)
    assert valid in caught.value.message


COUNTS = {
    "nobody": ([], {}),
    "one each": ([cast(ACCEPT), cast(ACCEPT, "cy"), cast(REJECT, "di")], {ACCEPT: 2, REJECT: 1}),
    "the latest": ([cast(REJECT, second=1), cast(ACCEPT, change=1)], {REJECT: 1}),
    "the later change in one instant": ([cast(ACCEPT, change=2), cast(REJECT, change=1)], {ACCEPT: 1}),
    "found later, and agreeing": ([cast(ACCEPT), cast(ACCEPT, second=1, ordered=False)], {ACCEPT: 1}),
    "found later, and conflicting": ([cast(ACCEPT), cast(REJECT, second=1, ordered=False)], {ABSTAIN: 1}),
    "seen after one was found": ([cast(ACCEPT, ordered=False), cast(REJECT, second=1)], {REJECT: 1}),
}


@pytest.mark.parametrize(("casts", "counts"), **cases(COUNTS))
def test_each_person_has_one_vote(casts, counts):
    assert votes.count(topic(Phase.VOTE, PRO_WINS), casts).counts == dict.fromkeys(VERDICT_EMOJI, 0) | counts


@pytest.mark.parametrize(
    ("counted", "leader", "passed"),
    [
        (tally(accept=0, reject=0), None, False),
        (tally(accept=1, abstain=5), ACCEPT, True),
        (tally(accept=1, reject=2), REJECT, False),
        (tally(accept=2, reject=2), None, False),
        (tally(pro=1, con=2, side3=1), "con", True),
        (tally(abstain=3), None, False),
    ],
)
def test_the_leader_has_more_votes_than_any_other_choice(counted, leader, passed):
    assert (votes.leader(counted), votes.passed(counted)) == (leader, passed)


QUORUMS = {
    "a majority": (tally(accept=2, reject=1, abstain=0), 3, True),
    "no quorum is set": (tally(accept=9, abstain=0), 0, False),
    "too few": (tally(accept=2, abstain=0), 3, False),
    "abstentions count towards the quorum": (tally(accept=1, abstain=2), 3, True),
    "a tie": (tally(accept=1, reject=1, abstain=1), 3, False),
    "a rejection": (tally(reject=3, abstain=0), 3, False),
    "only half": (tally(pro=2, con=1, side3=1, abstain=0), 3, False),
}


@pytest.mark.parametrize(("counted", "quorum", "decides"), **cases(QUORUMS))
def test_a_vote_decides_alone_with_a_quorum_and_a_majority(counted, quorum, decides):
    assert votes.decides_alone(counted, quorum) is decides
