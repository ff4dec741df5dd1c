import pytest

from adapters.models.schemas import read_draft, strict_schema
from bot.ports.models import ModelError, Usage
from bot.rules.topic.drafts import AnswerDraft, Outcome, TurnDraft, VerdictDraft
from tests.standins.debater import SCHEMAS
from tests.standins.model_server import schema_nodes

USAGE = Usage("model", output_tokens=5)
ANSWER = '{"point": "Q1", "text": "Write </think> in ``` and {braces}."}'


@pytest.mark.parametrize("draft", SCHEMAS.values())
def test_every_field_is_required_in_its_order(draft):
    schema = strict_schema(draft)
    assert schema["required"] == list(draft.model_fields)
    assert all(n["required"] == list(n["properties"]) for n in schema_nodes(schema) if "properties" in n)


def test_fields_named_like_keywords_survive():
    fields = strict_schema(TurnDraft)["$defs"]["ArgumentDraft"]["properties"]
    assert fields["title"] == {"type": "string", "description": "A few words."}
    assert fields["type"]["enum"] == ["fact", "inference", "analogy"]


@pytest.mark.parametrize(
    "form", ["@", "```json\n@\n```", "<think>{no}</think>@", "So {no}.</think>\n```\n@```", "Here: @ Done."]
)
def test_wrapping_is_dropped_and_the_text_is_kept(form):
    answered = read_draft(form.replace("@", ANSWER), AnswerDraft, USAGE)
    assert answered.value.text == "Write </think> in ``` and {braces}."


def test_capitals_in_an_enum_are_forgiven():
    verdict = read_draft('{"outcome": "Too_Close", "confidence": 0.2}', VerdictDraft, USAGE).value
    assert verdict.outcome is Outcome.TOO_CLOSE


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "[]",
        '{"outcome": "winner"',
        '{"outcome": "winner", "confidence": NaN}',
        '<think>Perhaps {"outcome": "winner", "confidence": 1}',
        '{"a":' * 5_000,
    ],
    ids=["empty", "list", "half", "nan", "only-thinking", "deep"],
)
def test_anything_else_is_malformed_and_still_costs(reply):
    with pytest.raises(ModelError) as caught:
        read_draft(reply, VerdictDraft, USAGE)
    assert (caught.value.malformed, caught.value.usage) == (True, USAGE)
