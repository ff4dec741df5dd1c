"""Files, links and pasted text, read into evidence."""
