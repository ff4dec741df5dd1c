from importlib import import_module

import pytest

OVER_HTTP = [pytest.param(name, marks=pytest.mark.slow) for name in ("slack_http", "slack_oauth")]


@pytest.fixture(params=["slack", pytest.param("discord", marks=pytest.mark.second_platform), *OVER_HTTP])
async def stage(request, sqlite_url):
    module = import_module(f"tests.contract.{request.param}_stage")
    async with getattr(module, f"{request.param.title().replace('_', '')}Stage")(sqlite_url) as made:
        yield made
