"""The ways in from chat and from outside agents, and the background worker."""
