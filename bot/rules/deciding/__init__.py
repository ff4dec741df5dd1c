"""How votes are counted, and what makes a decision valid."""
