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


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """A server of one's own, in the folder `home`."""

    def __init__(self, folder, home):
        self._folder, self._home = folder, home
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self._port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(home, self._user)
        self._run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._home} -c fsync=off -c max_connections=300"
        self._run("pg_ctl", "-o", options, "-l", f"{self._home}/log", "-w", "start")

    def stop(self):
        """With no checkpoint, so the next start recovers as it would from a crash."""
        self._run("pg_ctl", "-m", "immediate", "stop")

    def _run(self, program, *arguments):
        command = [self._folder / program, "-D", f"{self._home}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._home, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def server(folder):
    with tempfile.TemporaryDirectory(prefix="moot-postgres-") as home:
        running = Server(folder, home)
        running.start()
        try:
            yield running
        finally:
            running.stop()


def main():
    command, folder = [sys.executable, *sys.argv[1:]], programs()
    if VARIABLE in os.environ:
        return subprocess.call(command)
    if folder is None:
        print("PostgreSQL's initdb was not found, so its tests are skipped.", file=sys.stderr)  # noqa: T201
        return subprocess.call(command)
    with server(folder) as running:
        return subprocess.call(command, env={**os.environ, VARIABLE: running.url})


if __name__ == "__main__":
    sys.exit(main())
