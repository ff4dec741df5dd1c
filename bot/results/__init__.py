"""What operations return. Cards and JSON are both renderings of these."""
