import pytest

from bot.rules.refusal import Refusal
from bot.rules.reports.facts import Note
from bot.rules.reports.history import TurningPoint
from bot.rules.reports.report import analyse, supposed_wrong
from bot.rules.topic.moves import Ground
from bot.rules.topic.transcript import SourceLapsed
from tests.argued import Argued, at_random


def opened(**scores):
    argued = Argued(E1="One.", E2="Two.").claim("pro", cites=["E1"]).claim("con", cites=["E1", "E2"])
    return argued.review(**scores)


def found(argued, key, *without):
    finding = analyse(argued.debate, without).weighing.findings[key]
    return " ".join([f"{finding.fate}: {finding.why}", *(f"[{key}]" for key in finding.because_of)])


def test_a_claim_that_nobody_attacked_is_untested_and_so_is_a_last_word():
    argued = opened().claim("pro").review()
    assert found(argued, "C1") == "untested: it was never attacked"
    assert found(argued, "C3") == "untested: it was a last word, which nobody could answer"


@pytest.mark.parametrize(
    ("attack", "defence", "expected"),
    [
        (10, -50, "stood: it withstood 1 attack [A1]"),
        (20, -50, "fell: 1 attack brought it down [A1]"),
        (40, 39, "fell: 1 attack brought it down [A1]"),
        (40, 40, "stood: it withstood 1 attack [A1]"),
    ],
)
def test_an_attack_or_a_defence_counts_unless_the_judge_found_it_weaker(attack, defence, expected):
    argued = opened(C1=20).attack("con", "C1").review(A1=attack).defend("pro", "C1").review(R1=defence)
    assert found(argued, "C1") == expected


def test_a_defence_cannot_answer_an_attack_that_was_hidden_from_it():
    argued = opened(C1=0).attack("con", "C1").defend("pro", "C1").review(A1=30, R1=90)
    assert found(argued, "C1") == "fell: 1 attack brought it down [A1]"


def test_without_scores_an_attack_fells_a_claim_only_if_it_could_have_been_answered():
    argued = opened(C1=-30).attack("con", "C1").review()
    assert found(argued, "C1") == "untested: it was attacked only by a last word [A1]"
    assert found(argued.claim("con").review(), "C1") == "fell: 1 attack brought it down [A1]"


def test_a_conceded_claim_falls_and_has_no_strength():
    argued = opened(C1=90).attack("con", "C1").review(A1=-90)
    argued.defend("pro", "C1", how="concede_and_pivot").review(R1=90)
    assert found(argued, "C1") == "fell: its side conceded it [R1]"
    assert found(argued, "A1") == "landed: the claim was conceded"
    assert analyse(argued.debate).weighing.totals["pro"] == 0


def test_repeating_a_claim_or_a_defence_adds_no_strength():
    said = "Postgres is already run and watched by this team"

    def argued(times):
        made = Argued().claim("con")
        for _ in range(times):
            made.claim("pro", said)
        made.review()
        for number in range(times):
            made.defend("pro", f"C{2 + number}", f"Truly, {said.upper()}{' again' * number}!")
        return analyse(made.review().debate).weighing

    assert argued(3).totals == argued(1).totals
    assert argued(3).graph["C2"].ids == ("C2", "C3", "C4")
    assert argued(3).without("C4").totals["pro"] == 0


def test_claims_of_different_sides_or_with_different_figures_are_not_repeats():
    said = "In the long trial of last spring the queue handled {} jobs each second"
    argued = (
        Argued().claim("pro", said.format(900)).claim("pro", said.format(4800)).claim("con", said.format(900))
    )
    assert len(analyse(argued.review().debate).weighing.claims) == 3


def test_one_significant_word_tells_two_claims_apart():
    said = "Moving the job queue to Postgres will reduce {} for our whole team"
    argued = Argued()
    for gain in ("cost", "latency", "the costs"):
        argued.claim("pro", said.format(gain))
    assert [claim.ids for claim in analyse(argued.review().debate).weighing.claims] == [("C1", "C3"), ("C2",)]


def test_a_claim_and_its_denial_stay_two_claims():
    said = "Moving the job queue to Postgres will {} reduce the cost for our whole team"
    argued = Argued().claim("pro", said.format("")).claim("pro", said.format("not"))
    assert [claim.ids for claim in analyse(argued.review().debate).weighing.claims] == [("C1",), ("C2",)]


def test_an_attack_that_a_claim_makes_falls_with_that_claim():
    argued = opened(C1=0).claim("con").attack("con", "C1", by="C3")
    argued.attack("con", "C1", by="C3", how="grounds_attack").review(C3=40)
    assert found(argued, "C1") == "fell: 1 attack brought it down [C3]"
    assert analyse(argued.debate).weighing.strengths["C1"] == 0
    argued.claim("pro").attack("pro", "C3", by="C4").review(C4=60)
    assert found(argued, "C1") == "stood: it withstood 1 attack [C3]"
    strength = analyse(argued.debate).weighing.strengths["C1"]
    assert strength == pytest.approx(0.5 * (1 - 0.7 * 0.2))  # Once, though C3 attacks two parts.
    assert found(argued, "C1", "C4") == "fell: 1 attack brought it down [C3]"


def test_claims_that_only_attack_each_other_are_undecided():
    argued = Argued().claim("pro").claim("con").attack("pro", "C2", by="C1").attack("con", "C1", by="C2")
    assert found(argued.review().claim("pro").review(), "C1").startswith("undecided")


def test_without_a_source_a_claim_falls_if_it_has_no_other_and_is_weakened_if_it_has():
    report = analyse(opened(C1=60, C2=20).debate, ["E1"])
    assert report.weighing.totals == pytest.approx({"pro": 0, "con": 0.3})
    assert (report.actual.leader, report.weighing.leader) == ("pro", "con")
    assert [claim.id for claim in report.changed] == ["C1"]


def test_without_the_evidence_of_an_attack_its_target_is_restored():
    argued = opened(C1=0).attack("con", "C1", cites=["E2"]).review(A1=50)
    assert found(argued, "C1", "E2") == "untested: no attack on it is left"


def test_withdrawn_evidence_is_out_already_and_its_text_is_not_shown():
    argued = opened(C1=60).add(SourceLapsed(evidence=["E1"], withdrawn=True))
    report = analyse(argued.debate, sources=argued.documents)
    assert found(argued, "C1") == "fell: all its evidence is set aside"
    assert list(report.sources) == ["E2"]
    assert report.facts.to_verify == (Note("C2", "Its source has changed or was withdrawn."),)


@pytest.mark.parametrize("sides", [2, 3, 4])
def test_the_cruxes_are_exactly_what_changes_the_leader(sides):
    seen = 0
    for seed in range(8):
        debate = at_random(seed, sides).debate
        report = analyse(debate)
        leaders = {key: analyse(debate, [key]).weighing.leader for key in (*debate.claims, *debate.evidence)}
        changing = {key: leader for key, leader in leaders.items() if leader != report.weighing.leader}
        assert {crux.id: crux.leader for crux in report.cruxes} == (
            changing if report.weighing.leader else {}
        )
        assert all(0 <= strength <= 1 for strength in report.weighing.strengths.values())
        seen += len(report.cruxes)
    assert seen


def statuses(**claims):
    return {"statuses": [{"claim": claim, "status": status} for claim, status in claims.items()]}


def test_scores_cannot_bring_down_a_claim_that_the_judge_verified_while_it_keeps_its_sources():
    argued = opened(C2=-20).attack("pro", "C2").review(statuses(C2="verified"), A1=50)
    assert found(argued, "C2") == "stood: it withstood 1 attack [A1]"
    assert found(argued, "A1") == "failed: the judge kept the claim verified"
    assert found(argued, "C2", "E2") == "fell: 1 attack brought it down [A1]"
    assert analyse(argued.debate, ["E2"]).facts.verified == ()


def test_an_old_source_leaves_the_judges_finding_standing_but_a_changed_one_does_not():
    argued = opened(C2=-20).attack("pro", "C2").review(statuses(C2="stale"), A1=50)
    assert found(argued, "C2") == "stood: it withstood 1 attack [A1]"
    assert found(argued, "A1") == "failed: the judge kept the claim supported"
    facts = analyse(argued.debate).facts
    assert (facts.verified, facts.to_verify) == ((), (Note("C2", "Its source is out of date."),))

    argued.add(SourceLapsed(evidence=["E2"], withdrawn=False))
    assert found(argued, "C2") == "fell: 1 attack brought it down [A1]"


@pytest.mark.parametrize("attack", [-90, 90])
def test_a_claim_that_the_judge_found_in_doubt_is_contested_until_a_what_if_removes_the_attack(attack):
    argued = opened(C1=0).attack("con", "C1", cites=["E2"]).review(statuses(C1="contested"), A1=attack)
    assert found(argued, "C1") == "contested: the judge found it in doubt [A1]"
    assert found(argued, "A1") == "undecided: the claim stayed contested"
    assert found(argued, "C1", "E2") == "untested: no attack on it is left"


def test_what_the_ruling_cites_for_the_winner_holds_and_what_it_cites_of_a_loser_need_not():
    argued = opened(C1=-50, C2=-50).claim("con").review(C3=50)
    argued.attack("con", "C1").attack("pro", "C2").attack("pro", "C3").review(A1=50, A2=50, A3=-50)
    argued.rule("pro", ["C1", "C2"], ["A3"])
    assert found(argued, "C1") == "stood: it withstood 1 attack [A1]"
    assert found(argued, "C2") == "fell: 1 attack brought it down [A2]"
    assert found(argued, "C3") == "contested: the ruling rests on an attack on it [A3]"
    assert found(argued, "A3") == "landed: the ruling rests on it"


@pytest.mark.parametrize(
    ("winner", "cited", "cruxes"),
    [
        ("pro", [], {"C1", "C2", "E1", "E2"}),
        ("pro", ["C1", "C3"], {"C1", "E1"}),
        ("pro", ["R1"], {"C2", "E2"}),
        (None, ["C2"], {"C2", "E2"}),
        ("con", ["C3", "C1"], set()),
    ],
)
def test_once_the_ruling_cites_anything_only_that_can_be_a_crux(winner, cited, cruxes):
    argued = Argued(E1="One.", E2="Two.").claim("pro", cites=["E1"]).claim("pro", cites=["E2"]).claim("con")
    argued.review(C3=90).defend("pro", "C2").review(R1=-90).rule(winner, cited)
    assert {crux.id for crux in analyse(argued.debate).cruxes} == cruxes


def test_turning_points_are_changes_of_the_lead_and_sharp_rescorings():
    argued = opened(C1=20, C2=-20).attack("con", "C1").attack("pro", "C2").review(A1=50, A2=-15, C1=-35)
    history = analyse(argued.debate).history
    assert history.rounds == {1: {"pro": 20, "con": -20}, 2: {"pro": -30, "con": 30}}
    assert history.turning_points == (
        TurningPoint(2, "A1", 50, "On A1.", "con"),
        TurningPoint(2, "C1", -35, "On C1."),
    )
    assert [step.score for step in history.steps["C1"]] == [20, -15]


def test_facts_are_sorted_by_the_ledger_and_nothing_unchecked_is_verified():
    argued = Argued(E1="One.").claim("pro", "Sure", cites=["E1"]).claim("con", "Disputed")
    argued.claim(
        "con", assumptions=["Load doubles"], grounds=[Ground(evidence="", quote="Made up", checked=False)]
    )
    argued.review(statuses(C1="verified", C2="contested") | {"contention": ["Cost"]})
    facts = analyse(argued.debate).facts
    assert facts.verified == (Note("C1", "Sure"),)
    assert facts.contested == (Note("C2", "Disputed"), Note("", "Cost"))
    assert [note.text for note in facts.to_verify] == [
        "Assumes: Load doubles",
        "It has quotes that were not found in any source.",
    ]
    assert analyse(argued.debate, ["E1"]).facts.verified == ()


def test_typed_ids_are_forgiven_and_an_unknown_one_names_the_choices():
    debate = opened().debate
    assert supposed_wrong(debate, "e2, C-1 E2") == ("E2", "C1")
    with pytest.raises(Refusal, match=r"no evidence or claim “E7”\. Choose from E1, E2 or C1, C2"):
        supposed_wrong(debate, "E1,E7")
