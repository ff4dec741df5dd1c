"""`moot mcp` as a real process, on the same database as the bot."""

import asyncio
import json
import os
import re
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from tests.adapters.mcp.playing import SEATED, Agent, verdict
from tests.contract.slack_stage import SlackStage
from tests.installation import NOTES

pytestmark = pytest.mark.slow

MOOT = ["-m", "adapters.terminal"]


def environment(url, **more):
    return os.environ | {"MOOT_DATABASE_URL": url, "MOOT_MODEL": "none"} | more


@asynccontextmanager
async def on_stdio(url, token, *flags, **more):
    env = environment(url, MOOT_AGENT_TOKEN=token, **more)
    server = StdioServerParameters(command=sys.executable, args=[*MOOT, "mcp", *flags], env=env)
    async with Client(server, mode="legacy") as client:
        yield Agent(client)


async def moot(url, *arguments, **more):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    return await asyncio.create_subprocess_exec(
        sys.executable, *MOOT, *arguments, env=environment(url, **more), **pipes
    )


@asynccontextmanager
async def http_server(url):
    process = await moot(url, "mcp", "--http", "0")
    try:
        yield re.search(r"http://127\.0\.0\.1:\d+/mcp", (await process.stderr.readline()).decode())[0]
    finally:
        process.terminate()
        said = (await process.communicate())[1].decode()
    assert (process.returncode, "Traceback" in said) == (0, False), said


def bearing(token):
    return httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60)


@asynccontextmanager
async def on_http(address, token, mode="auto"):
    async with (
        bearing(token) as http,
        Client(streamable_http_client(address, http_client=http), mode=mode) as c,
    ):
        yield Agent(c)


async def test_two_agents_and_an_agent_judge_finish_a_debate_in_slack_and_people_vote(sqlite_url):
    stage = SlackStage(sqlite_url)
    stage.model, stage.clock.time = None, datetime.now(UTC)
    async with stage, http_server(sqlite_url) as address:
        tokens = {}
        for name in "abj":
            reply = await stage.command("adm", f"admin token create {name}")
            tokens[name] = re.search(r"moot-\w+", reply.text)[0]
        line = f"start Postgres or Redis? {SEATED} --rounds 2"
        await stage.command("ana", line, files={"notes.md": NOTES.encode()})

        async with (
            on_stdio(sqlite_url, tokens["a"]) as pro,
            on_http(address, tokens["b"]) as con,
            on_http(address, tokens["j"], "legacy") as judge,
        ):
            reviewing = asyncio.create_task(judge.review())
            await con.argue()
            await pro.argue()
            await reviewing
            await asyncio.gather(pro.argue(), con.argue())
            stage.clock.time = datetime.now(UTC)
            await stage.settle()  # The bot reads the thread's replies before the views are frozen.
            views = await judge.views()
            for view in views:
                await judge.do("judge_verdict", **verdict(view, "Postgres"))
            assert await judge.refused("judge_verdict", **verdict(views[0], "Redis")) == "verdict_final"

            stage.clock.time = datetime.now(UTC)
            await stage.settle()
            thread = "\n".join(seen.text for seen in stage.thread())
            assert all(words in thread for words in ("agent:a", "Redis is sound", "agent:j, an outside"))
            ruling = next(seen for seen in stage.thread() if seen.reactions)
            assert "Postgres" in ruling.text
            for name in ("ben", "cy"):
                await stage.react(name, ruling, "👍")
            assert (await con.do("state"))["vote"]["accept"] == 2
            assert "DR-001" in (await stage.command("ana", "decide D-1 accept")).text

            await stage.command("adm", "admin token revoke a")
            assert await pro.refused("read") == "bad_token"

        await stage.command("adm", "admin token revoke b")
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        for token in (tokens["b"], "guess"):
            async with bearing(token) as http:
                assert (await http.post(address, json=ping)).status_code == 401
        async with bearing(tokens["j"]) as http:
            foreign = await http.post(address, json=ping, headers={"Origin": "http://page.invalid"})
            assert foreign.status_code == 403


async def test_with_no_bot_moot_mcp_fires_the_terminals_deadlines_and_the_operator_reconciles(world):
    made = await moot(world.url, "debate", "admin", "token", "create", "a", "--json")
    token = json.loads((await made.communicate())[0])["token"]
    await world.do("adm", "admin token create slack-agent")
    await world.stop()
    files = [{"name": "notes.md", "text": NOTES}]
    async with on_stdio(world.url, token, "--operator", MOOT_TURN_HOURS="0.0001") as agent:
        await agent.call("init", question="Postgres?", pro="me", con="@ben", files=files)
        async with asyncio.timeout(30):
            while not (late := (await agent.do("state"))["escalations"]):
                await asyncio.sleep(0.1)
        assert late[0]["cause"] == "missed_deadline"
        moved = await agent.call("reconcile_project", workspace="slack:T1", channel="C1", conductor="U1")
        assert (moved["topics"], moved["dry_run"]) == (["D-1"], False)
        assert await agent.refused("state") == "not_found"


async def test_a_bad_token_stops_the_server_with_the_way_out(sqlite_url):
    process = await moot(sqlite_url, "mcp", MOOT_AGENT_TOKEN="moot-wrong")
    out, said = await process.communicate()
    assert (process.returncode, out) == (1, b"")
    assert b"admin token create NAME" in said


async def test_a_proxy_may_pass_on_its_own_host_name_and_the_token_is_still_needed(world):
    token = (await world.do("adm", "admin token create a")).token
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    headers = {"Host": "moot.example", "Accept": "application/json, text/event-stream"}
    async with http_server(world.url) as address:
        for sent, status in ((token, 200), ("guess", 401)):
            async with bearing(sent) as http:
                assert (await http.post(address, json=ping, headers=headers)).status_code == status
