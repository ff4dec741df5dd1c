"""The explicit lists of modules are complete, and an operation gets what its command fetches."""

import inspect
from pathlib import Path

import pytest

from bot import cards
from bot.commands.catalog.buttons import SendForm, TakeOffer
from bot.commands.grammar import COMMANDS, Fetch
from bot.operations import dispatch
from bot.operations.transaction.call import OPERATIONS
from bot.runtime.fetching import FETCHERS


@pytest.mark.parametrize(
    ("lister", "mark"),
    [(dispatch, "\n@operation("), (cards, "\n@reply_card.register"), (cards, "\n@content.register")],
)
def test_every_module_that_registers_something_is_listed(lister, mark):
    files = Path(lister.__file__).parent.rglob("*.py")
    registering = {path for path in files if mark in path.read_text(encoding="utf-8")}
    assert registering
    assert registering <= {Path(module.__file__) for module in lister.MODULES}


def test_every_command_has_an_operation():
    # Each of these two stands for another command.
    assert set(COMMANDS.values()) - set(OPERATIONS) == {SendForm, TakeOffer}


def test_an_operation_takes_one_argument_for_each_thing_that_its_command_fetches():
    assert set(FETCHERS) == set(Fetch)
    for command, operation in OPERATIONS.items():
        assert len(inspect.signature(operation.run).parameters) == 2 + len(command.fetches), command
