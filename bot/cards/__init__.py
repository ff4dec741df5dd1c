"""What people see, as platform-neutral blocks."""

from bot.cards import (
    actions,
    add_record,
    admin,
    answers,
    conversations,
    exchange,
    json_results,
    outside_agents,
    personas,
    records,
    replies,
    reports,
    stats,
)

MODULES = (
    actions,
    add_record,
    answers,
    conversations,
    outside_agents,
    personas,
    json_results,
    exchange,
    records,
    replies,
    reports,
    stats,
    admin,
)
"""Every module that renders results. Importing one registers its cards and its JSON."""
