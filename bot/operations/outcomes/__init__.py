"""Looking back at a decision: whether it held, and reopening it."""
