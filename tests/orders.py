"""Forcing an order on Moot's background work, which usually runs side by side.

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


def keep_in_one_order(worker):
    """Have a worker finish each batch of tasks, one by one, before it takes more. Two runs then agree."""
    free_slots, carry_out, turn = worker._free_slots, worker._carry_out, asyncio.Lock()

    async def in_turn(lease):
        async with turn:
            await carry_out(lease)

    worker._free_slots = lambda: () if worker._running else free_slots()
    worker._carry_out = in_turn
