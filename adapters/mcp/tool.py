"""How a tool is declared. Its docstring and its fields' descriptions are all that an agent is told."""

import inspect
from abc import ABC, abstractmethod
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from bot.commands.grammar import Command, Upload
from bot.rules.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS, MAX_TEXT_CHARS
from bot.rules.triggers import Tag
from bot.rules.turns import Rejected
from bot.rules.values import Input, shorten

_MOST_PROBLEMS = 10

Topic = Annotated[str, Field(min_length=1, max_length=80, description="The debate's id, such as D-12.")]
RoleName = Annotated[str, Field(max_length=200, description="A role, such as pro, con or conductor.")]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Tagged = Annotated[Tag, Field(description="The kind of work. Moot refuses implementation.")]
RequestId = Annotated[
    str,
    Field(max_length=100, description="Any unique string. A retry with the same one takes effect only once."),
]


class File(BaseModel):
    name: str = Field(min_length=1, max_length=200, description="Its name or path, which readers are shown.")
    text: str = Field(max_length=MAX_EVIDENCE_BYTES, description="Its content, or the part that matters.")

    def upload(self) -> Upload:
        return Upload.of(self.name, self.text.encode(errors="replace"))


Files = Annotated[
    tuple[File, ...],
    Field(
        max_length=MAX_EVIDENCE_ITEMS,
        description="Evidence as text; Moot opens no path. Everybody who reads the debate can read it.",
    ),
]
Links = Annotated[
    tuple[Annotated[str, Field(max_length=2_000)], ...],
    Field(max_length=MAX_EVIDENCE_ITEMS, description="Evidence as http(s) links, which Moot fetches."),
]

TOOLS: dict[str, type["Tool"]] = {}


class _Untitled(GenerateJsonSchema):
    """A title would only repeat the field's name, at the cost of the agent's context."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Tool(Input):
    """A tool's arguments. One that `reads` changes nothing."""

    reads: ClassVar[bool]

    def __init_subclass__(cls, name: str = "", reads: bool = False) -> None:
        super().__init_subclass__()
        if name:
            cls.reads = reads
            TOOLS[name] = cls

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        schema = cls.model_json_schema(schema_generator=_Untitled)
        del schema["description"], schema["title"]
        return schema | {"additionalProperties": False}

    @classmethod
    def given(cls, arguments: dict[str, Any]) -> Self:
        """An unknown key is refused at any depth, so that a misspelt part is never dropped in silence."""
        try:
            return cls.model_validate({k: v for k, v in arguments.items() if v is not None}, extra="forbid")
        except ValidationError as error:
            faults = ((".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors())
            problems = [("bad_arguments", f"{shorten(place, 80)}: {why}.") for place, why in faults]
            raise Rejected(problems[:_MOST_PROBLEMS]) from None


class CommandTool(Tool, ABC):
    @abstractmethod
    def command(self) -> Command: ...

    def terms(self) -> dict[str, Any]:
        """The arguments that say how the command is run, by the desk's names for them."""
        names = {"tag": "tag", "request_id": "request", "wait_seconds": "wait"}
        return {names[name]: value for name, value in self if name in names}
