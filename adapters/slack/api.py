"""Slack's Web API, with every failure turned into a `ChatError` that names the way out."""

from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from copy import copy
from functools import partial
from http import HTTPStatus
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackRequestError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from adapters.patience import through_limits
from adapters.slack.pace import Pace
from bot.ports.chat import ChatError

Json = dict[str, Any]

INVITE = "Moot is not in this channel. Type /invite @Moot in it, then try again."
ARCHIVED = "This channel is archived. Unarchive it, or use another."
REINSTALL = "Bring the app's manifest up to date (see docs/slack.md), then reinstall the app."
DEAD_TOKEN = ("invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive")

_TIMEOUT_SECONDS = 15  # Well below the outbox's lease, so that a stalled post cannot outlive it.
_THREAD_GONE = "The debate's thread has been deleted. End the debate, and start another."
_PAGE = 200
_LOCKED_OUT = (
    *DEAD_TOKEN,
    "accesslimited",
    "ekm_access_denied",
    "messages_tab_disabled",
    "missing_scope",
    "team_access_not_granted",
)
_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org")
_ADVICE = {
    "not_in_channel": INVITE,
    "channel_not_found": INVITE,
    "is_archived": ARCHIVED,
    "message_not_found": "Moot's message has been deleted.",
    **dict.fromkeys(("thread_not_found", "cannot_reply_to_message"), _THREAD_GONE),
    "restricted_action": "The workspace does not let Moot post here. Ask an admin to allow it.",
    "messages_tab_disabled": f"The app's Messages tab is off. {REINSTALL}",
    **dict.fromkeys(DEAD_TOKEN, "Slack does not accept Moot's token. Its operator should run moot doctor."),
}


class SlackError(ChatError):
    """`code` is Slack's own word for the failure; it is empty if Slack gave none."""

    def __init__(
        self, message: str, code: str = "", *, permanent: bool = False, retry_after: float | None = None
    ) -> None:
        super().__init__(
            message, permanent=permanent, retry_after=retry_after, locked_out=code in _LOCKED_OUT
        )
        self.code = code


class Api:
    """One token's calls. Nothing is retried: the SDK's own retry would post twice after a dropped reply."""

    def __init__(self, token: str, url: str, session: aiohttp.ClientSession) -> None:
        self.pace: Pace | None = None  # It is a workspace's, which only the first call names.
        self.session = session
        self.client = AsyncWebClient(token, url.rstrip("/") + "/", session=session, retry_handlers=[])

    def unpaced(self) -> "Api":
        twin = copy(self)
        twin.pace = None
        return twin

    async def call(self, method: str, **arguments: str | int | None) -> Json:
        """Send the arguments as a form, which is all that Slack's reading methods take."""
        given = _given(arguments)
        send = partial(self._send, method, given.get("channel"), data=given)
        # Everybody needs Moot's own channels, which name no user. A list that has begun must not go stale.
        first = "user" not in given or "cursor" in given
        return await (self.pace.look_up(method, send, first=first) if self.pace else send())

    async def post(self, method: str, **arguments: Any) -> Json:
        """Send the arguments as JSON."""
        return await self._send(method, arguments.get("channel"), json=_given(arguments))

    async def each(self, method: str, key: str, **arguments: str | int | None) -> AsyncIterator[Json]:
        """The items under `key`, through every page."""
        fetch = partial(self.call, method, limit=_PAGE, **arguments)
        page = await fetch()
        while True:
            for item in page[key]:
                yield item
            if not (cursor := page.get("response_metadata", {}).get("next_cursor")):
                return
            page = await through_limits(partial(fetch, cursor=cursor))

    async def _send(self, method: str, channel: object, **content: Any) -> Json:
        if self.pace:
            await self.pace.wait(method, channel)
        try:
            with translated():
                return _body(await self.client.api_call(method, **content))
        except SlackError as error:
            if self.pace and error.retry_after:
                await self.pace.hold(method, channel, error.retry_after)
            raise


def new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=_TIMEOUT_SECONDS))


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        raise _refusal(error.response) from None
    except (aiohttp.ClientError, TimeoutError, SlackRequestError) as error:
        cause = type(error).__name__
        raise SlackError(f"Slack could not be reached ({cause}). Check Moot's network connection.") from None


def _refusal(response: object) -> SlackError:
    if not isinstance(response, AsyncSlackResponse):
        return SlackError("Slack's answer could not be read. Try again in a moment.")
    body = response.data if isinstance(response.data, dict) else {}
    code = str(body.get("error", ""))
    if response.status_code == HTTPStatus.TOO_MANY_REQUESTS or code in ("ratelimited", "rate_limited"):
        asked = str(response.headers.get("Retry-After", ""))
        wait = max(1, int(asked)) if asked.isdecimal() else 30
        return SlackError(f"Slack asks Moot to slow down. Try again in {wait} s.", code, retry_after=wait)
    if not code or code in _PASSING or response.status_code >= HTTPStatus.INTERNAL_SERVER_ERROR:
        cause = code or f"HTTP {response.status_code}"
        return SlackError(f"Slack is having trouble ({cause}). Try again in a moment.", code)
    if code == "missing_scope":
        return SlackError(f"Moot lacks the scope {body.get('needed')}. {REINSTALL}", code, permanent=True)
    advice = _ADVICE.get(code, f"Slack refused ({code}). Moot's operator should run moot doctor.")
    return SlackError(advice, code, permanent=True)


def _given(arguments: Json) -> Json:
    return {name: value for name, value in arguments.items() if value is not None}


def _body(response: AsyncSlackResponse) -> Json:
    if not isinstance(response.data, dict):
        raise _refusal(None)
    return response.data
