"""What people put into a debate: turns, evidence, questions, challenges and messages."""
