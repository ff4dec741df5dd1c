"""What code lets through of a model's reading of a conversation."""

import pytest

from bot.agents.conversations import that_fit
from bot.commands.meanings import Line, is_about_the_thread, own_question
from bot.commands.parser import from_chat
from bot.rules.arguing.conversations import (
    ConversationRead,
    Draft,
    Message,
    PositionRead,
    edited,
    speakers,
    still_standing,
    with_reading,
)
from bot.rules.arguing.turns import Rejected
from bot.rules.identity import Identity

SAID = [
    ("Ana Lima", "Redis for me. It is fast."),
    ("Ben", "> Redis for me.\nI would never pick Redis."),
    ("Cy", "+1"),
    ("Ana Lima", "On reflection, Postgres."),
]
MESSAGES = [
    Message(id=f"m{n}", who=Identity(key=name, name=name), text=text)
    for n, (name, text) in enumerate(SAID, 1)
]


def read(*claims, options=("Postgres", "Redis")):
    positions = [PositionRead(message=number, quote=quote, option=option) for number, quote, option in claims]
    reading = ConversationRead(question="Which?", options=options, positions=positions)
    return with_reading(Draft(channel="C", people=speakers(MESSAGES)), reading, MESSAGES)


@pytest.mark.parametrize(
    ("claims", "shown"),
    [
        ([(3, "+1", 1)], [("Cy", "Postgres", "+1")]),
        ([(2, "pick Redis", 1)], [("Ben", "Postgres", "I would never pick Redis.")]),
        ([(2, "Redis for me", 2)], []),
        ([(3, "Redis for me", 2)], []),
        ([(3, "", 2)], []),
        ([(0, "Postgres", 1), (-1, "Postgres", 1), (5, "Postgres", 1), (3, "+1", 0), (4, "Postgres", 3)], []),
        (
            [(4, "Postgres", 1), (1, "Redis for me", 2)],
            [("Ana Lima", "Postgres", "On reflection, Postgres.")],
        ),
        ([(1, "Redis for me", 2), (4, "Postgres it is", 1)], []),
    ],
)
def test_a_position_is_its_authors_latest_and_in_their_own_whole_sentences(claims, shown):
    assert [(p.who.name, p.option, p.words) for p in read(*claims).positions] == shown


@pytest.mark.parametrize("option", ["Ana's plan", "What @ben said", "Lima’s way", "", "redis"])
def test_an_option_that_names_its_backer_or_is_no_option_goes_back_to_the_model(option):
    with pytest.raises(Rejected):
        read(options=(option, "Redis", "SQS"))


def test_people_may_be_what_is_chosen_between():
    assert read(options=("Ana leads it", "Ben leads it")).options == ("Ana leads it", "Ben leads it")


def test_an_edit_never_moves_a_position_to_other_words():
    draft = edited(read((3, "+1", 1), (1, "Redis for me", 2)), "Which?", ["redis\nMySQL"], "", None)
    assert [(p.who.name, p.option) for p in draft.positions] == [("Ana Lima", "redis")]


@pytest.mark.parametrize(("now", "stands"), [("Redis for me. Honestly.", True), ("No Redis for me.", False)])
def test_a_position_falls_when_its_sentence_is_edited(now, stands):
    changed = [MESSAGES[0].model_copy(update={"text": now})]
    assert bool(still_standing(read((1, "Redis for me", 2)).positions, changed)) is stands


def test_a_long_conversation_keeps_its_first_and_latest_messages():
    assert [message.id for message in that_fit(MESSAGES, 60)] == ["m1", "m3", "m4"]


@pytest.mark.parametrize(
    ("line", "drafts", "question"),
    [
        ("help us decide", True, False),
        ("help us decide between A and B?", True, False),
        ("can you sum this up?", True, False),
        ("Postgres or Redis?", True, True),
        ("record it", True, False),
        ("Vote on this!", True, False),
        ("thanks!", False, False),
        ("help", False, False),
        ("help record add", False, False),
        ("record lsit all", False, False),
        ("status D-1", False, False),
        ("start Tabs or spaces", False, False),
        ("Tabs or spaces --rounds 1", False, False),
    ],
)
def test_which_mentions_ask_for_a_draft(line, drafts, question):
    assert is_about_the_thread(Line(from_chat(line))) is drafts
    assert bool(own_question(Line(from_chat(line)))) is question
    assert not is_about_the_thread(Line(from_chat(line), topic="D-1"))
