"""Every command. Declaring one here and giving it an operation puts it on every platform."""

# Help lists the commands in this order.
# isort: off
from bot.commands.catalog import debating, seats, records, actions, reports  # noqa: F401
from bot.commands.catalog import admin, outside_agents, buttons, remarks, conversations  # noqa: F401
