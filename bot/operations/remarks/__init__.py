"""The team's own words: replies in a thread, and backing an option."""
