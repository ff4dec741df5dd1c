"""What real agents and their clients get wrong, and what happens when an agent gives up."""

import json

from tests.adapters.mcp.playing import SEATED, connected, verdict
from tests.adapters.mcp.test_tools import at_the_ruling


async def test_a_request_id_that_is_used_again_does_not_swallow_a_different_post(world, agents):
    await world.open(SEATED)
    for text in ("First", "Second", "Second"):
        await agents.a.do("post", text=text, request_id="1")
    messages = (await agents.b.do("read"))["messages"]
    assert [message["body"]["text"] for message in messages if message["role"] == "pro"] == [
        "First",
        "Second",
    ]


async def test_an_object_sent_as_json_text_is_read_and_a_text_that_is_json_stays_text(world, agents):
    await world.open(SEATED)
    posted = await agents.a.do("post", turn=json.dumps(await agents.a.draft()))
    assert posted["waiting_for"] == ["con"]
    await agents.a.do("post_with_recipients", text="[1]", to='["con"]')
    assert [signal["text"] for signal in (await agents.b.do("signal_check"))["signals"]] == ["[1]"]
    assert await agents.b.refused("post", turn="{half") == "bad_arguments"


async def test_no_schema_hides_a_type_in_a_union_with_null(world):
    async with connected(world.context, "") as agent:
        tools = (await agent.client.list_tools()).tools
    assert "null" not in json.dumps([tool.input_schema for tool in tools])


async def test_a_refusal_names_the_argument_that_is_missing(world, agents):
    await world.open(SEATED)
    for kind in ("question", "answer", "challenge"):
        assert "`target`" in (await agents.a.error("post", topic="D-1", kind=kind, text="Why?"))["message"]
    turn = await agents.a.draft()
    del turn["arguments"][0]["grounds"][0]["evidence"]
    assert "must name its evidence" in (await agents.a.error("post", topic="D-1", turn=turn))["message"]


async def test_a_confidence_in_per_cent_is_refused_before_the_verdict_is_final(world, agents):
    given = verdict((await at_the_ruling(world, agents))[0], "Postgres")
    slip = given | {"verdict": given["verdict"] | {"confidence": 55}}
    assert await agents.j.refused("judge_verdict", **slip) == "bad_value"
    await agents.j.do("judge_verdict", **given)


async def give_up(agent):
    trigger = (await agent.do("worker_claim"))["claim"]["trigger"]
    await agent.do("worker_no_action", trigger=trigger, reason="No access.")


async def test_the_conductor_can_hand_a_declined_turn_to_a_persona(world, agents):
    await world.open(SEATED)
    await agents.a.argue()
    assert not (await agents.a.do("protocol_state"))["escalated"]
    await give_up(agents.b)
    assert (await agents.a.do("protocol_state"))["escalated"]
    await world.settle()
    await world.press("ana", world.dms("ana")[-1], "Hand to a persona")
    state = await agents.a.do("protocol_state")
    assert (state["phase"], state["escalated"]) == ("ruling", False)


async def test_the_conductor_can_go_on_without_a_judge_that_declines(world, agents):
    await at_the_ruling(world, agents)
    await give_up(agents.j)
    await world.settle()
    await world.press("ana", world.dms("ana")[-1], "Go on without")
    assert (await agents.a.do("protocol_state"))["phase"] == "vote"
