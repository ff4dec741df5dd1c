import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[4]
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"


@pytest.mark.real_model
def test_a_real_small_model_argues_a_quick_debate_to_a_preview_ruling(tmp_path):
    environment = os.environ | {
        "MOOT_MODEL": f"local:{MODEL}",
        "MOOT_DATABASE_URL": f"sqlite:///{tmp_path / 'moot.db'}",
        "PYTHONPATH": str(ROOT),
    }

    def debate(*words):
        command = [sys.executable, "-m", "adapters.terminal", "debate", *words, "--json"]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, input="", capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    evidence = [
        word for file in sorted(ROOT.glob("examples/job-queue/*.md")) for word in ("--evidence", file)
    ]
    topic = debate(
        "Should we keep the job queue on Redis or move it to Postgres?", *evidence, "--depth=quick"
    )
    assert topic["ruling"]["preview"]
    assert len(topic["ruling"]["orders"]) == 2
    turns = [message for message in debate("read", topic["id"])["messages"] if message["kind"] == "turn"]
    grounds = [[ground for move in turn["body"]["moves"] for ground in move["grounds"]] for turn in turns]
    assert len(turns) == 2
    # So small a model may be unable to tell which side a fact helps. It then shows the fact as not placed.
    unplaced = [ground for turn in turns for ground in turn["body"].get("unplaced", ())]
    shown = [*grounds[0], *grounds[1], *unplaced]
    assert len(shown) >= 2
    assert all(ground["checked"] for ground in shown)
    assert {ground["quote"] for ground in grounds[0]}.isdisjoint(ground["quote"] for ground in grounds[1])
