"""A Llama checkpoint of a few hundred kilobytes, with random weights, that llama.cpp can really run."""

import json

import numpy as np

WIDTH, HEADS = 64, 2
CONTROL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m['role'] }}\n{{ m['content'] }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def _byte_tokens():
    visible = [*range(33, 127), *range(161, 173), *range(174, 256)]
    return [chr(code) for code in (*visible, *range(256, 512 - len(visible)))]


VOCABULARY = [*CONTROL, *_byte_tokens(), "Ġt"]


def weights():
    """Values that bfloat16 holds exactly."""
    random = np.random.default_rng(7)
    shapes = {"embed_tokens": (len(VOCABULARY), WIDTH), "norm": (WIDTH,)}
    shapes |= {f"layers.0.{name}_layernorm": (WIDTH,) for name in ("input", "post_attention")}
    shapes |= {f"layers.0.self_attn.{name}_proj": (WIDTH, WIDTH) for name in "qkvo"}
    shapes |= {f"layers.0.mlp.{name}_proj": (WIDTH, WIDTH) for name in ("gate", "up", "down")}
    return {
        f"model.{name}.weight": (random.integers(-64, 64, shape) / 256).astype("<f4")
        for name, shape in shapes.items()
    }


def checkpoint_files(**changed):
    header, body = {}, b""
    for name, values in weights().items():
        data = (values.view("<u4") >> 16).astype("<u2").tobytes()
        offsets = [len(body), len(body) + len(data)]
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": offsets}
        body += data
    described = json.dumps(header).encode()
    config = {
        "model_type": "llama", "num_hidden_layers": 1, "num_attention_heads": HEADS, "hidden_size": WIDTH,
        "intermediate_size": WIDTH, "max_position_embeddings": 2048, "rms_norm_eps": 1e-5,
        "vocab_size": len(VOCABULARY), "bos_token_id": 1, "eos_token_id": 2,
    }  # fmt: skip
    tokenizer = {
        "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
        "model": {"vocab": {token: n for n, token in enumerate(VOCABULARY)}, "merges": [["Ġ", "t"]]},
        "added_tokens": [{"id": n, "content": token, "special": True} for n, token in enumerate(CONTROL)],
    }
    return {
        "config.json": json.dumps(config | changed).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps({"chat_template": TEMPLATE}).encode(),
        "model.safetensors": len(described).to_bytes(8, "little") + described + body,
    }


def smollm3_files():
    """SmolLM3 splits text in another way, and keeps its chat template in a file of its own."""
    files = checkpoint_files(model_type="smollm3")
    tokenizer = json.loads(files["tokenizer.json"])
    tokenizer["pre_tokenizer"]["pretokenizers"][0]["type"] = "Split"
    return files | {
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b"{}",
        "chat_template.jinja": TEMPLATE.encode(),
    }


def write_checkpoint(folder, files=None, **changed):
    for name, data in (files or checkpoint_files(**changed)).items():
        (folder / name).write_bytes(data)
    return folder
