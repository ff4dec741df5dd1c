"""Erasing a topic, a record, or what one person wrote."""
