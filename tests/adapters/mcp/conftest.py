from types import SimpleNamespace

import pytest

from tests.adapters.mcp.playing import Agent, connected


class Redialling:
    """A client must be closed by the task that opened it, and a fixture ends in another."""

    def __init__(self, world, token):
        self.world, self.token = world, token

    async def call_tool(self, name, arguments):
        async with connected(self.world.context, self.token) as agent:
            return await agent.client.call_tool(name, arguments)


async def hire(world, name, **where):
    return Agent(Redialling(world, (await world.do("adm", f"admin token create {name}", **where)).token))


async def hire_all(world):
    return SimpleNamespace(**{name: await hire(world, name) for name in ("a", "b", "j", "stranger")})


@pytest.fixture
async def agents(world):
    return await hire_all(world)
