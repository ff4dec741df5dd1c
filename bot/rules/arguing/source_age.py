"""When a source is out of date."""

from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Evidence
from bot.rules.values import counted


def out_of_date(item: Evidence, debate: Debate) -> str:
    """Why a source is out of date, in a few words for people and models. Empty if it is not."""
    if item.valid_until and item.valid_until < debate.today:
        return f"valid only until {item.valid_until}"
    years = debate.plan.policy.stale_years
    if item.published and (debate.today - item.published).days > 365.25 * years:
        return f"dated {item.published}, over {counted(years, 'year')} old"
    return ""
