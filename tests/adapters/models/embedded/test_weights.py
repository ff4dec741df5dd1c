"""The real hub client, against a hub on loopback."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from rich.console import Console

from adapters.models.embedded.weights import DEFAULTS, find_weights
from bot.ports.models import ModelError
from tests.standins.checkpoint import checkpoint_files, smollm3_files
from tests.standins.hub import serving_hub

BETTER, FALLBACK, SMALLEST = DEFAULTS


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with serving_hub(tmp_path, monkeypatch) as server:
        server.said = io.StringIO()
        console = Console(file=server.said, soft_wrap=True)
        server.find = lambda spec="": find_weights(spec, tmp_path / "models", console)
        yield server


def downloads(hub, suffix):
    return [path for method, path in hub.requests if method == "GET" and path.endswith(suffix)]


def test_the_better_model_comes_at_four_bits_with_its_size_stated(hub):
    hub.repositories[BETTER] = {"m-Q8_0.gguf": b"8", "m-Q4_K_M.gguf": b"4" * 2500, "mmproj-Q4_K_M.gguf": b"p"}
    weights = hub.find()
    assert (weights.name, weights.file.read_bytes()) == ("Qwen3-4B", b"4" * 2500)
    assert "2.5 kB" in hub.said.getvalue()


def test_the_fallback_is_converted_when_the_better_model_is_refused(hub):
    hub.repositories[FALLBACK] = smollm3_files()
    hub.repositories[SMALLEST] = checkpoint_files()
    weights = hub.find()
    assert (weights.name, weights.file.read_bytes()[:4]) == ("SmolLM3-3B", b"GGUF")
    assert f"{BETTER} is not available: the hub answered 403" in hub.said.getvalue()


@pytest.mark.parametrize(
    ("name", "files"),
    [(BETTER, {"m.gguf": b"m"}), (FALLBACK, smollm3_files()), (SMALLEST, checkpoint_files())],
)
def test_a_model_on_disk_needs_no_network(hub, name, files):
    hub.repositories[name] = files
    first = hub.find()
    hub.requests.clear()
    assert hub.find() == first
    assert hub.requests == []


def test_an_interrupted_conversion_leaves_no_model_and_downloads_nothing_twice(hub, tmp_path, monkeypatch):
    def interrupt(checkpoint, target, track):
        target.write_bytes(b"half")
        raise KeyboardInterrupt

    hub.repositories[FALLBACK] = checkpoint_files()
    with monkeypatch.context() as patch:
        patch.setattr("adapters.models.embedded.weights.convert", interrupt)
        with pytest.raises(KeyboardInterrupt):
            hub.find()
    assert list((tmp_path / "models").glob("*SmolLM*")) == []
    assert hub.find().file.read_bytes()[:4] == b"GGUF"
    assert len(downloads(hub, ".safetensors")) == 1


def test_two_starts_at_once_convert_once(hub):
    hub.repositories[FALLBACK] = checkpoint_files()
    with ThreadPoolExecutor() as pool:
        first, second = pool.map(hub.find, [FALLBACK] * 2)
    assert first == second
    assert hub.said.getvalue().count(f"Converting {FALLBACK}") == 1


def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    hub.repositories["some/bert"] = checkpoint_files(model_type="bert")
    with pytest.raises(ModelError, match="architecture is bert"):
        hub.find("some/bert")
    assert downloads(hub, ".safetensors") == []


@pytest.mark.parametrize(
    ("spec", "message"),
    [("", r"403.*403.*MOOT_MODEL=local:PATH"), ("gone.gguf", "no model file"), ("../..", "is not a model")],
)
def test_no_model_is_an_error_with_its_cause_and_a_way_out(hub, spec, message):
    with pytest.raises(ModelError, match=message):
        hub.find(spec)
