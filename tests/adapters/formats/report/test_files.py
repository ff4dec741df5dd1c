import re
from datetime import date
from itertools import combinations

import lxml.etree
import lxml.html
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from adapters.formats.report import documents, drawing, mermaid, picture
from adapters.formats.report.layout import TAG_WIDTH, Layout
from adapters.formats.report.lettering import has_glyph
from bot.rules.reports.report import analyse
from bot.rules.topic.moves import Ground
from bot.rules.topic.transcript import Evidence, EvidenceAdded, Sheet
from bot.rules.values import clean
from tests.argued import Argued, at_random

MARKUP = [
    *"<>\"'`*_|#&\\[]{}()~$%;:!-+= \n\ufffe",
    *("<script>", "</style>", "</text>", "<img src=x onerror=alert(1)>", "]]>", "<!--", "&amp;", "#35;"),
    *(
        "[a](b)",
        "```",
        "1. ",
        "\n\n# ",
        "{{ 7 }}",
        "%%{init}%%",
        '"] --> x["',
        "end",
        "direction TB",
        "click n1",
        "é",
        "Я",
    ),
]
TEXTS = st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map(
    lambda parts: clean("".join(parts)).strip() + "x"
)
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def saying(words):
    """A debate in which everything that anybody writes is `words`."""
    argued = Argued((words, "Other"), words, E1=f"{words} quoted {words}")
    argued.claim("pro", words, title=words, warrant=words, assumptions=[words], cites=[("E1", "quoted")])
    argued.claim("con", words, cites=["E1"]).review({"contention": [words]}, C1=90, C2=-90)
    argued.attack("con", "C1", words, cites=["E1"]).review(A1=-50)
    return analyse(argued.debate, sources=argued.documents)


def elements(tree):
    return [(e.tag, sorted(e.attrib)) for e in tree.iter() if not str(e.tag).endswith("text")]


@given(TEXTS)
def test_markup_stays_text_in_the_page_and_in_its_map(words):
    page, plain = (documents.page(saying(text)) for text in (words, "x"))
    tree = lxml.html.fromstring(page)
    assert elements(tree) == elements(lxml.html.fromstring(plain))
    assert tree.findtext(".//h1") == words
    ours, theirs = (
        lxml.etree.fromstring(re.search("<svg.*</svg>", html, re.DOTALL)[0]) for html in (page, plain)
    )
    assert elements(ours) == elements(theirs)
    assert not ours.findall(".//{*}text/*")


@given(TEXTS)
def test_markup_stays_text_in_markdown(words):
    def shape(text):
        tokens = PARSER.parse(documents.markdown(saying(text)))
        return [
            t.type for token in tokens for t in (token, *(token.children or ())) if t.type != "text"
        ], tokens

    kinds, tokens = shape(words)
    assert kinds == shape("x")[0]
    assert tokens[1].children[0].content == f"D-1 · {' '.join(words.split())}"


@given(TEXTS)
@example('"]\nclick n1 "javascript:alert(1)"')
def test_markup_stays_text_in_mermaid(words):
    source, label = mermaid(saying(words).debate), r'"(?:[^\W_]|[ ,.?:]|#\d+;|<br/>)*"'
    assert re.sub(label, "", source) == re.sub(label, "", mermaid(saying("x").debate))
    assert "direction " not in source
    written = re.search(r'C1 stood<br/>(.*)"\]', source)[1]
    assert " ".join(words.split()).startswith(
        re.sub(r"#(\d+);", lambda m: chr(int(m[1])), written).rstrip("…")
    )


def test_a_quote_is_shown_among_whole_sentences_without_markup():
    filler = f"It ran for {'days and ' * 40}nights."
    text = f"{filler} We *tried* it. It took\n900 jobs a second at peak. Nothing broke. {filler}"
    argued = Argued(E1=text).claim("pro", cites=[("E1", "900 jobs")]).review()
    page = lxml.html.fromstring(documents.page(analyse(argued.debate, sources=argued.documents)))
    assert page.findtext(".//mark") == "900 jobs"
    shown = page.find(".//blockquote/p").text_content()
    assert shown == "We tried it. It took 900 jobs a second at peak. Nothing broke."


def test_a_source_that_is_out_of_date_says_so_beside_its_quote():
    argued = Argued(E1="One.").claim("pro", cites=["E1"]).review()
    item = argued.debate.evidence["E1"].model_copy(update={"valid_until": date(2020, 1, 31)})
    report = analyse(argued.add(EvidenceAdded(items=[item])).debate)
    for written in (documents.markdown(report), documents.page(report)):
        assert "E1.md, line 1; valid only until 2020-01-31" in written


def test_a_stalemates_reasons_are_headed_as_what_keeps_it_open():
    for winner in (None, "pro"):
        report = analyse(Argued().claim("pro").review().rule(winner, ["C1"]).debate)
        for written in (documents.markdown(report), documents.page(report)):
            assert ("What keeps it open" in written) == (winner is None)


def test_a_concession_is_called_one_in_the_flowchart():
    argued = Argued().claim("pro").review().defend("pro", "C1", how="concede_and_pivot").review()
    assert "R1 concedes<br/>" in mermaid(argued.debate)


def test_an_attack_that_a_claim_makes_is_an_arrow_from_that_claim():
    argued = Argued().claim("pro").review(C1=0).claim("con").attack("con", "C1", by="C2").review(C2=50)
    layout = Layout(analyse(argued.debate))
    assert (list(layout.boxes), [arrow.landed for arrow in layout.arrows]) == (["C1", "C2"], [True])
    assert "n2 ==>|attacks| n1" in mermaid(argued.debate)


@pytest.mark.parametrize("sides", [2, 3, 4])
def test_boxes_keep_apart_and_hold_their_text(sides):
    argued = (
        at_random(sides, sides, rounds=2)
        .claim("pro", "Wide WWW words " * 40)
        .claim("con", "W" * 400)
        .review()
    )
    layout = Layout(analyse(argued.debate))
    for a, b in combinations(layout.boxes.values(), 2):
        assert abs(a.x - b.x) > layout.box_width or a.y + a.height < b.y or b.y + b.height < a.y
    for box in layout.boxes.values():
        assert max(line.width for line in box.lines) < layout.box_width - TAG_WIDTH
        assert box.x + layout.box_width < layout.width
    assert len(layout.arrows) == len(argued.debate.scorable) - len(argued.debate.claims)


def test_a_crowded_map_keeps_to_the_claims_and_says_so():
    debate = at_random(1, rounds=6).debate
    layout = Layout(analyse(debate))
    assert layout.boxes.keys() == debate.claims.keys()
    assert "attacks and defences are left out" in layout.left_out


def drawn(words):
    return picture(Argued().claim("pro", words).review().debate)


def test_accents_greek_and_cyrillic_are_drawn_without_a_system_font(monkeypatch):
    monkeypatch.setattr(drawing, "_system_has", lambda _: False)
    assert all(map(has_glyph, "éñøßğłőřșệΩλЯїґў“”…·−"))
    assert drawn("Же") != drawn("Яe\u0301") == drawn("Яé")  # Empty boxes would all look alike.


def test_a_script_that_no_font_has_gives_way_to_an_ellipsis_and_a_note(monkeypatch):
    assert not drawing._system_has("\U000e0fff")
    monkeypatch.setattr(drawing, "_system_has", lambda _: False)
    assert drawn("Use 消息 队列") == drawn("Use 使") != drawn("Use …")


@pytest.mark.parametrize(
    ("layout", "where", "place"),
    [
        ({}, {"line": 7}, "line 7"),
        ({"paged": True}, {"line": 7, "page": 2}, "page 2"),
        ({"paged": True, "slides": True}, {"line": 7, "page": 2}, "slide 2"),
        ({"sheets": (Sheet(name="Costs", line=5),)}, {"line": 7}, "sheet Costs, row 3"),
    ],
)
def test_a_quote_has_the_same_location_as_in_the_thread(layout, where, place):
    item = Evidence(id="E2", title="Plan", locator="", sha256="E2", characters=9, **layout)
    argued = Argued().add(EvidenceAdded(items=[item]))
    argued.claim("pro", "It is cheap.", grounds=[Ground(evidence="E2", quote="cheap", checked=True, **where)])
    report = analyse(argued.review().debate)
    for written in (documents.page(report), documents.markdown(report)):
        assert f"Checked: E2 Plan, {place}" in written
