"""Everything that speaks to the outside: translation only, no debate rule. Internal."""
