"""What belongs to a workspace as a whole: settings, personas, tokens, spending and the audit trail."""
