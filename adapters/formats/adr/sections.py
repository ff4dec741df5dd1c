"""The sections of a MADR file for a decision that Moot made."""

from collections.abc import Callable, Iterable, Iterator

from adapters.formats.markdown import escape, line
from bot.cards import report_phrases
from bot.cards.phrases import spend_line
from bot.cards.sign_off_lines import sign_off_lines
from bot.cards.thread.names import Names
from bot.rules.deciding import votes
from bot.rules.records.record import Record, Standing, expected_gains
from bot.rules.reports.weighing import Fate
from bot.rules.topic.moves import Move
from bot.rules.values import listed

Prose = Callable[[str], str]
"""Puts words in place of the ids that a judge or a debater wrote."""

_VERDICTS = {
    Fate.STOOD: "Good, because this claim stood",
    Fate.UNTESTED: "Good, because of this untested claim",
    Fate.CONTESTED: "Neutral, because this claim is contested",
    Fate.UNDECIDED: "Neutral, because this claim is undecided",
    Fate.FELL: "Bad, because this claim fell",
}


def sections(record: Record) -> Iterator[str]:
    decision, followed = record.decision, record.followed_ruling
    prose = Names.of_record(record).spelled_out
    yield from ("## Context and Problem Statement", *_context(record, prose))
    if followed:
        yield from _listed("## Decision Drivers", (prose(reason.text) for reason in followed.reasons))
    yield from _listed("## Considered Options", record.options.values())
    because = f", because {line(decision.reason)}" if decision.reason else "."
    yield from ("## Decision Outcome", f'Chosen option: "{line(decision.text)}"{because}')
    yield from _listed("### Consequences", map(prose, _consequences(record)))
    if followed:
        conditions = [f"It holds only if: {condition}" for condition in followed.conditions]
        reversal = f"It would be reversed by: {followed.reversal}" if followed.reversal else ""
        missing = [f"Still to find out: {fact}" for fact in followed.missing_facts]
        yield from _listed("### Confirmation", map(prose, [*conditions, reversal, *missing]))
    stood = (f"{label}: {words}" for label, words in sign_off_lines(record.sign_off))
    yield from _listed("### Approvals and Objections", stood)
    yield from _listed("### The Judge's Advice", map(prose, _advice_not_followed(record)))
    yield from _pros_and_cons(record, prose)
    yield from _listed("## More Information", _circumstances(record, prose))


def _context(record: Record, prose: Prose) -> Iterator[str]:
    if record.context:
        yield escape(record.context)
        return
    yield escape(record.neutral_question or record.question)
    if sources := [item.title for item in record.evidence if not item.precedent]:
        yield line(f"The options were weighed on the evidence of {listed(sources)}.")
    earlier = (item.precedent for item in record.evidence if item.precedent)
    yield from _listed(
        "Earlier decisions bore on it:", (f"{p.record}, {p.question} {p.decision}" for p in earlier)
    )
    yield from _listed("At issue:", map(prose, record.contention))
    yield from _listed("Agreed by the end:", map(prose, record.convergence))


def _consequences(record: Record) -> Iterator[str]:
    yield record.consequences
    yield from (f"Good: {gain}" for gain in expected_gains(record))
    if (followed := record.followed_ruling) and followed.dissent:
        yield f"Bad: {followed.dissent}"


def _advice_not_followed(record: Record) -> Iterator[str]:
    """A stalemate, or a ruling that the decision departs from. Its reasons are not the decision's."""
    ruling = record.ruling
    if ruling is None or record.followed_ruling:
        return
    yield report_phrases.result(ruling, record.options)
    yield from report_phrases.left_open(ruling, record.options)
    if ruling.winner:
        yield from (f"Its reason: {reason.text}" for reason in ruling.reasons)
        yield from (f"{name}: {words}" for name, words in report_phrases.advice(ruling))


def _pros_and_cons(record: Record, prose: Prose) -> Iterator[str]:
    claims = {claim.id: claim for claim in record.claims}
    standings = [standing for standing in record.standings if standing.claim in claims]
    if not standings:  # Without its debate, an older record cannot tell whose claims they are.
        yield from _listed("## Arguments", (f"{claim.id}: {claim.text}" for claim in record.claims))
        return
    yield "## Pros and Cons of the Options"
    for role, option in record.options.items():
        own = [s for fate in _VERDICTS for s in standings if s.role == role and s.fate is fate]
        bullets = [bullet for standing in own for bullet in _weighed(standing, claims[standing.claim], prose)]
        granted = (
            prose(c.text) for s in standings if s.role != role for c in s.concessions if c.role == role
        )
        bullets += [f"* Bad, because its side granted this: {line(text)}" for text in dict.fromkeys(granted)]
        yield from (f"### {line(option)}", "\n".join(bullets) or "No claim was made for it.")


def _weighed(standing: Standing, claim: Move, prose: Prose) -> Iterator[str]:
    yield f"* {_VERDICTS[standing.fate]}: {line(prose(claim.text))} ({line(claim.id)})"
    yield from (f"  * Objection: {line(prose(objection.text))}" for objection in standing.objections)
    yield from (
        f"  * Conceded: {line(prose(c.text))}" for c in standing.concessions if c.role == standing.role
    )


def _circumstances(record: Record, prose: Prose) -> Iterator[str]:
    def name(role: str) -> str:
        return record.options.get(role, role)

    if record.followed_ruling:
        yield report_phrases.result(record.ruling, record.options)
    if record.synthesis:
        yield f"Synthesis ({record.synthesis.grade}): {record.synthesis.text}"
    if record.vote and (any(record.vote.counts.values()) or votes.caveat(record.vote)):
        labels = votes.names({role: f"{option}:" for role, option in record.options.items()})
        counts = votes.summary(record.vote, labels, ", ")
        yield f"Vote: {counts}. {votes.explained(record.vote, record.options)}".strip()
    for position in record.positions:
        how = " (as a model read it, unconfirmed)" if position.read else ""
        words = f": “{position.words}”" if position.words else "."
        yield f"{position.who.called} backed {position.option}{how}{words}"
    yield from (f"{remark.who.called} said: “{remark.text}”" for remark in record.remarks)
    for dissent in record.dissents:
        side = f" for {name(dissent.role)}" if dissent.role in record.options else ""
        yield f"Dissent{side}: {prose(dissent.text)}"
    yield from (f"Deferred: {question.text}" for question in record.deferred)
    for item in record.evidence:
        where = "" if item.locator in ("", item.title) else f" ({item.locator})"
        yield f"Evidence {item.id}: {item.title}{where}"
    if record.participants:
        yield f"Participants: {', '.join(f'{p.who.called} ({name(p.role)})' for p in record.participants)}."
    yield "The conductor also argued a side." if record.conductor_argued else ""
    yield f"Rounds: {record.rounds}." if record.rounds else ""
    yield spend_line(record.spend) and f"Models and cost: {spend_line(record.spend)}."
    yield f"Review on {record.review_on}." if record.review_on else ""
    yield f"Debate: {record.link or record.topic}" if record.topic else ""


def _listed(heading: str, items: Iterable[str]) -> tuple[str, ...]:
    bullets = "\n".join(f"* {line(item)}" for item in items if item)
    return (heading, bullets) if bullets else ()
