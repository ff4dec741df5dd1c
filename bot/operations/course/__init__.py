"""Starting a debate, moving it on, and showing where it stands."""
