"""Wherever a claim is shown it has one fate, and that fate agrees with what the judge said."""

import random
import re
from dataclasses import replace

import lxml.html
import pytest

from adapters.formats import adr
from adapters.formats.report import documents, flowchart
from adapters.formats.report.layout import Layout
from bot.cards.rendering import document
from bot.cards.report_phrases import alt_text
from bot.cards.reports import report_card
from bot.results.debates import Standing
from bot.results.reports import Reported
from bot.rules.reports.report import analyse
from bot.rules.topic.roles import SIDE_NAMES, Role
from bot.rules.topic.transcript import SourceLapsed
from storage.vocabulary import RoleKind
from tests.argued import Argued, record_of
from tests.standins.chat import words

SOURCES = ["E1", "E2", "E3"]
FATE = "stood|contested|fell|untested|undecided"


def judged_at_random(seed):
    """A debate with long sentences, concessions and lost sources, whose judge need not be consistent."""
    chance = random.Random(seed)
    sides = SIDE_NAMES[: chance.choice([2, 2, 3, 4])]
    argued = Argued(("Postgres", "Redis", "SQS", "Kafka")[: len(sides)], **dict.fromkeys(SOURCES, "A fact."))

    def move():
        said = f"Point {chance.random():.8f} is {'long and ' * chance.randint(0, 20)}whole."
        return {"text": said, "cites": chance.sample(SOURCES, chance.randint(0, 2))}

    for _ in range(chance.randint(1, 3)):
        claims = argued.debate.claims
        for role in sides:
            argued.claim(role, **move())
            for key in chance.sample(list(claims), min(len(claims), 2)):
                if claims[key].role != role:
                    argued.attack(role, key, **move())
                else:
                    argued.defend(role, key, how=chance.choice(["clarify", "concede_and_pivot"]), **move())
        new = [made.id for _, made in argued._moves]
        found = [key for key in (*claims, *new) if key[0] == "C" and chance.random() < 0.3]
        statuses = [{"claim": key, "status": chance.choice(["verified", "contested"])} for key in found]
        argued.review({"statuses": statuses}, **{key: chance.randint(-90, 90) for key in new})
    if chance.random() < 0.2:
        argued.add(SourceLapsed(evidence=["E1"], withdrawn=chance.random() < 0.5))
    if chance.random() < 0.85:
        moves = list(argued.debate.scorable)
        argued.rule(chance.choice([*sides, None]), *(chance.sample(moves, 2) for _ in range(3)))
    return argued.debate


@pytest.mark.parametrize("batch", range(4))
def test_the_account_agrees_with_the_judge(batch):
    seen = set()
    for seed in range(batch, 400, 4):
        debate = judged_at_random(seed)
        report, ruling = analyse(debate), debate.ruling
        weighing = report.weighing
        cited = {key for reason in ruling.reasons for key in reason.claims} if ruling else set()
        verified = {note.about for note in report.facts.verified}
        contested = {note.about for note in report.facts.contested if note.about}
        for claim in weighing.claims:
            fate, status, gone = weighing.fate(claim.id), debate.status(claim.id), weighing.is_gone(claim.id)
            attacks = [weighing.fate(node.id) for node in weighing.replies(claim.id) if node.is_attack]
            seen.add(fate)
            assert (claim.id in contested) == (fate == "contested"), seed
            if claim.id in verified:
                assert (status, fate in ("stood", "untested")) == ("verified", True), seed
            if status == "verified":
                assert fate != "fell", seed
            if status == "conceded":
                assert fate == "fell", seed
            if status == "contested" and not gone:
                assert fate == "contested", seed
            if fate == "fell":
                assert weighing.strengths[claim.id] == 0, seed
                assert gone or "landed" in attacks, seed
            if fate in ("stood", "untested"):
                assert "landed" not in attacks, seed
        for node in map(weighing.node, cited):
            if (
                node.role == ruling.winner
                and not debate.discredited
                and not weighing.is_gone(node.target or node.id)
            ):
                assert weighing.fate(node.id) not in ("fell", "failed"), seed
        for crux in report.cruxes:
            seen.add("crux")
            assert analyse(debate, [crux.id]).weighing.leader == crux.leader != weighing.leader, seed
            if ruling:
                assert ruling.winner in (None, weighing.leader), seed
                nodes = [*map(weighing.node, cited)]
                nodes += [weighing.node(node.target) for node in nodes if node.target and not node.is_attack]
                assert any(crux.id in (n.id, *n.sources) and n.role == weighing.leader for n in nodes), seed
    assert seen == {"stood", "contested", "fell", "untested", "crux"}


def under_headings(text, heading):
    """Each claim that begins a line, with the fate that heads its list."""
    parts = re.split(heading, text, flags=re.MULTILINE)
    lists = zip(parts[1::2], parts[2::2], strict=True)
    claims = (
        (key, title.lower())
        for title, body in lists
        for key in re.findall(r"^\S+ \**(C\d+)", body, re.MULTILINE)
    )
    return [(key, fate) for key, fate in claims if re.fullmatch(FATE, fate)]


@pytest.mark.parametrize("seed", range(30))
def test_every_rendering_gives_the_same_account_in_whole_sentences_and_by_name(seed):
    debate = judged_at_random(seed)
    report = analyse(debate)
    fates = sorted((claim.id, report.weighing.fate(claim.id)) for claim in report.weighing.claims)
    others = (Role("judge", RoleKind.JUDGE, "", ()), Role("conductor", RoleKind.CONDUCTOR, "", ()))
    status = document(Standing(replace(debate, roles=(*debate.roles, *others))))  # MCP gives this too.
    card, markdown, mermaid = words(report_card(report)), documents.markdown(report), flowchart.source(report)
    madr, layout = adr.write(record_of(debate, "pro")), Layout(report)
    page = lxml.html.fromstring(documents.page(report))

    lists = [(ul.getprevious().text.lower(), ul.xpath(".//a/@href")) for ul in page.find_class("claims")]
    accounts = {
        "report JSON": [(claim["id"], claim["fate"]) for claim in document(Reported(report))["claims"]],
        "status JSON": [(claim["id"], claim["fate"]) for claim in status["claims"]],
        "Markdown": under_headings(markdown, r"^## (.+)$"),
        "Mermaid": re.findall(rf'"(C\d+) ({FATE})<', mermaid),
        "map": [(key, box.fate) for key, box in layout.boxes.items() if box.node.is_claim],
        "alt text": re.findall(rf"(C\d+) ({FATE}):", alt_text(report)),
        "page's lists": [(link[1:], fate) for fate, links in lists for link in links],
        "page's details": [
            (detail.get("id"), detail.findtext("p/b").rstrip(":").lower())
            for detail in page.find_class("detail")
        ],
        "MADR": [
            (key, fate)
            for fate, key in re.findall(rf"^\* \w+, because .*?({FATE}).*\((C\d+)\)$", madr, re.MULTILINE)
        ],
    }
    for where, account in accounts.items():
        assert sorted(account) == fates, where
    on_card = under_headings(card, r"^(Stood|Contested|Fell|Cruxes|Turning points)$")
    assert set(on_card) <= set(fates)
    assert {fate for _, fate in on_card} == {fate for _, fate in fates} - {"untested"}

    for style in page.xpath("//style"):
        style.drop_tree()
    drawn = " ".join(line.text for box in layout.boxes.values() for line in box.lines)
    for shown in (card, markdown, page.text_content(), madr, drawn, alt_text(report)):
        assert not re.search(r"…|\b(?:pro|con|side\d)\b", shown)
    for opening in (card, markdown, page.text_content()):
        in_order = (
            ["The judge", "Reason 1.", "Reason 3.", "trength"] if debate.ruling else ["no ruling", "trength"]
        )
        assert sorted(in_order, key=opening.index) == in_order
