"""Commands about outside agents."""
