"""Run Python with a temporary PostgreSQL server, whose URL is in MOOT_TEST_POSTGRES_URL."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

VARIABLE = "MOOT_TEST_POSTGRES_URL"


def programs():
    """The folder with the server's programs. Debian keeps them off the PATH."""
    packaged = sorted(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])
    )
    found = packaged[-1] if packaged else shutil.which("initdb")
    return Path(found).resolve().parent if found else None


@contextmanager
def server(folder):
    # PostgreSQL refuses to run as root.
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="moot-postgres-") as home, socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        if user:
            shutil.chown(home, user)

        def run(program, *arguments):
            command = [folder / program, "-D", f"{home}/data", *arguments]
            subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

        options = f"-h 127.0.0.1 -p {port} -k {home} -c fsync=off -c max_connections=300"
        run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "-o", options, "-l", f"{home}/log", "-w", "start")
        try:
            yield f"postgresql://postgres@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


def main():
    command, folder = [sys.executable, *sys.argv[1:]], programs()
    if VARIABLE in os.environ:
        return subprocess.call(command)
    if folder is None:
        print("PostgreSQL's initdb was not found, so its tests are skipped.", file=sys.stderr)  # noqa: T201
        return subprocess.call(command)
    with server(folder) as url:
        return subprocess.call(command, env={**os.environ, VARIABLE: url})


if __name__ == "__main__":
    sys.exit(main())
