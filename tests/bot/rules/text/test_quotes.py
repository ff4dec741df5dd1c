import gc
import unicodedata
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules.text.quotes import CACHED_CHARS, Source, prepare

# A bar parts the words. A figure is followed by a word, so that two never read as one.
WORDS = {
    "English": 'The|queue|isn\'t|well-known|office|"slow"|failed,|twice.|-|(again)|'
    "1.5% of|-3 degrees|4,800.50 jobs",
    "French": "L'équipe|a|déjà|coûté|cœur|peut-être|Noël,|fin.|où|4 800,50 euros|-2,5 points|12% des",
    "Chinese": "队列|延迟|下降了|系统|成本，|结束。|数据库|“慢”|1.5%的|-3度|4800元",
    "Arabic": "انخفض|زمن|الاستجابة|مُعَدَّل|إلى|آخر|النظام،|لا|٣٫٥ ثانية|-12 درجة|٤٨٠٠ مهمة",
}
SPACES = [" ", "  ", "\n", "\r\n", " \n   ", "\t", "\u00a0", "\u202f", "\u2009"]
TYPESET = [
    ("'", "’"),
    ('"', "”"),
    (" - ", " — "),
    (" - ", " -- "),
    ("-", "‑"),
    ("ffi", "ﬃ"),
    ("%", "\u202f%"),
]


@st.composite
def spans(draw):
    """The text before a span, its words, what joins them, and the text after."""
    language = draw(st.sampled_from(sorted(WORDS)))
    word, joint = st.sampled_from(WORDS[language].split("|")), "" if language == "Chinese" else " "
    inside = draw(st.lists(word, min_size=1, max_size=12).filter(lambda words: set(words) != {"-"}))
    before, after = (draw(st.lists(word, max_size=60)) for _ in range(2))
    return "".join(w + joint for w in before), inside, joint, "".join(joint + w for w in after)


@st.composite
def retyped(draw, words, joint):
    text = joint.join(words) if joint else "".join(w + draw(st.sampled_from(["", "\n"])) for w in words)
    for plain, typeset in draw(st.lists(st.sampled_from(TYPESET), unique=True)):
        text = text.replace(plain, typeset)
    text = "".join(draw(st.sampled_from(SPACES)) if char == " " else char for char in text)
    text = draw(st.sampled_from([str, str.upper, str.lower, str.swapcase]))(text)
    return unicodedata.normalize(draw(st.sampled_from(["NFC", "NFD", "NFKC", "NFKD"])), text)


@given(spans(), st.data())
def test_a_real_span_passes_however_the_quote_is_typed(span, data):
    before, words, joint, after = span
    assert Source(before + joint.join(words) + after).find(data.draw(retyped(words, joint)))


@given(spans(), st.data())
def test_a_real_span_is_located_however_the_source_is_typeset(span, data):
    before, words, joint, after = span
    words = ["Ωmega,", *words]
    typeset = data.draw(retyped(words, joint)).strip()
    before = before.replace(".", ".\n").replace("。", "。\n\f") + " "
    found = Source(before + typeset + after).find(joint.join(words))
    assert (found.start, found.end) == (len(before), len(before) + len(typeset))
    assert (found.line, found.page) == (before.count("\n") + 1, before.count("\f") + 1)


@given(st.lists(st.text("abcdéœ", min_size=2, max_size=9), min_size=1, max_size=9), st.data())
def test_a_word_may_be_hyphenated_at_any_line_end(words, data):
    cuts = [data.draw(st.integers(1, len(word) - 1)) for word in words]
    hyphen = data.draw(st.sampled_from(["-\n", "‐\n  ", "\u00ad\n", "\u00ad", "-\r\n", "-\n\f"]))
    broken = " ".join(word[:cut] + hyphen + word[cut:] for word, cut in zip(words, cuts, strict=True))
    assert Source(broken).find(" ".join(words))
    assert Source(" ".join(words)).find(broken)


@given(spans(), st.sampled_from(["0123456789", "٠١٢٣٤٥٦٧٨٩"]), st.data())
def test_a_changed_digit_sign_or_decimal_mark_never_passes(span, digits, data):
    _, words, joint, _ = span
    whole, part = (data.draw(st.text(digits, min_size=1, max_size=3)) for _ in range(2))
    sign, mark = data.draw(st.sampled_from(["", "-", "+"])), data.draw(st.sampled_from(".,٫"))
    other = digits[digits.index(whole[0]) - 1]
    changed = [
        f"{sign}{other}{whole[1:]}{mark}{part}",
        f"{sign}{whole}{mark}{part}{other}",
        *(f"{s}{whole}{mark}{part}" for s in ("", "-", "+", "- ") if s != sign),
        *(f"{sign}{whole}{m}{part}" for m in ("", ".", ",", "٫", " ", "-", f"{mark} ") if m != mark),
    ]
    source = Source(joint.join([*words, f"Ω {sign}{whole}{mark}{part} Ω"]))
    assert source.find(f"Ω {sign}{whole}{mark}{part} Ω")
    for figure in changed:
        assert not source.find(data.draw(retyped([*words, f"Ω {figure} Ω"], joint))), figure


@given(spans(), st.data())
def test_a_changed_added_or_missing_word_never_passes(span, data):
    before, words, joint, after = span
    at = data.draw(st.sampled_from([at for at, word in enumerate(words) if word != "-"]))
    source = Source(before + joint.join(["Ω,", *words, "Ψ"]) + after)
    for instead in ([], ["不"], [words[at], "not"], ["un" + words[at]], [words[at]] * 2):
        assert not source.find(
            data.draw(retyped(["Ω,", *words[:at], *instead, *words[at + 1 :], "Ψ"], joint))
        )


@given(st.text(), st.text())
def test_any_text_can_be_checked_and_a_match_lies_inside_it(text, quote):
    whole = f"{text} {quote}"
    found = Source(whole).find(quote)
    assert found is None or 0 <= found.start < found.end <= len(whole)


@pytest.mark.parametrize(
    ("source", "quote", "found"),
    [
        ("Il coûte 4\u202f800,50 €.", "4 800,50", "4\u202f800,50"),
        ("It rose 1.5%, then 5%.", "5%", "5%"),
        ("Il dit « oui » : bien.", 'dit "oui": bien', "dit « oui » : bien"),
        ("It is well-\nknown.", "well-known", "well-\nknown"),
        ("one thing—another", "thing - another", "thing—another"),
        ("the result—5 jobs", "5 jobs", "5 jobs"),
        ("pages 5–10", "pages 5-10", "pages 5–10"),
        ("It was −3 °C", "-3 °C", "−3 °C"),
        ("Risks\n-----\n- cost\n", "- cost", "- cost"),
        ("at p95 250 ms", "250 ms", "250 ms"),
        ("runs    12    300 ms", "300 ms", "300 ms"),
        ("It is fast.", "“it is fast”", "It is fast"),
        ("Die Straße", "STRASSE", "Straße"),
        ("增长了１．５％。", "增长了 1.5%", "增长了１．５％"),
        ("انخفـــض الزمن", "انخفض الزمن", "انخفـــض الزمن"),
        ("Vie\u0302\u0323t Nam", "Việt", "Vie\u0302\u0323t"),
    ],
)
def test_typography_is_folded(source, quote, found):
    span = Source(source).find(quote)
    assert source[span.start : span.end] == found


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("up 1.5%", "5%"),
        ("up 15%", "5%"),
        ("up .5%", "5%"),
        ("up 1.5%", "up 1"),
        ("up 1.5%", "up 1."),
        ("at -5 degrees", "5 degrees"),
        ("at -$5 each", "$5 each"),
        ("a list:\n- 5 jobs", "-5 jobs"),
        ("the result—5 jobs", "-5 jobs"),
        ("the result—-5 jobs", "result—5 jobs"),
        ("for 5-10 days", "10 days"),
        ("4 800,50 euros", "800,50 euros"),
        ("4 800,50 euros", "4800,50"),
        ("4 800,50 euros", "4 800.50"),
        ("about 10² jobs", "about 102 jobs"),
        ("about 10² jobs", "about 10"),
        ("it is unsafe", "safe"),
        ("it is non-toxic", "toxic"),
        ("it is un-\nsafe", "safe"),
        ("we can't ship", "we can"),
        ("they re-sign", "they resign"),
        ("it is now here", "it is nowhere"),
        ("il a péché", "il a pêché"),
        ("le cafe\u0301", "le cafe"),
        ("ﬁne", "ine"),
        ("किताब", "ताब"),
        ("والنظام", "النظام"),
        ("增长-5%", "5%"),
        ("增长１．５％", "5%"),
        ("成本5万元", "成本5"),
        ("百分之五十", "百分之五"),
        ("a - b", "-"),
        ("anything", ""),
        ("", "anything"),
    ],
)
def test_a_match_keeps_words_and_numbers_whole(source, quote):
    assert Source(source).find(quote) is None


def test_a_text_that_repeats_itself_is_not_searched_at_every_offset(monkeypatch):
    source, tried = Source("a " * 100_000), []
    monkeypatch.setattr(source._as_seen, "_agrees", lambda *hit: tried.append(hit))
    assert source.find("a " * 2_000 + "aa") is None
    assert 0 < len(tried) < 200


def test_prepared_sources_are_kept_only_up_to_a_total_size():
    first = weakref.ref(prepare("The first source."))
    assert prepare("The first source.") is first()
    for letter in "ab":
        prepare(letter * (CACHED_CHARS // 2 - 1_000))
    gc.collect()
    assert first() is None


@pytest.mark.parametrize("gap", ["\n\n", "\n\f"])
def test_figures_in_two_paragraphs_are_not_one_number(gap):
    source = Source(f"We lost 12{gap}500 jobs ran.")
    assert not source.find("We lost 12 500 jobs")
    assert all(map(source.find, ("We lost 12", "500 jobs ran", source.text)))
