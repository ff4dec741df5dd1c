"""Metering model calls, and holding topics and workspaces to their caps."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func
from sqlmodel import Session, select

from bot.operations.transaction import topic_keys
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import settings
from bot.ports.models import Usage
from bot.rules.course import spending
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import Policy
from bot.rules.values import counted
from storage.tables.topics import MICRODOLLARS, ModelCallRow

_SPENT_SINCE = select(func.sum(ModelCallRow.microdollars)).where(
    ModelCallRow.workspace_id == bindparam("workspace"), ModelCallRow.at >= bindparam("since")
)


def meter(scope: Scope, purpose: str, usages: Sequence[Usage]) -> None:
    for usage in usages:
        scope.add(_row(usage, scope.row.workspace_id, scope.row.id, purpose, scope.now))


def meter_draft(call: Call, usage: Usage) -> None:
    """Reading a conversation belongs to no topic, and counts against the daily cap."""
    call.session.add(_row(usage, call.workspace_id, None, "conversation", call.now))


def exhausted(scope: Scope, defaults: Policy) -> str:
    """Why the topic may make no more model calls; empty if it may. Calls under way can overshoot a cap."""
    if own := spending.over_debate_cap(scope.debate, scope.priced_dollars()):
        return own
    daily = _over_daily_cap(scope.session, scope.row.workspace_id, defaults, scope.now)
    return daily and f"{daily} {scope.debate.id} then continues by itself."


def capped_today(call: Call) -> str:
    """Why the workspace may make no more model calls today; empty if it may."""
    return _over_daily_cap(call.session, call.workspace_id, call.house.policy, call.now)


def check_may_start(call: Call, policy: Policy) -> None:
    since = call.now - timedelta(hours=1)
    started = topic_keys.count_started(call.session, call.workspace_id, call.actor.identity, since)
    if 0 < policy.starts_per_hour <= started:
        message = (
            f"One person can start {counted(policy.starts_per_hour, 'debate')} an hour. Try again later."
        )
        raise Refusal("too_many_starts", message, hint="admin settings starts_per_hour")


def _row(usage: Usage, workspace: int, topic: int | None, purpose: str, now: datetime) -> ModelCallRow:
    return ModelCallRow(
        topic_id=topic,
        workspace_id=workspace,
        purpose=purpose,
        model=usage.model,
        input_tokens=usage.input_tokens,
        output_tokens=usage.output_tokens,
        cache_read_tokens=usage.cache_read_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        microdollars=None if usage.dollars is None else round(usage.dollars * MICRODOLLARS),
        at=now,
    )


def _over_daily_cap(session: Session, workspace: int, defaults: Policy, now: datetime) -> str:
    spent = session.scalar(_SPENT_SINCE, {"workspace": workspace, "since": spending.midnight(now)}) or 0
    return spending.over_daily_cap(settings.policy_of(session, workspace, defaults), spent / MICRODOLLARS)
