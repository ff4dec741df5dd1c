import asyncio
import sys
from dataclasses import replace
from pathlib import Path

import anthropic
import pytest

from adapters.models.choice import DEFAULT_JUDGE_MODEL, DEFAULT_MODEL, choose_models
from adapters.models.claude import ClaudeModel
from adapters.models.schemas import strict_schema
from adapters.settings import Settings
from bot.agents.whole_turn import WholeTurn
from bot.ports.models import ModelError
from bot.rules.topic.drafts import FrameDraft, TurnDraft
from tests.bot.agents.test_whole_turn import Table
from tests.standins.claude import NO_EFFORT, RETIRED, UNSTRUCTURED, ClaudeServer, Size
from tests.standins.debater import FRAME_PROMPT, closing


@pytest.fixture
def server():
    with ClaudeServer() as server:
        yield server


def claude(server, name=DEFAULT_MODEL, **options):
    return closing(ClaudeModel(name, **{"api_key": server.key, "base_url": server.url, **options}))


def nested(objects):
    inner = nested(objects - 1) if objects > 1 else {"type": "string"}
    return {"type": "object", "properties": {"a": inner}, "required": ["a"], "additionalProperties": False}


async def failure(server, name=DEFAULT_MODEL, **options):
    async with claude(server, name, **options) as model:
        with pytest.raises(ModelError) as caught:
            await model.structured(FRAME_PROMPT, FrameDraft)
    return caught.value


async def test_a_whole_debate_runs_and_later_turns_read_the_cache(server):
    table = Table(sources={"E1": "Postgres handled the whole load in the trial. " * 200})
    async with claude(server) as model:
        table.strategy = WholeTurn(model, table.metered.append)
        ruling = await table.ruling()
    opening, other_opening, _, rebuttal = table.metered[:4]
    assert ruling.winner == "con"
    assert (opening.cache_read_tokens, other_opening.cache_write_tokens) == (0, 0)
    assert other_opening.cache_read_tokens == rebuttal.cache_read_tokens == opening.cache_write_tokens > 2_000
    assert 0 < other_opening.dollars < opening.dollars
    assert {usage.model for usage in table.metered} == {DEFAULT_MODEL}


async def test_what_only_the_judge_reads_is_not_written_to_the_cache(server):
    async with claude(server) as model:
        table = Table(sources={"E1": "Postgres handled the whole load in the trial."})
        table.strategy = WholeTurn(model, table.metered.append)
        await table.ruling()
    judged = [r for r in server.requests if r["output_config"]["format"]["schema"]["title"] != "TurnDraft"]
    assert judged
    assert not any("cache_control" in block for r in judged for block in r["messages"][0]["content"])


async def test_the_evidence_stays_cached_when_the_transcript_is_replaced(server):
    prompt = replace(FRAME_PROMPT, context=("Evidence. " * 400, *FRAME_PROMPT.context, "Old talk."))
    async with claude(server) as model:
        await model.structured(prompt, FrameDraft)
        again = await model.structured(
            replace(prompt, context=(*prompt.context[:-1], "Summary.")), FrameDraft
        )
    assert again.usage.cache_read_tokens >= 1_000


async def test_a_schema_that_is_refused_as_too_large_goes_into_the_rules_from_then_on(server):
    server.largest_grammar = Size(8, 35, 3_000)
    table = Table(sources={"E1": "Postgres handled the whole load in the trial. " * 200})
    async with claude(server) as model:
        table.strategy = WholeTurn(model, table.metered.append)
        assert (await table.ruling()).winner == "con"
    enforced = [r["output_config"].get("format", {}).get("schema", {}).get("title") for r in server.requests]
    assert enforced[:6] == ["TurnDraft", None, None, "ReviewDraft", None, None]
    assert table.metered[3].cache_read_tokens > 2_000


def configured(server, **more):
    settings = Settings(_env_file=None, anthropic_api_key=server.key, anthropic_base_url=server.url, **more)
    return choose_models(settings)[0]


async def test_the_doctor_makes_one_short_call_in_the_largest_schema(server):
    assert not (await configured(server).examine()).remedy
    (request,) = server.requests
    assert request["output_config"]["format"]["schema"]["title"] == "TurnDraft"
    assert len(str(request["system"]) + str(request["messages"])) < 400


async def test_the_doctor_finds_what_only_a_real_call_shows(server):
    server.fail("retention")
    assert "requires data retention" in (await configured(server).examine()).remedy


@pytest.mark.parametrize("spec", ["", "openai:any"])
@pytest.mark.parametrize(("given", "budget"), [({}, 100_000), ({"moot_evidence_chars": 24_000}, 24_000)])
async def test_the_evidence_budget_is_one_setting_for_every_server(server, spec, given, budget):
    async with closing(
        await configured(server, moot_model=spec, openai_base_url=server.url, **given)()
    ) as model:
        assert model.evidence_chars == budget


async def test_an_unknown_price_is_none_and_not_zero(server):
    async with claude(server, "claude-unpriced") as model:
        usage = (await model.structured(FRAME_PROMPT, FrameDraft)).usage
    assert usage.dollars is None
    assert usage.output_tokens > 0


async def test_a_model_that_takes_no_effort_is_asked_without_it_from_then_on(server):
    async with claude(server, NO_EFFORT) as model:
        for _ in range(2):
            assert (await model.structured(FRAME_PROMPT, FrameDraft)).value.options == ("Tabs", "spaces")
    assert ["effort" in request["output_config"] for request in server.requests] == [True, False, False]


@pytest.mark.parametrize(
    ("trouble", "words", "kind"),
    [
        ("refusal", "refused to answer (category: cyber)", None),
        ("max_tokens", "cut off", None),
        ("model_context_window_exceeded", "context window", None),
        ("schema_enforcement_failed", "did not fit the schema", "malformed"),
        ("stop_sequence", "stop_sequence", "malformed"),
        ("tool_use", "tool_use", "malformed"),
        ("pause_turn", "pause_turn", "malformed"),
        ("no_stop_reason", "incomplete", "transient"),
        (lambda _: '{"question": "Which?"}', "options: Field required", "malformed"),
    ],
)
async def test_an_unusable_answer_names_its_cause_and_still_costs(server, trouble, words, kind):
    server.fail(trouble)
    error = await failure(server)
    assert words in str(error)
    assert (error.malformed, error.transient) == (kind == "malformed", kind == "transient")
    assert error.usage.dollars > 0


@pytest.mark.parametrize(
    ("trouble", "words", "transient"),
    [
        ("no_credit", "Add credit", False),
        ("low_balance", "Add credit", False),
        ("spend_limit", "spending limit", False),
        ("forbidden", "permissions of ANTHROPIC_API_KEY", False),
        ("retention", DEFAULT_JUDGE_MODEL, False),
        ("prompt_too_long", "context window", False),
        ("too_large", "context window", False),
        ("rate_limit", "rate limit", True),
        ("overloaded", "overloaded", True),
        ("down", "is down", True),
        ("reset", "cannot be reached", True),
        ("half_body", "cannot be reached", True),
        ("early_eof", "incomplete", True),
        ("web_page", "ANTHROPIC_BASE_URL", True),
    ],
)
async def test_a_failed_call_names_its_cause(server, trouble, words, transient):
    server.fail(trouble)
    error = await failure(server, retries=0)
    assert words in str(error)
    assert (error.transient, error.malformed, error.usage) == (transient, False, None)


async def test_a_brief_overload_is_retried_at_once(server):
    server.fail("overloaded", times=2)
    async with claude(server) as model:
        await model.structured(FRAME_PROMPT, FrameDraft)
    assert len(server.requests) == 3


async def test_a_long_rate_limit_is_reported_and_not_waited_for(server):
    server.fail("long_rate_limit")
    assert "rate limit" in str(await failure(server, deadline=20))


async def test_a_silent_server_meets_the_deadline(server):
    server.fail("hang")
    error = await failure(server, deadline=0.05)
    assert "no answer within 0.05 seconds" in str(error)
    assert error.transient


@pytest.mark.parametrize("key", ["secret-wrong", "secret’s", "secret\nkey", ""])
async def test_a_bad_key_names_its_setting_and_is_never_shown(server, key):
    error = await failure(server, api_key=key)
    assert "ANTHROPIC_API_KEY" in str(error)
    assert "secret" not in str(error)
    assert not error.transient


@pytest.mark.parametrize("form", ["127.0.0.1:{port}", "http://127.0.0.1:{port}x", "http://"])
async def test_a_bad_address_names_its_setting(server, form):
    error = await failure(server, base_url=form.format(port=server.url.rpartition(":")[2]))
    assert "ANTHROPIC_BASE_URL is not a web address" in str(error)


async def test_an_unknown_model_is_named(server):
    assert "no model “claude-sonet”" in str(await failure(server, "claude-sonet"))


@pytest.mark.parametrize("name", [DEFAULT_MODEL, DEFAULT_JUDGE_MODEL])
async def test_the_check_spends_nothing(server, name):
    async with claude(server, name) as model:
        await model.check()
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "key", "words"),
    [
        (DEFAULT_MODEL, "wrong", "rejected the API key"),
        ("claude-sonet", "test-key", "has no model"),
        (RETIRED, "test-key", "retired"),
        (UNSTRUCTURED, "test-key", "structured output"),
    ],
)
async def test_the_check_finds_what_would_stop_a_debate(server, name, key, words):
    async with claude(server, name, api_key=key) as model:
        with pytest.raises(ModelError, match=words):
            await model.check()


@pytest.mark.parametrize(
    ("schema", "more", "words"),
    [
        (anthropic.transform_schema(TurnDraft), {}, "too many optional"),
        ({"type": "string", "maxLength": 5}, {}, "maxLength"),
        ({"type": "object"}, {}, "additionalProperties"),
        ({"$ref": "#/$defs/A", "$defs": {"A": {"items": {"$ref": "#/$defs/A"}}}}, {}, "recursive"),
        (nested(9), {}, "grammar is too large"),
        (strict_schema(FrameDraft), {"temperature": 0}, "temperature"),
    ],
)
def test_the_stand_in_refuses_what_the_api_refuses(server, schema, more, words):
    with (
        anthropic.Anthropic(api_key=server.key, base_url=server.url) as client,
        pytest.raises(anthropic.BadRequestError, match=words),
    ):
        client.messages.create(
            model=DEFAULT_MODEL,
            max_tokens=100,
            messages=[{"role": "user", "content": "Hello"}],
            output_config={"format": {"type": "json_schema", "schema": schema}},
            extra_body=more,
        )


@pytest.mark.slow
async def test_the_stand_in_runs_as_a_program():
    process = await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "tests.standins.claude",
        cwd=Path(__file__).parents[3],
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        url = (await process.stdout.readline()).decode().strip()
        assert url.startswith("http://127.0.0.1:")
        async with closing(ClaudeModel(DEFAULT_MODEL, api_key="test-key", base_url=url)) as model:
            assert (await model.structured(FRAME_PROMPT, FrameDraft)).value.language == "English"
    finally:
        process.terminate()
        await process.wait()


@pytest.mark.parametrize("workspace", ["", "not-an-id", "wrkspc_other", "wrkspc_é"])
async def test_a_key_for_several_workspaces_names_the_setting_that_it_needs(server, workspace):
    server.workspace = "wrkspc_1"
    assert "ANTHROPIC_WORKSPACE_ID" in str(await failure(server, workspace=workspace))
    async with claude(server, workspace=workspace) as model:
        with pytest.raises(ModelError, match="ANTHROPIC_WORKSPACE_ID"):
            await model.check()


async def test_the_workspace_setting_reaches_the_api(server, monkeypatch):
    server.workspace = "wrkspc_1"
    for name, value in (server.env | {"ANTHROPIC_WORKSPACE_ID": "wrkspc_1"}).items():
        monkeypatch.setenv(name, value)
    sides, _ = choose_models(Settings())
    assert not (await sides.examine()).remedy
