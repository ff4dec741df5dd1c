"""The child process that runs llama.cpp. It is run as a script and imports nothing of Moot's.

It reads one line of settings, prints the server's address, and lives until its stdin closes, which also
happens if the parent is killed.
"""

import json
import os
import sys
import threading


def _exit_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    reply = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # llama.cpp logs to both.

    import xllamacpp  # type: ignore[import-untyped]

    params = xllamacpp.CommonParams()
    params.model.path = settings["file"]
    params.n_ctx = settings["context"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.n_parallel = 1
    params.n_batch = params.n_ubatch = 128  # A cancelled call is only noticed between batches.
    params.cache_ram_mib = 768
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [settings["key"]]
    params.ui = params.endpoint_slots = params.warmup = params.fit_params = False
    params.verbosity = 1
    server = xllamacpp.Server(params)
    print(server.listening_address, file=reply, flush=True)
    threading.Event().wait()


if __name__ == "__main__":
    main()
