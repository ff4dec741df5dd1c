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
