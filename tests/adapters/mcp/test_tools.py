import asyncio
import json

import pytest
from jsonschema import Draft202012Validator

from adapters.mcp.tool import TOOLS
from bot.cards.rendering import document
from bot.rules.identity import Workspace
from storage.tables.topics import SignalRow
from storage.tables.workspaces import AuditRow
from storage.vocabulary import Platform
from tests.adapters.mcp.conftest import hire, hire_all
from tests.adapters.mcp.playing import QUICK, SEATED, connected, verdict
from tests.installation import NOTES

NAMES = """init state close_topic add_role bind_role rotate_binding binding_list post post_with_recipients
read search compact advance_watermark signal_send signal_check signal_advance escalate judge_prepare
judge_verdict protocol_state protocol_maintain worker_claim worker_no_action worker_reap worker_recover_stale
message_claim_reclaim wake_dry_run work_queue reconcile_project"""
SAMPLES = {"role": "pro", "who": "me", "cursor": "head", "text": "Hi", "trigger": "t", "reason": "No."}
SPECIAL = {
    "post": {"text": "Hi"},
    "post_with_recipients": {"to": ["con"]},
    "signal_send": {"to": "con"},
    "advance_watermark": {"through": 1},
    "judge_verdict": {"verdict": {"outcome": "too_close", "confidence": 0.5}},
}
STARTED = {"question": "Postgres or Redis?", "options": ["Postgres", "Redis"], "depth": "quick"}
STARTED |= {"speculation": "conservative", "files": [{"name": "src/notes.py", "text": NOTES}]}


async def at_the_ruling(world, agents):
    await world.open(SEATED)
    await agents.a.argue()
    await agents.b.argue()
    return await agents.j.views()


async def test_every_tool_is_listed_with_a_valid_schema(world):
    async with connected(world.context, "") as agent:
        tools = (await agent.client.list_tools()).tools
    debating = {f"debate_{name}" for name in NAMES.split()}
    assert {tool.name for tool in tools} == debating | {"decision_ask", "decision_show"}
    for tool in tools:
        Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description


async def test_a_stranger_a_retired_binding_a_revoked_token_and_another_workspace_get_nothing(world, agents):
    foreign = await hire(world, "a", workspace=Workspace(Platform.SLACK, "T2"))
    await world.open(SEATED)
    await world.do("ana", "signal D-1 pro Postgres is a secret")
    await world.do("ana", "role rotate D-1 pro <@ben> --cursor head")
    await world.do("adm", "admin token revoke b")
    heir = await hire(world, "b")

    for name, tool in TOOLS.items():
        if "topic" in tool.model_fields:
            name = name.removeprefix("debate_")  # noqa: PLW2901
            needed = {k: v for k, v in SAMPLES.items() if k in tool.input_schema().get("required", ())}
            arguments = needed | SPECIAL.get(name, {})
            missing = await agents.stranger.error(name, topic="D-9", **arguments)
            assert missing["code"] == "not_found", name
            for outsider in (agents.stranger, agents.a, foreign, heir):
                error = await outsider.error(name, topic="D-1", **arguments)
                assert error == missing | {"message": missing["message"].replace("D-9", "D-1")}, name
            assert await agents.b.refused(name, **arguments) == "bad_token"
    for outsider in (agents.stranger, agents.a, foreign, heir):
        seen = [await outsider.call(tool) for tool in ("work_queue", "signal_check", "worker_claim")]
        assert "D-1" not in json.dumps([*seen, await outsider.call("search", text="Postgres")])


async def test_no_argument_claims_an_identity_or_the_operators_power(world, agents):
    await world.open(SEATED)
    for claimed in ({"role": "con"}, {"author": "ana"}, {"override": "I say so"}):
        assert await agents.a.refused("post", text="Hi", **claimed) == "bad_arguments"
    error = await agents.a.error("reconcile_project", workspace="slack:T1", channel="C1")
    assert error["code"] == "operator_only"
    assert await agents.a.refused("protocol_maintain", action="jump_to_ruling") == "not_bound"
    assert await agents.a.refused("judge_prepare") == "not_bound"


async def test_a_turn_meets_the_personas_full_rules_and_is_told_all_that_it_must_mend(world, agents):
    await world.open(SEATED)
    turn = await agents.a.draft()
    first, second = turn["arguments"]
    misquoted = first | {"grounds": [{"evidence": "E1", "quote": "Postgres handled 9,000 jobs a second"}]}
    error = await agents.a.error(
        "post", topic="D-1", turn={"arguments": [misquoted, second | {"warrant": ""}]}
    )
    assert error["code"] == "unchecked_quote"
    assert "900 jobs" in error["problems"][0]
    assert "lacks its warrant" in error["problems"][1]
    assert await agents.a.refused("post", turn={"arguments": [first]}) == "wrong_count"
    assert await agents.a.refused("post", turn=turn | {"defenses": []}) == "bad_arguments"
    assert await agents.a.refused("post", turn=turn, text="Lost otherwise") == "bad_arguments"
    await agents.a.do("post", turn=turn)
    assert await agents.a.refused("post", turn=turn) == "already_argued"


async def test_a_turn_and_its_evidence_are_hidden_until_every_side_is_in(world, agents):
    await world.open(SEATED)
    turn = await agents.a.draft()
    turn["arguments"][0]["grounds"] = [{"evidence": "N1", "quote": "RETRIES = 7"}]
    held = await agents.a.do("post", turn=turn, files=[{"name": "src/queue.py", "text": "RETRIES = 7\n"}])
    assert (held["message_id"], held["at"]) == (None, "2030-01-07T09:00:00Z")
    seen = json.dumps([await agents.b.do("state"), await agents.b.do("read")])
    assert "queue.py" not in seen
    assert "is sound" not in seen
    assert await agents.b.refused("read", evidence="E2") == "unknown_evidence"

    shown = await agents.b.argue()
    assert shown["message_id"] == (await agents.b.do("read"))["messages"][-1]["id"]
    assert "RETRIES = 7" in (await agents.b.do("read", evidence="E2"))["text"]


async def test_claiming_twice_gives_the_same_claim_and_another_worker_gets_none(any_world):
    agent = (await hire_all(any_world)).a
    await any_world.open(SEATED)
    racing = await asyncio.gather(*(agent.call("worker_claim", worker=name) for name in "wxyz"))
    [first] = [claimed["claim"] for claimed in racing if claimed["claim"]]
    await any_world.advance(minutes=5)
    assert (await agent.call("worker_claim", worker=first["worker"]))["claim"] == first
    assert await agent.refused("message_claim_reclaim", trigger=first["trigger"]) == "claim_held"


async def test_stale_claims_are_reclaimed_and_finished_ones_reaped_with_an_audit_row(world, agents):
    await world.open(SEATED)
    agent = agents.a
    trigger = (await agent.do("worker_claim", worker="w"))["claim"]["trigger"]
    assert [(await agent.call(tool))["count"] for tool in ("worker_recover_stale", "worker_reap")] == [0, 0]
    await world.advance(minutes=16)
    assert (await agent.do("message_claim_reclaim", trigger=trigger, worker="x"))["claim"]["attempt"] == 2
    await world.advance(minutes=16)
    assert (await agent.call("worker_recover_stale"))["count"] == 1
    await agent.argue()
    assert (await agent.call("worker_reap"))["count"] == 1
    assert (await agent.do("wake_dry_run", role="con"))["sent"] is False
    actions = [row.action for row in await world.rows(AuditRow) if row.actor.startswith("agent:a#")]
    assert actions == ["reclaim", "reclaim", "reap", "wake (dry run)"]


async def test_a_waiting_claim_ends_when_a_turn_is_due_or_the_token_is_revoked(world, agents):
    waiting = asyncio.create_task(agents.a.call("worker_claim", wait_seconds=60))
    doomed = asyncio.create_task(agents.stranger.error("worker_claim", wait_seconds=60))
    await world.open(SEATED)
    assert (await waiting)["duty"] == "turn"
    await world.do("adm", "admin token revoke stranger")
    assert (await doomed)["code"] == "bad_token"


@pytest.mark.parametrize("tool", ["worker_claim", "signal_send", "post_with_recipients", "wake_dry_run"])
async def test_implementation_work_is_refused(world, agents, tool):
    await world.open(SEATED)
    arguments = SPECIAL[tool] | {"text": "Build it"} if tool in SPECIAL else {}
    assert await agents.a.refused(tool, tag="implementation", **arguments) == "implementation_refused"
    assert not await world.rows(SignalRow)


async def test_a_silent_agent_is_escalated_like_a_person_and_one_that_declines_at_once(world, agents):
    await world.open(SEATED)
    trigger = (await agents.b.do("worker_claim"))["claim"]["trigger"]
    for _ in range(2):
        await agents.b.do("worker_no_action", trigger=trigger, reason="No repository access.")
    assert (await agents.b.do("worker_claim"))["claim"] is None
    assert len((await world.debate()).escalations) == 1
    assert "No repository access." in world.dms("ana")[-1].text
    await agents.b.do("message_claim_reclaim", trigger=trigger)
    await agents.b.argue()
    assert not (await world.debate()).escalations
    await world.advance(hours=24)
    assert "agent:a missed the deadline" in world.dms("ana")[-1].text


async def test_an_agent_judge_sees_no_name_and_nothing_but_its_views(world, agents):
    views = await at_the_ruling(world, agents)
    await world.do("ben", "post D-1 I prefer Redis")
    await world.do("ben", "challenge D-1 C1 It is wrong")
    assert "X1 challenges C1" in world.dms("ana")[-1].text
    assert (await world.refused("ben", "post D-1 Pick Redis --to judge")).code == "judge_signal"
    judge = agents.j
    for tool in ("read", "binding_list", "signal_check", "wake_dry_run"):
        assert await judge.refused(tool) == "blind_judge"
    seen = [views, await judge.do("state"), await judge.do("escalate", text="Help")]
    seen += [await judge.call(tool) for tool in ("work_queue", "signal_check")]
    seen += [await judge.call("search", text="Redis")]
    assert not [word for word in ("agent:", "Ana", "Ben", "prefer", "X1") if word in json.dumps(seen)]
    assert [view["debate"]["sides"][0]["option"] for view in views] == ["Postgres", "Redis"]


async def test_an_agent_that_has_read_a_debate_cannot_judge_it(world, agents):
    await world.open(SEATED)
    assert (await world.refused("ana", "role bind D-1 observer j")).code == "two_seats"
    await world.do("ana", "role leave D-1 --who agent:a")
    assert (await world.refused("ana", "role rotate D-1 judge a --cursor head")).code == "two_seats"


async def test_a_verdict_cannot_be_changed_and_orders_that_disagree_are_a_stalemate(world, agents):
    first, second = await at_the_ruling(world, agents)
    assert (
        await agents.j.refused("judge_verdict", **verdict(first, "Redis") | {"view": "0"}) == "unknown_view"
    )
    await agents.j.do("judge_verdict", **verdict(first, "Postgres"))
    assert await agents.j.refused("judge_verdict", **verdict(first, "Redis")) == "verdict_final"
    assert (await agents.j.do("judge_verdict", **verdict(second, "Redis")))["phase"] == "stalemate"
    assert [order.model for order in (await world.debate()).ruling.orders] == ["agent:j"] * 2

    assert (await agents.a.do("worker_claim"))["duty"] == "dissent"
    invented = [{"evidence": "E1", "quote": "Redis is slow"}]
    assert await agents.a.refused("post", kind="dissent", text="No.", grounds=invented) == "unchecked_quote"
    await agents.a.do("post", kind="dissent", text="No.")
    assert (await agents.a.do("worker_claim", wait_seconds=60))["claim"] is None


async def test_a_round_waits_for_the_agent_judges_review_unless_it_declines(world, agents):
    await world.open(f"{SEATED} --rounds 3")
    await agents.a.argue()
    assert (await agents.b.argue())["waiting_for"] == ["judge"]
    trigger = (await agents.j.do("worker_claim"))["claim"]["trigger"]
    assert (await agents.j.do("worker_no_action", trigger=trigger, reason="Later."))["phase"] == "rebuttal"
    await agents.a.argue()
    await agents.b.argue()
    await agents.j.review()
    turn = await agents.a.draft()
    assert await agents.a.refused("post", turn=turn | {"answers": []}) == "skipped_point"


async def test_an_agent_argues_against_a_persona_before_a_persona_judge(world, agents):
    await world.open(f"{QUICK} --pro a --rounds 2")
    await agents.a.argue()
    await agents.a.argue()
    await world.settle()
    assert (await agents.a.do("state"))["ruling"]["orders"]


async def test_an_urgent_signal_comes_before_the_turn_and_a_question_is_a_trigger(world, agents):
    await world.open(SEATED)
    turn = await agents.a.draft()
    await agents.b.do("signal_send", to="pro", text="Wait", priority="H")
    error = await agents.a.error("post", topic="D-1", turn=turn)
    assert (error["code"], error["hint"]) == ("unread_signal", "debate_signal_advance")
    assert (await agents.a.do("signal_advance", through="S1"))["signals"][0]["text"] == "Wait"
    await agents.a.do("post", turn=turn)

    await world.do("ben", "ask D-1 pro How fast?")
    assert (await agents.a.do("worker_claim"))["duty"] == "answer"
    answer = {"kind": "answer", "target": "Q1", "text": "Fast."}
    assert await agents.b.refused("post", **answer) == "not_bound"
    await agents.a.do("post", **answer, grounds=[{"evidence": "E1", "quote": "900 jobs a second"}])
    assert (await world.debate()).answers["Q1"].grounds[0].checked


async def test_a_retried_post_takes_effect_once_and_a_watermark_only_moves_forward(world, agents):
    await world.open(SEATED)
    posted = await agents.a.do("post", text="Hello", request_id="r1")
    await agents.a.do("post", text="Hello", request_id="r1")
    for through in (posted["seq"] - 1, 0):
        assert (await agents.b.do("advance_watermark", through=through))["watermark"] == posted["seq"] - 1
    for _ in range(2):
        [unread] = (await agents.b.do("read", unread=True))["messages"]
        assert (unread["id"], unread["at"]) == (posted["message_id"], posted["at"])
    assert await agents.b.refused("advance_watermark", through=99) == "bad_value"


async def test_an_agents_debate_is_in_its_tokens_channel_and_its_sponsor_conducts_and_decides(world):
    deputy, other = await hire(world, "a", channel="random"), await hire(world, "b")
    await deputy.call("init", **STARTED, pro="me", sides={"2": "open"}, judge="none")
    await deputy.do("add_role", role="expert")
    await deputy.do("bind_role", role="con", who="agent:b")
    await other.do("escalate", text="Who decides?")
    await deputy.do("compact")
    await world.settle()
    assert (len(world.channel("random")), world.channel()) == (1, [])
    assert any("Who decides?" in message.text for message in world.dms("adm"))
    assert (
        await deputy.refused("rotate_binding", role="conductor", who="me", cursor="head") == "people_decide"
    )

    await deputy.argue()
    assert (await other.argue())["phase"] == "vote"
    assert await deputy.refused("protocol_maintain") == "people_decide"
    assert await deputy.refused("close_topic", reason="I lost.") == "people_decide"
    await world.do("adm", "decide D-1 Redis --reason Faster", channel="random")
    assert (await deputy.do("close_topic", archive=True))["state"] == "ARCHIVED"


@pytest.mark.parametrize("channel", [None, "partners"])
async def test_a_token_from_a_dm_or_a_shared_channel_starts_only_sealed_debates(world, channel):
    world.chat.external.add("partners")
    agent = await hire(world, "a", channel=channel)
    assert (await agent.error("init", **STARTED))["code"] == "needs_channel"
    await agent.call("init", **STARTED, pro="me", sealed=True)
    assert (await agent.error("init", **STARTED, pro="<@ben>", judge="me", sealed=True))[
        "code"
    ] == "two_seats"
    await agent.argue()
    await world.settle()
    assert {message.place.person for message in world.chat.messages} == {"adm"}


async def test_a_deputy_abandons_only_past_the_question_gate(world, agents):
    await world.open(SEATED)
    assert (await world.refused("ana", "role rotate D-1 conductor a --cursor head")).code == "people_decide"
    await world.do("ana", "role bind D-1 deputy stranger")
    await agents.a.do("post", kind="question", target="con", text="Why?")
    assert await agents.stranger.refused("close_topic", reason="Moot.") == "open_questions"
    assert (await agents.stranger.do("close_topic", reason="Moot.", defer=True))["state"] == "RESOLVED"


async def test_all_of_a_sponsors_agents_share_one_cap_on_starts(world, agents):
    await world.do("adm", "admin settings starts_per_hour 2")
    for agent in (agents.a, agents.b):
        await agent.call("init", **STARTED)
    assert (await agents.j.error("init", **STARTED))["code"] == "too_many_starts"


async def test_a_private_record_does_not_follow_an_agent_into_its_own_channel(world, agents):
    world.chat.private.add("board")
    await world.open(f"{QUICK} --pro a", channel="board")
    await agents.a.argue()
    await world.do("ana", "decide D-1 Postgres --reason Secret", channel="board")
    await agents.a.call("init", **STARTED)
    assert len((await agents.a.call("state", topic="D-2"))["evidence"]) == 1
    assert (await agents.a.error("init", **STARTED, links=["DR-001"]))["code"] == "no_access"


async def test_an_agent_gives_its_stance_in_a_consensus(world, agents):
    await world.open("--mode consensus --pause 0 --pro a")
    assert (await agents.a.do("worker_claim"))["duty"] == "stance"
    assert await agents.a.refused("post", turn={}) == "bad_value"
    posted = await agents.a.do("post", stance={"text": "Postgres.", "non_negotiables": ["No lost jobs."]})
    assert posted["message_id"]


async def test_an_agent_gets_the_reports_account_of_each_claim(world, agents):
    await at_the_ruling(world, agents)
    report = document(await world.do("ana", "report D-1 --format md"))
    ours, theirs = (
        [(claim["id"], claim["fate"], claim["why"]) for claim in shown["claims"]]
        for shown in (report, await agents.a.do("state"))
    )
    assert ours == theirs != []
