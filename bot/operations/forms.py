"""Opening forms, and keeping what was typed into them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from sqlalchemy import delete
from sqlmodel import select

from bot.commands.catalog.buttons import EVERYONE, OpenForm
from bot.operations import conversation_drafts
from bot.operations.arguing import challenges, questions, turns
from bot.operations.course import next_and_pause, start
from bot.operations.deciding import decisions, rulings, votes
from bot.operations.records import actions
from bot.operations.records.add import check_may_add
from bot.operations.seats import electorate, roster
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.call import Call, operation, workspace_id
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.conversations import DraftFormWanted
from bot.results.debates import FormWanted
from bot.rules.course.events import not_now
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Turn
from storage.database import insert_new
from storage.tables.workspaces import FormDraftRow
from storage.vocabulary import Phase

_NO_CHANNEL = "A debate that is started here runs by DM. For one that the team sees, start it in a channel."
_CHECKS: dict[str, Callable[[Call, Scope], str | None]] = {
    "abandon": decisions.check_may_end,
    "deadline": next_and_pause.check_may_set_deadline,
    "decide": decisions.check_may_decide,
    "options": start.check_may_edit_options,
    "participants": roster.check_may_change_participants,
    "propose": rulings.check_may_propose,
    "review": rulings.check_may_review,
    "round": next_and_pause.check_may_steer,
    "rule": rulings.check_may_rule,
    "vote": votes.check_may_vote,
    "voting": electorate.check_may_set_voting,
}
"""The check that each form's operation makes. Any other form is for anybody who takes part."""


@operation(OpenForm, writes=False)
def open_form(call: Call, command: OpenForm) -> Result:
    """Refuse now if the operation would refuse later, so that nobody fills in a form for nothing."""
    if command.name == "start":
        obstacle = call.actor.obstacle if call.actor.channel else _NO_CHANNEL
        return FormWanted(command.name, None, has_model=call.house.persona_sides, obstacle=obstacle)
    if command.name == "action":
        actions.check_may_add(call, command.about)
        return FormWanted(command.name, None, command.about)
    if command.name == "record":
        check_may_add(call, everyone=command.about == EVERYONE)
        return FormWanted(command.name, None, command.about)
    if command.name == "draft":
        key, _, use = command.about.partition("~")
        return DraftFormWanted(key, conversation_drafts.kept(call, key), use)
    scope = gate.prepare_change(call, command)
    debate, who = scope.debate, call.actor.identity
    if command.name in ("follow", "top_two"):
        return FormWanted(command.name, debate, command.about)
    if not debate.is_open:
        raise not_now(debate, "It is too late for that")
    # What follows a ~ only gives the form a draft of its own, such as one made from a remark.
    about, _, draft = command.about.partition("~")
    command = command.model_copy(update={"about": about})
    if command.name == "argue":
        side = turns.own_side(debate, who)
        held = turns.own_hidden_turn(scope, side.name, who)
        if not held and (draft or debate.phase is not Phase.STALEMATE):
            turns.check_turn_is_due(debate, side.name)
        if command.about not in ("", str(debate.course.round)):
            raise turns.stale_round(debate, command.about)
        hidden, signals = Turn.model_validate(held.body) if held else None, inboxes.received(scope, who)
        remark = draft.rpartition("~")[2]
        return FormWanted(command.name, debate, side.name, signals, hidden=hidden, remark=remark)
    role = _check(replace(call, opening_form=True), scope, command)
    overriding = role == CONDUCTOR and not who.same(debate.conductor) and not debate.handed_over
    return FormWanted(command.name, debate, command.about, overriding=overriding)


def _check(call: Call, scope: Scope, command: OpenForm) -> str | None:
    """Make the check of the form's operation. Return the role acted in, if that could be the conductor."""
    debate = scope.debate
    if command.name == "answer":
        return questions.check_may_answer(call, scope, questions.open_question(debate, command.about))
    if command.name == "uphold":
        challenges.open_challenge(debate, command.about)
        return challenges.check_may_decide(call, scope)
    role = _CHECKS.get(command.name, permissions.participant)(call, scope)
    choices = {"withdraw": debate.usable_evidence, "challenge": challenges.challengeable(debate)}
    if command.name in choices and not choices[command.name]:
        raise not_now(debate, "That button is out of date")
    return role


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
