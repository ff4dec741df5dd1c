"""How every format writes what plain text has no form for."""

import re
from collections.abc import Iterable

_FIGURES = "0123456789+-−"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋")


def row(cells: Iterable[str]) -> str:
    """A table row. The outer bars keep a figure from running on into the next row's."""
    words = [" ".join(cell.split()) for cell in cells]
    while words and not words[-1]:
        words.pop()
    return f"| {' | '.join(words)} |" if words else ""


def shifted(text: str, *, up: bool) -> str:
    """A superscript or subscript, written so that 10² or a footnote's mark does not become 102."""
    return text.translate(_RAISED if up else _LOWERED) if re.fullmatch(r"[-+−\d,\s]+", text) else text
