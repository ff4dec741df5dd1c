"""Pure functions and frozen values. No I/O."""
