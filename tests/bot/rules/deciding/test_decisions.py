"""What the conductor's words decide, and when they need a reason."""

from functools import partial

import pytest

from bot.rules.deciding.decisions import make_decision
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import Grade, SettledFact
from storage.vocabulary import Phase, RecordStatus
from tests.topics import AGREED, PERSON, PRO_WINS, TOO_CLOSE, UNJUDGED, cases, tally, topic

after = partial(topic, Phase.DECISION)
consensus = partial(after, mode=Mode.CONSENSUS)

AS_EXPECTED = {
    "the ruling": (after(PRO_WINS), "Accept", "Postgres", RecordStatus.ACCEPTED),
    "the winner by name": (after(PRO_WINS, tally=tally(accept=1)), "pro", "Postgres", RecordStatus.ACCEPTED),
    "the vote's leader": (after(UNJUDGED, tally=tally(con=1)), "accept", "Redis", RecordStatus.DECIDED),
    "an option after a tie": (
        after(TOO_CLOSE, tally=tally(pro=1, con=1)),
        "2",
        "Redis",
        RecordStatus.DECIDED,
    ),
    "a synthesis": (consensus(AGREED), "accept", "Use both.", RecordStatus.ACCEPTED),
    "a settled fact": (topic(Phase.SETUP, SettledFact(text="Yes.")), "accept", "Yes.", RecordStatus.NOTED),
}
DEPARTURES = {
    "from the ruling": (after(PRO_WINS), "redis", "Redis", RecordStatus.OVERRIDDEN),
    "in own words": (after(PRO_WINS), "Try both", "Try both", RecordStatus.AMENDED),
    "from a rejection": (after(PRO_WINS, tally=tally(reject=1)), "accept", "Postgres", RecordStatus.ACCEPTED),
    "from the vote's leader": (after(UNJUDGED, tally=tally(con=1)), "1", "Postgres", RecordStatus.DECIDED),
    "a rejected synthesis": (
        consensus(AGREED, tally=tally(reject=1)),
        "accept",
        "Use both.",
        RecordStatus.ACCEPTED,
    ),
    "a synthesis with no majority": (
        consensus(AGREED.model_copy(update={"grade": Grade.NONE})),
        "accept",
        "Use both.",
        RecordStatus.ACCEPTED,
    ),
}
REFUSED = {
    "a discussion": (topic(Phase.DISCUSSION, mode=Mode.DISCUSSION), "pro", "wrong_mode"),
    "no ruling and no vote": (after(TOO_CLOSE), "accept", "nothing_to_accept"),
    "no synthesis": (consensus(), "accept", "nothing_to_accept"),
    "a bare rejection": (after(PRO_WINS), "reject", "bad_value"),
}


def refused(debate, words, reason):
    with pytest.raises(Refusal) as caught:
        make_decision(debate, words, reason, PERSON)
    return caught.value.code


@pytest.mark.parametrize(("debate", "words", "text", "status"), **cases(AS_EXPECTED))
def test_following_the_ruling_and_the_vote_needs_no_reason(debate, words, text, status):
    decision = make_decision(debate, words, "", PERSON)
    assert (decision.text, decision.status, decision.by) == (text, status, PERSON)


@pytest.mark.parametrize(("debate", "words", "text", "status"), **cases(DEPARTURES))
def test_a_departure_needs_a_reason(debate, words, text, status):
    assert refused(debate, words, "") == "reason_needed"
    decision = make_decision(debate, words, "Budget.", PERSON)
    assert (decision.text, decision.status, decision.reason) == (text, status, "Budget.")


@pytest.mark.parametrize(("debate", "words", "code"), **cases(REFUSED))
def test_what_decides_nothing_is_refused_even_with_a_reason(debate, words, code):
    assert refused(debate, words, "Budget.") == code
