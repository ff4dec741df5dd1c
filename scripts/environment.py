"""Make the checkout's own environment if it is missing or out of date, and print its Python.

Runs on the system's Python with the standard library alone. Usage: environment.py [EXTRA ...]
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = HOME / "moot-installed"
PACKAGES = ("adapters", "bot", "storage")


def fingerprint() -> str:
    declared = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return hashlib.sha256(declared + bytes(ROOT)).hexdigest()


def run(*command: str | Path) -> bool:
    return subprocess.run(command, cwd=ROOT, stdout=sys.stderr, check=False).returncode == 0


def create() -> None:
    """Debian's Python comes without pip's bootstrap, so the system's own installer is the second choice."""
    if shutil.which("uv"):
        run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, HOME)
        return
    try:
        venv.create(HOME, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):
        venv.create(HOME, clear=True, symlinks=os.name != "nt")


def install(extras: set[str]) -> bool:
    target = f".[{','.join(sorted(extras))}]" if extras else "."
    wanted = ("install", "--quiet", "--constraint", "constraints.txt", "--editable", target)
    if shutil.which("uv"):
        # Unlike pip, uv compiles no bytecode unless it is asked to.
        return run("uv", "pip", *wanted, "--compile-bytecode", "--python", PYTHON)
    own_pip = any(PYTHON.parent.glob("pip*"))
    pip = [PYTHON, "-m", "pip"] if own_pip else [sys.executable, "-m", "pip", "--python", PYTHON]
    # A second --quiet hides pip's warnings, and leaves its errors.
    return run(*pip, *wanted, "--quiet", "--compile", "--disable-pip-version-check")


def compile_checkout() -> None:
    """An editable install compiles none of Moot. A file with an error is reported when it is imported."""
    run(PYTHON, "-m", "compileall", "-qq", "-j", "0", *PACKAGES)


def main() -> None:
    installed, *extras = STAMP.read_text().split() if STAMP.exists() and PYTHON.exists() else [""]
    wanted = {*extras, *sys.argv[1:]}
    if installed != fingerprint() or wanted != set(extras):
        print(f"Installing Moot into {HOME}. This takes a minute, once.", file=sys.stderr)
        if not installed:
            create()
        if not install(wanted):
            sys.exit(
                "The installation failed; the cause is above. If pip is missing, install python3-venv or uv."
            )
        compile_checkout()
        STAMP.write_text(" ".join([fingerprint(), *sorted(wanted)]))
    print(PYTHON)


if __name__ == "__main__":
    main()
