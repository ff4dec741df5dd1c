"""Files and pasted text, read into evidence."""
