"""Finding the records whose vectors are near a question's, in the same way on SQLite and PostgreSQL.

A process keeps only the sign of each number in memory: 48 bytes for a passage. Comparing signs puts all of a
workspace's records in a rough order. The vectors of the first few are then read, and compared exactly.

This imports numpy, so import it only when it is needed.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func
from sqlmodel import Session, col, select

from storage.tables.records import VectorRow

_BATCH = 500
_WORD_BITS = 64


def pack(vectors: Sequence[Sequence[float]]) -> bytes:
    """Store each number in a byte. Only a vector's direction is kept."""
    if not vectors:
        return b""
    numbers = np.array(vectors)
    return bytes(np.rint(numbers * 127 / np.abs(numbers).max(axis=1, keepdims=True)).astype(np.int8))


@dataclass(frozen=True)
class _Signs:
    """One workspace's signs.

    Attributes:
        stamp: The count and the sum of the rows' ids, which change with any row: ids are never reused.
        rows: For each row's id, its record and its passages' signs.
        records, starts: The records in order, and the column of `table` where each one's passages begin.
    """

    stamp: tuple[int, int]
    rows: dict[int, tuple[int, NDArray[np.uint64]]]
    records: NDArray[np.int64]
    starts: NDArray[np.int64]
    table: NDArray[np.uint64]


class VectorIndex:
    """What one process remembers of one model's vectors. It checks itself against each transaction."""

    def __init__(self, model: str) -> None:
        self.model = model
        self._signs: dict[int, _Signs] = {}

    def nearest(self, session: Session, workspace: int, vector: Sequence[float]) -> list[int]:
        """The keys of all the workspace's records that have vectors, roughly the nearest first."""
        signs = self._current(session, workspace, len(vector))
        if not signs.records.size:
            return []
        differing = np.bitwise_count(signs.table ^ _signs_of(np.array([vector])).T).sum(0, dtype=np.int16)
        order = np.argsort(np.minimum.reduceat(differing, signs.starts), kind="stable")
        keys: list[int] = signs.records[order].tolist()
        return keys

    def closeness(
        self, session: Session, keys: Collection[int], vector: Sequence[float]
    ) -> dict[int, tuple[float, int]]:
        """For each of the records that has vectors: the cosine of its closest one, and how many it has."""
        query = select(VectorRow.record_id, VectorRow.vectors).where(
            col(VectorRow.record_id).in_(keys), VectorRow.model == self.model
        )
        asked, found = np.array(vector, dtype=np.float32), {}
        for key, packed in session.exec(query):
            if packed:
                passages = _unpack(packed, len(vector)).astype(np.float32)
                found[key] = float((passages @ asked / np.linalg.norm(passages, axis=1)).max()), len(passages)
        return found

    def _current(self, session: Session, workspace: int, width: int) -> _Signs:
        mine = VectorRow.workspace_id == workspace, VectorRow.model == self.model
        count, total = session.exec(select(func.count(), func.sum(VectorRow.id)).where(*mine)).one()
        stamp, known = (count, total or 0), self._signs.get(workspace)
        if known and known.stamp == stamp:
            return known
        wanted = session.exec(select(VectorRow.id).where(*mine)).all()
        rows = {key: known.rows[key] for key in wanted if known and key in known.rows}
        new = [key for key in wanted if key not in rows]
        stored = select(VectorRow.id, VectorRow.record_id, VectorRow.vectors)
        for at in range(0, len(new), _BATCH):
            for key, record, packed in session.exec(stored.where(col(VectorRow.id).in_(new[at:][:_BATCH]))):
                rows[key] = record, _signs_of(_unpack(packed, width))
        # The newest first, so that equally near records are in the same order whatever else is stored.
        filled = sorted((row for row in rows.values() if len(row[1])), key=lambda row: -row[0])
        sizes = np.array([len(signs) for _, signs in filled], dtype=np.int64)
        table = np.concatenate([signs for _, signs in filled]) if filled else np.empty((0, 0), np.uint64)
        records = np.array([record for record, _ in filled], dtype=np.int64)
        made = self._signs[workspace] = _Signs(stamp, rows, records, sizes.cumsum() - sizes, table.T.copy())
        return made


def _unpack(packed: bytes, width: int) -> NDArray[np.int8]:
    return np.frombuffer(packed, np.int8).reshape(-1, width)


def _signs_of(vectors: NDArray[np.int8 | np.float64]) -> NDArray[np.uint64]:
    count, width = vectors.shape
    positive = np.zeros((count, width + -width % _WORD_BITS), dtype=bool)
    positive[:, :width] = vectors > 0
    return np.packbits(positive, axis=1).view(np.uint64)
