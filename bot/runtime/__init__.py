"""The front desk, the worker and the scheduler."""
