"""Slack over HTTP for several workspaces, each of which installs Moot through Bolt's OAuth flow."""

import asyncio
import logging
import secrets
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import urljoin

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.error import BoltError
from slack_bolt.oauth.async_callback_options import AsyncFailureArgs
from slack_bolt.oauth.async_oauth_flow import AsyncOAuthFlow
from slack_bolt.oauth.async_oauth_settings import AsyncOAuthSettings
from slack_sdk.oauth import OAuthStateUtils
from slack_sdk.oauth.installation_store import Installation
from slack_sdk.oauth.installation_store.async_installation_store import AsyncInstallationStore
from slack_sdk.oauth.state_store.async_state_store import AsyncOAuthStateStore

from adapters.slack.api import Json, SlackError
from adapters.slack.manifest import INSTALL_PATH, REDIRECT_PATH, SCOPES
from adapters.slack.over_http import HttpReceiver, handler
from adapters.slack.receiver import Team
from adapters.slack.workspaces import Workspaces
from bot.runtime.context import Context
from storage import installations, nonces
from storage.installations import Installed
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

REFRESH_SECONDS = 15
"""How soon an idle process learns of an installation or a removal that another process took."""

_STATE_LIFE = timedelta(seconds=OAuthStateUtils.default_expiration_seconds)
_REMOVED = ("account_inactive", "token_revoked")


class NotAllowed(BoltError):
    """The message is for the person who tried to install Moot."""


class OAuthAdapter(HttpReceiver):
    """Serves those of the `allowed` workspaces whose tokens are in the database."""

    def __init__(
        self,
        context: Context,
        *,
        client_id: str,
        client_secret: str,
        secret_key: str,
        allowed: Collection[str],
        **http: Any,
    ) -> None:
        super().__init__(context, **http)
        self._client = {"client_id": client_id, "client_secret": client_secret}
        self._secret_key = secret_key
        self._allowed = allowed
        self._teams: dict[str, Team] = {}
        self._refreshing = asyncio.Lock()

    async def install(self, installation: Installation) -> None:
        team, token = installation.team_id, installation.bot_token or ""
        if team not in self._allowed:  # An installation for a whole organisation has no team.
            with suppress(SlackError):  # Slack has added the app already, and it would never answer.
                await self._api(token).call("apps.uninstall", **self._client)
            log.warning("Workspace %s may not install Moot: it is not in MOOT_SLACK_WORKSPACES.", team)
            raise NotAllowed(
                f"Moot was not added. Ask its operator to put {team or 'each workspace'} "
                "in MOOT_SLACK_WORKSPACES, then try again."
            )
        installed, now = (
            Installed(team or "", installation.bot_user_id or "", token),
            self._context.clock.now(),
        )
        await self._context.database.write(lambda s: installations.save(s, self._secret_key, installed, now))
        log.info("Workspace %s has installed Moot.", team)
        await self._refresh()

    async def _connect(self) -> None:
        self._context.chats[Platform.SLACK] = Workspaces(self._teams)
        await asyncio.gather(*map(self._check, await self._stored()))
        await self._refresh()
        watching = asyncio.create_task(self._keep_fresh())
        self._opened.callback(watching.cancel)
        settings = AsyncOAuthSettings(
            client_id=self._client["client_id"],
            client_secret=self._client["client_secret"],
            scopes=list(SCOPES),
            user_scopes=[],
            install_path=INSTALL_PATH,
            redirect_uri_path=REDIRECT_PATH,
            install_page_rendering_enabled=False,
            authorization_url=urljoin(self._api_url, "/oauth/v2/authorize"),
            installation_store=_Installations(self),
            state_store=_States(self._context),
        )
        flow = AsyncOAuthFlow(client=self._api("").client, logger=log, settings=settings)
        flow.failure_handler = _failure_page
        await self._listen(
            web.get(INSTALL_PATH, handler(flow.handle_installation)),
            web.get(REDIRECT_PATH, handler(flow.handle_callback)),
            oauth_flow=flow,
        )

    async def _find(self, team_id: str | None) -> Team | None:
        await self._refresh()
        return self._teams.get(team_id or "")

    async def _uninstalled(self, team_id: str | None, body: Json) -> None:
        at = datetime.fromtimestamp(body["event_time"] + 1, UTC)  # Slack drops the second's fraction.
        await self._remove(team_id or "", at)
        await self._refresh()

    async def _remove(self, team: str, at: datetime) -> None:
        await self._context.database.write(partial(installations.remove, team=team, made_by=at))
        log.info("Workspace %s has removed Moot.", team)

    async def _check(self, installed: Installed) -> None:
        """Slack soon stops repeating an event, so a removal while Moot was away is found by asking."""
        if not installed.token:
            log.error("MOOT_SECRET_KEY does not open the token of workspace %s.", installed.team)
            return
        asked_at = self._context.clock.now()
        try:
            await self._api(installed.token).call("auth.test")
        except SlackError as error:
            if error.code in _REMOVED:
                await self._remove(installed.team, asked_at)

    async def _stored(self) -> list[Installed]:
        return await self._context.database.read(partial(installations.load, key=self._secret_key))

    async def _refresh(self) -> None:
        """Serve what the database holds now, and catch up if there is a new token."""
        async with self._refreshing:
            usable = {i.team: i for i in await self._stored() if i.token and i.team in self._allowed}
            for key, team in list(self._teams.items()):
                if key not in usable or usable[key].token != team.api.client.token:
                    del self._teams[key]
            new = [installed for key, installed in usable.items() if key not in self._teams]
            for installed in new:
                auth = {"team_id": installed.team, "user_id": installed.bot_user}
                self._teams[installed.team] = self._team(self._api(installed.token), auth)
        if new:
            self._spawn(self._entry.connected(Platform.SLACK))

    async def _keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            try:
                await self._refresh()
            except Exception:
                log.exception("The installed workspaces could not be read; Moot tries again")


class _Installations(AsyncInstallationStore):
    """Bolt only saves. Moot reads the tokens itself, since its worker posts without any request."""

    def __init__(self, adapter: OAuthAdapter) -> None:
        self._adapter = adapter

    async def async_save(self, installation: Installation) -> None:
        await self._adapter.install(installation)


class _States(AsyncOAuthStateStore):
    def __init__(self, context: Context) -> None:
        self._database, self._clock = context.database, context.clock

    async def async_issue(self, *_: Any, **__: Any) -> str:
        state = secrets.token_urlsafe()
        await self._database.write(
            lambda s: nonces.add(s, f"slack-state/{state}", self._clock.now(), _STATE_LIFE)
        )
        return state

    async def async_consume(self, state: str) -> bool:
        return await self._database.write(
            lambda s: nonces.spend(s, f"slack-state/{state}", self._clock.now())
        )


async def _failure_page(args: AsyncFailureArgs) -> BoltResponse:
    if isinstance(args.error, NotAllowed):
        return BoltResponse(status=403, body=str(args.error))
    return await args.default.failure(args)
