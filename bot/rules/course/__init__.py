"""How a topic moves from phase to phase, and what work is due in each."""
