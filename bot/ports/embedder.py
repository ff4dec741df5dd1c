"""What search by meaning needs from an embedding model."""

from collections.abc import Sequence
from typing import Protocol


class EmbedderError(Exception):
    """The model cannot be had. The message names the cause and the way out."""


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Names the model. Vectors are only compared with others made under the same name."""

    async def embed(self, texts: Sequence[str]) -> list[Sequence[float]]:
        """A vector of length 1 for each text, which does not depend on the other texts.

        The first call downloads and loads the model, and may raise `EmbedderError`.
        """

    def knows_language(self, text: str) -> bool:
        """Whether the loaded model can read `text`. To it, texts in any other language all look alike."""
