"""Discord: interactions, messages and reactions in; cards out."""
