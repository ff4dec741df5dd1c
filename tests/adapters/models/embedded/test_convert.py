import gguf
import numpy as np
import pytest

from adapters.models.embedded.convert import Unsupported, convert
from tests.standins.checkpoint import HEADS, WIDTH, weights, write_checkpoint


@pytest.fixture
def tensors(tmp_path):
    convert(write_checkpoint(tmp_path), tmp_path / "tiny.gguf")
    found = gguf.GGUFReader(tmp_path / "tiny.gguf").tensors
    return {tensor.name: gguf.quants.dequantize(tensor.data, tensor.tensor_type) for tensor in found}


def test_weights_keep_their_values(tensors):
    original = weights()
    assert len(tensors) == len(original)
    assert np.array_equal(tensors["output_norm.weight"], original["model.norm.weight"])
    assert np.allclose(tensors["token_embd.weight"], original["model.embed_tokens.weight"], atol=0.002)


@pytest.mark.parametrize("part", "qk")
def test_the_halves_of_each_rotated_head_are_interleaved(tensors, part):
    size = WIDTH // HEADS
    rows = [h * size + half + n for h in range(HEADS) for n in range(size // 2) for half in (0, size // 2)]
    original = weights()[f"model.layers.0.self_attn.{part}_proj.weight"]
    assert np.allclose(tensors[f"blk.0.attn_{part}.weight"], original[rows], atol=0.002)


@pytest.mark.parametrize("changed", [{"model_type": "bert"}, {"rope_scaling": {"factor": 8}}])
def test_a_checkpoint_that_would_come_out_wrong_is_refused(tmp_path, changed):
    with pytest.raises(Unsupported):
        convert(write_checkpoint(tmp_path, **changed), tmp_path / "tiny.gguf")
