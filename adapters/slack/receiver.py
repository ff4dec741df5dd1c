"""What Socket Mode and HTTP share: Bolt's listeners, which hand each request to its workspace."""

import asyncio
import logging
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltContext
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.authorization.async_authorize import AsyncCallableAuthorize

from adapters.patience import patiently
from adapters.slack import doctor, modals
from adapters.slack.api import Api, Json, SlackError, new_session
from adapters.slack.blocks import COMMAND
from adapters.slack.chat import SlackChat
from adapters.slack.directory import Directory
from adapters.slack.incoming import DEBATE_THIS, RECORD_IT, Incoming
from adapters.slack.pace import Pace
from adapters.slack.replies import Replies
from bot.ports.chat import ChatError
from bot.runtime.chat import ChatEntry
from bot.runtime.context import Context
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_ANY = re.compile("")
_GOODBYE_SECONDS = 5
_NOT_INSTALLED = "Moot does not serve this workspace. Ask its operator to add it."
_TURNED_AWAY = (
    "A request from workspace %s was turned away. It has removed Moot, or this process has no token for it; "
    "moot doctor says which."
)

Work = Coroutine[Any, Any, None]


@dataclass(frozen=True)
class Team:
    """Everything that serves one workspace, which Slack's API calls a team."""

    api: Api
    directory: Directory
    chat: SlackChat
    incoming: Incoming


class Receiver(ABC):
    """Moot on Slack. A subclass brings the requests in."""

    def __init__(self, context: Context, *, api_url: str, paced: bool) -> None:
        self._context = context
        self._api_url = api_url
        self._paced = paced
        self._entry = ChatEntry(context, modals.PAGE)
        self._opened = AsyncExitStack()
        self._working: set[asyncio.Task[None]] = set()
        self._ended = asyncio.Event()
        self._loss: ChatError | None = None

    async def start(self) -> None:
        """Connect and begin to catch up, or raise an error that names the cause and the way out."""
        try:
            self._session = await self._opened.enter_async_context(new_session())
            self._opened.push_async_callback(self._finish_work)
            await self._connect()
        except BaseException:
            await self.close()
            raise

    async def wait(self) -> None:
        """Return once closed, or raise once no new connection can be made."""
        await self._ended.wait()
        if self._loss:
            raise self._loss

    async def idle(self) -> None:
        """Wait until everything that has been acknowledged has been handled."""
        while self._working:
            await asyncio.wait(self._working)

    async def close(self) -> None:
        await self._opened.aclose()
        self._ended.set()

    @abstractmethod
    async def _connect(self) -> None: ...

    @abstractmethod
    async def _find(self, team_id: str | None) -> Team | None:
        """The workspace that a request is for, if this process serves it."""

    async def _uninstalled(self, team_id: str | None, body: Json) -> None:
        if await self._find(team_id):
            self._lose(ChatError("Moot was removed from the workspace. Install it again.", permanent=True))

    def _api(self, token: str) -> Api:
        return Api(token, self._api_url, self._session)

    async def _sign_in(self, bot_token: str) -> Team:
        """Serve the one workspace of the operator's own token."""
        api = self._api(bot_token)
        try:
            auth = await patiently(lambda: api.call("auth.test"))
        except SlackError as error:
            raise doctor.as_error(doctor.bot_token_fault(error), permanent=error.permanent) from None
        team = self._team(api, auth)
        self._context.chats[Platform.SLACK] = team.chat
        return team

    def _team(self, api: Api, auth: Json) -> Team:
        if self._paced:
            api.pace = Pace(self._context.database, self._context.clock, auth["team_id"])
        directory = Directory(api, self._context.clock, auth)
        chat = SlackChat(api, directory)
        replies = Replies(api, directory, self._entry)
        return Team(api, directory, chat, Incoming(api, directory, self._entry, replies))

    def _bolt(self, **options: Any) -> AsyncApp:
        async def authorize(context: AsyncBoltContext) -> AuthorizeResult | None:
            """Bolt's own would ask Slack again, within every command's three seconds."""
            if not (team := await self._find(context.team_id)):
                log.warning(_TURNED_AWAY, context.team_id)
                return None
            context["incoming"] = team.incoming
            return AuthorizeResult(enterprise_id=None, team_id=team.directory.workspace.key)

        def acked(handle: Callable[[Incoming, Json], Work]) -> Callable[..., Work]:
            async def listener(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
                await ack()
                self._spawn(handle(context["incoming"], body))

            return listener

        async def on_submission(ack: AsyncAck, body: Json, context: AsyncBoltContext) -> None:
            self._spawn(context["incoming"].submission(body, ack))

        async def on_event(event: Json, body: Json, context: AsyncBoltContext) -> None:
            """Takes every event, since Slack repeats one that nothing acknowledges."""
            if event["type"] == "app_uninstalled":  # Bolt does not authorize this one.
                self._spawn(self._uninstalled(context.team_id, body))
            elif "incoming" in context and (handle := context["incoming"].events().get(event["type"])):
                self._spawn(handle(event))

        quiet = log.getChild("bolt")
        quiet.setLevel(logging.ERROR)  # It warns about having both a token and `authorize`.
        quiet.addFilter(_is_worth_logging)
        app = AsyncApp(
            name="moot",
            logger=quiet,
            client=self._api("").client,
            authorize=AsyncCallableAuthorize(logger=quiet, func=authorize),  # type: ignore[arg-type]
            user_facing_authorize_error_message=_NOT_INSTALLED,
            ignoring_self_events_enabled=False,  # Moot must hear that it has joined or left a channel.
            **options,
        )
        app.command(COMMAND)(acked(Incoming.command))
        app.action(_ANY)(acked(Incoming.button))
        for shortcut in (DEBATE_THIS, RECORD_IT):
            app.message_shortcut(shortcut)(acked(Incoming.shortcut))
        app.view_submission(_ANY)(on_submission)
        app.event(_ANY)(on_event)
        return app

    def _spawn(self, work: Work) -> None:
        task = asyncio.create_task(work)
        self._working.add(task)
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._working.discard(task)
        if not task.cancelled() and (error := task.exception()):
            trace = None if isinstance(error, ChatError) else error
            log.error("Something from Slack was not handled: %s", error, exc_info=trace)

    async def _finish_work(self) -> None:
        """Slack does not repeat what has been acknowledged, so that gets a moment to finish."""
        self._entry.stop_catching_up()
        if self._working:
            _, late = await asyncio.wait(self._working, timeout=_GOODBYE_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)

    def _lose(self, error: ChatError) -> None:
        self._loss = error
        self._ended.set()


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Bolt logs an error that names no workspace whenever `authorize` turns one away."""
    return record.module != "async_multi_teams_authorization"
