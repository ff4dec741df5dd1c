"""The posts in a debate's thread."""
