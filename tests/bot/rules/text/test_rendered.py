"""The quote check against independent renderers, as `benchmarks.quoting` measures it."""

from benchmarks.quoting import measure

MARKDOWN = """# The trial

The queue did **not** lose any of the 1,500 jobs in [the _second_ trial](trial_(2).md).
Set `max_retries` to 5, and never to -1.

> The vendor says that restores
> don't take more than 4 hours.

1. Costs rose 1.5\\% in R&amp;D, ~~and 40% overall~~ which is not much.
2. The margin moved by &minus;3 points <!-- or 4 --> in [the report][r] of 2024-03-01.

| Plan | Note |
|---|---|
| Team | It has **25** seats and no `SSO` at all. |

[r]: https://example.org/report
"""
REST = """The trial
=========

The queue did *not* lose any of the 1,500 jobs, as :pep:`8` and `the second
trial <https://example.org/2>`__ require [1]_. Set ``max_retries`` to 5 in the settings_.

.. The old queue lost 40 jobs.

* The margin moved by -3 points, and **never** by 4.

.. [1] It was run on 12 machines.
.. _settings: https://example.org/settings
"""


def test_rendered_sentences_pass_and_changed_ones_do_not(tmp_path):
    (tmp_path / "a.md").write_text(MARKDOWN)
    (tmp_path / "b.rst").write_text(REST)
    tally = measure(sorted(tmp_path.iterdir()), changes=1_000)
    assert (tally.sentences, tally.missed) == (10, [])
    assert tally.distinct > 500
    assert tally.passed == []
