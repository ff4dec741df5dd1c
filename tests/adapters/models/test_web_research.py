from datetime import date

import pytest

from adapters.models.choice import DEFAULT_MODEL, choose_models
from adapters.models.claude import MAX_CONTINUATIONS, ClaudeModel
from adapters.models.embedded.model import EmbeddedModel
from adapters.models.openai_compatible import OpenAIModel
from adapters.models.prices import priced
from adapters.settings import Settings
from adapters.sources.reader import SourceReader
from bot.ports.models import ModelError, Prompt, Researcher
from bot.rules.arguing.evidence import MAX_DOCUMENT_CHARS, Document
from tests.adapters.sources.files import pdf
from tests.standins.claude import NO_EFFORT, ClaudeServer, Page
from tests.standins.debater import closing

PROMPT = Prompt("Find sources.", ("Which queue?",), "Argue for Postgres.")
PAGES = [Page(f"https://example.org/{number}", f"Page {number}.") for number in range(8)]


@pytest.fixture
def server():
    with ClaudeServer() as server:
        yield server


async def research(server, name=DEFAULT_MODEL, *, searches=2, fetches=3):
    model = ClaudeModel(name, api_key=server.key, base_url=server.url, retries=0)
    async with closing(model):
        return await model.research(PROMPT, searches=searches, fetches=fetches)


def texts(answer):
    return [document.text for document in answer.value]


async def test_a_fetched_page_is_a_document_with_its_tier_and_date(server):
    url = "https://www.postgresql.org/docs/select"
    server.pages = [
        Page(url, "SKIP LOCKED\x00 skips.\r\n", " The\nmanual ", "April 30, 2025"),
        Page("https://reddit.com/r/x", "Date: 2024-01-02\nIt broke.", age="3 days ago"),
    ]
    manual, post = (await research(server)).value
    assert manual == Document("The manual", url, "SKIP LOCKED skips.", 1, date(2025, 4, 30))
    assert (post.title, post.tier, post.published) == ("https://reddit.com/r/x", 4, date(2024, 1, 2))


async def test_finding_nothing_is_no_error_and_the_search_is_paid_for(server):
    answer = await research(server)
    assert answer.value == ()
    assert answer.usage.dollars == pytest.approx(priced(answer.usage).dollars + 0.01)


async def test_an_unknown_price_stays_unknown(server):
    assert (await research(server, "claude-unpriced")).usage.dollars is None


async def test_only_readable_fetched_text_is_returned(server):
    server.pages = [
        Page("https://example.org/gone", error="url_not_accessible"),
        Page("https://example.org/blank", " \n"),
        Page("https://example.org/huge", "x" * (MAX_DOCUMENT_CHARS + 1)),
        *[PAGES[0]] * 2,
    ]
    assert texts(await research(server, fetches=5)) == ["Page 0."]


@pytest.mark.parametrize(
    ("searches", "fetches", "sent"),
    [(2, 3, [{"web_search": 2, "web_fetch": 3}]), (0, 1, [{"web_fetch": 1}]), (2, 0, [])],
)
async def test_the_budget_limits_the_tools(server, searches, fetches, sent):
    server.pages = PAGES
    assert len((await research(server, searches=searches, fetches=fetches)).value) == fetches
    assert [{tool["name"]: tool["max_uses"] for tool in r["tools"]} for r in server.requests] == sent


async def test_a_paused_turn_goes_on_within_the_same_budget(server):
    server.pages = PAGES
    whole = await research(server)
    server.fail("pause_turn", times=2)
    paused = await research(server)
    assert texts(paused) == texts(whole) == ["Page 0.", "Page 1.", "Page 2."]
    assert paused.usage.input_tokens == 3 * whole.usage.input_tokens


@pytest.mark.parametrize(("fetches", "requests"), [(2, 2), (8, 1 + MAX_CONTINUATIONS)])
async def test_a_turn_that_always_pauses_comes_to_an_end(server, fetches, requests):
    server.pages, server.always = PAGES, "pause_turn"
    assert len((await research(server, fetches=fetches)).value) == len(server.requests) == requests


async def test_a_turn_that_overspends_its_searches_is_not_continued(server):
    server.always = "pause_turn"
    await research(server, searches=1)
    assert len(server.requests) == 2


@pytest.mark.parametrize("trouble", ["overloaded", "max_tokens", "refusal"])
async def test_pages_that_are_paid_for_survive_a_later_failure(server, trouble):
    server.pages = PAGES[:1]
    server.fail("pause_turn")
    server.fail(trouble)
    assert texts(await research(server)) == ["Page 0."]


@pytest.mark.parametrize(
    ("troubles", "words", "costs"),
    [
        (["no_web"], "--web off", False),
        (["web_page"], "incomplete", False),
        (["refusal"], "refused", True),
        (["pause_turn", "overloaded"], "overloaded", True),
    ],
)
async def test_a_failure_with_no_page_names_its_cause(server, troubles, words, costs):
    for trouble in troubles:
        server.fail(trouble)
    with pytest.raises(ModelError, match=words) as caught:
        await research(server)
    assert (caught.value.usage is not None) == costs


async def test_an_outage_inside_a_normal_reply_can_be_retried(server):
    server.search_error = "unavailable"
    with pytest.raises(ModelError, match="Web search is down") as caught:
        await research(server)
    assert caught.value.transient


async def test_a_model_that_takes_no_effort_researches_too(server):
    server.pages = PAGES[:1]
    assert texts(await research(server, NO_EFFORT)) == ["Page 0."]


async def test_the_chosen_claude_researches_and_reads_pdfs(server):
    server.pages = [Page("https://example.org/a.pdf", pdf("One.", "Two."), "A study")]
    settings = Settings(
        moot_model=f"anthropic:{DEFAULT_MODEL}", anthropic_api_key=server.key, anthropic_base_url=server.url
    )
    sides, _ = choose_models(settings, SourceReader())
    async with closing(await sides()) as model:
        assert isinstance(model, Researcher)
        answer = await model.research(PROMPT, searches=1, fetches=1)
    assert answer.value == (Document("A study", "https://example.org/a.pdf", "One.\n\fTwo.", 3, paged=True),)


@pytest.mark.parametrize("other", [OpenAIModel, EmbeddedModel])
def test_no_other_model_researches(other):
    assert not issubclass(other, Researcher)
