"""The command definition follows the grammar, and stays within Discord's limits as that grows."""

from typing import Annotated

import pytest
from pydantic import create_model
from simcord.interactions import command_leaves

from adapters.discord import slash
from bot.commands import grammar
from bot.commands.catalog.debating import Start
from bot.commands.grammar import COMMANDS, Arg, TopicCommand, parameters, takes_uploads
from bot.commands.parser import with_flags
from bot.rules.refusal import Refusal
from tests.standins.discord_limits import command_faults, definition_size

HELP = "A help line that is about as long as most. It has a second sentence too."


def leaves(definition):
    return {
        " ".join(path[1:]): {option["name"]: option for option in leaf["options"]}
        for path, leaf in command_leaves(definition)
    }


@pytest.fixture
def declared(monkeypatch):
    """A copy of the grammar, which declarations made in a test go into."""
    monkeypatch.setattr(grammar, "COMMANDS", dict(COMMANDS))
    return grammar.COMMANDS


def test_every_typed_command_is_offered_and_every_flag_has_a_field_or_goes_in_more():
    assert [command_faults(command) for command in slash.definitions()] == [[], [], []]
    offered = leaves(slash.definitions()[0])
    assert offered.keys() == {words for words, command in COMMANDS.items() if command.typed}
    for words, options in offered.items():
        without_field = [p for p in parameters(COMMANDS[words]) if p.flag[2:] not in options]
        assert all(parameter.arg.place == "flag" and "more" in options for parameter in without_field)
        assert sum(option["type"] == 11 for option in options.values()) == 3 * takes_uploads(COMMANDS[words])
    assert [choice["value"] for choice in offered["start"]["depth"]["choices"]] == [
        "quick",
        "standard",
        "deep",
    ]
    assert "point-3" in offered["judge"]


def test_a_grammar_a_third_larger_still_fits_by_shortening_descriptions(declared):
    before = definition_size(slash.debate_command(declared.values()))
    added = 0
    for number in range(99):
        if added > before / 3:
            break

        class Later(TopicCommand, words=f"{('record', 'admin')[number % 2]} later-{number}"):
            """Do something that a later version of Moot does."""

            target: Annotated[str, Arg(HELP, "word", "C3|E2")] = ""
            reason: Annotated[str, Arg(HELP)] = ""

        added += definition_size(slash.debate_command([Later])["options"][0]["options"][0])

    grown = slash.debate_command(declared.values())
    assert before + added > 8000
    assert command_faults(grown) == []
    assert leaves(grown)["record later-0"]["target"]["autocomplete"]
    assert leaves(grown)["start"]["question"]["description"] == "What is to be decided."
    assert leaves(grown)["status"]["topic"]["description"].startswith("The debate")


def test_a_command_with_any_number_of_flags_fits():
    flags = {f"x{n}": (Annotated[str, Arg(HELP)], "") for n in range(40)}
    crowded = create_model("Crowded", __base__=Start, __doc__=HELP, **flags)
    definition = slash.debate_command([crowded])
    assert command_faults(definition) == []
    assert {"question", "side-3", "file-3", "more"} <= leaves(definition)["start"].keys()


def entered(words, **fields):
    given = [{"name": name.replace("_", "-"), "type": 3, "value": value} for name, value in fields.items()]
    read = slash.read({"options": [{"name": words, "type": 1, "options": given}]})
    return with_flags(COMMANDS[words], read.values, read.flags)


def test_more_takes_typed_flags_and_adds_to_a_repeatable_field():
    start = entered("start", question="Now?", evidence="A.", more="--web off —name now --evidence B and C.")
    assert (start.web, start.name, start.evidence) == ("off", "now", ("A.", "B and C."))


@pytest.mark.parametrize("more", ["--rounds 3", "quickly", "--wbe off"])
def test_more_refuses_a_flag_given_twice_and_what_is_no_flag(more):
    with pytest.raises(Refusal):
        entered("start", question="Now?", rounds="2", more=more)


def test_the_fields_of_the_released_definition_are_still_read():
    start = entered("start", question="Now?", speculation="exploratory", evidence="A.", evidence_2="B.")
    assert (start.speculation, start.evidence) == ("exploratory", ("A.", "B."))


def test_one_field_takes_several_people():
    assert entered("post", text="Hi", to="<@1><@2>, pro").to == ("<@1>", "<@2>", "pro")


def test_numbered_fields_become_one_list_in_their_own_order():
    given = [{"name": name, "type": 3, "value": name} for name in ("answer-3", "text", "answer")]
    read = slash.read({"options": [{"name": "argue", "type": 1, "options": given}]})
    assert read.values == {"text": "text", "answer": ["answer", "answer-3"]}


def test_a_command_or_field_of_another_version_is_not_guessed_at():
    assert slash.read({"options": [{"name": "gone", "type": 1}]}) is None
    field = {"name": "gone", "type": 3, "value": "x"}
    assert slash.read({"options": [{"name": "status", "type": 1, "options": [field]}]}) is None
