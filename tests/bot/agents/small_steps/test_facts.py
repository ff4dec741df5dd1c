from bot.agents.small_steps.facts import sentences, shortlist
from bot.agents.small_steps.options import describe

MARKDOWN = """---
status: accepted by the whole platform team today
---
# A heading that is long enough to be a sentence

Redis is fast, e.g. at 1.5 ms a
call. It was set up by Dr. Okafor last year.

```python
print("this code is not a sentence at all.")

print("and neither is this second line.")
```

- Postgres needs no new servers
- Nobody has tried it under load.

| What was measured here | The result of it |
|---|---|
| Redis at the peak | 6,000 jobs a second |
"""
REST = """Title: Some proposal with a long title
Author: Somebody with a long name
Status: Draft for the whole team

Why not use the other format
============================

The other format is harder to read. The steps are as follows::

    this indented block is code and not prose.

.. _a target: that is long enough to be a sentence.
"""


def quotes(text):
    return [fact.quote for fact in sentences("E1", text)]


def test_markdown_gives_its_prose_items_and_rows():
    assert quotes(MARKDOWN) == [
        "Redis is fast, e.g. at 1.5 ms a call.",
        "It was set up by Dr. Okafor last year.",
        "Postgres needs no new servers",
        "Nobody has tried it under load.",
        "Redis at the peak | 6,000 jobs a second",
    ]


def test_rest_gives_its_prose_under_its_heading():
    (fact,) = sentences("E1", REST)
    assert (fact.quote, fact.heading) == (
        "The other format is harder to read.",
        "Why not use the other format",
    )


def test_chinese_is_split_at_its_own_full_stops():
    first, second = "三月份的故障导致我们丢失了三百多个发票任务。", "迁移到新的数据库需要两名工程师六个星期。"
    assert quotes(first + second) == [first, second]


def test_a_long_document_does_not_crowd_out_a_short_one():
    long = " ".join(f"Redis is faster for {n}a {n}b {n}c {n}d work." for n in range(100))
    short = "Postgres is what the team knows."
    options = describe("", ["Redis", "Postgres"])
    facts = shortlist("Redis or Postgres?", options, (("E1", long), ("E2", short)))
    assert len(facts) == 14
    assert short in [fact.quote for fact in facts]
