"""The main course, and the conductor's steering."""

import pytest

from bot.rules.topic.drafts import TurnDraft, VerdictDraft
from bot.rules.topic.transcript import Review, Turn
from storage.tables.topics import ViewRow
from storage.vocabulary import Cause, Phase, State

PEOPLE = "--pro <@ben> --con <@cy>"


def phases(debate):
    return [turn.phase for entry, turn in debate.turns if entry.role == "pro"]


@pytest.mark.parametrize(
    ("flags", "rounds"),
    [
        ("--depth quick", "opening"),
        ("--rounds 2", "opening closing"),
        ("", "opening rebuttal closing"),
        ("--depth deep", "opening rebuttal rebuttal rebuttal closing"),
    ],
)
async def test_each_round_is_argued_and_reviewed_to_a_sum_of_zero(world, flags, rounds):
    debate = await world.open(f"{flags} --pause 0")
    reviews = [review for _, review in debate.said(Review)]
    assert phases(debate) == rounds.split()
    assert [sum(score.change for score in review.scores) for review in reviews] == [0] * len(rounds.split())
    assert [bool(review.points) for review in reviews] == [True] * (len(reviews) - 1) + [False]
    assert debate.totals["pro"] == -debate.totals["con"] > 0
    assert (debate.phase, debate.ruling.winner) == (Phase.VOTE, "pro")


@pytest.mark.parametrize("options", ["Redis|Kafka|Postgres", "Redis|SQS|Postgres|Kafka"])
async def test_every_side_is_shown_first_in_one_view(world, options):
    debate = await world.open(f"--option {options} --rounds 2 --pause 0")
    assert [verdict.order[0] for verdict in debate.ruling.orders] == [side.name for side in debate.sides]
    assert len({view.sha256 for view in await world.rows(ViewRow)}) == len(options.split("|"))
    assert debate.role(debate.ruling.winner).option == "Kafka"
    assert sum(debate.totals.values()) == 0


async def test_a_judge_that_prefers_the_first_position_yields_a_stalemate(world):
    world.model.script.first_position = True
    debate = await world.open("--rounds 1 --pause 0")
    assert (debate.phase, debate.ruling.winner) == (Phase.STALEMATE, None)
    world.model.script.first_position = False
    await world.press("ana", world.dms("ana")[-1], "Add a round")
    debate = await world.debate()
    assert (phases(debate), debate.ruling.winner, debate.escalations) == (["opening", "rebuttal"], "pro", ())


async def test_personas_write_at_the_same_time(any_world):
    await any_world.open_copy("--rounds 1")
    any_world.model.gate.clear()
    await any_world.do("ana", "next")
    await any_world.model.called(2, TurnDraft)
    any_world.model.gate.set()
    await any_world.settle()
    assert (await any_world.debate()).phase is Phase.VOTE


async def test_a_turn_is_hidden_and_has_no_id_until_every_side_is_in(world):
    await world.open(f"{PEOPLE} --rounds 1 --pause 0")
    assert (await world.do("cy", "argue Zebras prefer it.")).moves[0].id == ""
    assert not (await world.do("ben", "search zebras")).hits
    assert "Zebras" not in repr(await world.do("ana", "read")) + repr(world.chat.messages)
    debate = (await world.do("ben", "argue Simpler.")).debate
    assert {key: claim.role for key, claim in debate.claims.items()} == {"C1": "pro", "C2": "con"}


async def test_the_judge_sees_no_names(world):
    await world.open_copy("--pro <@ben> --rounds 1 --pause 0")
    await world.do("ben", "argue Ben and Ana both want it.")
    seen = " ".join(call.text for call in world.model.calls_for(VerdictDraft))
    assert "both want it" in seen
    assert "Ben " not in seen
    assert (await world.debate()).role("con").holder.name not in seen


async def test_pauses_end_by_themselves_but_setup_waits_for_start(world):
    await world.open_copy("")
    await world.advance(hours=1)
    await world.press("ana", world.channel()[0], "Start")
    cross = Phase.CROSS_EXAMINATION
    for seconds, phase in [(19, Phase.PAUSE), (1, cross), (179, cross), (1, Phase.VOTE)]:
        await world.advance(seconds=seconds)
        assert (await world.debate()).phase is phase


async def test_a_held_pause_waits_and_escalates_after_a_day(world):
    await world.open_copy("")
    await world.do("ana", "next")
    await world.press("ana", world.channel()[0], "Hold")
    await world.advance(hours=24)
    debate = await world.debate()
    assert (debate.phase, debate.escalations[0].cause) == (Phase.PAUSE, Cause.WAITING)
    await world.press("ana", world.dms("ana")[-1], "Continue")
    debate = await world.debate()
    assert (debate.phase, debate.escalations) == (Phase.CROSS_EXAMINATION, ())


async def test_a_button_from_an_older_revision_does_nothing(world):
    await world.open_copy("--pause manual")
    await world.do("ana", "next")
    action, ana = world.channel()[0].buttons["Continue"].action, world.chat.actor_in("ana", "general")
    assert (await world.entry.press(ana, action, event="1")).refusal is None
    await world.settle()
    assert (await world.entry.press(ana, action, event="2")).refusal.code == "stale"
    assert (await world.debate()).course.round == 2


async def test_a_jump_needs_a_whole_round_and_leaves_a_half_round_unjudged(world):
    await world.open_copy("--pro <@ben> --pause 0")
    assert (await world.refused("ana", "judge")).code == "wrong_phase"
    await world.do("ben", "argue Simpler.")
    await world.do("ana", "judge")
    debate = await world.debate()
    assert [entry.judged for entry, _ in debate.said(Turn)] == [True, True, False]
    assert debate.phase is Phase.VOTE
    assert not (await world.do("cy", "post Too late?")).entry.judged


async def test_a_redirect_reaches_the_sides_and_added_rounds_come_before_the_closing(world):
    await world.open("--rounds 2 --pause manual")
    await world.do("ana", "next")
    assert (await world.refused("ana", "next --rounds 9")).code == "too_many_rounds"
    await world.do("ana", 'next --rounds 1 --note "Talk about zebras."')
    assert all("Talk about zebras." in call.text for call in world.model.calls_for(TurnDraft)[2:4])
    await world.do("ana", "next")
    assert phases(await world.debate()) == ["opening", "rebuttal", "closing"]


@pytest.mark.parametrize(
    "line", ["next", "pause", "judge", "decide pro", "end", "admin compact", "role add qa"]
)
async def test_only_the_conductor_steers(world, line):
    await world.open_copy("")
    assert (await world.refused("ben", line)).code == "not_bound"


async def test_people_with_no_judge_go_straight_to_a_vote_by_option(world):
    await world.people_alone()
    await world.open(f"{PEOPLE} --rounds 1 --pause 0")
    await world.do("ben", "argue Simpler.")
    await world.do("cy", "argue Faster.")
    await world.react("di", world.ballot(), "2️⃣")
    await world.advance(hours=24)
    await world.press("ana", world.dms("ana")[-1], "Confirm")
    record = (await world.do("di", "record show D-1")).record
    assert (record.ruling, record.decision.text, record.spend.calls) == (None, "No", 0)


async def test_a_person_may_review_and_rules_once_and_not_blind(world):
    await world.people_alone()
    await world.open(f"{PEOPLE} --judge <@di> --rounds 2 --pause 0")
    await world.do("ben", "argue Simpler.")
    await world.do("cy", "argue Faster.")
    await world.do("di", 'judge --summary Close. --point "pro=How simple?"')
    assert (await world.refused("ben", "argue Move.")).code == "skipped_point"
    await world.do("ben", 'argue Move. --answer "P1=One store."')
    await world.do("cy", "argue Stay.")
    assert (await world.refused("ana", "judge pro --reason Mine.")).code == "not_bound"
    assert (await world.refused("di", "judge pro")).code == "reason_needed"
    ruling = (await world.do("di", "judge No --reason Speed.")).debate.ruling
    assert (ruling.winner, ruling.blind, ruling.confidence) == ("con", False, None)
    assert (await world.refused("di", "judge pro --reason Sorry.")).code == "wrong_phase"


async def test_in_a_stalemate_each_side_has_one_dissent_which_the_record_keeps(world):
    world.model.script.abstains = True
    await world.open("--pro <@ben> --rounds 1 --pause 0")
    await world.do("ben", "argue Simpler.")
    await world.do("ben", "argue I still object.")
    assert (await world.refused("ben", "argue And again.")).code == "already_argued"
    await world.do("ana", "decide con")
    assert [d.text for d in (await world.do("ana", "record show D-1")).record.dissents] == ["I still object."]


async def test_ending_asks_how_and_abandoning_needs_a_reason(world):
    await world.open_copy(f"{PEOPLE} --pause 0")
    assert (await world.do("ana", "*exit")).debate.is_open
    assert (await world.refused("ana", "end --abandon")).code == "reason_needed"
    debate = (await world.do("ana", "end --abandon --reason Overtaken.")).debate
    assert (debate.course.state, debate.resolution.record) == (State.RESOLVED, None)
    assert (await world.refused("ben", "argue D-1 Simpler.")).code == "wrong_phase"


@pytest.mark.parametrize("line", ["decide pro", "end --abandon --reason Overtaken."])
async def test_no_route_resolves_a_topic_with_an_open_question(world, line):
    await world.open_copy(f"{PEOPLE} --pause 0")
    await world.do("di", "ask pro Who pays?")
    refusal = await world.refused("ana", line)
    assert (refusal.code, "Q1" in refusal.message) == ("open_questions", True)
    assert (await world.do("ana", f"{line} --defer")).debate.answers["Q1"].deferred


async def test_only_the_role_that_was_asked_answers_and_the_record_lists_a_deferral(world):
    await world.open_copy(f"{PEOPLE} --pause 0")
    await world.do("di", "ask pro Who pays?")
    assert (await world.refused("cy", "answer Q1 We do.")).code == "not_bound"
    await world.do("ben", "answer Q1 [DEFERRED: after the budget]")
    await world.do("ana", "decide pro")
    assert (await world.do("di", "record show D-1")).record.deferred[0].text == "Q1 Who pays?"


async def test_cross_examination_does_not_end_before_personas_have_answered(world):
    await world.open("--rounds 2")
    await world.do("ana", "next")
    world.model.gate.clear()
    await world.do("di", "ask con Who pays?")
    assert (await world.do("ana", "next")).debate.phase is Phase.CROSS_EXAMINATION
    world.model.gate.set()
    await world.settle()
    debate = await world.debate()
    assert (debate.phase, debate.open_questions) == (Phase.VOTE, ())
