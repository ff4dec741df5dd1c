"""`python -m adapters.terminal` is `moot`."""

from adapters.terminal.cli import main

main()
