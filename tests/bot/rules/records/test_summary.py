import pytest

from bot.rules.deciding.decisions import Decision
from bot.rules.records.record import Origin, Record
from bot.rules.records.summary import summary

MADR = """# Queue
## Pros and Cons of the Options
### Use *Postgres*
* Good, because jobs commit with the data
* Bad, because it is slower
### Use Redis
* Good, because it is fast
* Bad, because it lost jobs
"""


def record(text, reason="", written="", **rest):
    decision = Decision(text=text, option="a", status="accepted", reason=reason)
    origin = Origin(format="adr", name="1.md", sha256="", text=written)
    return Record(id="DR-001", question="Queue", decision=decision, origin=origin, **rest)


def test_only_the_chosen_options_pros_and_cons_are_its_reasons():
    options = {"a": "Use Postgres", "b": "Use Redis"}
    told = summary(record("Use Postgres", "comes out best (see below).", MADR, options=options))
    assert (told.reasons, told.against) == (("jobs commit with the data",), ("it is slower",))
    assert told.rejected == ("Use Redis",)


def test_the_reason_against_another_option_is_not_the_reason_for_this_one():
    survey = "We discussed two options. We decided against Redis because of its cost. "
    choice = f"We chose Postgres{', which we run' * 18}. "
    told = summary(record(f"{survey}{choice}That is because jobs commit with the data."))
    assert told.reasons == ("That is because jobs commit with the data.",)


@pytest.mark.parametrize(
    "section",
    [
        "### Use “Postgres”\n",
        "### Use Postgres\n```markdown\n# An example\n* Good, because it is only an example\n```\n",
        "### Use Postgres\n#### Pros and cons\n",
    ],
    ids=["quotation marks", "code", "subheading"],
)
def test_the_chosen_options_section_is_read_whole(section):
    written = MADR.replace("### Use *Postgres*\n", section).replace("# Queue", "# Use Postgres")
    told = summary(record("Use 'Postgres'", "comes out best (see below).", written))
    assert (told.reasons, told.against) == (("jobs commit with the data",), ("it is slower",))


@pytest.mark.parametrize(
    ("text", "reason", "reasons"),
    [
        ("Go.", "1) it is cheap, 2) it is there", ("it is cheap", "it is there")),
        (
            "Go.",
            "* It fits\n  * here and\n  * there\n* It is cheap",
            ("It fits here and there.", "It is cheap"),
        ),
        ("Go because:\n\na) It is atomic.\n\nb) It is cheap.", "", ("It is atomic.", "It is cheap.")),
    ],
)
def test_a_list_of_reasons_gives_one_for_each_item(text, reason, reasons):
    told = summary(record(text, reason))
    assert (told.decision, told.reasons) == ("Go.", reasons)


def test_a_lists_items_do_not_run_together():
    told = summary(
        record("* One VPC\n* Three\n  subnets\n\nNo more.", consequences="- Less work\n- More cost")
    )
    assert (told.decision, told.consequences) == ("One VPC. Three subnets. No more.", "Less work. More cost.")
