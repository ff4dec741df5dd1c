"""Slack's rate limits, at the least that it promises for each method."""

import math

PER_MINUTE = {
    "apps.connections.open": 1,
    "users.list": 20,
    **dict.fromkeys(("chat.update", "reactions.add", "reactions.get", "users.conversations"), 50),
    **{f"conversations.{name}": 50 for name in ("history", "info", "open", "replies")},
    "chat.postMessage": 60,
}
"""Any other method gets 100. Posts are counted for each channel, and the rest for the workspace."""

_OTHERS = 100
_BURSTS = {"apps.connections.open": 5, "chat.postMessage": 5}
"""Slack does not publish its bursts. Any other method may spend a minute's calls at once."""


class Tiers:
    """`exempt` methods have no limit."""

    def __init__(self, clock):
        self.exempt = set()
        self._clock, self._spent_until = clock, {}

    def wait(self, method, channel):
        """Count a call and return 0, or return the seconds until it would be allowed."""
        if method in self.exempt:
            return 0
        per_minute, now = PER_MINUTE.get(method, _OTHERS), self._clock.now().timestamp()
        key, apart = (method, channel if method == "chat.postMessage" else None), 60 / per_minute
        spent_until = max(self._spent_until.get(key, now), now) + apart
        early = round(spent_until - now - _BURSTS.get(method, per_minute) * apart, 3)
        if early > 0:
            return math.ceil(early)
        self._spent_until[key] = spent_until
        return 0
