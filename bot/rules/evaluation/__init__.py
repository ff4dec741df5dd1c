"""Testing a judge on cases whose right answer is known."""
