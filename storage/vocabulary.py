"""The stored enums. Columns hold their values as plain text, so a new member needs no migration."""

from enum import StrEnum, auto


class Platform(StrEnum):
    SLACK = auto()
    DISCORD = auto()
    LOCAL = auto()


class State(StrEnum):
    INIT = "INIT"
    ACTIVE = "ACTIVE"
    RESOLVED = "RESOLVED"
    ARCHIVED = "ARCHIVED"


class Phase(StrEnum):
    SETUP = auto()
    OPENING = auto()
    REVIEW = auto()
    PAUSE = auto()
    REBUTTAL = auto()
    CROSS_EXAMINATION = "cross-examination"
    CLOSING = auto()
    POSITIONS = auto()
    CONCESSIONS = auto()
    DISCUSSION = auto()
    RULING = auto()
    STALEMATE = auto()
    VOTE = auto()
    DECISION = auto()
    CLOSED = auto()


class RoleKind(StrEnum):
    CONDUCTOR = auto()
    SIDE = auto()
    JUDGE = auto()
    OBSERVER = auto()
    ADDED = auto()
    DEPUTY = auto()
    VOTER = auto()
    APPROVER = auto()


class IdentityKind(StrEnum):
    PERSON = auto()
    PERSONA = auto()
    AGENT = auto()


class Priority(StrEnum):
    """A signal's priority, most urgent first."""

    H = "H"
    M = "M"
    L = "L"
    INFO = "INFO"


class SignalKind(StrEnum):
    SIGNAL = auto()
    SUGGESTION = auto()
    POST = auto()
    REVIEW = auto()


class Cause(StrEnum):
    """Why a topic was escalated."""

    MISSED_DEADLINE = auto()
    EMPTY_SEAT = auto()
    STALEMATE = auto()
    FAILED_VOTE = auto()
    MODEL_FAILED = auto()
    BUDGET_SPENT = auto()
    UNDELIVERED = auto()
    WAITING = auto()
    RAISED = auto()
    CHALLENGE = auto()
    DEADLINE = auto()


class RecordStatus(StrEnum):
    ACCEPTED = auto()
    AMENDED = auto()
    OVERRIDDEN = auto()
    DECIDED = auto()
    NOTED = auto()
    PROPOSED = auto()
    REJECTED = auto()
    DEPRECATED = auto()
    SUPERSEDED = auto()


class Relation(StrEnum):
    """An edge of the context graph, read from the record that has it."""

    DERIVED_FROM = auto()
    IMPACTS = auto()
    SUPERSEDES = auto()


class Lane(StrEnum):
    """The kinds of task that share the one lease."""

    JOB = auto()
    DEADLINE = auto()
    OUTBOX = auto()


class TaskState(StrEnum):
    PENDING = auto()
    DONE = auto()
    FAILED = auto()
