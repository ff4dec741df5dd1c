import asyncio

import pytest

from adapters.models.choice import choose_models
from adapters.models.openai_compatible import OpenAIModel
from adapters.settings import Settings
from bot.agents.whole_turn import WholeTurn
from bot.ports.models import ModelError, Usage
from bot.rules.topic.drafts import FrameDraft
from tests.bot.agents.test_whole_turn import Table
from tests.standins.debater import FRAME_PROMPT, closing
from tests.standins.openai_compatible import MODEL, OpenAIServer


@pytest.fixture
def server():
    with OpenAIServer() as server:
        yield server


def served(server, name=MODEL, **options):
    return closing(OpenAIModel(name, **{"base_url": f"{server.base_url}/", "api_key": server.key, **options}))


async def frame(server, name=MODEL, **options):
    async with served(server, name, **options) as model:
        return await model.structured(FRAME_PROMPT, FrameDraft)


async def examined(server, name, key):
    settings = Settings(moot_model=f"openai:{name}", openai_base_url=server.base_url, openai_api_key=key)
    return await choose_models(settings)[0].examine()


async def test_a_whole_debate_runs_on_a_server_without_a_key(server):
    server.key, table = None, Table(sides=3)
    async with served(server) as model:
        table.strategy = WholeTurn(model, table.metered.append)
        assert (await table.ruling()).winner == "con"


async def test_the_model_is_shown_the_descriptions_that_a_grammar_drops(server):
    await frame(server)
    assert FrameDraft.model_fields["options"].description in server.requests[0]["messages"][0]["content"]


async def test_cached_tokens_are_counted_apart_and_have_no_price(server):
    usage = (await frame(server)).usage
    sent = len("\n\n".join(message["content"] for message in server.requests[0]["messages"])) // 4
    assert (usage.input_tokens, usage.cache_read_tokens, usage.dollars) == (sent - 64, 64, None)


async def test_a_server_may_leave_usage_out(server):
    server.fail("no_usage")
    assert (await frame(server)).usage == Usage(MODEL)


async def test_a_fenced_answer_after_thinking_is_read(server):
    server.fail(lambda text: f"<think>Maybe {{this}}?</think>\n```json\n{text}\n```")
    assert (await frame(server)).value.options == ("Tabs", "spaces")


@pytest.mark.parametrize(
    ("trouble", "words", "kind"),
    [
        ("no_credit", "Add credit", None),
        ("too_long_openai", "context window", None),
        ("too_long_vllm", "context window", None),
        ("too_long_llamacpp", "context window", None),
        ("echoes_key", r"Bearer \[key\]\.\[2J", None),
        ("too_long_gemini", "context window", None),
        ("odd_error", "HTTP 422", None),
        ("rate_limit", "rate limit", "transient"),
        ("loading", "down or busy", "transient"),
        ("reset", "cannot be reached", "transient"),
        ("half_body", "incomplete", "transient"),
        ("early_eof", "incomplete", "transient"),
        ("web_page", "OPENAI_BASE_URL", "transient"),
        ("length", "cut off", "answered"),
        ("refusal", "refused", "answered"),
        ("content_filter", "refused", "answered"),
        (lambda _: "Tabs, surely.", "not a JSON object", "malformed"),
    ],
)
async def test_a_failed_call_names_its_cause(server, trouble, words, kind):
    server.fail(trouble)
    with pytest.raises(ModelError, match=words) as caught:
        await frame(server)
    error = caught.value
    assert (error.transient, error.malformed) == (kind == "transient", kind == "malformed")
    assert (error.usage is not None) == (kind in ("answered", "malformed"))


async def test_a_silent_server_meets_the_deadline(server):
    server.fail("hang")
    with pytest.raises(ModelError, match="no answer within"):
        await frame(server, deadline=0.05)


@pytest.mark.parametrize(
    ("name", "key", "words"),
    [
        (MODEL, "wrong", "rejected the API key. Set OPENAI_API_KEY"),
        (MODEL, None, "needs an API key"),
        ("qwen", "test-key", "no model “qwen”"),
    ],
)
async def test_a_call_and_the_check_agree_on_bad_settings(server, name, key, words):
    assert words in (await examined(server, name, key or "")).remedy
    async with served(server, name, api_key=key) as model:
        with pytest.raises(ModelError, match=words):
            await model.structured(FRAME_PROMPT, FrameDraft)


async def test_an_address_without_its_path_points_at_the_setting(server):
    with pytest.raises(ModelError, match="OPENAI_BASE_URL"):
        await frame(server, base_url=server.url)


@pytest.mark.parametrize(
    "listed",
    [MODEL, f"{MODEL}:latest", "any.gguf", f"models/{MODEL}", "gpt-4o"],
    ids=["OpenAI", "Ollama", "llama.cpp", "Gemini", "Azure"],
)
async def test_doctor_accepts_a_model_that_answers_however_its_server_lists_it(server, listed):
    server.models = [{"id": listed}]
    assert not (await examined(server, MODEL, server.key)).remedy


async def test_https_goes_through_the_proxy_and_a_plain_local_server_does_not(server, monkeypatch):
    asked = []

    async def refuse(reader, writer):
        asked.append((await reader.readline()).split()[0])
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        for name in ("HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        await frame(server)
        with pytest.raises(ModelError, match="cannot be reached"):
            await frame(server, base_url=server.base_url.replace("http:", "https:"))
    assert asked == [b"CONNECT"]
