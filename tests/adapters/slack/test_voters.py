"""A vote in its own channel costs none of Slack's scarce look-ups."""

import pytest

from adapters.slack.voters import is_typed_vote
from tests.contract.scenes import through_form


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("vote D-1 3 &gt; 1 = 2", True),
        ('Vote "2, 3"', True),
        ("vote abstain", True),
        ("vote 2 --reason Cheaper", False),
        ("vote by mail or in person?", False),
    ],
)
def test_only_a_bare_vote_skips_the_look_up(text, plain):
    assert is_typed_vote(text) is plain


async def test_votes_by_command_button_and_form_look_nobody_up(stage):
    await stage.command("ana", '"Where?" --mode vote --option Oslo | Rome --secret')
    await stage.advance(minutes=1)
    before = len(stage.slack.calls)
    await stage.command("ben", "vote 2")
    await stage.press("cy", stage.thread()[0], "1️⃣ Oslo")
    await through_form(stage, "adm", stage.channel()[0], "Vote…", {"choice": "option2"})
    assert "3 votes so far" in stage.thread()[0].text
    assert not [method for method in stage.slack.calls[before:] if method.startswith("users.")]
