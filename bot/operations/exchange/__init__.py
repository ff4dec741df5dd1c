"""Import, export, and moving debates from the terminal into a chat workspace."""
