from bot.rules.drafts import ChallengeDraft, VerdictDraft

PEOPLE = "--pause 0 --rounds 2 --option Postgres --option Redis --pro <@ana> --con <@cy>"


async def test_the_judge_decides_a_challenge_without_names_and_no_review_undoes_it(world):
    await world.open("--pause manual")
    await world.do("ana", "next")
    await world.do("ben", "challenge c1 I dislike it")
    await world.do("ben", "challenge C2 As <@ben|Ben> knows, it is outdated")
    call = world.model.calls_for(ChallengeDraft)[-1]
    assert "Ben" not in call.text
    assert call.data["evidence"][0]["id"] == "E1"
    assert "What if C2 is wrong?" in world.thread()[-1].buttons
    for _ in range(2):
        await world.do("ana", "next")
    debate = await world.debate()
    assert (debate.status("C1"), debate.status("C2"), debate.discredited) == ("verified", "contested", {"C2"})
    seen = {
        m.get("id"): m for side in world.model.calls_for(VerdictDraft)[0].data["sides"] for m in side["moves"]
    }
    assert seen["C2"]["discredited"]


async def test_evidence_that_loses_a_challenge_contests_its_claims_and_cannot_return(world):
    await world.open("--pause manual")
    await world.do("ana", "next")
    await world.do("ben", "challenge E1 It is outdated")
    debate = await world.debate()
    assert {debate.status(key) for key in debate.claims} == {"contested"}
    assert (await world.refused("ben", "challenge E1 Again")).code == "unknown_target"


async def test_views_are_frozen_only_after_the_judge_has_decided_open_challenges(world):
    await world.open("--pause manual")
    await world.do("ana", "next")
    world.model.gate.clear()
    await world.do("ben", "challenge C1 It is outdated")
    assert (await world.do("ana", "judge")).debate.unjudged_views is None
    world.model.gate.set()
    await world.settle()
    assert all('"discredited":true' in call.text for call in world.model.calls_for(VerdictDraft))
    assert (await world.debate()).ruling


async def test_a_conductor_who_argues_does_not_decide_challenges(world):
    await world.people_alone()
    await world.open(f"{PEOPLE} --judge <@ben>")
    await world.do("cy", "challenge E1 Nobody can repeat this test")
    assert "X1 challenges E1" in world.dms("ben")[-1].text
    assert (await world.refused("cy", "challenge E1 Me too")).code == "duplicate"
    assert (
        await world.refused("ana", "challenge X1 No --verdict dismiss --override mine")
    ).code == "two_seats"
    assert (await world.refused("dee", "challenge X1 No --verdict dismiss")).code == "not_bound"
    assert (await world.refused("ben", "challenge X1 True")).code == "missing_value"
    assert (await world.do("ben", "challenge x1 True --verdict uphold")).debate.discredited == {"E1"}
    assert (await world.refused("ben", "challenge X1 No --verdict dismiss")).code == "unknown_target"
