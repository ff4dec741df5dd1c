"""A record's card, and its Details."""

from dataclasses import replace

import pytest

from bot.cards.blocks import Card
from bot.cards.record_parts import Told, plain
from bot.cards.rendering import document, reply_card
from bot.cards.thread.names import Names
from bot.cards.thread.rulings import ruling_blocks
from bot.rules.records.outcomes import watchlist
from tests.bot.operations.records.log import shown
from tests.bot.rules.records.test_summary import MADR
from tests.bot.rules.records.test_summary import record as imported
from tests.standins.chat import buttons, files, words


async def decided(world, choice="accept"):
    await world.open_copy()
    await world.do("ben", "post D-1 We already run it --for Postgres")
    await world.do("cy", 'vote D-1 reject --reason "Peaks will hurt"')
    await world.do("ana", f'decide {choice} --reason "One system less"')
    await world.do("ana", "record action DR-1 <@ben> Write the runbook")
    return await world.do("ana", "record show DR-1")


async def test_the_card_is_short_and_details_has_the_rest(world):
    result = await decided(world)
    card = reply_card(result)
    brief = words(card)
    labels = [line.partition(":")[0] for line in brief.split("\n")[1:] if not line.startswith("•")]
    assert labels[:7] == [
        "Decision",
        "Only if",
        "Why",
        "Against",
        "Instead of",
        "Approvals and objections",
        "Who stood where",
    ]
    assert "• One system less\n• “Postgres” had the better grounds" in brief
    assert "Peaks will hurt" in brief
    assert "Write the runbook" in brief
    assert "For “Postgres”: @ben" in brief
    assert "C1" not in brief
    assert len(brief.split()) < 120

    pressed = await world.entry.press(world.chat.actor_in("cy"), buttons(card)["Details"].action, event="1")
    whole = words(pressed.card)
    assert whole == words(reply_card(result, roomy=True))
    for once in ("Watchlist", "had the better grounds", "The next busy month", "We already run it"):
        assert whole.count(once) == 1, once


async def test_the_page_and_the_csv_say_every_line_that_details_says(world):
    told = Told(await decided(world))
    lines = [line for said in told.sections.values() for line in said.lines] + list(told.facts.values())
    for kind in ("html", "csv"):
        reply = await world.entry.typed(world.chat.actor_in("cy"), f"record export --format {kind}", event="")
        written = files(reply.card)[f"decision-log.{kind}"].content.decode()
        assert all(plain([span]) in written for line in lines for span in line)
        assert all(said in written for said in ("We already run it", "Peaks will hurt", "Write the runbook"))


async def test_people_vote_on_a_ruling_that_shows_all_its_conditions(world):
    await world.open_copy()
    debate = await world.debate()
    ruling = debate.ruling.model_copy(
        update={"conditions": ("Replication is on.", "A sweep finds lost jobs.")}
    )
    blocks = ruling_blocks(ruling, debate.options, Names.before(debate, debate.ballot), full=False)
    assert "Only if: Replication is on.\nOnly if: A sweep finds lost jobs." in words(Card("", tuple(blocks)))


@pytest.mark.parametrize(("choice", "shown_at_a_glance"), [("accept", True), ("Redis", False)])
async def test_a_rulings_condition_goes_wherever_its_decision_does(world, choice, shown_at_a_glance):
    condition, result = "Only if: The load stays as it is.", await decided(world, choice)
    answer = await world.do("cy", "record ask why DR-1?")
    for said in (world.channel()[0].text, words(reply_card(result)), words(reply_card(answer))):
        assert (condition in said) is shown_at_a_glance
    assert bool(document(answer)["records"][0]["conditions"]) is shown_at_a_glance
    assert words(reply_card(result, roomy=True)).count(condition) == 1


async def test_the_reasons_of_a_ruling_that_was_not_followed_speak_against_the_decision(world):
    brief = words(reply_card(await decided(world, "Redis")))
    assert "Why: One system less\nAgainst: “Postgres” had the better grounds" in brief
    assert "The judge ruled for “Postgres”" in brief


async def test_the_chosen_options_claims_come_first_and_a_conceded_one_is_not_watched(world):
    result = await decided(world, "Redis")
    record = result.record
    ours, theirs = (next(s for s in record.standings if s.role == role) for role in ("con", "pro"))
    reason = record.ruling.reasons[0].model_copy(update={"claims": (theirs.claim, ours.claim)})
    claims = [
        c.model_copy(update={"trigger": f"Sign {c.id}", "assumptions": ("Load stays",)})
        for c in record.claims
    ]
    ruling = record.ruling.model_copy(update={"reasons": (reason,)})
    record = record.model_copy(update={"ruling": ruling, "claims": tuple(claims)})
    whole = words(reply_card(replace(result, record=record), roomy=True))
    assert f"Claims that the ruling cites:\n{ours.claim} " in whole
    assert whole.count("Load stays") == 1
    assert next(watch.claim for watch in watchlist(record) if watch.claim) == ours.claim

    conceded = ours.model_copy(update={"defences": ("R9",), "conceded_by": ("R9",)})
    record = record.model_copy(update={"standings": (conceded, theirs)})
    watched = {watch["claim"] for watch in document(replace(result, record=record))["watchlist"]}
    assert theirs.claim in watched
    assert ours.claim not in watched


async def test_a_logged_record_shows_its_own_words_and_no_debate(world):
    await world.do("ana", 'record add Drop __init__ files --reason "No <b>need</b>" --date 2024-05-06')
    byline = "Decided on 2024-05-06 · recorded by @ana"
    assert (
        await shown(world, "record show DR-1")
        == f"DR-001 · Drop __init__ files\nWhy: No <b>need</b>\n{byline}"
    )
    whole = await shown(world, "record show DR-1 --details")
    assert not any(word in whole.casefold() for word in ("debate", "ruling", "vote", "judge"))


async def test_a_superseded_record_leads_to_the_one_in_force(world):
    for line in ("add One", "add Two", "add Three", "supersede DR-1 DR-2", "supersede DR-2 DR-3"):
        await world.do("ana", f"record {line}")
    card = reply_card(await world.do("ben", "record show DR-1"))
    assert words(card).split("\n")[1] == "⚠️ Superseded by:"
    assert "Open DR-003" in buttons(card)


async def test_an_imported_records_reasons_and_price_are_on_its_card(world):
    await world.do("ana", "record add Go")
    result = await world.do("ana", "record show DR-1")
    written = MADR.replace("* Bad, because it is slower\n", "")
    record = imported("Use Postgres", "comes out best (see below).", written, consequences="It costs more.")
    for roomy in (False, True):
        said = words(reply_card(replace(result, record=record), roomy=roomy))
        assert "Why: jobs commit with the data\nConsequences: It costs more." in said


async def test_a_record_from_a_conversation_links_to_it(world):
    await world.do("ana", "record add Go")
    result = await world.do("ana", "record show DR-1")
    record = result.record.model_copy(update={"link": "https://example.org/thread"})
    assert "https://example.org/thread" in repr(reply_card(replace(result, record=record)))
