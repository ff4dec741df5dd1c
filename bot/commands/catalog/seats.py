"""`role …`: seats and who holds them."""

from typing import Annotated

from bot.commands.catalog.shared import NAME_SHAPE, RoleName, Who
from bot.commands.grammar import Arg, TopicCommand


class JoinRole(TopicCommand, words="role join"):
    """Take a free seat."""

    role: RoleName = ""


class LeaveRole(TopicCommand, words="role leave"):
    """Give up your seat; as conductor, free somebody else's."""

    role: Annotated[str, Arg("The role, if you hold several.", "word", shape=NAME_SHAPE, most=200)] = ""
    who: Annotated[str, Arg("As conductor: whom to remove.", value="WHO", person=True, most=200)] = ""


class AddRole(TopicCommand, words="role add"):
    """Declare another role, such as an expert to question."""

    role: Annotated[str, Arg("Its name.", "word", "NAME", required=True, shape=NAME_SHAPE, most=200)] = ""


class BindRole(TopicCommand, words="role bind"):
    """Put somebody in a free seat."""

    role: RoleName = ""
    who: Who = ""


class RotateRole(TopicCommand, words="role rotate"):
    """Hand a seat to somebody else."""

    role: RoleName = ""
    who: Who = ""
    cursor: Annotated[
        str,
        Arg(
            "The role's signals to pass on: head (none), copy (unread), replay (all).",
            required=True,
            choices=("head", "copy", "replay"),
        ),
    ] = ""


class ListRoles(TopicCommand, words="role list"):
    """See who holds which role."""
