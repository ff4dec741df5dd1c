"""What code can say about a debate's arguments, with no model call."""
