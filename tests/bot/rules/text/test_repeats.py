import pytest

from bot.rules.text.repeats import wording

QUEUE = "During the busiest hours of the week the job queue that our small team runs {} in the main cluster"


def repeats(first, second):
    return wording(first) == wording(second)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("loses jobs", "LOSES jobs!"),
        ("loses jobs", "really loses jobs"),
        ("does not lose jobs", "doesn’t lose jobs"),
        ("does not lose jobs", "does not lose the job"),
        ("cannot lose jobs", "can not lose jobs"),
        ("cannot lose jobs", "can't lose jobs"),
        ("will not lose jobs", "won't lose jobs"),
        ("lost 1,500 jobs", "lost 1500 jobs"),
        ("loses jobs", "again loses jobs, as I said,"),
        ("loses jobs", "loses jobs, as C1 says,"),
        ("is faster than Redis", "is far faster than Redis"),
        ("takes 1.5% longer", "takes about 1.5% longer"),
    ],
)
def test_a_light_rewording_is_a_repeat(first, second):
    assert repeats(QUEUE.format(first), QUEUE.format(second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("does lose jobs", "does not lose jobs"),
        ("does lose jobs", "doesn't lose jobs"),
        ("can lose jobs", "cannot lose jobs"),
        ("loses jobs", "never loses jobs"),
        ("loses jobs", "loses no jobs"),
        ("works with a replica", "works without a replica"),
        ("is reliable", "is less reliable"),
        ("saves before it replies", "saves after it replies"),
        ("does not lose jobs but does repeat them", "does lose jobs but does not repeat them"),
        ("is faster on Redis than on Postgres", "is faster on Postgres than on Redis"),
        ("moves from Redis to Postgres", "moves from Postgres to Redis"),
        ("has 4 readers and 9 writers", "has 9 readers and 4 writers"),
        ("gains 1.5%", "gains 5.1%"),
        ("gains 5%", "gains -5%"),
        ("fails", "failed"),
        ("is good", "is bad"),
        ("is meaningful", "is meaningless"),
        ("has retries that cause outages", "has outages that cause retries"),
        ("keeps all jobs", "keeps some jobs"),
        ("must lose jobs", "may lose jobs"),
        ("answers in < 5 ms", "answers in > 5 ms"),
        ("costs $500", "costs €500"),
        ("follows plan A", "follows plan B"),
        ("is written in Go", "is written in Rust"),
        ("is written in C++", "is written in C#"),
        ("loses jobs", "loses jobs and leaks passwords"),
        ("writes to S3", "writes to S3 and R2"),
    ],
)
def test_an_opposite_or_another_claim_is_no_repeat(first, second):
    assert not repeats(QUEUE.format(first), QUEUE.format(second))


@pytest.mark.parametrize(
    ("said", "denial"),
    [
        ("Aux heures de pointe, la file de tâches de notre petite équipe tient {} la charge", "pas"),
        ("In den Spitzenzeiten der Woche hält die Warteschlange unseres kleinen Teams {} stand", "nicht"),
        ("En las horas punta de la semana, la cola de nuestro pequeño equipo {} pierde trabajos", "nunca"),
        ("В самые загруженные часы недели очередь нашей небольшой команды {} теряет задачи", "не"),
        ("Viikon kiireisimpinä tunteina pienen tiimimme työjono {} pääklusterissa kadota töitä", "ei"),
        ("在一周最忙的时候我们小团队的任务队列{}会丢失任务", "不"),
    ],
)
def test_a_denial_is_noticed_in_other_languages(said, denial):
    assert repeats(said.format(denial), said.format(denial) + "!")
    assert not repeats(said.format(""), said.format(denial))


def test_texts_without_words_are_compared_whole():
    assert not repeats("👍", "👎")
    assert not repeats("Certainly.", "Really…")
