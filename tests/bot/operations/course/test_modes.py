import pytest

from bot.rules.topic.drafts import FrameDraft, ReviewDraft, StanceDraft, TurnDraft
from bot.rules.topic.transcript import Answer, Review

VOICES = "--side 1=<@ben> --side 2=<@cy> --side 3=<@dee>"


def changed(**parts):
    return lambda draft: draft.model_validate(draft.model_dump() | parts)


@pytest.mark.parametrize(
    ("flags", "holdouts", "grade", "rounds"),
    [
        ("", (), "unanimous", 2),
        ("--side 5=persona", ("voice2",), "strong majority", 4),
        ("", ("voice2",), "majority with dissent", 4),
        ("--rounds 1", ("voice1", "voice2"), "no consensus", 2),
    ],
)
async def test_a_consensus_is_graded_by_its_participants_own_endorsements(
    world, flags, holdouts, grade, rounds
):
    world.model.script.holdouts = holdouts
    debate = await world.open(f"--pause 0 --mode consensus {flags}")
    agreed = debate.synthesis
    assert (agreed.grade, debate.last_round, tuple(agreed.objections)) == (grade, rounds, holdouts)
    assert agreed.text == f"Try plan {rounds - 1}."
    await world.react("ben", world.ballot(), "👍")
    if grade == "no consensus":
        assert (await world.refused("ana", "decide accept")).code == "reason_needed"
    await world.do("ana", "decide accept --reason We must move")
    record = (await world.do("ana", "record show DR-1")).record
    assert (record.synthesis, len(record.dissents)) == (agreed, len(holdouts))
    assert (record.decision.text, record.vote.counts["accept"]) == (agreed.text, 1)


async def test_positions_are_blind(world):
    await world.open("--pause 0 --mode consensus")
    assert not any("turn" in call.data for call in world.model.calls_for(StanceDraft)[:3])


async def test_people_alone_reach_a_consensus_with_the_conductor_as_facilitator(world):
    await world.people_alone()
    await world.open(f"--pause 0 --mode consensus {VOICES}")
    for name in ("ben", "cy", "dee"):
        await world.do(name, f"argue Mind {name} --firm No lost jobs")
    assert "Make my proposal" in world.dms("ana")[-1].buttons
    assert (await world.refused("ben", "judge --proposal Mine")).code == "not_bound"
    await world.do("ana", "judge --proposal Move invoices only")
    assert (await world.refused("ben", "argue Fine")).field == "endorse"
    for name in ("ben", "cy"):
        await world.do(name, "argue Fine --endorse yes")
    await world.do("ana", "next --without voice3")
    agreed = (await world.do("ana", "judge")).debate.synthesis
    assert (agreed.text, agreed.grade) == ("Move invoices only", "majority with dissent")


async def test_a_discussion_answers_every_question_and_keeps_no_record(world):
    debate = await world.open("--pause 0 --mode discussion")
    assert [entry.role for entry, _ in debate.said(Answer)].count("voice1") == 1
    await world.do("ben", "ask What would it cost?")
    await world.do("ben", "ask voice2 And you?")
    debate = await world.debate()
    assert (len(debate.answers), debate.questions["Q4"].text) == (7, "What would it cost?")
    assert (await world.refused("ana", "decide Redis --reason x")).code == "wrong_mode"
    assert (await world.refused("ana", "judge")).code == "wrong_phase"
    assert (await world.do("ana", "end")).debate.resolution.text == "Ended"
    assert (await world.do("ana", "record list")).records == ()


@pytest.mark.parametrize(
    "flags",
    [
        "consensus --option a --option b",
        "consensus --side 6=persona",
        "discussion --side 4=persona",
        "consensus --rounds 4",
    ],
)
async def test_what_a_mode_cannot_have_is_refused(world, flags):
    assert (await world.refused("ana", f"start Where next? --mode {flags}")).field in (
        "option",
        "side",
        "rounds",
    )


async def test_a_finished_debate_offers_the_other_modes_with_its_evidence(world):
    await world.open_copy()
    await world.do("ana", "decide accept")
    form = (await world.press("ben", world.thread()[-1], "Seek consensus")).form
    await world.entry.submit(
        world.chat.actor_in("ben", "general"), form.action, {"question": form.blanks[0].value}, event="e"
    )
    debate = await world.debate("D-2")
    assert (debate.mode, debate.question) == ("consensus", "Postgres or Redis?")
    assert "notes.md" in [item.title for item in debate.evidence.values()]
    assert (await world.refused("ana", "start More? --follows D-1", channel="secret")).code == "no_access"


async def test_a_settled_fact_is_kept_as_a_note_or_debated_anyway(world):
    grounds = [{"evidence": "E1", "quote": "Redis handled 4,800 jobs a second"}]
    world.model.script.tamper[FrameDraft] = changed(
        settled_answer="Redis is faster.", settled_grounds=grounds
    )
    await world.open()
    await world.open()
    assert not world.model.calls_for(TurnDraft)
    assert "✓ E1" in world.channel()[0].text
    await world.press("ana", world.channel()[0], "Keep as a note")
    record = (await world.do("ana", "record show DR-1")).record
    assert (record.decision.status, record.decision.text, record.vote) == ("noted", "Redis is faster.", None)
    await world.press("ana", world.channel()[1], "Debate anyway")
    assert (await world.debate("D-2")).ruling


async def test_an_answer_that_cites_nothing_settles_nothing(world):
    world.model.script.tamper[FrameDraft] = changed(settled_answer="Redis, obviously.")
    assert (await world.open()).ruling


async def test_a_round_that_the_judge_finds_empty_forces_the_closing(world):
    world.model.script.tamper[ReviewDraft] = changed(nothing_new=True)
    debate = await world.open("--pause 0 --rounds 6")
    assert [turn.phase for entry, turn in debate.turns if entry.role == "pro"] == [
        "opening",
        "rebuttal",
        "closing",
    ]


async def test_a_round_that_denies_the_last_has_added_something(world):
    await world.open("--pause 0 --rounds 8 --pro <@ben> --con <@cy>")
    said = "argue The queue that {} has run for this team since spring does {} lose jobs under load"
    for name in ("ben", "cy"):
        await world.do(name, said.format(name, ""))
    for name in ("ben", "cy"):
        await world.do(name, said.format(name, "not") + " --answer Yes")
    assert (await world.debate()).phase == "rebuttal"


async def test_code_notices_a_round_that_repeats_the_last(world):
    await world.open("--pause 0 --rounds 8 --pro <@ben> --con <@cy>")
    for answer in ("", " --answer Yes"):
        for name in ("ben", "cy"):
            await world.do(name, f"argue It is what {name} knows best{answer}")
    assert (await world.debate()).phase == "closing"
    assert any("added nothing new" in message.text for message in world.thread())


async def test_a_side_that_is_clearly_behind_gets_one_hint_in_the_open(world):
    debate = await world.open("--pause 0 --rounds 5")
    hints = [(review.round, hint.role) for _, review in debate.said(Review) for hint in review.hints]
    assert hints == [(2, "con")]
    assert sum("A hint, since this side is behind:" in message.text for message in world.thread()) == 1


@pytest.mark.parametrize("options", ["A | B | C", "A | B | C | D"])
async def test_three_and_four_options_are_ruled_on_in_every_rotation(world, options):
    debate = await world.open(f"--pause 0 --option {options}")
    assert (
        len({verdict.order[0] for verdict in debate.ruling.orders})
        == len(debate.sides)
        == options.count("|") + 1
    )
    assert sum(debate.totals.values()) == 0


async def test_a_proposal_that_is_put_again_is_graded_by_the_round_that_answered_it(world):
    await world.open(f"--pause 0 --mode consensus {VOICES}")
    for name in ("ben", "cy", "dee"):
        await world.do(name, "argue Mind the cost")
    for seat in (1, 2, 3):
        await world.do("ana", f"next --without voice{seat}")
    for name in ("ben", "cy", "dee"):
        await world.do(name, "argue Fine --endorse yes")
    assert (await world.debate()).synthesis.grade == "unanimous"
