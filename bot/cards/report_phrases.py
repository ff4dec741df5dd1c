"""Wording that a report's card and its files share."""

from bot.cards import phrases
from bot.rules.reports.history import TurningPoint
from bot.rules.reports.report import Crux, Report
from bot.rules.reports.weighing import CLAIM_FATES, Weighing
from bot.rules.values import counted, listed, shorten

CAVEAT = (
    "Computed from the judge's scores and from who attacked what. Strength is not a probability or a ruling."
)

_OPTION_CHARS = 60


def option(report: Report, role: str) -> str:
    return shorten(report.debate.role(role).option or role, _OPTION_CHARS)


def supposition(report: Report) -> str:
    if not report.without:
        return ""
    return f"What if {listed(list(report.without))} {'are' if report.without[1:] else 'is'} wrong?"


def ruling(report: Report) -> str:
    ruled = report.debate.ruling
    if ruled is None:
        return "There is no ruling."
    if ruled.winner is None:
        return f"The judge found no winner: {phrases.stalemate_words(ruled)}."
    return f"The judge ruled for “{option(report, ruled.winner)}”."


def lead(report: Report) -> str:
    leader, was = report.weighing.leader, report.actual.leader
    if not report.without:
        return (
            f"“{option(report, leader)}” has the strongest claims."
            if leader
            else "No side's claims are ahead."
        )
    if leader is None:
        return "No side's claims would be ahead."
    return (
        f"“{option(report, leader)}” would {'still' if leader == was else 'then'} have the strongest claims."
    )


def fates(weighing: Weighing, role: str) -> str:
    counts = ((len(weighing.claims_that(fate, role)), fate) for fate in CLAIM_FATES)
    return ", ".join(f"{count} {fate}" for count, fate in counts if count) or "no claims"


def crux(report: Report, found: Crux) -> str:
    return f"without it, {f'“{option(report, found.leader)}”' if found.leader else 'no side'} leads"


def turning_point(report: Report, point: TurningPoint) -> str:
    change = phrases.score(point.change)
    if point.new_leader:
        return f"({change}) did most to put “{option(report, point.new_leader)}” ahead on scores."
    return f"was rescored by {change}."


def alt_text(report: Report) -> str:
    """The argument map's alt text. The summary comes first, since Discord keeps only the start."""
    debate, weighing = report.debate, report.weighing
    parts = [f"Argument map of {debate.id}, {counted(len(weighing.claims), 'claim')}.", supposition(report)]
    parts += [f"{option(report, side.name)}: {fates(weighing, side.name)}." for side in debate.sides]
    parts.append(lead(report))
    parts += [f"{c.id} {weighing.fate(c.id)}: {shorten(c.label, 60)}" for c in weighing.claims]
    return " ".join(filter(None, parts))
