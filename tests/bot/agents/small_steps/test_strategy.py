import pytest

from bot.agents.small_steps import SmallSteps
from bot.ports.models import ModelError
from bot.rules.arguing.turns import check_statement
from bot.rules.course.briefs import FrameBrief
from bot.rules.judging.rulings import confidence_word
from bot.rules.topic.drafts import Outcome
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import Question
from tests.bot.agents.small_steps.hearing import Hearing
from tests.standins.small_model import ScriptedSmallModel

QUESTION = "Where should the job queue live?"
OPTIONS = ("Redis", "Postgres", "SQS", "Kafka")
FOR_REDIS = ("In the trial Redis was faster at every load.", "Under load, Postgres slowed checkout by 40%.")
FOR_POSTGRES = ("In March our Redis lost 312 invoices.", "One transaction in Postgres saves order and job.")
NEUTRAL = "The meeting took place in the Leeds office."
DOCUMENTS = (f"{FOR_REDIS[0]} {FOR_POSTGRES[0]}", f"{NEUTRAL} {FOR_REDIS[1]} {FOR_POSTGRES[1]}")


def hearing(*, sides=2, documents=DOCUMENTS, rounds=3, **script):
    return Hearing(ScriptedSmallModel(**script), QUESTION, OPTIONS[:sides], documents, rounds)


def quotes(held, role):
    return sorted(ground.quote for move in held.moves(role) for ground in move.grounds)


def unplaced(held):
    return [ground.quote for _, turn in held.debate.turns for ground in turn.unplaced]


def words(held):
    return " ".join(f"{p.move.text} {p.move.warrant} {p.move.assumptions}" for p in held.debate.played)


def favouring(option, odds=9):
    """A judge that prefers `option` once it has seen the evidence."""

    def letters(task):
        sides = [line for line in task.splitlines() if line.startswith("Side ")]
        return [odds if option in side and FOR_REDIS[0] in task else 1 for side in sides]

    return letters


@pytest.mark.parametrize("documents", [DOCUMENTS, ()], ids=["evidence", "none"])
@pytest.mark.parametrize("rounds", [1, 2, 3, 10])
@pytest.mark.parametrize("sides", [2, 3, 4])
async def test_every_draft_passes_the_validators_at_the_first_try(sides, rounds, documents):
    held = hearing(sides=sides, documents=documents, rounds=rounds)
    await held.hold()
    assert len(held.debate.turns) == sides * rounds
    assert all(claim.move.grounds or claim.move.assumptions for claim in held.debate.claims.values())


async def test_praise_goes_to_the_option_it_names_and_blame_to_its_rival():
    held = hearing()
    await held.hold()
    assert quotes(held, "pro") == sorted(FOR_REDIS)
    assert quotes(held, "con") == sorted(FOR_POSTGRES)


async def test_a_side_opens_with_its_three_weightiest_facts_and_keeps_the_rest_for_later():
    slight = "Redis has a pleasant red logo, they say."
    more = "Setting up Redis is cheap for a team of our size."
    leans = {slight: [2, 0]}.get
    held = hearing(documents=[f"{slight} {more}", *DOCUMENTS], leans=leans)
    await held.hold()
    opening, rebuttal = (
        [p.move.text for p in held.debate.claims.values() if (p.role, p.round) == ("pro", n)] for n in (1, 2)
    )
    assert (sorted(opening), rebuttal) == (sorted([more, *FOR_REDIS]), [slight])


@pytest.mark.parametrize("rounds", [1, 3, 5])
async def test_the_model_writes_nothing_while_every_side_has_evidence(rounds):
    held = hearing(says=lambda start: pytest.fail(f"It was asked to finish “{start}”."), rounds=rounds)
    await held.hold()
    assert {claim.move.text for claim in held.debate.claims.values()} == {*FOR_REDIS, *FOR_POSTGRES}


@pytest.mark.parametrize("sureness", [20, 1e9])
async def test_a_weighty_fact_that_fits_no_side_is_shown_once_and_a_slight_one_is_not(sureness):
    weighty = "The vendor will raise its price by 40% in January."
    held = hearing(documents=[*DOCUMENTS, weighty], sureness=sureness)
    await held.hold()
    assert unplaced(held) == [weighty]
    assert weighty not in quotes(held, "pro") + quotes(held, "con")


@pytest.mark.parametrize("sureness", [1e3, 1e9])
async def test_a_confident_model_that_contradicts_itself_places_nothing(sureness):
    held = hearing(leans={FOR_POSTGRES[0]: [2, 0]}.get, sureness=sureness)
    await held.hold()
    assert quotes(held, "pro") == sorted(FOR_REDIS)
    assert unplaced(held) == [FOR_POSTGRES[0]]


async def test_a_lead_that_is_slight_for_this_model_places_nothing():
    doubtful = "The contract with the vendor ends in June."
    held = hearing(documents=[*DOCUMENTS, doubtful], leans={doubtful: [0.25, 0]}.get, sureness=1e9)
    await held.hold()
    assert unplaced(held) == [doubtful]


async def test_the_model_is_told_the_options_that_the_question_lacks():
    model = ScriptedSmallModel()
    await Hearing(model, QUESTION, OPTIONS[:2], DOCUMENTS, 1).hold()
    assert "Either we should choose Redis or we should choose Postgres." in model.calls[0]


async def test_a_complaint_about_what_a_plan_replaces_speaks_for_the_plan():
    plan = "move from Redis to Postgres"
    model = ScriptedSmallModel(leans=lambda note: [0, 0], sureness=1e4)
    held = Hearing(model, f"Should we {plan}?", (plan, f"Do not {plan}"), DOCUMENTS, 1)
    await held.hold()
    assert quotes(held, "pro") == sorted(FOR_POSTGRES)


async def test_good_news_speaks_for_yes_and_bad_news_for_no():
    good, bad = "Hiring was faster during the trial.", "Two customers complained of delays."
    held = Hearing(ScriptedSmallModel(), "Should we work four days?", ("Yes", "No"), [f"{good} {bad}"], 1)
    await held.hold()
    assert (quotes(held, "pro"), quotes(held, "con")) == ([good], [bad])
    one_sided = Hearing(ScriptedSmallModel(), "Should we work four days?", ("Yes", "No"), [good], 1)
    await one_sided.hold()
    assert one_sided.moves("con")[0].text.startswith("We should not work four days because")


@pytest.mark.parametrize(
    ("sentence", "marker"),
    [
        ("the trial reached 7,777 at every load.", "7,777"),
        ("the trial was twice as good at every load.", "twice"),
        ("the trial showed at every load that the", "showed"),
    ],
    ids=["figure", "spelled figure", "cut off"],
)
async def test_an_unfit_sentence_gives_way_to_another(sentence, marker):
    held = hearing(says=lambda start: sentence if start.endswith("because") else None, documents=())
    await held.hold()
    assert marker not in words(held)
    assert "We should choose Redis because in practice" in words(held)


@pytest.mark.parametrize(
    ("question", "options", "sentence"),
    [
        (QUESTION, OPTIONS[:2], "Postgres has excellent tooling."),
        ("Should we self-host?", ("Yes", "No"), "our own servers are unreliable."),
    ],
)
async def test_a_side_without_evidence_does_not_argue_for_its_rival(question, options, sentence):
    model = ScriptedSmallModel(lambda start: sentence if start.endswith("because") else None)
    held = Hearing(model, question, options, rounds=1)
    await held.hold()
    assert not any(sentence in move.text for move in held.moves("pro"))
    assert any(sentence in move.text for move in held.moves("con"))


async def test_a_model_with_one_thing_to_say_says_it_once():
    held = hearing(says="teams prefer familiar tools.", documents=(), rounds=5)
    await held.hold()
    assert sum("familiar" in move.text for move in held.moves("pro")) == 1


async def test_a_side_with_nothing_to_say_is_an_error_and_not_a_canned_turn():
    with pytest.raises(ModelError, match="Add evidence"):
        await hearing(says="", documents=()).hold()


async def test_prompts_stay_short_however_long_the_evidence():
    model = ScriptedSmallModel()
    filler = "\n\n".join(f"Paragraph {n} is about the weather in spring." for n in range(3000))
    held = Hearing(model, QUESTION + " Mind the budget." * 110, OPTIONS, [f"{filler}\n\n{DOCUMENTS[0]}"])
    await held.hold()
    assert FOR_REDIS[0] in quotes(held, "pro")
    assert max(map(len, model.calls)) < 4000
    assert len(held.usages) == len(model.calls)


@pytest.mark.parametrize("sides", [2, 3, 4])
async def test_a_side_that_is_preferred_in_every_order_wins(sides):
    documents = (*DOCUMENTS, "Our own trial found that SQS is cheap to run.")
    held = hearing(
        sides=sides, documents=documents, letters=favouring("SQS" if sides > 2 else "Redis", odds=50)
    )
    ruling = await held.hold()
    assert ruling.winner == ("side3" if sides > 2 else "pro")
    assert {held.debate.claims[key].role for r in ruling.reasons for key in r.claims} == {ruling.winner}
    assert ruling.dissent
    assert confidence_word(ruling.confidence) == "Low"


async def test_a_judge_that_prefers_the_first_case_makes_a_stalemate():
    ruling = await hearing(letters=lambda task: [9 if "In March" in task else 1, 1]).hold()
    assert [verdict.winner for verdict in ruling.orders] == ["pro", "con"]
    assert ruling.winner is None


@pytest.mark.parametrize(
    ("documents", "outcome"), [(DOCUMENTS, Outcome.TOO_CLOSE), ((), Outcome.EVIDENCE_MISSING)]
)
async def test_the_judge_abstains_when_it_is_nearly_even(documents, outcome):
    ruling = await hearing(documents=documents, letters=favouring("Redis", odds=1.2)).hold()
    assert [verdict.outcome for verdict in ruling.orders] == [outcome] * 2
    assert bool(ruling.missing_facts) == (not documents)
    assert [reason.text.partition(":")[0] for reason in ruling.reasons] == ["For “Redis”", "For “Postgres”"]
    assert ruling.cheapest_step


async def test_the_judge_does_not_set_a_point_twice():
    held = hearing(rounds=4)
    await held.hold()
    assert len({point.text for point in held.debate.points.values()}) == 6


async def test_a_question_is_answered_from_the_passage_that_bears_on_it():
    held = hearing(says="it lost 999 of them.")
    asked = Question(id="Q1", to="pro", text="How many invoices went missing?")
    draft = await held.strategy.answer(held.brief("pro"), asked, ())
    move = check_statement(MoveKind.ANSWER, draft, held.sources, QUESTION, as_typed=False)
    assert [ground.quote for ground in move.grounds] == [FOR_POSTGRES[0]]
    assert "999" not in move.text


async def frame(question, options=(), says=None):
    strategy = SmallSteps(ScriptedSmallModel(says), lambda usage: None)
    return (await strategy.frame(FrameBrief(question, options, "", {}), ())).options


async def test_typed_options_are_kept():
    assert await frame("Tea or coffee?", ("water", "juice")) == ("water", "juice")


async def test_the_model_names_the_options_of_an_open_question():
    assert await frame(QUESTION, says="Redis, Postgres, or SQS.") == ("Redis", "Postgres", "SQS")


async def test_an_open_question_without_options_says_how_to_give_them():
    with pytest.raises(ModelError, match="--option"):
        await frame(QUESTION, says="It depends.")
