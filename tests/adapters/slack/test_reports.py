import pytest

from tests.contract.scenes import saying, start
from tests.standins.slack.server import DOWN, RATE_LIMITED, REPLY_DROPPED


async def test_the_map_is_uploaded_to_the_thread_with_alt_text(stage):
    await start(stage)
    await stage.command("ben", "report")
    (picture, png), (page, html) = list(stage.slack.files.values())[-2:]
    assert (picture["name"], png[:4], page["name"]) == ("D-1-map.png", b"\x89PNG", "D-1-report.html")
    assert picture["alt_txt"].startswith("Argument map of D-1")
    assert html.startswith(b"<!doctype html>")
    report = saying(stage.thread(), "Report on D-1")
    assert picture["thread_ts"] == page["thread_ts"] == stage.slack.messages[-1]["thread_ts"]
    what_if = next(label for label in report.buttons if label.startswith("What if"))
    assert "A what-if does not change that" in (await stage.press("cy", report, what_if)).text


async def test_a_private_file_goes_by_dm_and_the_asker_is_told_what_became_of_it(stage):
    await start(stage, "--pause 0 --rounds 1")
    assert "in your DM" in (await stage.command("ben", "report --format md")).text
    [(channel, name, _)] = stage.slack.shared
    assert (channel[0], name) == ("D", "D-1-report.md")
    stage.slack.scopes.remove("files:write")
    assert "lacks the scope files:write" in (await stage.command("ben", "report --format md")).text
    assert stage.slack.refusals.pop()[1] == "missing_scope"


@pytest.mark.parametrize(
    ("method", "faults"),
    [
        ("files.getUploadURLExternal", [None, DOWN]),
        ("files.completeUploadExternal", [REPLY_DROPPED]),
        ("chat.postMessage", [RATE_LIMITED, DOWN]),
    ],
)
async def test_a_report_that_is_sent_again_shares_its_files_once(stage, method, faults):
    await start(stage, "--pause 0 --rounds 1")
    stage.slack.faults[method] = list(faults)
    await stage.command("ben", "report")
    for _ in faults:
        await stage.advance(seconds=7)
    assert saying(stage.thread(), "Report on D-1")
    assert [name for _, name, _ in stage.slack.shared] == ["D-1-map.png", "D-1-report.html"]


async def test_a_private_file_is_shared_once_for_each_time_that_it_is_asked_for(stage):
    await start(stage, "--pause 0 --rounds 1")
    await stage.command("ben", "report --format md")
    for method in ("chat.postMessage", "files.completeUploadExternal"):
        stage.slack.faults[method] = [DOWN]
        await stage.command("ben", "report --format md")
    assert [name for _, name, _ in stage.slack.shared] == ["D-1-report.md"] * 3


@pytest.mark.parametrize("faults", [["file_uploads_disabled"], [DOWN] * 9], ids=["refused", "never answered"])
async def test_a_report_is_posted_though_its_files_cannot_be(stage, faults):
    await start(stage, "--pause 0 --rounds 1")
    stage.slack.faults["files.getUploadURLExternal"] = list(faults)
    await stage.command("ben", "report")
    for _ in range(4):
        await stage.advance(seconds=60)
    report = saying(stage.thread(), "Report on D-1")
    assert "D-1-map.png and D-1-report.html could not be attached" in report.text
    assert "As Markdown" in report.buttons


async def test_a_private_reply_is_shown_though_its_file_is_refused(stage):
    await start(stage, "--pause 0 --rounds 1")
    stage.slack.faults["files.getUploadURLExternal"] = ["file_uploads_disabled"]
    reply = await stage.command("ben", "report --format md")
    assert "D-1-report.md could not be attached" in reply.text
    assert "Report on D-1" in reply.text
