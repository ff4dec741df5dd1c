"""Benchmarks of `record ask`: how often it is right, and how it grows."""
