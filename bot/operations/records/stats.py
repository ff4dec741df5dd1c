"""`record stats`: how decisions turned out, and which attacks succeed."""

from collections import Counter, defaultdict

from sqlmodel import col, select

from bot.commands.catalog.records import RecordStats
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.results.base import Result
from bot.results.records import ClashCount, OutcomeCount, Stats
from bot.rules.records.outcomes import Aftermath, Basis
from storage.tables.content import RecordRow
from storage.tables.records import RecordReviewRow
from storage.vocabulary import RecordStatus


@operation(RecordStats, writes=False)
def stats(call: Call, _: RecordStats) -> Result:
    visible = gate.visible_records(call)
    reviews = select(RecordReviewRow.record_id, RecordReviewRow.outcome).join(RecordRow).where(visible)
    latest = dict(call.session.exec(reviews.order_by(col(RecordReviewRow.id))).all())
    rows = call.session.exec(select(RecordRow.id, RecordRow.status, RecordRow.figures).where(visible)).all()

    fought: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    outcomes: defaultdict[Basis, Counter[str | None]] = defaultdict(Counter)
    superseded: Counter[Basis] = Counter()
    for key, status, figures in rows:
        basis = Basis(figures["basis"])
        outcomes[basis][latest.get(key)] += 1
        superseded[basis] += status is RecordStatus.SUPERSEDED
        for clash in figures["clashes"]:
            fought[clash["attack"], clash["defence"]].append(clash["succeeded"])
    return Stats(
        len(rows),
        tuple(ClashCount(*pair, len(results), sum(results)) for pair, results in sorted(fought.items())),
        tuple(
            OutcomeCount(basis, found.total(), {end: found[end] for end in Aftermath}, superseded[basis])
            for basis in Basis
            if (found := outcomes[basis])
        ),
    )
