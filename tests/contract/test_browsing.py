"""Browsing the decision log, on every platform."""


async def test_a_row_opens_and_its_record_is_shared_once(stage):
    for number in range(1, 12):
        await stage.command("ana", f"record add Choice {number} --reason Reason {number} --date 2024-03-01")
    listed = await stage.command("ben", "record list --since 2024 --status current")
    assert "Choice 11" in listed.text
    older = await stage.press("ben", listed, "Older")
    record = await stage.press("ben", older, "DR-001")
    assert "Reason 1" in record.text
    assert stage.channel() == []

    await stage.press("ben", record, "Share")
    await stage.press("ben", record, "Share")
    [shared] = stage.channel()
    assert "Reason 1" in shared.text
