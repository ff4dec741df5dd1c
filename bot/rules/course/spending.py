"""The caps on spending. A call with no known price counts as nothing."""

from datetime import UTC, datetime, timedelta

from bot.rules.topic.debate import Debate, Escalation
from bot.rules.topic.policy import Policy
from storage.vocabulary import Cause


def debate_cap(debate: Debate) -> float:
    """The dollars that a topic may spend, with what the conductor has granted; 0 for no cap."""
    cap = debate.plan.policy.debate_dollars
    return cap and cap + debate.plan.granted_dollars


def debate_cap_reached(debate: Debate) -> str:
    return f"{debate.id} has reached its cap of ${debate_cap(debate):,.2f}. The conductor can allow more."


def over_debate_cap(debate: Debate, spent: float) -> str:
    """Why no more may be spent on this topic; empty if more may."""
    return debate_cap_reached(debate) if 0 < debate_cap(debate) <= spent else ""


def over_daily_cap(policy: Policy, spent: float) -> str:
    if not 0 < policy.daily_dollars <= spent:
        return ""
    way_out = "It resets at 00:00 UTC, or an admin can raise daily_dollars."
    return f"This workspace has reached its cap of ${policy.daily_dollars:,.2f} a day. {way_out}"


def stopped_by_cap(debate: Debate) -> bool:
    """Whether the topic's own cap has stopped it. Only its conductor can lift that."""
    return bool(_stops(debate) and over_debate_cap(debate, debate.priced_dollars))


def stopped_for_the_day(debate: Debate) -> list[Escalation]:
    """The escalations that the workspace's daily cap has caused, which end by themselves."""
    return [] if stopped_by_cap(debate) else _stops(debate)


def midnight(now: datetime) -> datetime:
    """When the day's spending began to count."""
    return now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)


def next_day(now: datetime) -> datetime:
    return midnight(now) + timedelta(days=1)


def _stops(debate: Debate) -> list[Escalation]:
    return [escalation for escalation in debate.escalations if escalation.cause is Cause.BUDGET_SPENT]
