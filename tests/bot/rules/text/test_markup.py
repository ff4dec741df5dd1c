import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.markup import seen
from bot.rules.text.quotes import Source

MARKED_UP = [
    ("It did **not** fail, *ever*, _at all_, ***once***.", "It did not fail, ever, at all, once."),
    ("Set `max_retries` or ``a`b`` to **`*args`**.", "Set max_retries or a`b to *args."),
    ("See the [load\ntest](a_(b).md 'x') and [![CI](c.svg)](d).", "See the load\ntest and CI."),
    (
        "See [the test][t] and [t], not a[t] or [u].\n\n[t]: x",
        "See the test and t, not a[t] or [u].\n\n[t]: x",
    ),
    ("> It takes\n> > four hours.", "It takes\nfour hours."),
    (r"Up 5\% in R&amp;D, \*net\*, &minus;3.", "Up 5% in R&D, *net*, −3."),
    ("<b>10</b><sup>6</sup> at <https://a.org> or <https://b.org|here>", "10⁶ at https://a.org or here"),
    ("# Costs\n\nRisks\n-----\nNone.", "Costs\n\nRisks\nNone."),
    ("As `the survey\n<https://a.org>`__ and `Go`_ say", "As the survey and Go say"),
    ("In :pep:`722`, :ref:`this <a>`, :py:mod:`os`, 10\\ :sup:`2`", "In PEP 722, this, os, 10²"),
    ("Title\n~~~~~\n\nIt *is* so.\n\nNext\n~~~~\n", "Title\n\nIt is so.\n\nNext\n"),
    (".. note::\n\n   It *is* so.", ".. note::\n\n   It is so."),
    ("这是**不**对的", "这是不对的"),
]


@pytest.mark.parametrize(("written", "shown"), MARKED_UP)
def test_a_quote_passes_as_seen_or_as_written_and_is_shown_without_markup(written, shown):
    assert seen(written).text == shown
    source = Source(f"{written}\n\nThe end.")
    assert source.find(shown).shown == shown.strip()
    assert source.find(written).shown == shown.strip()


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 and 2**3**4 and 5 * 3 * 2",
        "snake_case_name, __init__, *args, **kwargs and src/*/docs/*",
        "from ~5 ms to ~10 ms in ~/a or ~/b",
        "The latency was\n> 5 ms",
        r"\\server\share and items[0](1) and List<T>",
        "It is used so::\n\n    a *b* ~~c~~ <!-- d -->",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert seen(text).text == text


@pytest.mark.parametrize("fence", ["```py\n{}\n```", "~~~\n{}\n~~~", ".. code:: text\n\n    {}"])
def test_a_code_example_is_seen_as_it_is_written(fence):
    code = "a *b* ~~c~~ <!-- d --> &amp;"
    source = Source(f"Before.\n\n{fence.format(code)}\n\n~~Gone.~~ After.")
    assert source.find(code).shown == code
    assert not source.find("a b")
    assert not source.find("Gone.")


@pytest.mark.parametrize(
    "hiding",
    [
        "~~{}~~",
        "~{}~",
        "**~~{}~~**",
        "> ~~So\n> {}~~",
        "<del>{}</del>",
        "<S class=old>{}</S>",
        "Well <!-- {} -->",
        "<!--\nA draft.\n\n{}\n-->",
        "[//]: # ({})",
        ".. {}",
        "..\n   A draft.\n\n   {}",
        ":del:`{}`",
    ],
)
def test_what_is_struck_out_or_commented_out_is_not_quotable(hiding):
    hidden = hiding.format("Support is free.")
    source = Source(f"Terms.\n\n{hidden}\n\nIt costs $40.")
    assert not source.find("Support is free.")
    assert not source.find("is free")
    assert "free" not in getattr(source.find(hidden), "shown", "")
    found = source.find("It costs $40.")
    assert found.line == hidden.count("\n") + 5
    assert "free" not in "".join(source.around(found, 100))


@pytest.mark.parametrize(
    ("source", "quote", "shown"),
    [
        ("It costs ~~$90~~ $140.", "costs $140", "costs $140"),
        ("It did **not lose jobs** at all.", "did **not lose", "did not lose"),
        ("Use ``pip`` from [PyPI](x).", "Use `pip` from PyPI", "Use pip from PyPI"),
        ("See [it](https://a.org/b).", "https://a.org/b", "https://a.org/b"),
        ("| **Team** | 25 | 400 |", "Team 25 400", "Team | 25 | 400"),
        ("| Team | 25 | 400 |", "Team,25,400", "Team | 25 | 400"),
        ("| Scale | 120 | 950 |", "Scale 120", "Scale | 120"),
        ("It opened in 1932,[^4] and stayed.", "in 1932, and stayed", "in 1932,[4] and stayed"),
        ("It fixes CVEs [1]_.", "fixes CVEs [1].", "fixes CVEs [1]."),
        ("The queue² held at $450³ a year.", "queue held at $450 a year", "queue² held at $450³ a year"),
        ("- [ ] Backups were tested.", "Backups were tested.", "[ ] Backups were tested."),
        ("작업을 잃\n지 않았다", "작업을 잃지 않았다", "작업을 잃지 않았다"),
        ("Before \ufffd after.", "after.", "after."),
    ],
)
def test_a_true_quote_is_shown_as_the_source_has_it(source, quote, shown):
    assert Source(source).find(quote).shown == shown
    assert Source(source).find(shown)


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("It did **not** fail.", "It did fail."),
        ("It moved -**5** points.", "5** points"),
        ("It rose **1**.5%.", "It rose **1"),
        ("It is **un**safe.", "safe"),
        ("It is &minus;3.", "3."),
        ("It costs ~~$90~~ $140.", "costs ~~$90"),
        ("| Team |  | 400 |", "Team 400"),
        ("| 40 | 400 |\n|  | 55 | 550 |", "| 40 | 400 | | 55 | 550 |"),
        ("Run a | b now.", "a b"),
        ("It is 40 m² in all.", "40 m in all"),
        ("It costs $49⁹⁹.", "costs $49"),
        ("It is 1[^2]5.", "15"),
        ("It moved \ufffd3 points.", "3 points"),
        ("It was \ufffd 99% in May.", "was 99%"),
        ("It was \ufffd 99% in May.", "was \ufffd 99%"),
    ],
)
def test_markup_lets_no_false_quote_pass(source, quote):
    assert Source(source).find(quote) is None


PIECES = (
    "* ** _ __ ~ ~~ ` `` ``` [ ] ( ) <!-- --> <s> </s> <sup> </sup> &lt; \\ > | .. :: :pep: [^ # a 1 \x00"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]), max_size=40).map("".join))
def test_no_tangle_of_markup_shifts_a_quotes_place(tangle):
    found = Source(f"{tangle}\n\nΩmega").find("Ωmega")
    assert found is None or (found.start, found.end) == (len(tangle) + 2, len(tangle) + 7)
