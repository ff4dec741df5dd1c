import json

import anthropic
import pytest

from adapters.models.choice import LARGEST_SCHEMA
from adapters.models.schemas import read_draft, strict_schema
from bot.ports.models import ModelError, Usage
from bot.rules.topic.compact_drafts import compacted, shape_of
from bot.rules.topic.drafts import (
    AnswerDraft,
    AttackType,
    DefenceType,
    Outcome,
    ReviewDraft,
    TurnDraft,
    VerdictDraft,
)
from tests.standins.claude import LARGEST_GRAMMAR, size_of
from tests.standins.debater import SCHEMAS
from tests.standins.model_server import schema_nodes

USAGE = Usage("model", output_tokens=5)
ANSWER = '{"point": "Q1", "text": "Write </think> in ``` and {braces}."}'


@pytest.mark.parametrize("draft", SCHEMAS.values())
def test_every_field_is_required_in_its_order(draft):
    schema = strict_schema(draft)
    asked = [name for name in shape_of(draft).model_fields if name not in ("hints", "findings")]
    assert schema["required"] == asked
    assert all(n["required"] == list(n["properties"]) for n in schema_nodes(schema) if "properties" in n)


@pytest.mark.parametrize("draft", SCHEMAS.values())
def test_every_schema_is_well_under_the_largest_that_claude_is_known_to_compile(draft):
    size = size_of(anthropic.transform_schema(strict_schema(draft)))
    assert size.objects < LARGEST_GRAMMAR.objects
    assert size.properties <= 0.8 * LARGEST_GRAMMAR.properties
    assert size.bytes <= 0.85 * LARGEST_GRAMMAR.bytes
    assert size <= size_of(anthropic.transform_schema(strict_schema(LARGEST_SCHEMA)))


def test_every_kind_of_reply_reaches_its_own_list():
    said = {"target": "C1", "text": "No.", "grounds": [{"evidence": "E1", "quote": "It fell."}]}
    turn = TurnDraft(
        answers=[said | {"point": "P1"}],
        attacks=[said | {"type": how} for how in AttackType],
        defences=[said | {"type": how} for how in DefenceType],
        acknowledgements=[said],
        last_case="So we win.",
    )
    written = compacted(turn)
    assert [reply["kind"] for reply in written["replies"]] == [
        "answer", *AttackType, *DefenceType, "acknowledgement",
    ]  # fmt: skip
    assert read_draft(json.dumps(written), TurnDraft, USAGE).value == turn


def test_a_review_gives_its_hint_to_the_weakest_side():
    reply = '{"summary": "Even.", "weakest_side": "B", "hint": "Quote the trial."}'
    (hint,) = read_draft(reply, ReviewDraft, USAGE).value.hints
    assert (hint.side, hint.text) == ("B", "Quote the trial.")


def test_a_reviews_two_lists_become_its_findings_and_doubt_wins():
    reply = '{"summary": "Even.", "supported": ["C1", "C2"], "contested": ["C2"]}'
    review = read_draft(reply, ReviewDraft, USAGE).value
    assert [(f.claim, f.finding) for f in review.findings] == [("C1", "supported"), ("C2", "contested")]
    assert read_draft(json.dumps(compacted(review)), ReviewDraft, USAGE).value == review


def test_an_unknown_kind_of_reply_is_named_as_the_model_wrote_it():
    with pytest.raises(ModelError, match=r"replies\.0\.kind"):
        read_draft('{"replies": [{"kind": "jeer", "target": "C1", "text": "No."}]}', TurnDraft, USAGE)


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
