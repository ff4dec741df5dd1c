"""How long does the README's example take on the embedded model, here and in another version of Moot?

Run `scripts/python -m benchmarks.first_debate MODEL.gguf OTHER`, where OTHER is a clone with its own `.venv`.
The two run back to back with one thread. On a busy machine, go by the processor time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_ROOT = Path(__file__).parents[1]
_QUESTION = "Should we keep the job queue on Redis or move it to Postgres?"
_EVIDENCE = ("examples/job-queue/incident-review.md", "examples/job-queue/load-test.md")


def seconds(python: Path, clone: Path, model: Path) -> dict[str, float]:
    """Run the example, printing its output. The times include starting Moot and loading the model."""
    command = [str(python), "-m", "adapters.terminal", "debate", _QUESTION, "--depth", "quick"]
    command += [word for file in _EVIDENCE for word in ("--evidence", file)]
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "MOOT_MODEL": f"local:{model}",
            "MOOT_JUDGE_MODEL": f"local:{model}",
            "MOOT_DATABASE_URL": f"sqlite:///{folder}/moot.db",
            "OMP_NUM_THREADS": "1",
        }
        before = os.times()
        subprocess.run(command, cwd=clone, env=os.environ | settings, input="", text=True, check=True)
        after = os.times()
    used = after.children_user + after.children_system - before.children_user - before.children_system
    return {"Processor": used, "Wall": after.elapsed - before.elapsed}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("other", type=Path)
    arguments = parser.parse_args()
    model, other = arguments.model.absolute(), arguments.other.absolute()
    theirs = seconds(other / ".venv/bin/python", other, model)
    ours = seconds(Path(sys.executable), _ROOT, model)
    for kind, here in ours.items():
        there = theirs[kind]
        print(f"{kind} time: {here:.0f} s here, {there:.0f} s there, a ratio of {here / there:.2f}.")
