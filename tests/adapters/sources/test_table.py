from datetime import date

import pytest

from tests.adapters.sources.reading import read, refusal

TABLE = "| queue | cost |\n| Redis, hosted | 4,50 |\n| Postgres | 0 |"


@pytest.mark.parametrize(
    "text",
    [
        'queue,cost\n"Redis, hosted","4,50"\nPostgres,0',
        'queue, cost\n"Redis, hosted", "4,50"\nPostgres, 0',
        "queue;cost\nRedis, hosted;4,50\nPostgres;0",
        "queue\tcost\nRedis, hosted\t4,50\nPostgres\t0",
        "queue|cost\nRedis, hosted|4,50\nPostgres|0",
        "sep=;\nqueue;cost\nRedis, hosted;4,50\nPostgres;0",
        'queue;cost;;\n;;;\n\n"Redis,\nhosted";4,50;;\nPostgres;0;;\n',
    ],
)
def test_a_table_reads_the_same_with_any_delimiter(text):
    assert read("a.csv", text).text == TABLE


def test_title_rows_are_kept_and_may_give_the_date():
    document = read(
        "a.csv", "Costs, in thousands\nDate:;2024-03-01\n\nqueue;cost\nRedis, hosted;4,50\nPostgres;0"
    )
    assert document.text == f"| Costs, in thousands |\n| Date: | 2024-03-01 |\n{TABLE}"
    assert document.published == date(2024, 3, 1)


def test_an_empty_cell_keeps_its_column():
    assert read("a.csv", "a,b,c\n1,,3").text.endswith("| 1 |  | 3 |")


def test_an_unclosed_quote_in_a_long_file_is_located():
    assert "line 2" in refusal("a.csv", 'a,b\n1,"2\n' + "3,4\n" * 50_000).message
