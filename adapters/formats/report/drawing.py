"""The argument map as a PNG."""

import json
import subprocess
import sys
import unicodedata
from functools import cache
from typing import Any

from adapters.formats.report import rasterise
from adapters.formats.report.layout import Layout
from adapters.formats.report.lettering import font_file, has_glyph
from adapters.formats.report.templating import MARKUP
from bot.rules.reports.report import Report

_ZOOM = 1.5
_SECONDS = 120
_PROBE = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="16">{}</text></svg>'


def png(report: Report) -> bytes:
    letters = _Letters()
    layout = Layout(report, letters.legible)
    svg = MARKUP.get_template("map.svg").render(map=layout, report=report, page=False, lost=letters.lost)
    options = json.dumps(_options(svg, system_fonts=letters.borrowed, zoom=_ZOOM)).encode()
    # resvg keeps Python's lock while it draws, so on a thread it would still stop the event loop.
    program = [sys.executable, "-P", rasterise.__file__]
    return subprocess.run(program, input=options, stdout=subprocess.PIPE, check=True, timeout=_SECONDS).stdout  # noqa: S603


class _Letters:
    """Scripts that Moot's font lacks come from the system's fonts, or else give way to an ellipsis."""

    def __init__(self) -> None:
        self.borrowed = self.lost = False
        self._scripts: dict[str, bool] = {}

    def legible(self, text: str) -> str:
        shown = ""
        for char in unicodedata.normalize("NFC", " ".join(text.split())):
            if has_glyph(char) or self._borrow(char):
                shown += char
            elif unicodedata.category(char)[0] in "LNSP":
                self.lost = True
                shown += "" if shown.rstrip().endswith("…") else "…"
        return shown

    def _borrow(self, char: str) -> bool:
        kind = unicodedata.category(char)[0]
        if kind in "CZ":
            return False
        # One letter answers for its whole script. Fonts pick and choose among symbols.
        script = unicodedata.name(char, char).split()[0] if kind in "LM" else char
        if script not in self._scripts:
            self._scripts[script] = _system_has(char)
        self.borrowed |= self._scripts[script]
        return self._scripts[script]


@cache
def _system_has(char: str) -> bool:
    probe = _PROBE.format(char)
    with_them, without = (rasterise.rasterise(_options(probe, system_fonts=use)) for use in (True, False))
    return with_them != without


def _options(svg: str, *, system_fonts: bool, zoom: float = 1) -> dict[str, Any]:
    return {
        "svg_string": svg,
        "font_files": [font_file(bold=False), font_file(bold=True)],
        "font_family": "Roboto",
        "skip_system_fonts": not system_fonts,
        "zoom": zoom,
    }
