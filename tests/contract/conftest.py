from importlib import import_module

import pytest


@pytest.fixture(params=["slack", pytest.param("discord", marks=pytest.mark.second_platform)])
async def stage(request, sqlite_url):
    module = import_module(f"tests.contract.{request.param}_stage")
    async with getattr(module, f"{request.param.capitalize()}Stage")(sqlite_url) as made:
        yield made
