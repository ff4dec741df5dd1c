import pytest

from bot.runtime.outside_agents import note_public_channels
from tests.adapters.mcp.conftest import Redialling, new_token
from tests.bot.operations.records.log import decide, keep


async def caller(world, name):
    client = Redialling(world, await new_token(world, name))

    async def call(tool, **arguments):
        return (await client.call_tool(tool, arguments)).structured_content

    return call


@pytest.fixture
async def log(any_world):
    any_world.chat.private, any_world.chat.external = {"vault"}, {"partners"}
    await keep(any_world, "Job queue on Postgres")
    for channel in ("general", "vault", "partners"):
        await any_world.do("adm", "record add Job queue retries --reason Jobs get lost", channel=channel)
    await decide(any_world, "Job queue on Redis?", "--sealed", name="adm")
    return any_world


async def found(call):
    return sorted(record["id"] for record in (await call("decision_ask", question="job queue"))["records"])


async def test_a_records_token_reads_public_decisions_only(log):
    call = await caller(log, "coder --records")

    assert await found(call) == ["DR-001", "DR-002"]
    assert (await call("decision_show", record="DR-002"))["decision"]["reason"] == "Jobs get lost"
    for hidden in ("DR-003", "DR-004", "DR-005", "D-1", "DR-099"):
        assert (await call("decision_show", record=hidden))["error"]["code"] == "not_found"


async def test_any_other_token_gains_nothing(log):
    call = await caller(log, "coder")
    for refused in (await call("decision_ask", question="queue"), await call("decision_show", record="DR-1")):
        assert "--records" in refused["error"]["message"]


async def test_a_channel_counts_as_public_only_while_the_bot_keeps_finding_it_so(log):
    call = await caller(log, "coder --records")

    await log.advance(minutes=11)
    assert await found(call) == ["DR-001"]
    assert "bot" in (await call("decision_ask", question="job queue"))["warning"]
    await note_public_channels(log.context)
    assert await found(call) == ["DR-001", "DR-002"]
    assert "warning" not in await call("decision_ask", question="job queue")
    log.chat.private.add("general")
    await note_public_channels(log.context)
    assert await found(call) == ["DR-001"]
