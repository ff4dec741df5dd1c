"""The prompt files of large models."""

from functools import cache
from importlib.resources import files


@cache
def instructions(name: str, **present: bool) -> str:
    """A prompt file, without the parts about what is not `present`. No text is ever put into it."""
    from jinja2 import StrictUndefined, Template  # Most commands call no model, and need not load this.

    source = (files("bot.agents") / "prompts" / f"{name}.txt").read_text(encoding="utf-8")
    template: Template = Template(source, undefined=StrictUndefined, trim_blocks=True)
    return template.render(present).strip()
