"""Reading text: quotes, passages, dates and repeats."""
