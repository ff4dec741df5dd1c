"""A loopback relay in front of the tests' PostgreSQL. Stopping it is, to a client, stopping the server."""

import asyncio
from contextlib import suppress

from sqlalchemy import make_url


class Relay:
    def __init__(self, url):
        self._target, self._port, self._open = make_url(url), 0, set()

    @property
    def url(self):
        return self._target.set(host="127.0.0.1", port=self._port).render_as_string(hide_password=False)

    async def start(self):
        self._server = await asyncio.start_server(self._join, "127.0.0.1", self._port)
        self._port = self._server.sockets[0].getsockname()[1]

    async def stop(self):
        self._server.close()
        while self._open:
            self._open.pop().transport.abort()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def _join(self, from_client, to_client):
        self._open.add(to_client)
        from_server, to_server = await asyncio.open_connection(self._target.host, self._target.port)
        self._open.add(to_server)
        await asyncio.gather(_pass_on(from_client, to_server), _pass_on(from_server, to_client))


async def _pass_on(reader, writer):
    with suppress(ConnectionError):
        while data := await reader.read(65536):
            writer.write(data)
    writer.close()
