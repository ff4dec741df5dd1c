"""The worker's transactions: jobs, deadlines and the outbox."""
