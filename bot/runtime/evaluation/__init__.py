"""Testing a judge on cases, for `moot eval`."""
