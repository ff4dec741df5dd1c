from tests.contract.scenes import saying, start


def attached(seen):
    return {file["filename"]: file for message in seen.handle for file in message.attachments}


async def test_the_map_is_attached_in_the_thread_with_alt_text(stage):
    await start(stage)
    await stage.command("ben", "report")
    report = saying(stage.thread(), "Report on D-1")
    assert list(attached(report)) == ["D-1-map.png", "D-1-report.html"]
    assert attached(report)["D-1-map.png"]["size"] > 10_000
    [gallery] = [part for part in report.handle[0].components[0]["components"] if "items" in part]
    assert gallery["items"][0]["description"].startswith("Argument map of D-1")
    assert list(attached(await stage.press("cy", report, "As Markdown"))) == ["D-1-report.md"]


async def test_a_record_is_sent_as_a_file_to_whoever_asked(stage):
    await start(stage, "--pause 0 --rounds 1")
    await stage.command("ana", "decide D-1 accept")
    assert list(attached(await stage.command("ben", "record export DR-001"))) == ["DR-001.md"]
    assert not any(map(attached, stage.thread()))


async def test_a_card_is_shown_though_its_files_are_refused(stage):
    await start(stage, "--pause 0 --rounds 1")
    stage.discord.takes_files = False
    await stage.command("ben", "report")
    assert "could not be attached" in saying(stage.thread(), "Report on D-1").text
    for reply in (
        await stage.command("ben", "report --format md"),
        await stage.say("ben", "report D-1 --format md", in_dm=True),
    ):
        assert "Report on D-1" in reply.text
        assert "D-1-report.md could not be attached" in reply.text
