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


async def new_token(world, name, **where):
    return (await world.do("adm", f"admin token create {name}", **where)).token


async def four_tokens(world):
    return {name: await new_token(world, name) for name in ("a", "b", "j", "stranger")}


async def hire(world, name, **where):
    return Agent(Redialling(world, await new_token(world, name, **where)))


async def hire_all(world):
    tokens = await world.copy_of(four_tokens)
    return SimpleNamespace(**{name: Agent(Redialling(world, token)) for name, token in tokens.items()})


@pytest.fixture
async def agents(world):
    return await hire_all(world)
