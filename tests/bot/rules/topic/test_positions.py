import pytest

from bot.rules.identity import Identity
from bot.rules.topic.positions import Position, own_words, read_position


@pytest.mark.parametrize(
    ("quote", "message", "shown"),
    [
        ("go with redis", "Morning. Let's go with Redis. Lunch?", "Let's go with Redis."),
        ("pick Redis", "I would never pick Redis.", "I would never pick Redis."),
        ("Redis. It is fast", "Redis. It is fast. Sorry.", "Redis. It is fast."),
        ("I'd keep Postgres", "I’d  keep\n**Postgres**", "I’d keep Postgres"),
        ("Redis is best", "> Redis is best\nNo way.", ""),
        ("No way", "> Redis is best\nNo way.", "No way."),
        ("Redis is best", "Ben wrote:\n>>> Well.\nRedis is best", ""),
        ("Redis is best", "```\nRedis is best\n```", ""),
        ("Redis is best", "~~Redis is best~~ Postgres", ""),
        ("Redis is best", "~Redis is best~ Postgres", ""),
        ("I prefer Redis", "I prefer Postgres", ""),
        ("", "I prefer Postgres", ""),
        ("erased", "[erased]", ""),
    ],
)
def test_only_whole_sentences_of_a_persons_own_are_shown(quote, message, shown):
    assert own_words(quote, message) == shown


def test_a_reading_without_their_words_is_no_position():
    ben = Identity(key="ben")
    assert read_position(ben, "Redis", "I want Redis", "I want lunch.") is None
    assert read_position(ben, "Redis", "want redis", "I want Redis.", "M3") == Position(
        who=ben, option="Redis", words="I want Redis.", read=True, remark="M3"
    )
