"""What an imported persona manifest holds."""

from dataclasses import dataclass

from bot.rules.personas import Persona


@dataclass(frozen=True)
class Manifest:
    """The personas that could be read, and a sentence for each row that could not."""

    personas: tuple[Persona, ...]
    skipped: tuple[str, ...] = ()
