"""Serving HTTP on an address from the settings."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from adapters.settings import SettingsError

_GOODBYE_SECONDS = 2


@asynccontextmanager
async def serving(app: web.Application, host: str, port: int, *, setting: str) -> AsyncIterator[int]:
    """Answer while the block lasts. Yields the port, which the system chooses if `port` is 0."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=_GOODBYE_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            message = f"Moot cannot listen on {host}:{port} ({error.strerror}). Change {setting}."
            raise SettingsError(message) from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()
