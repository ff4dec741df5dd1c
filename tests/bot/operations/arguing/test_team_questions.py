import re

import pytest

from bot.commands.catalog.buttons import AnswerForTeam
from bot.rules.arguing.team_questions import usable
from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import FrameDraft, TeamQuestion, TurnDraft, VerdictDraft

ON_CALL = TeamQuestion(text="Has anybody on call run Redis before?", answers=("Nobody has", "Several have"))
PEAK = TeamQuestion(text="How many jobs a second come at the peak?", answers=("Under 100", "Over 100"))
THIRD = TeamQuestion(text="Is there a budget?", answers=("Yes", "No"))


async def ask(world, flags=""):
    asking = {"team_questions": (ON_CALL, PEAK, THIRD)}
    world.model.script.tamper = {FrameDraft: lambda draft: draft.model_copy(update=asking)}
    await world.do("ana", f"start Postgres or Redis? --depth quick {flags}")
    return world.channel()[0]


def asked(world):
    return re.findall("Question for the team: (.*)", world.channel()[0].text)


async def test_an_answer_by_button_becomes_evidence_for_the_sides_and_the_judge(world):
    card = await ask(world)
    assert asked(world) == [ON_CALL.text, PEAK.text]
    await world.press("ben", card, "Nobody has")
    assert asked(world) == [PEAK.text]

    await world.do("ana", "next D-1")
    for call in world.model.calls_for(TurnDraft):
        assert call.data["evidence"][0]["passages"][0].endswith(f"{ON_CALL.text} Nobody has")
        assert 'titled "The team\'s answer"' in call.prompt.task
        assert call.data["assignment"]["team_has_not_said"] == [PEAK.text]
    assert world.model.calls_for(VerdictDraft)[0].data["team_has_not_said"] == [PEAK.text]
    (source,) = world.model.calls_for(VerdictDraft)[0].data["sources"]
    assert source == {"id": "E1", "title": f"The team's answer: {ON_CALL.text} Nobody has", "tier": 1}


async def test_evidence_that_comes_after_a_question_may_answer_it(world):
    assert "Skip a question" not in (await ask(world)).text
    await world.do("ben", "evidence D-1 Nobody on call has run Redis before.")
    assert "Skip a question that the evidence already answers." in world.channel()[0].text

    await world.do("ana", "next D-1")
    turn, verdict = (world.model.calls_for(draft)[0].text for draft in (TurnDraft, VerdictDraft))
    assert "If something that you are shown answers one, use that." in turn
    assert "something that you are shown may answer one" in verdict
    assert "The team's answer" not in turn


async def test_unanswered_questions_hold_up_neither_the_debate_nor_the_decision(world):
    await ask(world, "--pause 0")
    debate = await world.debate()
    assert (debate.ruling.winner, debate.open_questions) == ("pro", ())
    assert asked(world) == []
    assert (await world.do("ana", "decide accept")).debate.resolution.record == "DR-001"


async def test_a_question_is_answered_once_until_the_answer_is_withdrawn(world):
    async def answer(name, number, choice):
        command = AnswerForTeam(topic="D-1", question=f"T{number}", choice=choice)
        await world.dispatcher.dispatch(world.chat.actor_in(name, "general"), command, None)

    await ask(world)
    await answer("ben", 1, 1)
    for number, choice, words in ((1, 2, "answered, as E1"), (3, 1, "no such"), (2, 0, "no such")):
        with pytest.raises(Refusal, match=words):
            await answer("cy", number, choice)
    await world.do("ben", "evidence D-1 --withdraw E1")
    await world.press("cy", world.channel()[0], "Several have")
    (item,) = (await world.debate()).usable_evidence.values()
    assert item.title.endswith("Several have")


async def test_an_answer_can_be_typed_in_the_teams_own_words(world):
    await ask(world)
    await world.do("ben", "answer t2 About 40, but twice that in the week before the year ends.")
    assert asked(world) == [ON_CALL.text]
    await world.do("ana", "next D-1")
    (item,) = world.model.calls_for(TurnDraft)[0].data["evidence"]
    assert item["passages"][0].endswith("About 40, but twice that in the week before the year ends.")


async def test_a_side_cannot_prove_its_own_case_with_a_button(world):
    await world.press("ben", await ask(world, "--pro <@ben>"), "Nobody has")
    assert (await world.debate()).evidence["E1"].tier == 4


@pytest.mark.parametrize(
    ("text", "answers"),
    [("", "ab"), ("Why?" * 60, "ab"), ("Why?", "aa"), ("Why?", "abcde"), ("Why?", ["a", "b" * 41])],
    ids=["empty", "long", "one answer", "five answers", "long answer"],
)
def test_a_question_that_does_not_fit_a_card_is_dropped(text, answers):
    assert usable([TeamQuestion(text=text, answers=list(answers)), PEAK, PEAK]) == (PEAK,)
