"""Rulings, votes and the decision."""
