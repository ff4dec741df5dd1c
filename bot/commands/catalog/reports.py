"""Commands that make reports and files."""
