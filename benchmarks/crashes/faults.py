"""The stand-ins for Slack and Claude, failing at random."""

import asyncio
import random
from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from aiohttp import web

from benchmarks.rig import WallClock
from tests.standins.claude import ClaudeServer
from tests.standins.slack import reading
from tests.standins.slack.server import DOWN, RATE_LIMITED, REPLY_DROPPED, SlackServer

Json = dict[str, Any]

SHARE = 0.02
"""Of the calls to Slack and to Claude, so many meet each kind of fault."""
MODEL_SECONDS = 0.3

# Nobody can look for an ephemeral message, so after a dropped reply Moot shows it again, by design.
_EPHEMERAL = ("respond", "chat.postEphemeral")


class FlakySlack(SlackServer):
    """Slack with its rate limits on, and what people see kept ready for them.

    Attributes:
        met: How often each fault was met.
        places: Moot's messages, by channel and thread.
        words: What each of them says now, by its `ts`.
        on_post: Called when a message or a file has been posted, and Moot has not been told yet.
    """

    def __init__(self, seed: int) -> None:
        super().__init__(WallClock())
        self.limit()
        self.tiers.exempt.add("apps.connections.open")  # At one a minute, the kills would take hours.
        self.page, self.retry_after = 20, 1
        self.met: Counter[str] = Counter()
        self.places: dict[tuple[str, str | None], list[Json]] = defaultdict(list)
        self.words: dict[str, str] = {}
        self.on_post: Callable[[], None] = lambda: None
        self._random = random.Random(f"{seed}/slack")

    def chat_postmessage(self, a: Json) -> Json:
        posted = super().chat_postmessage(a)
        self.places[a["channel"], a.get("thread_ts")].append(self.messages[-1])
        self.words[posted["ts"]] = reading.words(a["blocks"])
        self.on_post()
        return posted

    def chat_update(self, a: Json) -> Json:
        updated = super().chat_update(a)
        self.words[a["ts"]] = reading.words(a["blocks"])
        return updated

    def files_completeuploadexternal(self, a: Json) -> Json:
        shared = super().files_completeuploadexternal(a)
        self.on_post()
        return shared

    async def _api(self, request: web.Request) -> web.StreamResponse:
        try:
            return await super()._api(request)
        except ConnectionError:  # The caller was killed in the middle of its request.
            return web.Response()

    def _fault(self, method: str) -> str | None:
        kinds = [RATE_LIMITED, DOWN, *([] if method in _EPHEMERAL else [REPLY_DROPPED])]
        fault = super()._fault(method) or _draw(self._random, kinds)
        if fault:
            self.met[fault] += 1
            self.met["post made, reply dropped"] += (fault, method) == (REPLY_DROPPED, "chat.postMessage")
        return fault


class FlakyClaude(ClaudeServer):
    """It takes a moment, so that a kill can land in a call."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.met = 0
        self._random = random.Random(f"{seed}/claude")

    async def _messages(self, request: web.Request) -> web.StreamResponse:
        await asyncio.sleep(MODEL_SECONDS)
        return await super()._messages(request)

    def _trouble(self) -> str | None:
        trouble = _draw(self._random, ["rate_limit", "down"])
        self.met += bool(trouble)
        return trouble


def _draw(chance: random.Random, kinds: list[str]) -> str | None:
    return chance.choice(kinds) if chance.random() < SHARE * len(kinds) else None
