"""What the judge sees, and how reviews, scores and rulings are checked."""
