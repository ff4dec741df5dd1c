"""Cards on a terminal."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator

from rich.text import Text as Styled

from adapters.terminal.console import Console
from bot.cards.blocks import (
    Actions,
    Block,
    Bold,
    Card,
    Fields,
    Link,
    Look,
    Mention,
    Moment,
    Span,
    Text,
    Typed,
)
from bot.commands.parser import spell
from bot.rules.values import clean

_STYLES = {Look.PLAIN: "", Look.HEADING: "bold", Look.QUOTE: "italic", Look.SMALL: "dim"}
_WIDEST = 100


def program() -> str:
    """How the user runs Moot: `scripts/moot` says so, and otherwise it is installed."""
    return os.environ.get("MOOT_PROGRAM", "moot")


class Screen:
    """`flags` are what the user must repeat in a command to stay who they are."""

    def __init__(self, *, stderr: bool, flags: Iterable[str] = ()) -> None:
        self.console = Console(stderr=stderr)
        self.console.width = min(self.console.width, _WIDEST)
        self._flags = shlex.join(flags)

    def command(self, words: str) -> str:
        """The full command line for `words`. If they have an `--as` of their own, it replaces the user's."""
        flags = re.sub(r"--as \S+ ?", "", self._flags) if " --as " in words else self._flags
        return f"{program()} debate {words} {flags}".rstrip()

    def show(self, card: Card, *, buttons: bool = True) -> None:
        """Print a card. Its buttons become commands, where they have one that can be typed."""
        for block in card.blocks:
            for line in self._lines(block) if buttons or not isinstance(block, Actions) else ():
                line.rstrip()
                self.console.print(line, soft_wrap=True)
        self.console.print()

    def _lines(self, block: Block) -> Iterator[Styled]:
        if isinstance(block, Text):
            yield from self._wrapped(block)
        elif isinstance(block, Fields):
            for label, spans in block.items:
                yield from self._wrapped(Text((Bold(f"{label}: "), *spans)))
        elif isinstance(block, Actions):
            typed = (button for button in block.buttons if button.command.typed)
            yield from (
                self._styled((f"  {button.label}: ", Typed(spell(button.command))), "dim") for button in typed
            )
        else:
            yield Styled(f"{block.name}: {block.description}")

    def _wrapped(self, block: Text) -> Iterable[Styled]:
        styled = self._styled(block.spans, _STYLES[block.look])
        if any(isinstance(span, Typed) for span in block.spans):
            return [styled]  # A command broken over two lines cannot be copied.
        margin = "  │ " if block.look is Look.QUOTE else ""
        lines = styled.wrap(self.console, self.console.width - len(margin))
        return [Styled.assemble((margin, "dim"), line) for line in lines]

    def _styled(self, spans: Iterable[Span], style: str = "") -> Styled:
        return Styled.assemble(*((clean(words), look) for words, look in map(self._span, spans)), style=style)

    def _span(self, span: Span) -> tuple[str, str]:
        match span:
            case str():
                return span, ""
            case Bold() | Link():
                return span.text, "bold"
            case Typed():
                return self.command(span.text), "cyan"
            case Mention():
                return f"@{span.who.called}", "magenta"
            case Moment():
                return f"{span.at.astimezone():%a %d %b %H:%M}", ""
