"""Settings for a workspace or a channel, over the operator's defaults."""

from difflib import get_close_matches

from pydantic import ValidationError
from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from bot.commands.catalog.admin import ChangeSettings
from bot.operations.transaction import permissions
from bot.operations.transaction.call import Call, lock_workspace, operation
from bot.results.base import Result
from bot.results.debates import Done, Setting, SettingsShown
from bot.rules.course.agenda import Deadline
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Policy
from bot.rules.values import shorten
from storage import tasks
from storage.tables.work import TaskRow
from storage.tables.workspaces import SettingRow

_RESET = "default"
# This runs before every model call, and building a statement takes longer than running it.
_STORED = (
    select(SettingRow)
    .where(
        SettingRow.workspace_id == bindparam("workspace"),
        col(SettingRow.channel).in_(["", bindparam("channel")]),
    )
    .order_by(col(SettingRow.channel))
)


def policy_here(call: Call) -> Policy:
    return policy_of(call.session, call.workspace_id, call.house.policy, call.actor.channel or "")


def policy_of(session: Session, workspace: int, defaults: Policy, channel: str = "") -> Policy:
    stored = {row.name: row.value for row in _stored(session, workspace, channel)}
    return Policy.model_validate(defaults.model_dump() | stored) if stored else defaults


@operation(ChangeSettings, writes=lambda command: bool(command.value))
def change_settings(call: Call, command: ChangeSettings) -> Result:
    name = command.name.casefold().replace("-", "_")
    if name and name not in Policy.model_fields:
        close = get_close_matches(name, Policy.model_fields, 1)
        advice = f" Did you mean {close[0]}?" if close else ""
        raise Refusal(
            "bad_value", f"There is no setting “{shorten(name, 40)}”.{advice}", hint="admin settings"
        )
    if not command.value:
        return SettingsShown(tuple(setting for setting in _settings(call) if name in ("", setting.name)))
    permissions.require_admin(call, "change settings")
    if command.here and call.actor.channel is None:
        raise Refusal("needs_channel", "Use --here in the channel that the setting is for.")
    if command.here and name == "daily_dollars":
        raise Refusal("bad_value", "daily_dollars is for the whole workspace. Leave out --here.")

    channel = call.actor.channel or "" if command.here else ""
    lock_workspace(call.session, call.workspace_id)
    where = {"workspace_id": call.workspace_id, "channel": channel, "name": name}
    call.session.exec(delete(SettingRow).filter_by(**where))
    if command.value.casefold() != _RESET:
        call.session.add(
            SettingRow(
                workspace_id=call.workspace_id,
                channel=channel,
                name=name,
                value=_checked(name, command.value),
            )
        )
    if name == "daily_dollars":
        resuming = col(TaskRow.kind) == Deadline.RESUME
        tasks.hasten(call.session, call.now, resuming, tasks.of_workspace(call.workspace_id))
    call.audit("change a setting", name)
    return Done(
        f"Set {name} to {command.value} for new debates in this {'channel' if channel else 'workspace'}."
    )


def _checked(name: str, typed: str) -> str:
    value = typed if name.endswith("language") else typed.casefold()
    try:
        Policy.model_validate({name: value})
    except ValidationError as error:
        raise Refusal(
            "bad_value", f"{name} cannot be “{shorten(typed, 40)}”. {error.errors()[0]['msg']}."
        ) from None
    return value


def _stored(session: Session, workspace: int, channel: str) -> list[SettingRow]:
    """The workspace's settings, then this channel's, which win."""
    return list(session.exec(_STORED, params={"workspace": workspace, "channel": channel}))


def _settings(call: Call) -> list[Setting]:
    sources = {
        row.name: "channel" if row.channel else "workspace"
        for row in _stored(call.session, call.workspace_id, call.actor.channel or "")
    }
    values = policy_here(call).model_dump(mode="json")
    return [
        Setting(
            name, str(values[name]).removesuffix(".0"), sources.get(name, _RESET), field.description or ""
        )
        for name, field in Policy.model_fields.items()
    ]
