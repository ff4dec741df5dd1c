"""Tables, transactions and the task queue. Knows no debate rule. Internal."""
