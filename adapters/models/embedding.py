"""A sentence embedding model in ONNX form, from the Hugging Face hub or a folder."""

import asyncio
import re
import threading
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from adapters.findings import Finding
from bot.ports.embedder import EmbedderError

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
"""Where repositories keep the model, the smallest first."""

_MOST_TOKENS = 256
_WAY_OUT = "Check MOOT_EMBEDDING_MODEL, or set it to none."

_ONE_LANGUAGE = 60_000  # Tokens. English models have about 30,000, and multilingual ones over 100,000.
_KNOWN_SHARE = 0.6
_WORD = re.compile(r"[^\W\d_]{2,}")


def choose_embedder(setting: str) -> "OnnxEmbedder | None":
    return None if setting.casefold() == "none" else OnnxEmbedder(setting)


class OnnxEmbedder:
    """Nothing is imported, downloaded or loaded until the first text."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._folder = Path(name).expanduser()
        self._model: _Model | None = None
        self._loading = threading.Lock()

    async def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        # One text at a time: a quantised model scales a batch as a whole, so neighbours would shift a vector.
        return await asyncio.to_thread(lambda: list(map(self._loaded().vector, texts)))

    def knows_language(self, text: str) -> bool:
        return self._loaded().knows_language(text)

    async def examine(self) -> Finding:
        """Try the model if it is here. Download nothing."""
        from adapters.models import hub

        if self._on_disk() is None and hub.REPOSITORY.fullmatch(self.name) and not self._folder.is_dir():
            return Finding(
                f"{self.name} is not downloaded yet. It will be, once there is a record to search."
            )
        try:
            await self.embed(["Does it run?"])
        except EmbedderError as error:
            return Finding("Records are searched by words only.", str(error))
        return Finding(f"Records are searched by meaning, with {self.name}.")

    def _loaded(self) -> "_Model":
        with self._loading:
            if self._model is None:
                self._model = _Model(*(self._on_disk() or self._download()))
            return self._model

    def _on_disk(self) -> tuple[Path, Path] | None:
        """The tokenizer and the weights, in the folder that the name is, or else in the hub's cache."""
        from adapters.models.hub import cached

        folder = self._folder

        def find(file: str) -> Path | None:
            if not folder.is_dir():
                return cached(self.name, file)
            return folder / file if (folder / file).is_file() else None

        tokenizer, weights = find(_TOKENIZER), next(filter(None, map(find, _WEIGHTS)), None)
        return (tokenizer, weights) if tokenizer and weights else None

    def _download(self) -> tuple[Path, Path]:
        from adapters.models import hub

        lacking = f"it lacks {_TOKENIZER} or {_WEIGHTS[1]}"
        try:
            if self._folder.is_dir():
                raise hub.Unavailable(lacking)
            if not hub.REPOSITORY.fullmatch(self.name):
                raise hub.Unavailable("it is neither a folder nor a Hugging Face repository")
            files = hub.files_in(self.name)
            best = next((file for file in _WEIGHTS if file in files), None)
            if best is None or _TOKENIZER not in files:
                raise hub.Unavailable(lacking)
            what = "the search model"
            tokenizer, weights = hub.download(self.name, [_TOKENIZER, best], what, Console(stderr=True))
        except hub.Unavailable as cause:
            raise EmbedderError(f"{self.name} is not available: {cause}. {_WAY_OUT}") from cause
        return tokenizer, weights


class _Model:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # Indexing leaves the other cores to the bot.
        onnxruntime.disable_telemetry_events()
        try:
            described = Tokenizer.from_file(tokenizer)
            described.padding, described.truncation = None, Truncation(_MOST_TOKENS)
            self._tokenizer = described.compile()
            self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library's errors have a narrower common class.
            raise EmbedderError(
                f"The model in {tokenizer.parent} is damaged. Delete it, and try again."
            ) from error
        self._inputs = [each.name for each in self._session.get_inputs()]

    def vector(self, text: str) -> list[float]:
        import numpy as np

        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        vector: list[float] = (mean / np.linalg.norm(mean)).tolist()
        return vector

    def knows_language(self, text: str) -> bool:
        """A model of one language has most of that language's words whole, and cuts up all others."""
        if self._tokenizer.get_vocab_size() > _ONE_LANGUAGE:
            return True
        words = [word for word in _WORD.findall(text) if word == word.lower()]  # Names are cut up too.
        whole = [word for word in words if len(self._tokenizer.encode(word, add_special_tokens=False)) == 1]
        if len(words) <= 2:
            return bool(whole) or not words
        return len(whole) >= _KNOWN_SHARE * len(words)
