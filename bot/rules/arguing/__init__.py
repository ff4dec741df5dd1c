"""What makes options, evidence and turns valid."""
