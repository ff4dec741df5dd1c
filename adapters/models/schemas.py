"""From a draft class to the schema that a server enforces, and from a reply back to the draft."""

import json
import re
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from bot.ports.models import Answered, ModelError, Schema, Usage
from bot.rules.topic.compact_drafts import expanded, shape_of

_FAULTS_NAMED = 5
# Some chat templates open the block in the prompt, so that only its end is in the reply.
_THINKING = re.compile(r"^<think>.*?(</think>|$)|^[^{`].*?</think>(?=\s*[{`])", re.DOTALL)


@cache
def strict_schema(draft: type[BaseModel]) -> dict[str, Any]:
    """Make every field required: Claude allows 24 optional ones, and OpenAI's strict mode none.

    Making a schema takes longer than the rest of a request, so callers share one, and must not change it.
    """
    whole = shape_of(draft).model_json_schema()
    definitions = whole.pop("$defs", {})
    enums = {f"#/$defs/{name}": part for name, part in definitions.items() if "enum" in part}

    def strict(node: dict[str, Any]) -> dict[str, Any]:
        node = {key: value for key, value in node.items() if key not in ("default", "title")}
        if node.get("$ref") in enums:  # OpenAI refuses a description beside a reference.
            return strict(enums[node.pop("$ref")] | node)
        if "items" in node:
            node["items"] = strict(node["items"])
        if "anyOf" in node:
            node["anyOf"] = [strict(choice) for choice in node["anyOf"]]
        if "properties" in node:
            fields = {name: strict(field) for name, field in node["properties"].items()}
            node |= {"properties": fields, "required": list(fields), "additionalProperties": False}
        return node

    objects = {name: strict(part) for name, part in definitions.items() if "enum" not in part}
    return {"title": draft.__name__, **strict(whole), **({"$defs": objects} if objects else {})}


def with_schema(rules: str, draft: type[BaseModel]) -> str:
    """The rules for a model that is not shown the schema in any other way."""
    return f"{rules}\n\nAnswer with one JSON object in this schema: {json.dumps(strict_schema(draft))}"


def read_draft(reply: str, draft: type[Schema], usage: Usage) -> Answered[Schema]:
    """Read the JSON object in `reply`, past any <think> block, code fence or remark around it."""
    reply = _THINKING.sub("", reply.strip(), count=1)
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(reply, reply.index("{"))
        return Answered(draft.model_validate(expanded(value, draft)), usage)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:_FAULTS_NAMED]]
        raise malformed("; ".join(faults), usage) from error
    except (ValueError, RecursionError) as error:
        raise malformed("it was not a JSON object", usage) from error


def malformed(fault: str, usage: Usage) -> ModelError:
    """Worded for the model too, which is shown it when it is asked again."""
    return ModelError(
        f"The answer from {usage.model} did not fit the schema ({fault}).", malformed=True, usage=usage
    )
