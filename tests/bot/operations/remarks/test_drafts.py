from bot.ports.chat import Place, ThreadMessage
from bot.runtime.conversations import Asked
from storage.tables.workspaces import FormDraftRow
from tests.standins.chat import HOME


async def test_a_deleted_message_leaves_everybodys_draft_and_only_in_its_own_channel(any_world):
    world = any_world
    for key, name, animal in (("m1", "ben", "zebra"), ("m2", "cy", "heron")):
        author = world.chat.actor_in(name).identity
        world.chat.written["talk"][key] = ThreadMessage(key, author, f"I want Redis, for the {animal}.")
    for name in ("ana", "ben"):
        await world.entry.draft(world.chat.actor_in(name, "general", "talk"), Asked("help"), event=name)

    await world.entry.listener.deleted(Place(HOME, "general", "talk"), ["m1"])
    await world.entry.listener.deleted(Place(HOME, "random", "talk"), ["m2"])

    kept = [str(row.typed) for row in await world.rows(FormDraftRow)]
    assert [("zebra" in draft, "heron" in draft) for draft in kept] == [(False, True)] * 2
