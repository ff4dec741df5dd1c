"""Starting and stopping llama.cpp.

It gets a process of its own because it aborts on a bad file, logs to stdout, and cannot be interrupted from
Python. This way a crash is an error message, and stopping is immediate.
"""

import json
import math
import os
import secrets
import subprocess
import sys
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from bot.ports.models import ModelError
from bot.rules.values import clean, shorten

CONTEXT_TOKENS = 2048

# Generation is bound by memory, and more threads than this mostly wait for each other.
_MOST_THREADS = 8
_CGROUP = Path("/sys/fs/cgroup")
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_threads(cgroup: Path = _CGROUP) -> int:
    """The processors that this process may use, which in a container are fewer than the host has.

    OMP_NUM_THREADS lowers the number, as it does for other numerical programs.
    """
    limits = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # No such file, or no quota, which is written "max".
            quota, period = (int(word) for name in files for word in (cgroup / name).read_text().split())
            if quota > 0:
                limits.append(math.floor(quota / period))
    with suppress(KeyError, ValueError):
        limits.append(int(os.environ["OMP_NUM_THREADS"]))
    return max(1, min(_MOST_THREADS, *limits))


class ServerProcess:
    """llama.cpp's server, on a loopback port, behind a random key."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self.key = secrets.token_urlsafe()
        self.start()

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def start(self) -> None:
        """Block until the model is loaded."""
        settings = {
            "file": str(self.file),
            "key": self.key,
            "context": CONTEXT_TOKENS,
            "threads": usable_threads(),
        }
        with tempfile.TemporaryFile() as log:
            self._child = subprocess.Popen(  # noqa: S603
                [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # OpenMP's threads otherwise spin while they wait, which is ruinous on a busy machine.
                env={"OMP_WAIT_POLICY": "PASSIVE", **os.environ},
                # Ctrl-C is the parent's to handle. In a session of its own, Linux would ignore its `nice`.
                process_group=0,
            )
            self.stop = weakref.finalize(self, _end, self._child)
            stdin, stdout = cast(tuple[IO[bytes], IO[bytes]], (self._child.stdin, self._child.stdout))
            with suppress(OSError):
                stdin.write(json.dumps(settings).encode() + b"\n")
                stdin.flush()
            self.address = stdout.readline().decode().strip()
            if not self.address:
                self.stop()
                log.seek(0)
                said = clean(log.read().decode(errors="replace")).strip().splitlines()
                cause = next((line for line in said if "error" in line.casefold()), "it gave no reason")
                raise ModelError(
                    f"llama.cpp could not load {self.file} ({shorten(cause, 200)}). If the file is damaged, "
                    "delete it and try again. If memory is short, set MOOT_MODEL to a smaller model."
                )


def _end(child: subprocess.Popen[bytes]) -> None:
    child.kill()
    with suppress(OSError):
        child.communicate()
