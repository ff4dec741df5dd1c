"""Reports and exported records, as cards and as JSON."""

from collections.abc import Iterator, Sequence

from bot.cards import phrases, report_phrases
from bot.cards.blocks import Block, Bold, Button, Card, Span, Typed, actions, heading, joined, small, text
from bot.cards.json_results import ruling_document
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread import buttons
from bot.cards.thread.names import Names
from bot.commands.catalog.reports import MakeReport
from bot.results.reports import LogExported, RecordExported, Reported
from bot.rules.reports.graph import Node
from bot.rules.reports.report import Format, Report
from bot.rules.reports.weighing import Fate
from bot.rules.text.sentences import asking
from bot.rules.topic.transcript import SCORE_UNIT
from bot.rules.values import counted

_MOST_LINES = 3
_BUTTON_CHARS = 70
_LARGE_LOG = 1_000
"""Past this many records, a page may be over the 10 MiB that Discord takes."""


def report_card(report: Report) -> Card:
    debate, weighing, facts = report.debate, report.weighing, report.facts
    title = f"Report on {phrases.title(debate)}"
    blocks = [heading(title), *_ruling(report), _sides(report)]
    for fate in (Fate.STOOD, Fate.CONTESTED, Fate.FELL):
        claims = sorted(weighing.claims_that(fate), key=lambda claim: -weighing.strengths[claim.id])
        blocks += _list(fate.capitalize(), [_claim(report, claim) for claim in claims])
    cruxes = [
        (Bold(crux.id), f" {report_phrases.label(report, crux.id)} ({report_phrases.crux(report, crux)})")
        for crux in report.cruxes
    ]
    turns = [
        [f"Round {point.round}: {report_phrases.turning_point(report, point)}"]
        for point in report.history.turning_points
    ]
    counts = (
        f"{counted(len(facts.verified), 'verified fact')}"
        f" · {counted(len(facts.contested), 'contested point')} · {len(facts.to_verify)} to verify"
    )
    blocks += [
        *_list("Cruxes", cruxes),
        *_list("Turning points", turns),
        small(counts),
        small(report_phrases.CAVEAT),
        *actions(*_what_ifs(report), Button("As Markdown", MakeReport(topic=debate.id, format=Format.MD))),
    ]
    return Card(title, tuple(blocks))


def _ruling(report: Report) -> list[Block]:
    ruling, prose = report.debate.ruling, Names.of_all(report.debate).spelled_out
    lines: list[list[Span]] = [[Bold(report_phrases.ruling(report))]]
    lines += [[Bold(title)]] if (title := report_phrases.reasons_title(report)) else []
    lines += [["• ", prose(report_phrases.reason(report, reason))] for reason in report.reasons]
    if ruling and not ruling.winner:
        lines += [[Bold(f"{name}: "), prose(words)] for name, words in report_phrases.advice(ruling)]
    lead = report_phrases.lead(report)
    return [text(*joined(lines, "\n")), *([text(lead)] if lead else [])]


def _what_ifs(report: Report) -> Iterator[Button]:
    """A button for each crux, or else for what the ruling rests on."""
    debate = report.debate
    keys = [crux.id for crux in report.cruxes]
    if not keys and debate.ruling and debate.ruling.winner:
        keys = report.cited_for(debate.ruling.winner)
    for key in keys[:_MOST_LINES]:
        label = f"What if {report_phrases.named(report, key)} is wrong?"
        if len(label) <= _BUTTON_CHARS:
            yield Button(label, MakeReport(topic=debate.id, without=key))
        else:
            yield buttons.suppose_wrong(debate, key)


def _what_if_card(report: Report) -> Card:
    title = f"{report.debate.id} · {report_phrases.supposition(report)}"
    changes = [
        (*_claim(report, claim), f": {report.actual.fate(claim.id)} → {report.weighing.fate(claim.id)}")
        for claim in report.changed
    ]
    unchanged = " A what-if does not change that." if report.debate.ruling else ""
    blocks = (
        text(Bold(title)),  # A heading has no room for the words of several claims.
        text(report_phrases.lead(report)),
        _sides(report),
        *(_list("What would change", changes, most=10) or [text("No claim's fate would change.")]),
        text(report_phrases.ruling(report), unchanged),
        small(report_phrases.CAVEAT),
    )
    return Card(title, blocks)


def _sides(report: Report) -> Block:
    def strength(role: str) -> str:
        now = f"{report.weighing.totals[role]:.2f}"
        return f"{report.actual.totals[role]:.2f} → {now}" if report.without else now

    lines = (
        (
            Bold(f"{side.marker} {report_phrases.option(report, side.name)}"),
            f" · strength {strength(side.name)} · {report_phrases.fates(report.weighing, side.name)}",
        )
        for side in report.debate.sides
    )
    return text(*joined(lines, "\n"))


def _claim(report: Report, claim: Node) -> tuple[Span, ...]:
    marker, why = report.debate.role(claim.role).marker, report_phrases.account(report, claim)
    return (f"{marker} ", Bold(claim.id), f" {report_phrases.label(report, claim.id)} ({why})")


def _list(title: str, lines: Sequence[Sequence[Span]], most: int = _MOST_LINES) -> list[Block]:
    more = [[f"and {len(lines) - most} more"]] if len(lines) > most else []
    return [text(*joined([[Bold(title)], *lines[:most], *more], "\n"))] if lines else []


@reply_card.register
def _reported_card(result: Reported, **_: bool) -> Card:
    report, debate = result.report, result.report.debate
    if not result.posted:
        return _what_if_card(report) if report.without else report_card(report)
    where = "goes to everybody in it by DM" if debate.sealed else "goes to its thread"
    news = f"The report on {debate.id} {where}, unless it is there already. {report_phrases.gist(report)}"
    copy = Button("Send me the page", MakeReport(topic=debate.id, format=Format.HTML))
    return Card(f"Report on {debate.id}", (text(news), *actions(copy)))


@reply_card.register
def _exported_card(result: RecordExported, **_: bool) -> Card:
    record = result.record
    return Card(record.id, (text(Bold(record.id), f" {asking(record.question, phrases.TITLE_CHARS)}"),))


@reply_card.register
def _log_card(log: LogExported, **_: bool) -> Card:
    which = f" ({log.chosen.in_words})" if log.chosen.flags else ""
    blocks: list[Block] = [text(Bold("Decision log"), f" · {counted(len(log.records), 'record')}{which}")]
    if log.holds:
        blocks.append(small(f"An export holds {log.holds}. Whoever gets the file can read all of it."))
    if len(log.records) > _LARGE_LOG:
        blocks.append(
            small("If the file is too large, take a part: ", Typed(f"record export --since {log.day.year}"))
        )
    return Card("Decision log", tuple(blocks))


@content.register
def _log(log: LogExported) -> Document:
    return {"records": [shown.record.id for shown in log.records], "paths": log.paths}


@content.register
def _reported(result: Reported) -> Document:
    report = result.report
    debate, weighing = report.debate, report.weighing
    moves = [_move(report, node) for node in weighing.graph.values()]
    return {
        "id": debate.id,
        "question": debate.question,
        "options": {side.name: side.option for side in debate.sides},
        "ruling": ruling_document(debate.ruling, {side.name: side.option for side in debate.sides}),
        "without": report.without,
        "leader": weighing.leader,
        "strengths": {side: round(total, 4) for side, total in weighing.totals.items()},
        "changed": [claim.id for claim in report.changed],
        "claims": [move for move in moves if not move["target"]],
        "replies": [move for move in moves if move["target"]],
        "rounds": [
            {"round": number, "totals": {side: total / SCORE_UNIT for side, total in totals.items()}}
            for number, totals in report.history.rounds.items()
        ],
        "turning_points": [
            vars(p) | {"change": p.change / SCORE_UNIT} for p in report.history.turning_points
        ],
        "cruxes": report.cruxes,
        **vars(report.facts),
        "mermaid": result.mermaid,
        "paths": result.paths,
    }


@content.register
def _exported(result: RecordExported) -> Document:
    return {"id": result.record.id, "paths": result.paths}


def _move(report: Report, node: Node) -> Document:
    finding = report.weighing.findings[node.id]
    return {
        "id": node.move.id or None,
        "kind": node.move.kind,
        "role": node.role,
        "round": node.round,
        "text": node.move.text,
        "target": node.target or None,
        "by": node.by or None,
        "repeats": node.ids[1:],
        "score": None if node.score is None else node.score / SCORE_UNIT,
        "strength": round(report.weighing.strengths[node.id], 4),
        "fate": finding.fate,
        "why": finding.why,
        "because_of": finding.because_of,
    }
