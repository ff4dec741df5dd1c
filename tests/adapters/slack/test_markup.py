import pytest

from adapters.slack import emoji, markup
from bot.rules.deciding import votes


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("a &lt; b &amp;&amp; c &gt; d", "a < b && c > d"),
        ("&amp;lt;", "&lt;"),
        ("<https://a.example/?x=1&amp;y=2>", "https://a.example/?x=1&y=2"),
        ("<http://notes.md|notes.md>", "notes.md"),
        ("<mailto:a@b.example|a@b.example>", "a@b.example"),
        ("<https://a.example|the plan>", "the plan (https://a.example)"),
        ("<#C1|general> <#C2|>", "#general #C2"),
        ("<!here> <!subteam^S1|@ops>", "@here @ops"),
        ("<@UANA|ana.login> <@UBEN>", "<@UANA|Ana B> <@UBEN>"),
    ],
)
def test_slacks_wrapping_is_undone_once(sent, typed):
    assert markup.plain(sent, {"UANA": "Ana <B>"}) == typed


def test_a_mention_addresses_the_words_after_it():
    assert markup.after_mention("hey <@UMOOT>: ask <@UMOOT> why", "UMOOT") == "ask <@UMOOT> why"


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        ("thumbsup", "accept"),
        ("+1::skin-tone-6", "accept"),
        ("thumbsdown::skin-tone-2", "reject"),
        ("woman-shrugging::skin-tone-3", "abstain"),
        ("man-shrugging", "abstain"),
    ],
)
def test_aliases_tones_and_genders_are_the_same_vote(name, choice):
    assert votes.reacted(emoji.character(name), votes.VERDICT_EMOJI) == choice


def test_every_emoji_of_a_ballot_has_a_name_and_comes_back_from_it():
    for shown in (*votes.VERDICT_EMOJI.values(), *votes.NUMBER_EMOJI):
        assert emoji.character(emoji.name_of(shown)) == shown


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        ("Ship it:rocket: :tada::+1::skin-tone-4::flag-de:", "Ship it🚀 🎉👍🏽🇩🇪"),
        (":large_green_circle: or :our-own-logo:", "🟢 or :our-own-logo:"),
        ("At 10:100:20 in 2001:db8:a:b::1 and std::x::y", None),
        ("Type `:rocket: &lt;` there", "Type `:rocket: <` there"),
        ("<https://a.example/:x:/>", "https://a.example/:x:/"),
    ],
)
def test_emoji_come_back_from_their_names(sent, typed):
    assert markup.plain(sent, {}) == (typed or sent)
