"""Whole threads, as somebody reads them who looks nothing up."""

import re

from bot.cards.blocks import Card
from bot.cards.rendering import document, reply_card
from bot.cards.thread.names import Names
from bot.cards.thread.rulings import ruling_blocks
from bot.rules.topic.drafts import TurnDraft
from tests.argued import Argued, record_of
from tests.standins.chat import words

LONG_QUESTION = (
    "Our invoices were late twice this spring, and the people on call have asked for something simpler. "
    "Which queue should hold the jobs from now on?"
)
STEP = "Cheapest way to settle it: Log a week's upkeep; under an hour favours the simpler option."


async def test_a_thread_has_no_cut_sentence_no_role_name_and_no_id_to_look_up(world):
    await world.open('--option "Postgres | Redis | Kafka" --pause 0', question=LONG_QUESTION)
    await world.do("ben", "ask side3 What about C1?")
    await world.do("ana", "decide accept")
    messages = [*world.channel(), *world.thread(), *world.dms("ana")]
    record = words(reply_card(await world.do("ben", "record show DR-001")))

    for text in (record, *(f"{message.card.summary}\n{message.text}" for message in messages)):
        assert not re.search(r"…|\b(pro|con|side3)\b", text), text
    thread = "\n".join(message.text for message in world.thread())
    assert not re.search(r"(?<!^)\b[CARP]\d", thread, re.MULTILINE)
    assert "asks “Kafka” (Q1): What about “Better cost”?" in thread
    assert "(Kafka) answers Q1, “What about “Better cost”?”" in thread


async def test_a_notification_says_what_happened(world):
    await world.open_copy("--depth quick --pause 0")
    await world.do("ben", "post I agree. Let us move.")
    await world.do("ana", "decide accept")
    assert [message.card.summary.split(", ")[0] for message in world.thread()] == [
        "D-1 · Ana added evidence: notes.md",
        "D-1 · The debate begins: Postgres or Redis?",
        "D-1 · Opening for Postgres: Postgres does better on cost",
        "D-1 · Opening for Redis: Redis does better on latency",
        "D-1 · The judge ruled for Postgres: “Postgres” had the better grounds",
        "D-1 · Ben posts: I agree.",
        "D-1 · Decided: Postgres",
    ]


async def test_a_stalemate_says_what_keeps_it_open_and_how_to_settle_it(world):
    world.model.script.abstains = "evidence_missing"
    await world.open("--depth quick --pause 0")
    await world.do("ana", "decide 2 --reason Time is short.")
    shown = await world.do("ben", "record show DR-001 --details")

    why = "Both cases rest on upkeep, which nobody has measured."
    for text in (world.ballot().text, words(reply_card(shown))):
        assert f"What keeps it open\n• {why}" in text
        assert f"Missing facts\n• The cost of a year's upkeep.\n{STEP}" in text
        assert text.count(why) == 1
        assert "nothing" not in text
    ruling = document(shown)["ruling"]
    assert [reason["text"] for reason in ruling["reasons"]] == [why]
    assert ruling["cheapest_step"] in STEP
    assert ruling["cheapest_step"]


async def test_where_the_orders_disagree_each_option_keeps_its_best_reason(world):
    world.model.script.first_position = True
    ruling = (await world.open("--depth quick --pause 0")).ruling
    text = world.ballot().text
    assert "the result changed with the reading order" in text
    assert "• For 🟢 Postgres: “Postgres” had the better grounds" in text
    assert "• For 🔴 Redis: “Redis” had the better grounds" in text
    assert STEP in text
    assert STEP in world.dms("ana")[-1].text

    released = ruling.model_copy(update={"reasons": (), "cheapest_step": ""})
    blocks = ruling_blocks(released, {"pro": "Postgres", "con": "Redis"}, Names(), full=False)
    assert "• For Redis: “Redis” had the better grounds" in words(Card("", tuple(blocks)))


def test_a_concession_is_not_called_a_defence():
    argued = Argued().claim("pro", title="Cheap").review().defend("pro", "C1")
    debate = argued.defend("pro", "C1", how="concede_and_pivot").review().debate
    for names in (Names.of_all(debate), Names.of_record(record_of(debate, "con"))):
        assert (names.of("R1"), names.of("R2")) == ("the defence of “Cheap”", "the concession of “Cheap”")


async def test_a_record_gives_the_fate_of_each_claim_that_the_ruling_cites(world):
    await world.open_copy("--depth quick --pause 0")
    await world.do("ana", "decide accept")
    assert "Argued for Postgres · untested" in words(
        reply_card(await world.do("ben", "record show DR-001 --details"))
    )


def saying(*claims):
    """Change each turn's last move, with the next of `claims` for each round."""

    def change(draft):
        round_number = bool(draft.attacks) + bool(draft.last_case)
        if draft.last_case:
            return draft.model_copy(update={"last_case": claims[round_number]})
        argument = draft.arguments[-1].model_copy(update={"claim": claims[round_number]})
        return draft.model_copy(update={"arguments": (*draft.arguments[:-1], argument)})

    return {TurnDraft: change}


async def test_only_figures_that_come_from_nowhere_are_flagged(world):
    world.model.script.tamper = saying(
        "The gap is 1,500 − 900 = 600 jobs a second.", "It serves 77 teams.", "It lacks 600, and lost 312."
    )
    await world.open()
    flagged = re.findall("Not in the sources: (.*)", "\n".join(message.text for message in world.thread()))
    assert flagged == ["77", "77"]


async def test_no_figure_is_flagged_in_a_debate_without_sources(world):
    world.model.script.tamper = saying("It serves 77 teams.")
    await world.do("ana", "start Postgres or Redis? --depth quick --pause 0")
    thread = "\n".join(message.text for message in world.thread())
    assert "77 teams" in thread
    assert "Not in the sources" not in thread


async def test_a_persons_claim_is_erased_wherever_it_was_named(world):
    await world.open("--pro <@ben> --rounds 2 --pause 0")
    await world.do("ben", "argue Zebras keep it simple")
    await world.do("ben", 'argue Stay. --answer "P1=Yes."')
    assert any("“Zebras keep it simple” does not follow" in message.text for message in world.thread())
    await world.do("adm", "admin forget <@ben> --confirm")
    assert not [m.text for m in world.chat.messages if "Zebras" in m.card.summary + m.text]


async def test_a_question_reads_plainly_from_asking_to_deferring(world):
    await world.do("ana", "start Where do we meet? --mode vote --option Oslo | Rome")
    await world.do("ben", "ask conductor What is the budget?")
    assert world.thread()[-1].text == "@ben asks conductor (Q1): What is the budget?"
    [dm] = world.dms("ana")
    assert dm.text.endswith("@ben asks you (Q1):\nWhat is the budget?")
    assert "Answer" in dm.buttons

    await world.do("ana", "decide D-1 Oslo --defer")
    assert "Answer" not in world.dms("ana")[0].buttons
    assert world.thread()[-2].text == (
        "@ana (conductor) defers Q1, “What is the budget?”\nthe decision was made without an answer"
    )


async def test_cross_examination_is_explained_and_says_what_it_still_waits_for(world):
    await world.open("--rounds 2")
    await world.do("ana", "next")
    assert "Cross-examination: anybody can ask" in world.thread()[-1].text
    world.model.gate.clear()
    assert (await world.do("ben", "ask con Why?")).message == "Asked “Redis” in D-1, as Q1."
    await world.press("ana", world.channel()[0], "Continue")
    assert "continues after the answer to Q1" in world.channel()[0].text
    assert "Continue" not in world.channel()[0].buttons
    world.model.gate.set()
    await world.settle()
    assert not [post for post in world.thread() if "anybody can ask" in post.text]


async def test_only_the_call_for_a_turn_says_that_it_can_be_written_in_the_dm(world):
    await world.open("--pro <@ben> --judge <@cy> --rounds 1 --pause 0")
    assert "write it in this DM" in world.dms("ben")[-1].text
    await world.do("ben", "argue It is simpler.")
    assert "Your ruling" in world.dms("cy")[-1].text
    assert "this DM" not in world.dms("cy")[-1].text
