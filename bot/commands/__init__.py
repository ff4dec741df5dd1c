"""The command grammar, declared once for every platform."""
