"""From the MOOT_MODEL settings to models, each imported and started only when it is first needed."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol, runtime_checkable

from adapters.findings import Finding
from adapters.settings import Settings, SettingsError
from bot.ports.models import Model, ModelError, Prompt, SmallModel
from bot.ports.sources import Sources
from bot.rules.topic.drafts import TurnDraft

DEFAULT_MODEL = "claude-sonnet-5-6"
DEFAULT_JUDGE_MODEL = "claude-opus-5-5"
LARGEST_SCHEMA = TurnDraft
TRIAL = Prompt("This is a test of the connection.", (), "Leave every list and every string empty.")

_FORMS = "Use anthropic:ID, openai:ID, local, local:REPO_OR_GGUF or none."


@runtime_checkable
class _Checkable(Protocol):
    """Only Claude: other servers list their models under names that are not the ones to call them by."""

    async def check(self) -> None: ...


@dataclass
class LazyModel:
    """Calling it gives the model. A start that failed is tried again on the next call."""

    spec: str
    _make: Callable[[], Model | SmallModel]
    _starting: Future[Model | SmallModel] | None = None

    @property
    def is_embedded(self) -> bool:
        return self.spec.partition(":")[0].lower() == "local"

    async def __call__(self) -> Model | SmallModel:
        if self._starting is None or (self._starting.done() and self._starting.exception()):
            self._starting = Future()
            self._starting.set_running_or_notify_cancel()
            # A daemon thread, so that Ctrl-C does not wait for a download.
            threading.Thread(target=self._start, args=[self._starting], daemon=True).start()
        return await asyncio.wrap_future(self._starting)

    async def examine(self) -> Finding:
        """Check the model, downloading nothing. A server gets one short call in the largest schema."""
        name = self.spec.partition(":")[2]
        if self.is_embedded:
            if name.lower().endswith(".gguf") and not await asyncio.to_thread(_is_file, name):
                return Finding(f"There is no file {name}.", "Give a .gguf file or a Hugging Face repository.")
            return Finding(f"{self.spec}: the embedded model, a preview. Its first use downloads it.")
        try:
            model = await self()
            if isinstance(model, _Checkable):
                await model.check()
            if not isinstance(model, SmallModel):
                await model.structured(TRIAL, LARGEST_SCHEMA)
        except ModelError as error:
            return Finding(f"{self.spec} cannot be used.", str(error))
        finally:
            await self.close()
        return Finding(f"{self.spec} is available.")

    async def close(self) -> None:
        if self._starting and self._starting.done() and not self._starting.exception():
            await self._starting.result().close()

    def _start(self, started: Future[Model | SmallModel]) -> None:
        try:
            started.set_result(self._make())
        except Exception as error:
            started.set_exception(error)


def choose_models(
    settings: Settings, sources: Sources | None = None
) -> tuple[LazyModel | None, LazyModel | None]:
    """The model for the sides, and the one for the ruling. `sources` reads the PDFs that research finds."""
    has_key = bool(settings.anthropic_api_key.get_secret_value())
    side_spec = settings.moot_model or (f"anthropic:{DEFAULT_MODEL}" if has_key else "local")
    judge_spec = (
        settings.moot_judge_model
        or settings.moot_model
        or (f"anthropic:{DEFAULT_JUDGE_MODEL}" if has_key else "local")
    )
    sides = _lazy("MOOT_MODEL", side_spec, settings, sources)
    return sides, sides if judge_spec == side_spec else _lazy(
        "MOOT_JUDGE_MODEL", judge_spec, settings, sources
    )


def _lazy(variable: str, spec: str, settings: Settings, sources: Sources | None) -> LazyModel | None:
    provider, _, name = spec.partition(":")
    makers: dict[str, Callable[[str, Settings], Model | SmallModel]] = {
        "anthropic": partial(_claude, sources=sources),
        "openai": _openai,
        "local": _embedded,
    }
    provider = provider.lower()
    if provider == "none":
        return None
    if provider not in makers or not (name or provider == "local"):
        raise SettingsError(f"{variable} cannot be “{spec}”. {_FORMS}")
    return LazyModel(spec, lambda: makers[provider](name, settings))


def _claude(name: str, settings: Settings, sources: Sources | None) -> Model | SmallModel:
    from adapters.models.claude import ClaudeModel

    if not (key := settings.anthropic_api_key.get_secret_value()):
        raise ModelError(f"{name} needs ANTHROPIC_API_KEY, which is not set.")
    model = ClaudeModel(
        name,
        api_key=key,
        workspace=settings.anthropic_workspace_id,
        base_url=settings.anthropic_base_url or None,
        sources=sources,
        evidence_chars=settings.moot_evidence_chars,
    )
    model.prepare()
    return model


def _openai(name: str, settings: Settings) -> Model | SmallModel:
    from adapters.models.openai_compatible import OpenAIModel

    if not settings.openai_base_url:
        raise ModelError(f"{name} needs OPENAI_BASE_URL, such as http://localhost:11434/v1 for Ollama.")
    return OpenAIModel(
        name,
        base_url=settings.openai_base_url,
        api_key=settings.openai_api_key.get_secret_value() or None,
        evidence_chars=settings.moot_evidence_chars,
    )


def _embedded(name: str, settings: Settings) -> Model | SmallModel:
    from adapters.models.embedded import load

    return load(name, settings.model_dir)


def _is_file(path: str) -> bool:
    return Path(path).expanduser().is_file()
