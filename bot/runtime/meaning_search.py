"""Search by meaning at run time: making records' vectors in the background, and a question's on demand."""

import asyncio
import logging
import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from bot.operations.records import vectors
from bot.operations.transaction.call import Meaning
from bot.ports.embedder import Embedder, EmbedderError
from bot.rules.records.matching import ANY_QUESTION, PASSAGES_VERSION, subject_of
from storage.database import Database

if TYPE_CHECKING:
    from storage.vectors import VectorIndex

log = logging.getLogger(__name__)

INDEX_SECONDS = 30

_BATCH, _MANY = 8, 30
_RETRY_SECONDS = 300


class MeaningSearch:
    """One process's embedding model, which is loaded only once there is a record to search.

    Attributes:
        patience: The seconds for which questions wait while the model loads or records are indexed. After
            that they go by words, and the work carries on. None waits for all of it.
        announce: Is told when there are many records to index.
    """

    def __init__(self, database: Database, embedder: Embedder, patience: float | None = 2) -> None:
        self.patience = patience
        self.announce: Callable[[str], object] = log.info
        self._database = database
        self._embedder = embedder
        self._model = f"{embedder.name}#{PASSAGES_VERSION}"
        self._any_question: Sequence[float] = ()  # Empty until the model is loaded.
        self._retry_at = -math.inf
        self._indexing: dict[int, tuple[asyncio.Task[None], float]] = {}
        self._tidied: set[int] = set()

    async def of(self, workspace: int, question: str) -> Meaning | None:
        """The question's meaning, or None if the model is not there yet or does not know its language."""
        task, began = self._start(workspace)
        left = None if self.patience is None else max(0, began + self.patience - _now())
        await asyncio.wait([task], timeout=left)
        if not (self._any_question and self._embedder.knows_language(question)):
            return None
        [vector] = await self._embedder.embed([question])
        return Meaning(subject_of(vector, self._any_question), self._index)

    async def index_all(self) -> None:
        """Make the vectors that any record lacks. Several processes may do so at once."""
        for workspace in await self._database.read(vectors.workspaces_with_records):
            await asyncio.wait([self._start(workspace)[0]])

    async def close(self) -> None:
        tasks = [task for task, _ in self._indexing.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    @cached_property
    def _index(self) -> "VectorIndex":
        from storage.vectors import VectorIndex

        return VectorIndex(self._model)

    def _start(self, workspace: int) -> tuple[asyncio.Task[None], float]:
        """The task that indexes a workspace, and when it began."""
        if workspace not in self._indexing or self._indexing[workspace][0].done():
            self._indexing[workspace] = asyncio.create_task(self._guarded(workspace)), _now()
        return self._indexing[workspace]

    async def _guarded(self, workspace: int) -> None:
        if _now() < self._retry_at:
            return
        try:
            await self._catch_up(workspace)
        except EmbedderError as error:
            self._retry_at = _now() + _RETRY_SECONDS
            log.warning("Records are searched by words only. %s", error)
        except Exception:
            log.exception("Records could not be indexed; the next round tries again")

    async def _catch_up(self, workspace: int) -> None:
        if not self._any_question:
            [self._any_question] = await self._embedder.embed([ANY_QUESTION])
        from storage.vectors import pack  # Only now, since the model has imported numpy off the event loop.

        keys = await self._database.read(lambda session: vectors.lacking(session, workspace, self._model))
        if len(keys) >= _MANY:
            self.announce(f"Indexing {len(keys):,} records for search by meaning, once.")
        for at in range(0, len(keys), _BATCH):
            texts = await self._database.read(partial(vectors.texts, keys=keys[at : at + _BATCH]))
            made = {key: (each, pack(await self._embedder.embed(each))) for key, each in texts.items()}
            await self._database.write(partial(vectors.keep, model=self._model, made=made))
        # Once only, or two processes with different models would keep deleting each other's work.
        if workspace not in self._tidied:
            if await self._database.read(partial(vectors.has_stale, workspace=workspace, model=self._model)):
                await self._database.write(
                    partial(vectors.drop_stale, workspace=workspace, model=self._model)
                )
            self._tidied.add(workspace)


def _now() -> float:
    return asyncio.get_running_loop().time()
