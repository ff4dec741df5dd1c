from datetime import date

import pytest

from adapters.sources import article
from tests.adapters.sources.reading import read

PROSE = [
    f"In trial {n} the queue kept up with the load, and nobody was paged that night." * 2 for n in range(12)
]
STORY = "".join(f"<p>{paragraph}</p>" for paragraph in PROSE)
PAGE = f"""<html><head><title>Trials</title></head><body>
<div class="menu"><a href="/">Home</a></div>
<article><h1>The trials</h1>{STORY}<div class="related"><p>But trial 13 lost 40 jobs.</p></div>
<table><tr><td>peak</td><td>1,500</td></tr></table><p>That is all that we measured over the two weeks.</p>
<ul><li>It held.</li></ul></article>
<div id="comments"><p>A reader says that all of this is wrong, and that the queue never worked.</p></div>
<footer>All rights reserved.</footer></body></html>"""


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h1>A</h1><p>b\n <b>c</b>d &amp; e<br>f</p>", "# A\n\nb cd & e\nf"),
        ("<p>a<!-- x --> b</p><script>x</script><style>x</style><nav>x</nav>", "a b"),
        ("<p hidden>x</p><p style='display: none'>x</p><p><del>9</del>5</p>", "5"),
        ("<body style='visibility:hidden'><p hidden=until-found>a</p></body>", "a"),
        ("<p>10<sup>2</sup> of CO<sub>2</sub> on the 1<sup>st</sup></p>", "10² of CO₂ on the 1st"),
        ("<pre>\nif a:\n  *b*</pre>", "```\nif a:\n  *b*\n```"),
        ("<p><s>$9</s> $14<strike>x</strike><b style='text-decoration: line-through'>x</b>", "$14"),
        ("<p>$49<span style='vertical-align:super'>99</span> 2<sup>n</sup><sup>[4]</sup>", "$49⁹⁹ 2^n[^4]"),
        ("<style>.a,.b{display:none}.c{vertical-align:super}</style><p class=b>x<p>1<a class=c>2", "1²"),
        ("<style>@media print{.a{display:none}}</style><p class=a>a", "a"),
        ("<style>.tab{display:none} .tab.open{display:block}</style><p class='tab open'>a", "a"),
        ("<table><tr><td><img alt=No><td><svg aria-label=Yes><title>x</title></svg></table>", "| No | Yes |"),
        ("<p><input type=checkbox> a <input type=radio checked> b", "☐ a ☒ b"),
        ("<ul><li data-inline-task-id=1 class=checked>a<li data-inline-task-id=2>b", "* ☒ a\n* ☐ b"),
        ("<p><ruby>機能<rp>(</rp><rt>きのう</rt><rp>)</rp></ruby>は", "機能は"),
        ("<p>a <math><mo>&lt;</mo></math>9 <math alttext='x^2'></math>", "a \ufffd 9 x^2"),
        ("<p>a<ol start=7><li>b<li>c</ol>", "a\n\n7. b\n8. c"),
        ("<table><tr><td>1<td rowspan=2>a<tr><td>2</table>", "| 1 | a |\n\n| 2 | a |"),
        (
            "<style><!-- span.msoDel {text-decoration:line-through} --></style><span class=msoDel>9</span>5",
            "5",
        ),
        (
            "<p><span style='font-family:Symbol'>£</span> 4 <span style='font-family:Symbol'>m</span>s",
            "≤ 4 µs",
        ),
        (
            "<p><span style='font-family:Wingdings'>o</span> Yes <font face=Wingdings,serif>þ</font> No",
            "☐ Yes ☑ No",
        ),
        ("<p style='font-family:Arial,Symbol'>4 ms", "4 ms"),
        ("<p><img src=a>Up <img src=minus.png>3 points <img alt=''>in May", "Up \ufffd 3 points in May"),
        ("<table><tr><td><p>Lost 2<p>500 ran</table>", "| Lost 2; 500 ran |"),
        ("<div>" * 300 + "deep", "deep"),
        (
            "<table><tr><td rowspan=2>a<td colspan=2>b<td>c<tr><td>1<td>2<td>3</table>",
            "| a | b | | c |\n\n| a | 1 | 2 | 3 |",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_the_text_is_what_the_page_shows(markup, text):
    assert read("a.html", markup).text == text


@pytest.mark.parametrize(
    ("markup", "published"),
    [
        ('<meta property="article:published_time" content="2024-03-01T09:00Z">', date(2024, 3, 1)),
        ('<script type="application/ld+json">{"datePublished": "2024-03-01"}</script>', date(2024, 3, 1)),
        ("<p>Published: 1 March 2024</p>", date(2024, 3, 1)),
        ("<p>It began on 1 March 2024.</p>", None),
    ],
)
def test_only_a_declared_date_counts(markup, published):
    assert read("a.html", f"{markup}<p>Text.</p>").published == published


def test_an_uploaded_page_is_kept_whole():
    text = read("a.html", PAGE).text
    assert text.startswith("Home")
    assert text.endswith("All rights reserved.")


def test_a_linked_page_loses_what_is_around_its_article_and_nothing_inside_it():
    assert article.read("page", PAGE.encode()).text.split("\n\n") == [
        "# The trials",
        *PROSE,
        "But trial 13 lost 40 jobs.",
        "| peak | 1,500 |",
        "That is all that we measured over the two weeks.",
        "* It held.",
    ]
