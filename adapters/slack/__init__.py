"""Slack: events in as commands, cards out as messages."""
