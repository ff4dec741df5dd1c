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


@pytest.mark.parametrize("more", [1, 50_000])
def test_an_unclosed_quote_swallows_no_row(more):
    assert (
        read("a.csv", 'a,b\n1,"2\n' + "3,4\n" * more).text == '| a | b |\n| 1 | "2 |' + "\n| 3 | 4 |" * more
    )


def test_quotes_in_a_tab_separated_file_are_text():
    text = 'who\tsaid\nAnn\t"Cheap" is wrong\nBo\t"Never\nCy\tFine'
    assert read("a.tsv", text).text.endswith('| Ann | "Cheap" is wrong |\n| Bo | "Never |\n| Cy | Fine |')


def test_a_file_full_of_unclosed_quotes_is_refused_with_a_line():
    assert "line 1001" in refusal("a.csv", "a,b\n" + '1,"2\n' * 2_000).message


def test_a_lone_column_of_amounts_is_not_split_at_its_commas():
    assert read("a.csv", "Cost in euros\n1,250\n980").text == "| Cost in euros |\n| 1,250 |\n| 980 |"
    assert read("a.csv", "seats,cost\n1,250").text == "| seats | cost |\n| 1 | 250 |"


def test_figures_on_two_lines_of_a_cell_are_not_one_number():
    assert read("a.csv", 'plan,seats\nTeam,"10\n200"').text.endswith("| Team | 10; 200 |")
