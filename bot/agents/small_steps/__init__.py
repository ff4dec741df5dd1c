"""Driving a small model: code chooses and quotes, and the model weighs words and finishes sentences."""

from bot.agents.small_steps.strategy import SmallSteps

__all__ = ["SmallSteps"]
