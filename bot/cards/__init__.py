"""What people see, as platform-neutral blocks."""

from bot.cards import agents, cast, documents, exchange, records, replies, reports, stats, upkeep

MODULES = (agents, cast, documents, exchange, records, replies, reports, stats, upkeep)
"""Every module that renders results. Importing one registers its cards and its JSON."""
