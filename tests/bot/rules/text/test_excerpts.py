import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.excerpts import choose
from tests.bot.rules.text.test_passages import PIECES

STRUCTURE = ["\n# Title\n", "\nTitle\n=====\n", "\n```\n", ":\n\n    code\n"]
TEXTS = st.lists(st.sampled_from(PIECES + STRUCTURE), max_size=40).map("".join)
FILLER = "".join(f"Paragraph {n} is about the office plants and who waters them.\n\n" for n in range(100))
STYLES = {
    "markdown": (lambda level, title: f"{'#' * level} {title}", "```ini\n# A comment\n\nworkers = 4\n```"),
    "rest": (
        lambda level, title: f"{title}\n{'=-'[level - 1] * len(title)}",
        "    [main]\n\n    workers = 4",
    ),
}


@given(st.lists(TEXTS, max_size=5), st.integers(0, 5_000))
def test_what_is_chosen_fits_the_budget_and_says_whether_it_is_whole(texts, budget):
    sources = {f"E{n}": text for n, text in enumerate(texts)}
    excerpts = choose("word", sources, budget)
    assert [excerpt.evidence for excerpt in excerpts] == list(sources)
    assert sum(len(part) for excerpt in excerpts for part in excerpt.passages) <= budget
    assert all(part and part in sources[e.evidence] for e in excerpts if not e.whole for part in e.passages)
    assert all(e.passages == (sources[e.evidence],) for e in excerpts if e.whole)


def test_a_long_source_gives_its_relevant_part_and_a_short_one_stays_whole():
    long, short = choose(
        "queue latency", {"E1": FILLER + "The queue's latency doubled.", "E2": "Short."}, 300
    )
    assert "The queue's latency doubled." in long.passages
    assert (long.whole, short.whole) == (False, True)


def test_a_share_smaller_than_a_paragraph_still_shows_something():
    [excerpt] = choose(
        "latency", {"E1": "Plants grow. " * 40 + "Latency doubled. " + "Rain fell. " * 90}, 200
    )
    assert "Latency doubled." in excerpt.passages[-1]


@pytest.mark.parametrize(("heading", "example"), STYLES.values(), ids=STYLES)
def test_the_header_a_relevant_section_and_an_example_are_kept_in_their_places(heading, example):
    header = "Report 12\nStatus: withdrawn"
    section = f"{heading(2, 'Why not Redis?')}\n\nIt is fast.\n\nIt dropped 312 invoices in March."
    shown = f"{heading(2, 'Setting up')}\n\nThe queue is set up like this:\n\n{example}"
    parts = [header, heading(1, "Plants"), FILLER, heading(1, "Findings"), heading(2, "Lunch"), FILLER]
    parts += [section, heading(2, "Parking"), FILLER, shown, heading(1, "Chairs"), FILLER]
    (excerpt,) = choose("Redis for the queue?", {"E1": "\n\n".join(parts)}, 700)

    assert excerpt.passages[0].startswith(header)
    for kept in (heading(1, "Findings"), section, shown):
        assert any(kept in passage for passage in excerpt.passages)


def test_a_long_section_with_a_fitting_heading_does_not_crowd_out_a_fact_elsewhere():
    fact = "The queue lost jobs."
    (excerpt,) = choose("queue", {"E1": f"# Queue\n\n{FILLER}# Other\n\n{FILLER}{fact}"}, 600)
    assert excerpt.passages[-1] == fact
