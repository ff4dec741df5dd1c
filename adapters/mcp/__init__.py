"""Outside agents, through the Model Context Protocol. Every tool is a shared command."""
