"""An embedding model with no download. A text means the sum of its words, and it knows some synonyms."""

import asyncio
import zlib

import numpy as np

from bot.ports.embedder import EmbedderError
from bot.rules.records.search_terms import terms

WIDTH = 200
SYNONYMS = {"observability": "monitoring", "vendor": "Datadog", "background": "job", "tasks": "queue"}
_SAME = {terms(word)[0]: terms(meant)[0] for word, meant in SYNONYMS.items()}


class WordEmbedder:
    """While `gate` is shut it answers nothing, as during a download. With a `fault` it cannot be had."""

    def __init__(self, name="words", fault=""):
        self.name, self.fault, self.read = name, fault, []
        self.gate = asyncio.Event()
        self.gate.set()

    async def embed(self, texts):
        self.read += texts
        await self.gate.wait()
        if self.fault:
            raise EmbedderError(self.fault)
        return [self._vector(text) for text in texts]

    def knows_language(self, text):
        return text.isascii()

    def _vector(self, text):
        seeds = [zlib.crc32((self.name + _SAME.get(term, term)).encode()) for term in terms(text) or [""]]
        total = sum(np.random.default_rng(seed).normal(size=WIDTH) for seed in seeds)
        return (total / np.linalg.norm(total)).tolist()
