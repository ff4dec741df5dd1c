"""Telling bots from people among voters. Neither a reaction's event nor a list of reactions says."""

import asyncio
from collections.abc import Collection

from adapters.slack.api import Api, SlackError

_MOST_ASKED_SINGLY = 20
_HIDDEN = ("user_not_found", "user_not_visible")


class Bots:
    """A few accounts are asked about one by one. After that the workspace's member list costs fewer calls.

    An account never changes its kind, so every answer is kept.
    """

    def __init__(self, api: Api, moot: str) -> None:
        self._api = api
        self._is_bot = {moot: True, "USLACKBOT": True}
        self._asked_singly = 0
        self._asking = asyncio.Lock()

    async def among(self, accounts: Collection[str]) -> set[str]:
        if self._unknown(accounts):
            async with self._asking:
                await self._ask(self._unknown(accounts))
        return {account for account in accounts if self._is_bot[account]}

    def _unknown(self, accounts: Collection[str]) -> set[str]:
        return {account for account in accounts if account not in self._is_bot}

    async def _ask(self, accounts: set[str]) -> None:
        if self._asked_singly + len(accounts) <= _MOST_ASKED_SINGLY:
            for account in accounts:
                self._asked_singly += 1
                self._is_bot[account] = await self._look_up(account)
            return
        async for member in self._api.each("users.list", "members"):
            self._is_bot.setdefault(member["id"], bool(member.get("is_bot")))
        self._asked_singly = 0
        # The rest are from other organisations, in a shared channel. They are taken for people.
        self._is_bot.update(dict.fromkeys(self._unknown(accounts), False))

    async def _look_up(self, account: str) -> bool:
        try:
            return bool((await self._api.call("users.info", user=account))["user"].get("is_bot"))
        except SlackError as error:
            if error.code in _HIDDEN:
                return False
            raise
