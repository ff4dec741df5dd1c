"""`moot eval`: its files, its progress and its report."""
