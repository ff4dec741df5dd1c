"""The decision log as one HTML page, and as CSV."""
