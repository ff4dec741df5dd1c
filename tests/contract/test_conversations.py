"""From a conversation to a debate, a vote or a record, on each platform."""

import pytest

from bot.ports.models import ModelError
from bot.rules.arguing.conversations import ConversationRead, PositionRead
from bot.rules.topic.drafts import ReviewDraft, TurnDraft, VerdictDraft
from bot.rules.topic.policy import Policy
from bot.runtime import conversations
from tests.contract.discord_stage import DiscordStage
from tests.contract.scenes import FILES, all_text, offering, saying, through_form
from tests.standins.small_model import ScriptedSmallModel

BEN = "I want Postgres, since it never paged me during a whole quarter on call."
CY = "I want Redis, because the sales launch will triple our load."
TALK = [
    ("adm", "We have to pick a store for the job queue this week."),
    ("ben", BEN),
    ("cy", "I want Postgres too."),
    ("adm", "Here is the trial that ben ran over the weekend.", FILES),
    ("cy", f"Having read that, I have changed my mind. {CY}"),
]


async def talk(stage, lines=TALK):
    if isinstance(stage, DiscordStage):
        stage.discord.switch_message_content(on=True)
    await stage.restart()
    return await stage.converse(lines)


async def ask(stage, name="ana", words="help us decide"):
    return await stage.say(name, words, in_dm=False)


def status(stage):
    return saying(stage.thread(), "Conductor:")


@pytest.mark.quick_on_both
async def test_a_mention_and_one_click_make_a_running_debate(stage):
    stage.policy = Policy(depth="quick")
    await talk(stage)
    draft = await ask(stage)
    for shown in ("Postgres or Redis?", BEN, CY, "No position read: @adm", "No invoice job", "notes.md"):
        assert shown in draft.text
    assert f"1. Postgres\n• @ben: “{BEN}”" in draft.text
    assert "Postgres too" not in draft.text
    assert not stage.thread()
    assert not stage.pinged()

    assert "Opened D-1" in (await stage.press("ana", draft, "Debate it")).text
    assert not stage.channel()
    assert "Ruling" in status(stage).text
    assert f"For “Redis”, as Moot reads it:\n• @cy: “{CY}”" in status(stage).text
    assert "notes.md" in status(stage).text
    assert {"adm", "ben", "cy"} <= stage.pinged()
    assert all_text(stage.thread()).count("was made from a conversation") == 1

    briefs = {call.text.rpartition("your_backers_said")[2] for call in stage.model.calls_for(TurnDraft)}
    assert {(BEN in brief, CY in brief) for brief in briefs} == {(True, False), (False, True)}
    assert all("You speak for them" in call.text for call in stage.model.calls_for(TurnDraft))
    for call in stage.model.calls_for(VerdictDraft) + stage.model.calls_for(ReviewDraft):
        assert "the trial that [name] ran" in call.text
        assert not {"ben", "cy", "adm"} & set(call.text.replace('"', " ").split())

    assert "was used" in (await stage.press("ana", draft, "Debate it")).text


async def test_one_click_opens_a_vote_in_which_no_position_counts(stage):
    await talk(stage)
    await stage.press("ana", await ask(stage), "Vote now")
    [ballot] = [message for message in stage.thread() if message.reactions]
    await stage.react("ben", ballot, ballot.reactions[1])
    tally = await stage.context.read(1, lambda scope: scope.debate.tally.counts)
    assert sum(tally.values()) == 1
    assert saying(stage.thread(), "was made from a conversation").buttons == ["Remove my line"]
    assert "press “Remove my line”" in status(stage).text  # A vote has no “I back”.
    assert len(stage.model.calls) == 1


async def test_people_correct_their_own_line(stage):
    await talk(stage)
    await stage.press("ana", await ask(stage), "Debate it")
    told = saying(stage.thread(), "was made from a conversation")
    await stage.press("ben", told, "Remove my line")
    await stage.press("cy", told, "I back Postgres")
    assert "🟢 For “Postgres”:\n• @cy\n" in status(stage).text
    assert "@ben" not in status(stage).text


async def test_the_menu_gives_the_same_draft_and_only_its_asker_can_use_it(stage):
    messages = await talk(stage)
    for message in (messages[0], messages[2]):
        draft = await stage.menu("ana", message, "Debate this")
        assert "from 5 messages" in draft.text
    rival = await stage.menu("ben", messages[1], "Debate this")
    assert "was used" in (await stage.press("ben", draft, "Debate it")).text
    await stage.press("ana", draft, "Debate it")
    assert "already open" in (await stage.press("ben", rival, "Debate it")).text


async def test_words_that_are_not_the_persons_own_are_not_shown(stage):
    claims = (PositionRead(message=2, quote=CY, option=2), PositionRead(message=1, quote="Redis!", option=2))
    stage.model.script.tamper[ConversationRead] = lambda read: read.model_copy(update={"positions": claims})
    await talk(stage)
    draft = await ask(stage)
    assert "as Moot reads it" not in draft.text
    assert "In it: @adm, @ben, @cy" in draft.text


async def test_the_draft_is_edited_first(stage):
    await talk(stage)
    first = await ask(stage)
    form = await stage.press("ana", first, "Edit")
    assert form.blanks["option"] == "Postgres\nRedis"
    ben = stage.mention("ben").strip("<@>")
    changes = {"question": "Which store?", "option": "Postgres\nRedis\nSQS", "leave_out": ben}
    draft = await stage.submit("ana", form, changes)
    assert BEN not in draft.text
    assert "was used or edited" in (await stage.press("ana", first, "Debate it")).text
    await stage.press("ana", draft, "Debate it")
    assert all(shown in status(stage).text for shown in ("Which store?", "SQS", CY))
    assert BEN not in status(stage).text


async def test_what_is_deleted_before_or_after_the_click_is_not_kept(stage):
    messages = await talk(stage)
    draft = await ask(stage)
    await stage.delete("ben", messages[1])
    assert "never paged" not in await stage.dump()
    await stage.press("ana", draft, "Debate it")
    assert "never paged" not in await stage.dump()

    await stage.restart()  # Catching up must not take the conversation for deleted.
    assert CY in status(stage).text
    assert "pick a store" in await stage.dump()
    await stage.delete("cy", messages[4])
    assert "triple our load" not in await stage.dump() + all_text(stage.thread())

    await stage.stop()
    await stage.delete("adm", messages[3])
    await stage.start()
    await stage.settle()
    assert "over the weekend" not in await stage.dump()


async def test_forget_reaches_a_draft_and_its_debate_and_is_not_undone_by_a_new_draft(stage):
    await talk(stage)
    old = await ask(stage)
    await stage.advance(minutes=1)
    await stage.command("adm", f"admin forget {stage.mention('ben')} --confirm")
    assert "never paged" not in await stage.dump()
    assert "was used" in (await stage.press("ana", old, "Debate it")).text

    await stage.press("ana", await ask(stage), "Debate it")
    assert "never paged" not in await stage.dump()
    assert "triple our load" in await stage.dump()
    await stage.command("adm", f"admin forget {stage.mention('cy')} --confirm")
    assert "triple our load" not in await stage.dump() + all_text(stage.thread())


async def test_a_settled_conversation_is_recorded_with_one_click(stage):
    messages = await talk(stage, [*TALK, ("adm", "Decided: Postgres.")])
    draft = await stage.menu("ana", messages[-1], "Record it")
    assert draft.buttons[0] == "Record it"
    assert "It reads as decided: Postgres\nOne store is less to run." in draft.text
    assert "Recorded as DR-001" in (await stage.press("ana", draft, "Record it")).text
    record = (await stage.command("ben", "record show DR-001")).text
    assert all(shown in record for shown in ("Postgres or Redis?", "One store is less to run."))
    assert "never paged" not in await stage.dump()
    assert "'link': 'http" in await stage.dump()


async def test_recording_an_open_conversation_asks_what_was_decided(stage):
    await talk(stage)
    draft = await ask(stage)
    await through_form(stage, "ana", draft, "Record it", {"picked": "2", "reason": "The launch."})
    assert "Redis" in saying([await stage.command("ben", "record show DR-001")], "The launch.").text


async def test_with_no_model_the_asker_types_the_rest(stage):
    stage.model = None
    await talk(stage)
    draft = await ask(stage)
    assert "No positions were read" in draft.text
    assert "In it: @adm, @ben, @cy" in draft.text
    typed = {"question": "Which store?", "option": "Postgres\nRedis"}
    assert "Opened D-1" in (await through_form(stage, "ana", draft, "Debate it", typed)).text
    assert BEN in (await stage.command("ana", "read D-1")).text


async def test_a_small_model_reads_no_positions_and_argues_from_the_conversation(stage):
    stage.model = ScriptedSmallModel()
    await talk(stage, [TALK[0], ("ben", "Redis lost 312 invoice jobs in March.")])
    draft = await ask(stage, words="Postgres or Redis?")
    assert "No positions were read" in draft.text
    await stage.press("ana", draft, "Debate it")
    assert "Redis lost 312 invoice jobs in March." in all_text(stage.thread())
    await stage.command("adm", f"admin forget {stage.mention('ben')} --confirm")
    assert "312 invoice" not in await stage.dump()


async def test_reading_counts_against_the_caps(stage):
    stage.policy = Policy(daily_dollars=0.02, starts_per_hour=1)
    await talk(stage)
    assert BEN in (await ask(stage)).text
    assert "1 conversation read in an hour" in (await ask(stage)).text
    assert BEN in (await ask(stage, "ben")).text
    assert "cap of $0.02 a day" in (await ask(stage, "cy")).text
    assert len(stage.model.calls) == 2


async def test_a_model_that_fails_still_leaves_a_draft(stage):
    def fail(_):
        raise ModelError("The model is down.", transient=True)

    stage.model.script.tamper[ConversationRead] = fail
    await talk(stage)
    draft = await ask(stage)
    assert "No positions were read. The model is down." in draft.text
    assert offering([draft], "Debate it")


async def test_a_long_thread_of_many_people_is_cut_and_says_so(stage, monkeypatch):
    monkeypatch.setattr(conversations, "MAX_MESSAGES", 26)
    people = [f"person{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    for name in people:
        stage.add_person(name)
    long = f"I want Redis{', and <b>truly</b> @everyone & *all*' * 14}."
    await talk(stage, [TALK[0], *((name, long) for name in people)])
    draft = await ask(stage)
    assert "Of 27 messages, Moot took the first and the latest 25." in draft.text
    assert (draft.text.count("• @person"), draft.text.count("as Moot reads it")) == (25, 1)
    assert "@persona " not in draft.text
    assert "leave_out" in (await stage.press("ana", draft, "Edit")).blanks
    await stage.press("ana", draft, "Debate it")
    assert "everyone" not in stage.pinged()


async def test_thanks_and_commands_read_nothing(stage):
    await talk(stage)
    for words in ("thanks!", "help", "help record add", "list", "why did we pick Redis?"):
        assert "this draft" not in (await ask(stage, words=words)).text
    assert not stage.model.calls


async def test_discord_without_message_content_says_what_it_took(sqlite_url):
    async with DiscordStage(sqlite_url) as stage:
        messages = await stage.converse(TALK)
        assert "only the messages that mention it" in (await ask(stage)).text
        regretted = await stage.menu("ana", messages[4], "Debate this")
        await stage.delete("cy", messages[4])
        assert "triple our load" not in await stage.dump()
        await stage.press("ana", regretted, "Vote now")
        await stage.command("ana", "end D-1 --reason Withdrawn")

        draft = await stage.menu("ana", messages[1], "Debate this")
        assert "only the chosen message" in draft.text
        await stage.press("ana", draft, "Debate it")
        await stage.restart()
        assert BEN in status(stage).text
        assert "triple our load" not in await stage.dump()


async def test_a_chosen_position_is_set_apart_from_those_that_are_only_read(stage):
    await talk(stage)
    form = await stage.press("ana", await ask(stage), "Edit")
    draft = await stage.submit("ana", form, {"option": "Postgres\nRedis\nKeep both"})
    await stage.press("ana", draft, "Debate it")
    await stage.press("adm", status(stage), "I back “Redis”")
    assert f"For “Redis”:\n• @adm\nAnd, as Moot reads it:\n• @cy: “{CY}”" in status(stage).text


async def test_a_small_models_judge_sees_no_name_from_the_conversation(stage):
    stage.model, stage.policy = ScriptedSmallModel(), Policy(depth="quick")
    await talk(stage, [*TALK[:2], ("cy", "Redis lost 312 invoice jobs while ben was on call.")])
    await stage.press("ana", await ask(stage, words="Postgres or Redis?"), "Debate it")
    assert "while ben was on call" in all_text(stage.thread())
    judging = [call for call in stage.model.calls if call.endswith(("case is Side", "This argument is"))]
    assert any("while [name] was on call" in call for call in judging)
    assert not any("while ben" in call for call in judging)
