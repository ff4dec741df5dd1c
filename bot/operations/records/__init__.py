"""The decision log: storing, finding, searching and linking records."""
