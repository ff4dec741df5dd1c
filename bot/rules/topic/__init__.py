"""The values that a topic is made of."""
