import re

import pytest

from bot.rules.topic.drafts import TurnDraft, VerdictDraft
from bot.rules.topic.moves import ClaimStatus

PRICE = "Hosting the queue costs 450 a month for the whole team."


@pytest.mark.parametrize(
    ("head", "why"),
    [
        ("Date: 2015-06-01", "dated 2015-06-01, over 5 years old"),
        ("Valid until: 2025-06-30", "valid only until 2025-06-30"),
        ("Valid until: {today}", None),
    ],
)
async def test_a_source_that_is_out_of_date_says_so_to_everybody_and_verifies_nothing(world, head, why):
    text = f"{head.format(today=world.clock.now().date())}\n\n{PRICE}"
    await world.do("ana", "start Postgres or Redis? --pause 0 --depth quick", files={"quote.txt": text})
    debate = await world.debate()

    assert world.model.calls_for(TurnDraft)[0].data["evidence"][0].get("out_of_date") == why
    assert world.model.calls_for(VerdictDraft)[0].data["sources"][0].get("out_of_date") == why
    turn = next(message for message in world.thread() if "✓ E1" in message.text)
    details = repr((await world.press("ana", turn, "Details")).card)
    for shown in (turn.text, details):
        assert set(re.findall(r"⚠️ Source ([\w ,-]+)", shown)) == ({why} if why else set())
    assert debate.status("C1") is (ClaimStatus.STALE if why else ClaimStatus.VERIFIED)
