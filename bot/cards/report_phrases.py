"""Wording that a report's card, its files and the exports share."""

from collections.abc import Mapping

from bot.cards import phrases
from bot.rules.judging.rulings import confidence_word, reasons_of
from bot.rules.reports.graph import Node
from bot.rules.reports.history import TurningPoint
from bot.rules.reports.report import Crux, Report
from bot.rules.reports.weighing import CLAIM_FATES, Weighing
from bot.rules.text.sentences import opening
from bot.rules.topic.drafts import AttackType, DefenceType, Reason
from bot.rules.topic.transcript import Ruling
from bot.rules.values import counted, listed

CAVEAT = (
    "Fates follow the judge's findings, and its scores where it made none."
    " Strength is not a probability or a ruling."
)

_LABEL_CHARS = 120
_REPLY_KINDS: dict[str, str] = {
    AttackType.GROUNDS_ATTACK: "attack on the evidence",
    AttackType.WARRANT_ATTACK: "attack on the reasoning",
    AttackType.BACKING_ATTACK: "attack on the backing",
    DefenceType.CLARIFY: "clarification",
    DefenceType.CONCEDE_AND_PIVOT: "concession",
}


def option(report: Report, role: str) -> str:
    return report.debate.role(role).option or role


def label(report: Report, key: str) -> str:
    return opening(report.label(key), _LABEL_CHARS)


def named(report: Report, key: str) -> str:
    """A move or a source inside a sentence: its words, then its id."""
    return f"“{label(report, key).rstrip('.')}” ({key})"


def reply_kind(reply: Node) -> str:
    return _REPLY_KINDS.get(reply.move.how, reply.move.kind)


def fate(report: Report, node: Node) -> str:
    return "a concession" if node.concedes else report.weighing.fate(node.id)


def account(report: Report, node: Node) -> str:
    """Why a move has its fate, and whether the judge verified it."""
    why = report.weighing.findings[node.id].why
    if not report.weighing.is_supported(node):
        return why
    if node.is_aged:
        return f"{why}; the judge found it supported, by a source that is out of date"
    return f"{why}; the judge verified it"


def supposition(report: Report) -> str:
    if not report.without:
        return ""
    wrong = listed([named(report, key) for key in report.without])
    return f"What if {wrong} {'are' if report.without[1:] else 'is'} wrong?"


def options(report: Report) -> dict[str, str]:
    return {side.name: option(report, side.name) for side in report.debate.sides}


def result(ruled: Ruling | None, names: Mapping[str, str]) -> str:
    """What the judge ruled, in a sentence. `names` maps each side's role to its option."""
    if ruled is None:
        return "There is no ruling."
    marks = ["preview"] * ruled.preview + ["not blind"] * (not ruled.blind)
    marks += ["argued without evidence"] * ruled.without_evidence
    if ruled.confidence is not None:
        marks.insert(0, f"{confidence_word(ruled.confidence).lower()} confidence, {ruled.confidence:.2f}")
    aside = f" ({'; '.join(marks)})" if marks else ""
    if ruled.winner is None:
        return f"The judge found no winner: {phrases.stalemate_words(ruled)}{aside}."
    return f"The judge ruled for “{names.get(ruled.winner, ruled.winner)}”{aside}."


def ruling(report: Report) -> str:
    return result(report.debate.ruling, options(report))


def reasons_title(report: Report) -> str:
    """What a stalemate's reasons are reasons for. A ruling's need no title."""
    ruled = report.debate.ruling
    return "What keeps it open" if report.reasons and ruled and not ruled.winner else ""


def reason(report: Report, given: Reason) -> str:
    return _favouring(report.debate.ruling, given, options(report)) + given.text


def advice(ruled: Ruling | None) -> list[tuple[str, str]]:
    """What a ruling says besides its reasons, as labelled sentences."""
    if ruled is None:
        return []
    if ruled.winner:
        notes = [("Strongest dissent", ruled.dissent), *(("Only if", each) for each in ruled.conditions)]
        notes.append(("Reverse if", ruled.reversal))
    else:
        notes = [("Missing fact", fact) for fact in ruled.missing_facts]
        notes.append(("Cheapest way to settle it", ruled.cheapest_step))
    return [(name, words) for name, words in notes if words]


def left_open(ruled: Ruling | None, names: Mapping[str, str]) -> list[str]:
    """A stalemate's reasons, missing facts and cheapest step, a line each. Empty for any other ruling."""
    if ruled is None or ruled.winner:
        return []
    reasons = [(_favouring(ruled, r, names) or "What kept it open: ") + r.text for r in reasons_of(ruled)]
    return [*reasons, *(f"{name}: {words}" for name, words in advice(ruled))]


def lead(report: Report) -> str:
    """Whose claims add up to most. Empty where the ruling says so already."""
    leader, ruled = report.weighing.leader, report.debate.ruling
    ahead = f"“{option(report, leader)}”" if leader else ""
    if report.without:
        again = "still" if leader == report.actual.leader else "then"
        return f"{ahead} would {again} lead on strength." if leader else "No side would lead on strength."
    if ruled is None:
        return f"{ahead} leads on strength." if leader else "No side leads on strength."
    if leader in (None, ruled.winner):
        return ""
    return f"{ahead} leads on strength, but that is only a sum over claims."


def gist(report: Report) -> str:
    return " ".join(filter(None, (ruling(report), supposition(report), lead(report))))


def fates(weighing: Weighing, role: str) -> str:
    counts = {each: len(weighing.claims_that(each, role)) for each in CLAIM_FATES}
    return ", ".join(f"{count} {each}" for each, count in counts.items() if count) or "no claims"


def crux(report: Report, found: Crux) -> str:
    return (
        f"without it, {f'“{option(report, found.leader)}”' if found.leader else 'no side'} leads on strength"
    )


def turning_point(report: Report, point: TurningPoint) -> str:
    move, change = named(report, point.move), phrases.score(point.change)
    if point.new_leader:
        return f"{move} did most to put “{option(report, point.new_leader)}” ahead on scores, with {change}."
    return f"{move} was rescored by {change}."


def alt_text(report: Report) -> str:
    """The argument map's alt text. The summary comes first, since Discord keeps only the start."""
    debate, weighing = report.debate, report.weighing
    parts = [f"Argument map of {debate.id}, {counted(len(weighing.claims), 'claim')}.", gist(report)]
    parts += [f"{option(report, side.name)}: {fates(weighing, side.name)}." for side in debate.sides]
    parts += [f"{c.id} {weighing.fate(c.id)}: {label(report, c.id).rstrip('.')}." for c in weighing.claims]
    return " ".join(parts)


def _favouring(ruled: Ruling | None, given: Reason, names: Mapping[str, str]) -> str:
    """Where the orders of a stalemate chose different options, say which one a reason speaks for."""
    role = ruled.favoured_by(given) if ruled and not ruled.winner else None
    return f"For “{names.get(role, role)}”: " if role else ""
