"""Forcing the orders in which Moot's background work may run, to find tests that count on the usual one.

A card is drawn when it is sent, so what it says can depend on whether a model's job finished first.
"""

import asyncio
import random
from contextlib import contextmanager
from unittest.mock import patch

from bot.runtime.worker.loop import Worker
from storage.vocabulary import Lane

LATE = {"posts": {Lane.OUTBOX}, "jobs": {Lane.JOB}, "any": set(Lane)}
_SECONDS = 0.08


@contextmanager
def running_late(which, seed):
    """Start the tasks that `which` names late. With "any", a seeded fifth of all tasks start late."""
    carry_out, chance = Worker._carry_out, random.Random(seed)

    async def late(worker, lease):
        if lease.lane in LATE[which] and (which != "any" or chance.random() < 0.2):
            await asyncio.sleep(_SECONDS)
        await carry_out(worker, lease)

    with patch.object(Worker, "_carry_out", late):
        yield
