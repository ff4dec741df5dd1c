"""What every operation is given, and how it is registered."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sqlmodel import Session, select

from bot.commands.grammar import Command
from bot.results.base import Result
from bot.rules.identity import Actor, Workspace
from bot.rules.topic.policy import Policy
from storage.database import insert_new
from storage.tables.workspaces import AuditRow, WorkspaceRow
from storage.vocabulary import Platform

if TYPE_CHECKING:
    from storage.vectors import VectorIndex

C = TypeVar("C", bound=Command)
F = TypeVar("F", bound=Callable[..., Result])


@dataclass(frozen=True)
class House:
    """How this installation is set up: its default settings, and which seats a model can take.

    On the platforms in `mentions_only`, Moot can read a reply only if it is mentioned there.
    """

    policy: Policy
    persona_sides: bool
    persona_judge: bool
    mentions_only: frozenset[Platform] = frozenset()
    small_model: bool = False


@dataclass(frozen=True)
class Meaning:
    """A question's vector, and the index of the records' vectors from the same model."""

    vector: Sequence[float]
    index: "VectorIndex"


@dataclass(frozen=True)
class Call:
    """One command's transaction: who is acting, when, and on which installation.

    Attributes:
        people: Everybody that the command names, by id, as their platform sees them; None if it does not.
        opening_form: The command is not given yet. Permissions are checked, and nothing is audited.
        meaning: That of the question which the command looks up. Without it, records are found by words.
    """

    session: Session
    actor: Actor
    now: datetime
    house: House
    people: Mapping[str, Actor | None] = field(default_factory=dict)
    opening_form: bool = False
    meaning: Meaning | None = None

    @cached_property
    def workspace_id(self) -> int:
        """The workspace's row id. It is 0, which matches no row, until something is written there."""
        return workspace_id(self.session, self.actor.workspace)

    @property
    def page_size(self) -> int:
        """How many items a list shows at once."""
        return self.actor.workspace.traits.page_size

    def in_private(self) -> "Call":
        return replace(self, actor=self.actor.in_private())

    def audit(self, action: str, subject: str) -> None:
        who = self.actor.identity.key
        self.session.add(
            AuditRow(workspace_id=self.workspace_id, actor=who, action=action, subject=subject, at=self.now)
        )


def workspace_id(session: Session, workspace: Workspace, *, create: bool = False) -> int:
    query = select(WorkspaceRow.id).where(
        WorkspaceRow.platform == workspace.platform, WorkspaceRow.key == workspace.key
    )
    found = session.exec(query).first()
    if found is None and create:
        insert_new(session, WorkspaceRow(platform=workspace.platform, key=workspace.key))
        return session.exec(query).one()
    return found or 0


def lock_workspace(session: Session, key: int) -> WorkspaceRow:
    """Lock the row that numbers topics and records. To avoid deadlocks, lock any topic before it."""
    locked = select(WorkspaceRow).where(WorkspaceRow.id == key).with_for_update(key_share=True)
    return session.exec(locked.execution_options(populate_existing=True)).one()


@dataclass(frozen=True)
class Operation:
    run: Callable[..., Result]
    writes: Callable[[Any], bool]


OPERATIONS: dict[type[Command], Operation] = {}


def operation(command: type[C], *, writes: bool | Callable[[C], bool] = True) -> Callable[[F], F]:
    """Register the function that carries out `command`. One that never `writes` runs on a snapshot.

    It is called with the `Call`, the command, and one value for each of the command's `fetches`.
    """

    def register(run: F) -> F:
        OPERATIONS[command] = Operation(run, writes if callable(writes) else lambda _: writes)
        return run

    return register
