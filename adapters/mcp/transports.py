"""Serving one agent on stdio, or any number over streamable HTTP."""

import asyncio
import logging
import socket
from ipaddress import ip_address

import uvicorn
from mcp.server.auth.middleware.bearer_auth import BearerAuthBackend
from mcp.server.auth.provider import AccessToken
from mcp.server.stdio import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.middleware.authentication import AuthenticationMiddleware

from adapters.mcp.server import Reconciler, Request, make_server
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES
from bot.runtime.outside_agents import AgentEntry

log = logging.getLogger(__name__)

_PATH = "/mcp"
_LOCAL_PAGES = ["http://127.0.0.1:*", "http://localhost:*", "http://[::1]:*"]
_GRACE_SECONDS = 2  # A claim may be waiting for minutes.


async def serve_stdio(entry: AgentEntry, token: str, reconciler: Reconciler | None) -> None:
    """Serve until the client closes the pipe."""
    server = make_server(entry, lambda _: token, reconciler)
    log.info("Serving MCP on stdio, for the client that started this process.")
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


async def serve_http(entry: AgentEntry, listener: socket.socket) -> None:
    """Serve until cancelled or signalled. There are no sessions, so each request stands on its own token."""
    verifier, (host, port, *_) = _Verifier(entry), listener.getsockname()
    app = make_server(entry, _bearer).streamable_http_app(
        streamable_http_path=_PATH,
        stateless_http=True,
        # A proxy passes on its own Host. DNS rebinding gains nothing by that: every request needs a token.
        transport_security=TransportSecuritySettings(
            validate_host=False, validate_origin=ip_address(host).is_loopback, allowed_origins=_LOCAL_PAGES
        ),
        token_verifier=verifier,
        max_request_body_size=2 * MAX_EVIDENCE_BYTES,
    )
    # The SDK adds this by itself only together with an OAuth issuer, and Moot has none.
    app.add_middleware(AuthenticationMiddleware, backend=BearerAuthBackend(verifier))
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=_GRACE_SECONDS)
    server = uvicorn.Server(config)
    log.info("Serving agents at http://%s:%s%s", f"[{host}]" if ":" in host else host, port, _PATH)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving


class _Verifier:
    def __init__(self, entry: AgentEntry) -> None:
        self._entry = entry

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            actor = await self._entry.admit(token)
        except Refusal:
            return None
        return AccessToken(token=token, client_id=actor.identity.key, scopes=[])


def _bearer(request: Request) -> str:
    return str(request.request.user.access_token.token) if request.request else ""
