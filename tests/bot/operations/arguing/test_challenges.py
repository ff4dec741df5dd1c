from bot.rules.topic.drafts import ChallengeDraft, VerdictDraft

PEOPLE = "--pause 0 --rounds 2 --option Postgres --option Redis --pro <@ana> --con <@cy>"


async def test_the_judge_decides_a_challenge_without_names_and_no_review_undoes_it(world):
    await world.open_copy("--pause manual")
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
    await world.open_copy("--pause manual")
    await world.do("ana", "next")
    await world.do("ben", "challenge E1 It is outdated")
    debate = await world.debate()
    assert {debate.status(key) for key in debate.claims} == {"contested"}
    assert (await world.refused("ben", "challenge E1 Again")).code == "unknown_target"


async def test_views_are_frozen_only_after_the_judge_has_decided_open_challenges(world):
    await world.open_copy("--pause manual")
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


async def test_a_conductor_who_has_left_their_side_is_told_why_a_challenge_is_not_theirs(world):
    await world.people_alone()
    await world.open(PEOPLE)
    for name in ("ana", "cy"):
        await world.do(name, f"argue It is what {name} knows best")
    await world.do("ana", "role leave pro")
    await world.do("cy", "challenge E1 Nobody can repeat this test")
    await world.advance(seconds=1)
    assert "this is for the judge or an admin" in world.dms("ana")[-1].text


async def test_what_falls_after_the_ruling_is_shown_on_the_ballot_and_no_quorum_decides_alone(world):
    await world.do("adm", "admin settings quorum 1")
    await world.open()
    await world.react("ben", world.ballot(), "👍")
    await world.do("ben", "challenge E1 It is outdated")
    assert "lost a challenge since: E1" in world.ballot().text
    assert "Add a round" in world.ballot().buttons
    await world.do("ana", "next")
    assert (await world.debate()).phase == "decision"


async def test_evidence_that_lost_returns_by_no_route(world):
    await world.people_alone()
    await world.open("--pause 0 --pro <@ben> --con <@cy>")
    await world.do("dee", "evidence Redis is free.")
    await world.do("cy", "challenge E2 It is not")
    await world.do("dee", "evidence --withdraw E2")
    await world.do("ana", "challenge X1 Right --verdict uphold")
    assert not next(message for message in world.thread() if "challenges E2" in message.text).buttons
    for name, line in (("dee", "evidence Redis is free."), ("ben", "argue So --evidence Redis is free.")):
        assert (await world.refused(name, line)).code == "discredited"


async def test_a_hidden_turn_does_not_escape_a_challenge(world):
    await world.open_copy("--pause 0 --pro <@ben>")
    await world.do("ben", "challenge E1 It is outdated")
    await world.do("ben", "argue Mine")
    assert (await world.debate()).status("C2") == "contested"
    assert any("No longer counts: E1" in message.text for message in world.thread())


async def test_a_dismissed_challenge_is_repeated_only_after_new_evidence(world):
    await world.open_copy("--pause manual")
    await world.do("ben", "challenge E1 I dislike it")
    assert (await world.refused("ben", "challenge E1 I still do")).code == "duplicate"
    await world.do("ben", "evidence The trial was never run.")
    assert (await world.do("ben", "challenge E1 See E2")).entry.body.id == "X2"


async def test_a_side_cannot_verify_a_claim_with_text_of_its_own(world):
    await world.open_copy("--pause 0 --rounds 1 --pro <@ben>")
    await world.do("ben", 'argue It is free --evidence "It is free." --quote "It is free"')
    debate = await world.debate()
    assert (debate.evidence["E2"].tier, debate.status("C1")) == (4, "unverified")


async def test_a_challenge_that_no_model_decides_goes_to_the_conductor(world):
    await world.people_alone()
    await world.open("--pause manual")
    await world.do("ben", "challenge E1 Nobody can repeat it")
    assert "Uphold or dismiss…" in world.dms("ana")[-1].buttons
    assert (await world.do("ana", "challenge X1 Anybody can --verdict dismiss")).debate.escalations == ()
