"""One function per operation: authorise, validate, write, enqueue."""
