"""Results of adding to the decision log, and of asking it."""

from dataclasses import dataclass

from bot.results.base import Result
from bot.rules.records.outcomes import Hindsight
from bot.rules.records.record import Record


@dataclass(frozen=True)
class RecordAdded(Result):
    """`public` says whether the whole workspace can find the record, or only its channel."""

    record: Record
    public: bool


@dataclass(frozen=True)
class Answer:
    """A record with its present status, the records that now stand in its place, and its latest review."""

    record: Record
    successors: tuple[Record, ...]
    review: Hindsight | None


@dataclass(frozen=True)
class Answered(Result):
    """What the log says to a question.

    Attributes:
        records: The best first. Empty if nothing fits.
        nearest: If nothing fits, the records that came close.
        unindexed: How many records could be searched only by words, because their vectors are not made yet.
        shareable: Everybody in the asker's channel may read the first record.
        channels_unknown: An agent asked, and which channels are public is not known just now.
    """

    question: str
    records: tuple[Answer, ...]
    nearest: tuple[Answer, ...]
    by_meaning: bool
    unindexed: int
    log_is_empty: bool
    shareable: bool
    channels_unknown: bool = False
