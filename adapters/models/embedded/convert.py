"""Turning a SmolLM2 or SmolLM3 checkpoint in safetensors into one GGUF file, without PyTorch."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

TEMPLATE_FILE = "chat_template.jinja"
"""Newer checkpoints keep their chat template here, and older ones in the tokenizer's settings."""

# For each architecture, the steps by which its tokenizer splits text, and llama.cpp's name for them.
_SPLITTING = {
    "llama": (["Digits", "ByteLevel"], "smollm"),
    "smollm3": (["Split", "ByteLevel"], "smaug-bpe"),
}
_HEADER_LENGTH_BYTES = 8
_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_BLOCK = 32
# Four bits cost a model below this size too much of what little it knows.
_FOUR_BITS_FROM_PARAMETERS = 1_000_000_000


class Unsupported(Exception):
    """The checkpoint is of a kind that this converter would get wrong."""


@dataclass(frozen=True)
class Tensor:
    """A tensor in a safetensors file. That library's numpy reader cannot read bfloat16, hence this one."""

    name: str
    file: Path
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def read(self) -> NDArray[np.float32]:
        stored = np.fromfile(self.file, _STORED_AS[self.dtype], math.prod(self.shape), offset=self.offset)
        values = (stored.astype(np.uint32) << 16).view(np.float32) if self.dtype == "BF16" else stored
        return values.astype(np.float32, copy=False).reshape(self.shape)


def check_supported(checkpoint: Path) -> None:
    """Raise `Unsupported`, judging by the small files alone, so that no weights are fetched in vain."""
    config, tokenizer = _json(checkpoint, "config"), _json(checkpoint, "tokenizer")
    architecture = config.get("model_type")
    if architecture not in _SPLITTING:
        raise Unsupported(f"its architecture is {architecture}, not {' or '.join(_SPLITTING)}")
    if config.get("rope_scaling") or config.get("quantization_config"):
        raise Unsupported("it uses scaled positions or quantised weights")
    splitting = [step["type"] for step in (tokenizer.get("pre_tokenizer") or {}).get("pretokenizers", ())]
    if splitting != _SPLITTING[architecture][0]:
        raise Unsupported("its tokenizer is not of the SmolLM kind")
    if not isinstance(_chat_template(checkpoint), str):
        raise Unsupported("it has no chat template")


def convert(
    checkpoint: Path, target: Path, track: Callable[[Sequence[Tensor]], Iterable[Tensor]] = iter
) -> None:
    """Write the model in the folder `checkpoint` to `target`. `track` can show the progress."""
    check_supported(checkpoint)
    config = _json(checkpoint, "config")
    tensors = [tensor for file in sorted(checkpoint.glob("*.safetensors")) for tensor in _tensors(file)]
    large = sum(math.prod(tensor.shape) for tensor in tensors) >= _FOUR_BITS_FROM_PARAMETERS
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = config["num_attention_heads"]
    rotated = {"attn_q": heads, "attn_k": config.get("num_key_value_heads", heads)}
    writer = gguf.GGUFWriter(target, config["model_type"])
    try:
        _describe(writer, config)
        _add_tokenizer(writer, checkpoint, config)
        for tensor in track(tensors):
            name = names.get_name(tensor.name, try_suffixes=(".weight", ".bias"))
            if name is None or tensor.dtype not in _STORED_AS:
                raise Unsupported(f"it has an unknown tensor, {tensor.name} ({tensor.dtype})")
            values = tensor.read()
            if part_heads := rotated.get(name.split(".")[-2]):
                values = _interleaved(values, part_heads)
            kind = _precision(name, values.shape, large=large)
            writer.add_tensor(name, gguf.quants.quantize(values, kind), raw_dtype=kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
    finally:
        writer.close()


def _json(checkpoint: Path, name: str) -> Any:
    return json.loads((checkpoint / f"{name}.json").read_bytes())


def _chat_template(checkpoint: Path) -> Any:
    if (checkpoint / TEMPLATE_FILE).is_file():
        return (checkpoint / TEMPLATE_FILE).read_text(encoding="utf-8")
    return _json(checkpoint, "tokenizer_config").get("chat_template")


def _tensors(file: Path) -> Iterator[Tensor]:
    with file.open("rb") as stream:
        length = int.from_bytes(stream.read(_HEADER_LENGTH_BYTES), "little")
        header = json.loads(stream.read(min(length, file.stat().st_size)))
    for name, entry in header.items():
        if name != "__metadata__" and not name.endswith(".inv_freq"):
            offset = _HEADER_LENGTH_BYTES + length + entry["data_offsets"][0]
            yield Tensor(name, file, offset, entry["dtype"], tuple(entry["shape"]))


def _interleaved(values: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates a head's first half with its second; llama.cpp rotates neighbouring rows."""
    return values.reshape(heads, 2, -1, *values.shape[1:]).swapaxes(1, 2).reshape(values.shape)


def _precision(name: str, shape: tuple[int, ...], *, large: bool) -> gguf.GGMLQuantizationType:
    if len(shape) == 1 or shape[-1] % _BLOCK:
        return gguf.GGMLQuantizationType.F32
    if large and name.startswith("blk."):
        return gguf.GGMLQuantizationType.Q4_0
    return gguf.GGMLQuantizationType.Q8_0


def _describe(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    heads = config["num_attention_heads"]
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config.get("num_key_value_heads", heads))
    writer.add_key_length(head_size)
    writer.add_value_length(head_size)
    writer.add_rope_dimension_count(head_size)
    writer.add_rope_freq_base(config.get("rope_theta", 10_000))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, checkpoint: Path, config: dict[str, Any]) -> None:
    tokenizer = _json(checkpoint, "tokenizer")
    known = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for added in tokenizer["added_tokens"]:
        kind = gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED
        known[added["id"]] = (added["content"], kind)
    tokens = [known.get(n, (f"[PAD{n}]", gguf.TokenType.UNUSED)) for n in range(config["vocab_size"])]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTING[config["model_type"]][1])
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_chat_template(checkpoint))
