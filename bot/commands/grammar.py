"""How a command is declared. The parser, help, buttons and Discord's slash commands all read this."""

from collections.abc import Awaitable, Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar, get_args, get_origin

from pydantic import ConfigDict, ValidationError

from bot.rules.identity import MENTION
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_TEXT_CHARS
from bot.rules.values import Input, shorten

C = TypeVar("C", bound="Command")

_NOT_NOUNS = ("who", "what", "old", "new")
"""Messages name these parameters as a usage line does, since "The who is missing" tells nobody anything."""


@dataclass(frozen=True)
class Upload:
    """A file that came with a command. It is fetched only if its size is within the limit."""

    name: str
    size: int
    fetch: Callable[[], Awaitable[bytes]]

    @classmethod
    def of(cls, name: str, content: bytes) -> "Upload":
        async def fetch() -> bytes:
            return content

        return cls(name, len(content), fetch)


@dataclass(frozen=True)
class Arg:
    """Marks a field as something people type.

    Attributes:
        place: A `word` is one positional word, `rest` is all remaining words, a `flag` is `--name VALUE`.
        value: What the usage line calls the value.
        shape: For a `word`, a pattern that it must match. That tells a command from a question.
        person: The value may be a person, so a platform can offer its picker.
        runs_on: After the command's own text, the flag takes every word up to the next flag, even from a
            shell. A released flag cannot have this, since it would change how old lines are read.
    """

    help: str
    place: Literal["topic", "word", "rest", "flag"] = "flag"
    value: str = ""
    required: bool = False
    choices: tuple[str, ...] = ()
    shape: str = ""
    person: bool = False
    runs_on: bool = False
    most: int = MAX_TEXT_CHARS


@dataclass(frozen=True)
class Parameter:
    name: str
    arg: Arg
    switch: bool
    repeatable: bool

    @property
    def flag(self) -> str:
        return "--" + self.name.removesuffix("_").replace("_", "-")  # A keyword, such as for, ends in _.

    @property
    def shown(self) -> str:
        """The parameter as an error message names it."""
        if self.arg.place == "flag":
            return self.flag
        return self.name.upper() if self.name in _NOT_NOUNS else f"The {self.name}"


class Fetch(Enum):
    """Something that needs the network, and so is fetched before a command's transaction begins."""

    EVIDENCE = auto()
    """The command's `sources`, as a `Reading`."""
    PERSONAS = auto()
    """The `Manifest` in its upload, or None without one."""
    VOTES = auto()
    """A recount of its topic's open vote. The value is whether the platform answered."""
    CONVERSATION = auto()
    """The messages of its draft's conversation, as they are now."""
    THREAD_LINK = auto()
    """The link of its draft's thread, or ""."""


COMMANDS: dict[str, type["Command"]] = {}
"""Every command by its words, such as "record show"."""


class Command(Input):
    """A request. A subclass's docstring is its help line.

    Attributes:
        typed: People can type it. The others exist only behind buttons and forms.
        confidential: Its text must not be typed where others can read it.
        prose: Its text may end in a question mark without being the question of a new debate.
        fetches: What its operation needs from the network.
    """

    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)

    words: ClassVar[str]
    typed: ClassVar[bool]
    confidential: ClassVar[bool]
    prose: ClassVar[bool]
    fetches: ClassVar[tuple[Fetch, ...]] = ()

    def __init_subclass__(
        cls, words: str = "", typed: bool = True, confidential: bool = False, prose: bool = False
    ) -> None:
        super().__init_subclass__()
        if words:
            cls.words, cls.typed, cls.confidential, cls.prose = (
                words,
                typed,
                confidential,
                prose or confidential,
            )
            COMMANDS[words] = cls

    @classmethod
    def help_line(cls) -> str:
        return (cls.__doc__ or "").partition("\n")[0]

    def sources(self) -> tuple[Upload | str, ...]:
        """The files, links, texts and record ids that the command brings."""
        return ()

    def looks_up(self) -> str:
        """The question that the command looks up in the decision log, if any."""
        return ""

    def whos(self) -> Iterator[str]:
        """Every value that may name a person, so that they can be looked up."""
        for parameter in parameters(type(self)):
            if parameter.arg.person:
                value = getattr(self, parameter.name)
                yield from value if parameter.repeatable else [value]


class TopicCommand(Command):
    """A command about one topic. A button also carries the `revision` that it was made for."""

    topic: Annotated[
        str, Arg("The debate, such as D-12; optional in its thread.", "topic", "D-12", most=80)
    ] = ""
    revision: int | None = None


@cache
def parameters(command: type[Command]) -> tuple[Parameter, ...]:
    return tuple(
        Parameter(
            name, arg, switch=field.annotation is bool, repeatable=get_origin(field.annotation) is tuple
        )
        for name, field in command.model_fields.items()
        for arg in field.metadata
        if isinstance(arg, Arg)
    )


def takes_uploads(command: type[Command]) -> bool:
    field = command.model_fields.get("uploads")
    return field is not None and Upload in get_args(field.annotation)


def usage(command: type[Command]) -> str:
    """The command's words, positional parameters and required flags: `ask [D-12] ROLE TEXT`."""
    parts = [command.words]
    for parameter in parameters(command):
        if parameter.arg.place != "flag":
            value = parameter.arg.value or parameter.name.upper()
            parts.append(value if parameter.arg.required else f"[{value}]")
        elif parameter.arg.required:
            parts += [parameter.flag, "|".join(parameter.arg.choices) or parameter.arg.value]
    return " ".join(parts)


def build(command: type[C], values: Mapping[str, Any]) -> C:
    """Make a command from what somebody entered, or refuse in words that they can act on."""
    several = {name for name, field in command.model_fields.items() if get_origin(field.annotation) is tuple}
    values = {
        name: [value] if name in several and isinstance(value, str) else value
        for name, value in values.items()
        if value not in ("", None)
    }
    known = {parameter.name: parameter for parameter in parameters(command)}
    for name, parameter in known.items():
        if name in values:
            values[name] = _checked(parameter, values[name])
    try:
        made = command.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        what = (
            f"{known[name].shown} cannot be “{shorten(str(fault['input']), 40)}”" if name in known else name
        )
        advice = known[name].arg.help if name in known else fault["msg"]
        raise Refusal("bad_value", f"{what}. {advice}", hint=f"help {command.words}", field=name) from None
    for name, parameter in known.items():
        if parameter.arg.required and not getattr(made, name):
            advice = f" {parameter.arg.help}" if parameter.arg.place == "flag" or name in _NOT_NOUNS else ""
            raise Refusal(
                "missing_value", f"{parameter.shown} is missing.{advice}", hint=usage(command), field=name
            )
    return made


def _checked(parameter: Parameter, value: Any) -> Any:
    arg = parameter.arg
    for item in value if parameter.repeatable else [value]:
        if isinstance(item, str) and len(item) > arg.most:
            message = f"{parameter.shown} has {len(item):,} characters; the limit is {arg.most:,}. Shorten it"
            raise Refusal("too_long", f"{message}, and add the background as evidence.", field=parameter.name)
    if not arg.person and isinstance(value, str):
        value = MENTION.sub(lambda mention: f"@{mention['name'] or mention['key']}", value)
    if not arg.choices:
        return value
    for choice in arg.choices:
        if choice.casefold() == str(value).strip().casefold():
            return choice
    message = (
        f"{parameter.shown} cannot be “{shorten(str(value), 40)}”. Choose from {', '.join(arg.choices)}."
    )
    raise Refusal("bad_value", message, field=parameter.name)
