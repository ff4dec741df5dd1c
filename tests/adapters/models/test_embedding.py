import asyncio
import json
import os
import subprocess
import sys

import pytest

from adapters.models.embedding import OnnxEmbedder
from adapters.settings import Settings
from bot.ports.embedder import EmbedderError
from tests.standins.hub import serving_hub

DEFAULT = Settings.model_fields["moot_embedding_model"].default


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving_hub(tmp_path, monkeypatch) as server:
        yield server


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no/such", "the hub answered 403"),
        ("only/weights", "it lacks tokenizer.json"),
        ("/no/such/folder", "neither a folder nor"),
        (".", "it lacks tokenizer.json"),
    ],
)
async def test_a_model_that_cannot_be_had_says_why(hub, name, cause):
    hub.repositories["only/weights"] = {"model.safetensors": b"x"}
    with pytest.raises(EmbedderError, match=f"{cause}.*MOOT_EMBEDDING_MODEL"):
        await OnnxEmbedder(name).embed(["Why?"])


async def test_the_small_file_is_downloaded_once_with_its_size_and_doctor_downloads_nothing(hub, capsys):
    files = {
        "tokenizer.json": b"{}",
        "onnx/model.onnx": b"x" * 9000,
        "onnx/model_quantized.onnx": b"x" * 3000,
    }
    hub.repositories["some/model"] = files
    assert "not downloaded yet" in (await OnnxEmbedder("some/model").examine()).fact
    assert not hub.requests

    with pytest.raises(EmbedderError, match="damaged"):
        await OnnxEmbedder("some/model").embed(["Why?"])
    assert "some/model, once: 3.0 kB" in capsys.readouterr().err
    hub.requests.clear()
    assert "damaged" in (await OnnxEmbedder("some/model").examine()).remedy
    assert not hub.requests


@pytest.mark.real_model
async def test_the_real_model_reads_english_and_each_text_alone():
    model = OnnxEmbedder(DEFAULT)
    [alone], [beside, _] = await asyncio.gather(model.embed(["Why?"]), model.embed(["Why?", "word " * 5000]))

    assert alone == beside
    assert all(map(model.knows_language, ["why okta", "Why Kubernetes, not Nomad?", "Postgres or Redis?"]))
    foreign = [
        "Warum haben wir Postgres gewählt?",
        "Pourquoi avons-nous choisi le cloud ?",
        "为什么选择数据库",
    ]
    assert not any(map(model.knows_language, [*foreign, "Почему мы выбрали Redis?"]))


@pytest.mark.real_model
def test_a_newcomer_imports_records_and_is_answered_by_meaning_at_once(tmp_path):
    (tmp_path / "adr").mkdir()
    for number, (title, decision) in enumerate(
        [("Card payments", "We take cards through Stripe."), ("Log retention", "Logs go after 30 days.")], 1
    ):
        written = f"# {number}. {title}\n\n## Status\n\nAccepted\n\n## Decision\n\n{decision}\n"
        (tmp_path / "adr" / f"000{number}-a.md").write_text(written)

    def moot(*words):
        env = os.environ | {"MOOT_MODEL": "none", "MOOT_EMBEDDING_MODEL": DEFAULT}
        command = [sys.executable, "-m", "adapters.terminal", *words, "--json"]
        return json.loads(subprocess.run(command, env=env, capture_output=True, check=True).stdout)

    moot("import", "adr")
    found = moot("debate", "record", "ask", "Who processes our customers' credit transactions?")
    assert (found["by_meaning"], [record["title"] for record in found["records"]]) == (
        True,
        ["Card payments"],
    )
    assert moot("debate", "record", "ask", "Where is the offsite?")["records"] == []
