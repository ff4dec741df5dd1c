"""What people are to do about a decision. Unlike the rest of a record, these change."""

from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import AwareDatetime, Field

from bot.rules.identity import Identity
from bot.rules.values import Value

MAX_ACTIONS = 50
MAX_ACTION_CHARS = 500

_UNDATED_WAIT = timedelta(days=7)
_NOTICE = timedelta(days=1)
_SINCE_NINE = timedelta(hours=14, minutes=59)

ActionStatus = Literal["open", "done", "dropped"]


class Action(Value):
    """One person's task. `id` is such as A1, and counts within the record.

    Attributes:
        due_on: Set if it is due on a day, at no given time. `due_at` is then the end of that day.
    """

    id: str = Field(pattern=r"^A[1-9][0-9]{0,3}$")
    text: str
    owner: Identity
    status: ActionStatus = "open"
    due_at: AwareDatetime | None = None
    due_on: date | None = None
    added_by: Identity | None = None
    added_at: AwareDatetime
    closed_at: AwareDatetime | None = None

    @property
    def is_open(self) -> bool:
        return self.status == "open"

    def is_overdue(self, now: datetime) -> bool:
        return self.is_open and self.due_at is not None and self.due_at < now

    def in_words(self) -> str:
        """The action on one line, for a file."""
        due = self.due_on or (self.due_at and f"{self.due_at:%Y-%m-%d %H:%M %Z}")
        notes = [self.owner.called, f"by {due}" if due else "", self.status]
        return f"{self.id}: {self.text} ({', '.join(filter(None, notes))})"


def reminder_time(action: Action) -> datetime:
    """When its owner is reminded: at nine on its day, a day before its time, or a week on if it has neither.

    If that would be before it was added, the reminder comes halfway.
    """
    if action.due_at is None:
        return action.added_at + _UNDATED_WAIT
    usual = action.due_at - (_SINCE_NINE if action.due_on else _NOTICE)
    if usual > action.added_at + timedelta(hours=1):
        return usual
    return action.added_at + (action.due_at - action.added_at) / 2
