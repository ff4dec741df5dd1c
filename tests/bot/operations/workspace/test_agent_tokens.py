from bot.cards.rendering import document
from bot.rules.topic.personas import ADVOCATES
from bot.runtime.chat_lines import Via
from storage.tables.agents import TokenRow
from storage.tables.workspaces import AuditRow


async def test_a_token_is_for_admins_shown_once_and_stored_hashed(any_world):
    world = any_world
    for action in ("create a", "list", "revoke a"):
        assert (await world.refused("ana", f"admin token {action}")).code == "not_admin"
    token = document(await world.do("adm", "admin token create Coder"))["token"]
    listing = document(await world.do("adm", "admin token"))
    assert [agent["name"] for agent in listing["agents"]] == ["coder"]
    assert token not in repr([listing, await world.rows(TokenRow), await world.rows(AuditRow)])
    assert not world.chat.messages
    for line, code in (("create coder", "bad_name"), ("create 9!", "bad_name"), ("revoke x", "not_found")):
        assert (await world.refused("adm", f"admin token {line}")).code == code


async def test_a_mention_makes_no_token(world):
    admin = world.chat.actor_in("adm", "general")
    reply = await world.entry.typed(admin, "admin token create a", event="1", via=Via.MENTION)
    assert reply.refusal.code == "not_private"
    assert not await world.rows(TokenRow)


async def test_revoking_frees_the_agents_seats_and_tells_the_conductor(world):
    await world.do("adm", "admin token create a")
    await world.open("--pause 0 --pro a")
    await world.do("adm", "admin token revoke agent:a")
    assert "Nobody holds “Postgres”" in world.dms("ana")[-1].text
    assert (await world.refused("ana", "role bind D-1 pro agent:a")).code == "unknown_agent"


async def test_a_name_that_an_agent_shares_with_a_persona_needs_its_prefix(world):
    name = ADVOCATES[0].key
    await world.do("adm", f"admin token create {name}")
    assert (await world.refused("ana", f"start Why? --pro {name}")).code == "ambiguous"
    debate = await world.open(f"--pro agent:{name} --con persona:{name}")
    assert [side.holder.kind for side in debate.sides] == ["agent", "persona"]


async def test_a_guest_can_neither_seat_nor_find_an_agent(world):
    world.chat.guests.add("ben")
    await world.do("adm", "admin token create a")
    for named, code in (("agent:a", "no_access"), ("agent:x", "no_access"), ("a", "unknown_person")):
        assert (await world.refused("ben", f"start Why? --pro {named}")).code == code
