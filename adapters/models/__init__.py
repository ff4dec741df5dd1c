"""Models behind the ports in `bot.ports`."""
