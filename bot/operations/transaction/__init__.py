"""What every operation runs on: the caller, the access gate and the open topic."""
