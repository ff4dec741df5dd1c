"""Discord's errors, in words that name the cause and the way out."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

import aiohttp
import discord

from adapters.discord.permissions import NEEDED
from bot.ports.chat import ChatError, ClosedDm
from bot.rules.values import listed

THREAD_ARCHIVED = 50083
THREAD_EXISTS = 160004

LOCKED = "The debate's thread is locked. A moderator can unlock it."
WRONG_TOKEN = "Discord refused DISCORD_TOKEN."  # noqa: S105
NEW_TOKEN = (
    "In the Developer Portal, open Bot → Reset Token and copy the new one. It is not the client secret."  # noqa: S105
)

_DMS_CLOSED = (50007, 50278)
_OPENING_DMS_TOO_FAST = 40003
_PAUSE_SECONDS = 30
_SLOW_DOWN = "Discord asks Moot to slow down."
_PERMANENT = {
    10003: "The debate's channel or thread has been deleted. End the debate, and start another.",
    10004: "Moot is no longer in that server. Invite it again.",
    10008: "Moot's message has been deleted. /debate status and /debate read show the same.",
    50001: "Moot cannot see the debate's channel. Allow it View Channels there, or add it to the thread.",
    50013: f"Moot lacks a permission in the debate's channel. Allow it {listed([*NEEDED.values()])}.",
    160005: LOCKED,
    160006: "The server has too many active threads. Close some, and try again.",
}


@contextmanager
def explained() -> Iterator[None]:
    """Turn whatever a call to Discord raises into a `ChatError`."""
    try:
        yield
    except discord.LoginFailure as error:
        raise ChatError(f"{WRONG_TOKEN} {NEW_TOKEN}", locked_out=True) from error
    except discord.RateLimited as error:
        raise ChatError(_SLOW_DOWN, retry_after=error.retry_after) from error
    except discord.HTTPException as error:
        raise _refused(error) from error
    except discord.ConnectionClosed as error:
        message = f"Discord closed the connection with code {error.code}. Check DISCORD_TOKEN, and restart."
        raise ChatError(message, permanent=True) from error
    except (aiohttp.ClientError, OSError, discord.GatewayNotFound) as error:
        raise ChatError("Discord cannot be reached. Check the network, and discordstatus.com.") from error


def _refused(error: discord.HTTPException) -> ChatError:
    if error.code in _DMS_CLOSED:
        return ClosedDm("Their DMs are closed to Moot. They can use /debate inbox instead.")
    if error.code in _PERMANENT:
        return ChatError(_PERMANENT[error.code], permanent=True)
    if error.status == HTTPStatus.UNAUTHORIZED:
        return ChatError(f"{WRONG_TOKEN} {NEW_TOKEN}", locked_out=True)
    if error.status == HTTPStatus.TOO_MANY_REQUESTS or error.code == _OPENING_DMS_TOO_FAST:
        return ChatError(_SLOW_DOWN, retry_after=_PAUSE_SECONDS)
    if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return ChatError(f"Discord is failing (HTTP {error.status}). Try again in a while.")
    return ChatError(f"Discord refused it: {error.text} (code {error.code}).", permanent=True)
