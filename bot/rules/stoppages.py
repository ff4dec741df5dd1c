"""The escalations that stand for work that has failed."""

from storage.vocabulary import Cause

STOPPED = (Cause.MODEL_FAILED, Cause.BUDGET_SPENT)
"""A model's job was given up."""
STUCK = (*STOPPED, Cause.UNDELIVERED)
"""A job or a post was given up. A retry closes these."""
