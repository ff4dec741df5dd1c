"""What an outbox row asks to have shown. The card itself is drawn when it is delivered."""

from dataclasses import dataclass
from enum import StrEnum, auto


class About(StrEnum):
    STATUS = auto()
    MESSAGE = auto()
    SIGNAL = auto()
    ESCALATION = auto()
    REPEAT = auto()
    ADMINS = auto()
    SEATED = auto()
    CALL = auto()
    REMINDER = auto()
    REPORT = auto()
    REQUEST = auto()
    SECOND_REQUEST = auto()
    WHY = auto()
    ANSWERED = auto()


@dataclass(frozen=True)
class Subject:
    """What a post shows. Showing the same subject again edits that post.

    `number` is a message's, a signal's, an escalation's or a binding's; for a call or a reminder it is
    the revision that made it, and for a report the length of the transcript. A request to vote or
    approve, and the question why somebody said no, have the number of the ballot's or proposal's message.
    """

    about: About
    number: int = 0

    def __str__(self) -> str:
        return f"{self.about}:{self.number}"

    @classmethod
    def parse(cls, text: str) -> "Subject":
        about, _, number = text.partition(":")
        return cls(About(about), int(number))


STATUS = Subject(About.STATUS)
VOTE_DMS = (About.REQUEST, About.SECOND_REQUEST, About.WHY, About.ANSWERED)
ADMINS = "*admins"
"""A placeholder recipient, which delivery replaces with the workspace's admins."""
