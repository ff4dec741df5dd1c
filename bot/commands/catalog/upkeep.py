"""`admin …`: workers, the audit trail and erasure."""
