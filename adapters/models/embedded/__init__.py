"""A model that needs no key: it downloads itself and runs on this machine's processor."""

from pathlib import Path

from rich.console import Console

from adapters.models.embedded.model import EmbeddedModel
from adapters.models.embedded.process import ServerProcess
from adapters.models.embedded.weights import find_weights

__all__ = ["EmbeddedModel", "load"]


def load(spec: str, folder: Path) -> EmbeddedModel:
    """Fetch the weights if they are not on disk, and start the model. Blocks, and reports on stderr.

    Args:
        spec: Empty for the default, or a Hugging Face repository, or the path of a .gguf file.
        folder: Where converted weights are kept.

    Raises:
        ModelError: With the cause and the way out.
    """
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    weights = find_weights(spec, folder, console)
    server = ServerProcess(weights.file)
    console.print(f"Using the embedded model {weights.name}.")
    return EmbeddedModel(weights.name, server)
