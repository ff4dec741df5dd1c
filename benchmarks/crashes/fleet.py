"""Moot's processes, each started again when it ends, as a supervisor would."""

import asyncio
import multiprocessing
from multiprocessing.process import BaseProcess

from benchmarks.crashes import launcher
from benchmarks.crashes.launcher import Launch

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload([launcher.__name__])


class Supervised:
    """One process at a time.

    Attributes:
        name: The present process's name, which is new at each start.
        exits: How often a process ended without being killed.
    """

    def __init__(self, title: str, launch: Launch) -> None:
        self.name, self.exits = "", 0
        self._title, self._launch = title, launch
        self._process: BaseProcess | None = None
        self._wanted = True

    async def __aenter__(self) -> "Supervised":
        self._keeping = asyncio.create_task(self._keep_running())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._wanted = False
        self.kill()
        await self._keeping

    def kill(self) -> str | None:
        """Send SIGKILL, and return the victim's name if there was one."""
        process, self._process = self._process, None
        if process is None or not process.is_alive():
            return None
        process.kill()
        return process.name

    async def _keep_running(self) -> None:
        life = 0
        while self._wanted:
            life += 1
            self.name = f"{self._title}-{life}"
            process = _FORKS.Process(
                target=launcher.moot, args=(self._launch, self.name), name=self.name, daemon=True
            )
            await asyncio.to_thread(process.start)
            self._process = process
            if not self._wanted:
                self.kill()
            await _ended(process)
            if process.exitcode is not None and process.exitcode >= 0:
                self.exits += 1
                await asyncio.sleep(0.5)


async def _ended(process: BaseProcess) -> None:
    loop, over = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(process.sentinel, over.set)
    try:
        await over.wait()
    finally:
        loop.remove_reader(process.sentinel)
    process.join()
