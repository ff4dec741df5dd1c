import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from adapters.slack import files
from bot.ports.chat import ChatError
from tests.standins.slack.server import SlackServer


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://files.slack.com/files-pri/T1-F1/a.md", True),
        ("https://files-origin.slack.com/files-pri/T1-F1/a.md", True),
        ("http://files.slack.com/a.md", False),
        ("https://files.slack.com.other.example/a.md", False),
        ("https://files.slack.com@other.example/a.md", False),
        ("https://files.slack.com:99999/a.md", False),
        ("", False),
    ],
)
def test_the_token_is_only_for_slacks_file_hosts(url, allowed):
    assert files.takes_token(url, "https://slack.com/api/") is allowed


async def test_a_file_kept_elsewhere_is_not_requested(slack, api):
    async with SlackServer(slack.clock) as elsewhere:
        [upload] = files.uploads(api, [elsewhere.add_file("plan.md", b"Plan")])
        with pytest.raises(ChatError, match="not stored in Slack"):
            await upload.fetch()
    assert not elsewhere.calls


async def test_reading_stops_just_past_the_limit_whatever_size_was_claimed(slack, api, monkeypatch):
    monkeypatch.setattr(files, "MAX_EVIDENCE_BYTES", 100_000)
    [upload] = files.uploads(api, [slack.add_file("big.md", b"x" * 300_000, size=1)])
    assert len(await upload.fetch()) == 100_001


async def test_the_sign_in_page_is_never_taken_for_the_file(slack, api):
    slack.scopes.remove("files:read")
    [upload] = files.uploads(api, [slack.add_file("plan.md", b"Plan")])
    with pytest.raises(ChatError, match="HTTP 302"):
        await upload.fetch()


async def test_a_file_from_another_organisation_is_looked_up_first(slack, api):
    stub = {"id": slack.add_file("plan.md", b"Plan")["id"], "file_access": "check_file_info"}
    assert await files.uploads(api, [stub])[0].fetch() == b"Plan"


@pytest.fixture
async def redirecting():
    """A file host that sends every request on to the address in its query, or else back to itself."""

    async def redirect(request):
        raise web.HTTPFound(request.query.get("to", request.url))

    app = web.Application()
    app.router.add_get("/", redirect)
    async with TestServer(app, host="127.0.0.1") as server:
        yield server.make_url("/")


async def test_a_redirect_is_followed_with_the_token_only_to_another_of_slacks_file_hosts(
    slack, api, redirecting, monkeypatch
):
    stored = slack.add_file("plan.md", b"Plan")
    moved = str(redirecting.with_query(to=stored["url_private_download"]))
    [upload] = files.uploads(api, [stored | {"url_private_download": moved}])
    monkeypatch.setattr(files, "_FILE_HOSTS", (redirecting,))
    with pytest.raises(ChatError, match="HTTP 302"):
        await upload.fetch()
    assert "download" not in slack.calls
    monkeypatch.setattr(files, "_FILE_HOSTS", (redirecting, URL(slack.url)))
    assert await upload.fetch() == b"Plan"


async def test_redirects_in_a_circle_end(api, redirecting, monkeypatch):
    monkeypatch.setattr(files, "_FILE_HOSTS", (redirecting,))
    [upload] = files.uploads(api, [{"url_private_download": str(redirecting)}])
    with pytest.raises(ChatError, match="HTTP 302"):
        await upload.fetch()
