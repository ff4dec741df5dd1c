"""Results of adding to the decision log, and of asking it."""

from dataclasses import dataclass

from bot.results.base import Result
from bot.rules.records.record import Record


@dataclass(frozen=True)
class RecordAdded(Result):
    """`public` says whether the whole workspace can find the record, or only its channel."""

    record: Record
    public: bool
