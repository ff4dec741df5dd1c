"""The prompt files of large models."""

from functools import cache
from importlib.resources import files


@cache
def instructions(name: str) -> str:
    return (files("bot.agents") / "prompts" / f"{name}.txt").read_text(encoding="utf-8").strip()
