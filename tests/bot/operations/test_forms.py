"""A form opens only for those whose command would be accepted."""

import pytest

from bot.commands.catalog.buttons import OpenForm
from bot.rules.refusal import Refusal
from storage.tables.workspaces import AuditRow


async def open_form(world, person, name):
    actor = world.chat.actor_in(person, "general")
    try:
        wanted = await world.dispatcher.dispatch(actor, OpenForm(topic="D-1", name=name))
    except Refusal as refusal:
        return refusal.code
    return "asks why" if wanted.overriding else "opens"


@pytest.mark.parametrize(
    ("name", "for_conductor", "for_admin", "for_observer"),
    [
        ("decide", "opens", "asks why", "not_bound"),
        ("round", "opens", "asks why", "not_bound"),
        ("participants", "opens", "opens", "not_bound"),
        ("options", "opens", "not_bound", "not_bound"),
        ("rule", "not_bound", "not_bound", "not_bound"),
        ("post", "opens", "opens", "opens"),
    ],
)
async def test_who_may_open_a_form(world, name, for_conductor, for_admin, for_observer):
    await world.open("--pause manual")
    outcomes = [await open_form(world, person, name) for person in ("ana", "adm", "ben")]
    assert outcomes == [for_conductor, for_admin, for_observer]
    assert not await world.rows(AuditRow)
