"""The operator's commands. Each imports what it needs when it runs, so that `moot` starts quickly."""
