"""What outside agents do, and how people oversee them."""
