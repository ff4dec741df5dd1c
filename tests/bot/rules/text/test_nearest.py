from bot.rules.text.nearest import nearest


def test_a_miss_shows_the_nearest_sentence_if_there_is_one():
    sources = {"E1": "Costs rose in May.", "E2": "We moved. Latency fell by\n40% in May. Nobody noticed."}
    assert nearest("latency fell by 45%", sources) == ("E2", "Latency fell by 40% in May.")
    assert nearest("zebra", sources) is None
    assert nearest("zebra", {}) is None


def test_the_sentence_is_shown_as_seen():
    sources = {"E1": "~~Refunds take a week.~~ Refunds take **a month**."}
    assert nearest("Refunds take a week.", sources) == ("E1", "Refunds take a month.")


def test_it_is_found_among_thousands_that_share_its_words():
    text = "The queue lost no jobs in the trial. " * 5_000 + "The trial lost 40 jobs in the queue."
    assert nearest("the trial lost 45 jobs", {"E1": text}) == ("E1", "The trial lost 40 jobs in the queue.")


def test_it_is_found_in_a_script_without_spaces():
    assert nearest("延迟下降了50%", {"E1": "成本上升了。延迟下降了40%。结束。"}) == ("E1", "延迟下降了40%。")
