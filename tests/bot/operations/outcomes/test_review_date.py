import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer


@pytest.fixture
async def site():
    pages = {
        "/a": "Postgres handled every job in the long trial.",
        "/b": "Redis lost some jobs during the last failover.",
    }

    async def serve(request):
        return web.Response(text=pages[request.path]) if request.path in pages else web.Response(status=404)

    app = web.Application()
    app.router.add_get("/{name}", serve)
    async with TestServer(app, host="127.0.0.1") as server:
        server.pages = pages
        yield server


async def decide(world, site):
    await world.do("adm", "admin settings allowed_hosts wiki.example, 127.0.0.1")
    links = " ".join(f"--evidence {site.make_url(path)}" for path in site.pages)
    await world.do("ana", f"start Postgres or Redis? --pause 0 --depth quick {links}")
    await world.do("ana", "decide accept")


async def test_a_private_host_needs_an_admins_leave(world, site):
    await world.open_copy("--pause manual")
    assert (await world.refused("ana", f"evidence {site.make_url('/a')}")).code == "unreadable"


async def test_on_the_review_date_sources_are_fetched_again_and_the_owner_is_asked_once(any_world, site):
    world = any_world
    await decide(world, site)
    site.pages["/a"] += " Updated today."
    site.pages["/b"] = "That report was wrong."
    await world.advance(days=89)
    assert not any("hold?" in message.text for message in world.dms("ana"))
    await world.restart()
    for _ in range(2):
        await world.advance(days=2)
    (asked,) = [message for message in world.dms("ana") if "Did DR-001 hold?" in message.text]
    debate = await world.debate()
    assert {
        (claim.move.grounds[0].evidence, debate.status(key) == "stale")
        for key, claim in debate.claims.items()
    } == {("E1", False), ("E2", True)}
    assert "Changed since: E2" in (await world.do("ana", "inbox")).mail[0].signals[0].text
    await world.press("ana", asked, "Reopen", channel=None)
    assert (await world.debate("D-2")).precedents[0].record == "DR-001"


async def test_a_source_that_cannot_be_fetched_is_named_and_makes_nothing_stale(world, site):
    await decide(world, site)
    del site.pages["/b"]
    await world.advance(days=91)
    assert "could not be fetched" in world.dms("ana")[-1].text
    assert (await world.debate()).status("C2") != "stale"


async def test_nobody_is_asked_about_a_superseded_record(world, site):
    await decide(world, site)
    await world.open("--pause 0 --depth quick", question="Tabs or spaces?")
    await world.do("ana", "decide accept --review 2031-01-01")
    await world.do("ana", "record supersede DR-1 DR-2")
    await world.advance(days=91)
    assert not any("hold?" in message.text for message in world.dms("ana"))


@pytest.mark.parametrize("members", [["ana", "adm"], ["adm"]])
async def test_the_thread_is_asked_only_if_the_owner_has_left(world, site, members):
    world.chat.private.add("general")
    await decide(world, site)
    world.chat.members["general"] = members
    await world.advance(days=91)
    await world.restart()
    await world.advance(days=1)
    in_thread = [message for message in world.thread() if "record review D-1" in message.text]
    in_dm = [message for message in world.dms("ana") if "hold?" in message.text]
    assert (len(in_dm), len(in_thread)) == ((1, 0) if "ana" in members else (0, 1))
    assert "held" in (await world.do("adm", "record review D-1 held")).message
