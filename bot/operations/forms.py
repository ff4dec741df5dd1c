"""Opening forms, keeping what was typed into them, and App Home."""

from typing import Any

from sqlalchemy import delete
from sqlmodel import select

from bot.commands.catalog.buttons import Home, More, OpenForm
from bot.commands.catalog.debating import Inbox, ListTopics
from bot.operations.arguing import challenges, messages, questions, turns
from bot.operations.course import status
from bot.operations.deciding import rulings
from bot.operations.records.find import newest_records
from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.call import Call, operation, workspace_id
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import FormWanted, HomeShown, Menu, Standing
from bot.rules.course.agenda import facilitator
from bot.rules.course.events import not_now
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER
from storage.database import insert_new
from storage.tables.workspaces import FormDraftRow
from storage.vocabulary import Phase

_RECENT_RECORDS = 5
_FOR_ONE_ROLE = {
    "rule": JUDGE,
    "review": JUDGE,
    **dict.fromkeys(("options", "participants", "decide", "abandon", "round"), CONDUCTOR),
}


@operation(OpenForm, writes=False)
def open_form(call: Call, command: OpenForm) -> Result:
    """Say no before somebody writes a page, if the answer would be no afterwards."""
    if command.name == "start":
        return FormWanted(command.name, None)
    scope = gate.read_topic(call, command)
    debate, who = scope.debate, call.actor.identity
    if command.name == "follow":
        return FormWanted(command.name, debate, command.about)
    if not debate.is_open:
        raise not_now(debate, "It is too late for that")
    if command.name == "argue":
        side = turns.own_side(debate, who)
        if debate.phase is not Phase.STALEMATE:
            turns.check_turn_is_due(debate, side.name)
        if command.about not in ("", str(debate.course.round)):
            message = (
                f"That was for round {command.about}, and {debate.id} has moved on, so nothing was sent."
            )
            raise Refusal("stale", message, hint=f"status {debate.id}")
        return FormWanted(command.name, debate, side.name, inboxes.received(scope, who))
    overriding = _check_may_open(call, scope, command)
    return FormWanted(command.name, debate, command.about, overriding=overriding)


def _check_may_open(call: Call, scope: Scope, command: OpenForm) -> bool:
    """Return whether the actor is an admin who stands in for the conductor."""
    debate, role = scope.debate, _FOR_ONE_ROLE.get(command.name)
    if command.name == "answer":
        role = questions.open_question(debate, command.about).to
    elif command.name == "propose":
        role = facilitator(debate).name
    elif command.name == "uphold":
        challenges.open_challenge(debate, command.about)
        role = challenges.deciding_role(debate, call.actor.identity).name
    if role is None or role == OBSERVER:
        gate.participant(call, scope)
    elif debate.role(role) not in debate.roles_of(call.actor.identity) and not (
        role == CONDUCTOR and call.actor.admin
    ):
        raise Refusal("not_bound", f"That is for {debate.id}'s {role}.")
    if command.name == "review":
        rulings.check_may_review(debate)
    if command.name in ("withdraw", "challenge") and not (
        debate.usable_evidence or (command.name == "challenge" and challenges.challengeable(debate))
    ):
        raise not_now(debate, "That button is out of date")
    needed = {"rule": Phase.RULING, "propose": Phase.REVIEW, "options": Phase.SETUP}.get(
        command.name, debate.phase
    )
    if debate.phase is not needed:
        raise not_now(debate, "That button is out of date")
    return role == CONDUCTOR and not call.actor.identity.same(debate.conductor) and not debate.handed_over


@operation(More, writes=False)
def more(call: Call, command: More) -> Result:
    debate = gate.read_topic(call, command).debate
    return Menu(debate) if debate.is_open else Standing(debate)


@operation(Home, writes=False)
def home(call: Call, _: Home) -> Result:
    inbox, queue = messages.inbox(call, Inbox()), status.list_topics(call, ListTopics())
    return HomeShown(inbox, queue, newest_records(call, _RECENT_RECORDS))


def kept_draft(call: Call, form: str) -> dict[str, str]:
    mine = select(FormDraftRow).filter_by(
        workspace_id=call.workspace_id, person=call.actor.identity.key, form=form
    )
    row = call.session.exec(mine).first()
    return row.typed if row else {}


def keep_draft(call: Call, form: str, typed: dict[str, str]) -> None:
    """Replace what somebody has typed into a form. Nothing is kept of an empty one."""
    workspace = workspace_id(call.session, call.actor.workspace, create=True)
    mine: dict[str, Any] = {"workspace_id": workspace, "person": call.actor.identity.key, "form": form}
    call.session.exec(delete(FormDraftRow).filter_by(**mine))
    if typed:
        insert_new(call.session, FormDraftRow(**mine, typed=typed, at=call.now))
