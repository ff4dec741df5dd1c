"""What the debate needs from the outside. Adapters implement these."""
