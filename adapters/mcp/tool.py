"""How a tool is declared. Its docstring and its fields' descriptions are all that an agent is told."""

import hashlib
import inspect
import json
from abc import ABC, abstractmethod
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema

from bot.commands.grammar import Command, Upload
from bot.rules.arguing.turns import Rejected
from bot.rules.outside_agents import Tag
from bot.rules.topic.policy import MAX_EVIDENCE_BYTES, MAX_EVIDENCE_ITEMS, MAX_TEXT_CHARS
from bot.rules.values import Input, shorten

_MOST_PROBLEMS = 10

Topic = Annotated[str, Field(min_length=1, max_length=80, description="The debate's id, such as D-12.")]
RoleName = Annotated[str, Field(max_length=200, description="A role, such as pro, con or conductor.")]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARS)]
Number = Annotated[int, Field(ge=0, lt=2**31)]
Tagged = Annotated[Tag, Field(description="The kind of work. Moot refuses implementation.")]
RequestId = Annotated[
    str,
    Field(
        max_length=100,
        description="Any unique string. The same call, sent again, does nothing and returns no id.",
    ),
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


class _Plain(GenerateJsonSchema):
    """No titles, and no unions with null: they cost context, and hide a type from some clients."""

    def nullable_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return {key: value for key, value in super().default_schema(schema).items() if value is not None}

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
        schema = cls.model_json_schema(schema_generator=_Plain)
        del schema["description"], schema["title"]
        return schema | {"additionalProperties": False}

    @classmethod
    def given(cls, arguments: dict[str, Any]) -> Self:
        """Validate a call's arguments. An unknown key is refused at any depth, so a typo is noticed."""
        try:
            sent = {k: cls._unwrapped(k, v) for k, v in arguments.items() if v is not None}
            return cls.model_validate(sent, extra="forbid")
        except ValidationError as error:
            faults = ((".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors())
            problems = [("bad_arguments", f"{shorten(place, 80)}: {why}.") for place, why in faults]
            raise Rejected(problems[:_MOST_PROBLEMS]) from None

    @classmethod
    def _unwrapped(cls, name: str, value: Any) -> Any:
        """Some clients send an object or a list as JSON text."""
        field = cls.model_fields.get(name)
        if field and field.annotation is not str and isinstance(value, str):
            with suppress(ValueError, RecursionError):
                return json.loads(value)
        return value


class CommandTool(Tool, ABC):
    @abstractmethod
    def command(self) -> Command: ...

    def terms(self) -> dict[str, Any]:
        """The arguments that say how the command is run, named as `AgentEntry.run` names them."""
        names = {"tag": "tag", "request_id": "request", "wait_seconds": "wait"}
        terms = {names[name]: value for name, value in self if name in names}
        if terms.get("request"):  # Agents reuse ids such as "1", and a new post must not pass for a retry.
            terms["request"] = hashlib.sha256(ascii(self).encode()).hexdigest()
        return terms
