"""What a decision record holds, and how records are compared."""
