import pytest

from bot.rules.arguing.turns import Rejected, check_turn, duties
from bot.rules.topic.drafts import ArgumentDraft, ClaimType, ReviewDraft, TurnDraft, VerdictDraft
from bot.rules.topic.transcript import Review
from tests.standins.debater import HISTORY, SCENARIO

PARTS = dict.fromkeys(("title", "warrant", "implication", "trigger", "falsifier"), "So.")
PLAIN = ArgumentDraft(claim="It is cheaper to run. " * 40, assumptions=["Prices hold."], **PARTS)
ANALOGY = PLAIN.model_copy(
    update={
        "type": ClaimType.ANALOGY,
        "claim": "Like a post office.",
        "similarities": ("Queues", "Peaks"),
        "differences": ("Scale",),
    }
)


async def check(world, flags="", **parts):
    debate = await world.open(f"--pause 0 --pro <@ben> --con <@cy> {flags}")
    draft = TurnDraft.model_validate(
        {"arguments": [PLAIN, PLAIN], "history": [HISTORY], "scenarios": [SCENARIO]} | parts
    )
    return check_turn(draft, duties(debate, "pro"), {}, "")


@pytest.mark.parametrize(
    ("flags", "parts", "problem"),
    [
        ("", {"history": []}, "1 to 3 historical references"),
        ("", {"history": [HISTORY | {"caveat": ""}]}, "lacks its caveat"),
        ("--depth quick", {}, "0 historical references"),
        ("", {"scenarios": [SCENARIO] * 3}, "1 to 2 scenarios"),
        ("--speculation conservative", {}, "0 scenarios"),
        ("--speculation exploratory", {"scenarios": [SCENARIO | {"probability": "high"}] * 2}, "long shot"),
        ("", {"arguments": [PLAIN, ANALOGY.model_copy(update={"differences": ()})]}, "structural difference"),
    ],
)
async def test_advice_and_analogies_must_keep_their_rules(world, flags, parts, problem):
    with pytest.raises(Rejected, match=problem):
        await check(world, flags, **parts)


async def test_an_analogy_is_flagged_above_its_share_of_a_turn(world):
    long = ANALOGY.model_copy(update={"claim": "Like a post office. " * 10})
    flagged = [
        (await check(world, arguments=[PLAIN, analogy]))[1].overlong_analogy for analogy in (ANALOGY, long)
    ]
    assert flagged == [False, True]


async def test_history_and_scenarios_are_behind_details_and_never_reach_the_judge(world):
    await world.open_copy()
    turn = next(message for message in world.thread() if "opening" in message.text)
    assert HISTORY["event"] not in turn.text
    assert HISTORY["event"] in repr((await world.press("ben", turn, "Details")).card)
    judged = [call.text for draft in (ReviewDraft, VerdictDraft) for call in world.model.calls_for(draft)]
    assert not any(HISTORY["event"] in text or SCENARIO["premise"] in text for text in judged)


@pytest.mark.parametrize(
    ("text", "tier", "status"),
    [("", 1, "verified"), ("", 3, "unverified"), ("Date: 2011-03-04\n\n", 1, "stale")],
)
async def test_only_a_current_primary_source_verifies_by_itself(world, text, tier, status):
    await world.do("ana", "start Postgres or Redis? --depth quick")
    await world.do(
        "ana",
        f"evidence --tier {tier}",
        files={"a.md": f"{text}Postgres handled every job in the long trial."},
    )
    await world.do("ana", "next")
    assert (await world.debate()).status("C1") == status


async def test_conflicting_sources_are_shown_with_their_dates_and_contest_their_claims(world):
    conflicts = [{"evidence": ["e1", "E2"], "comment": "One says fast, one slow."}]
    world.model.script.tamper[ReviewDraft] = lambda d: d.model_validate(
        d.model_dump() | {"conflicts": conflicts}
    )
    files = {
        "a.md": "Date: 2029-03-04\n\nPostgres was fast in the first trial.",
        "b.md": "Postgres was slow in the second trial.",
    }
    await world.do("ana", "start Postgres or Redis? --pause 0", files=files)
    debate = await world.debate()
    assert debate.latest(Review).conflicts[0].evidence == ("E1", "E2")
    assert {debate.status(key) for key in debate.claims} == {"contested"}
    warning = "E1 (a.md, 2029-03-04) and E2 (b.md, undated) conflict"
    assert any(warning in message.text for message in world.thread())
