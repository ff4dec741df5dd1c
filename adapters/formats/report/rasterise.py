"""SVG to PNG. It imports only resvg, so that it starts quickly as a program of its own."""

import json
import sys
from typing import Any

import resvg_py


def rasterise(options: dict[str, Any]) -> bytes:
    return resvg_py.svg_to_bytes(**options)


if __name__ == "__main__":
    sys.stdout.buffer.write(rasterise(json.load(sys.stdin)))
