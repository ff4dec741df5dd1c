"""Many records at once, for the log's page and its CSV."""

from collections import defaultdict
from collections.abc import Sequence

from sqlmodel import col, select

from bot.operations.records.action_rows import actions_by_record
from bot.operations.records.find import as_decided, as_hindsight, chosen_by
from bot.operations.records.links import RESTS_ON, SUPPORTS, Route
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.results.records import Node, RecordShown, Walk
from bot.rules.ids import record_id
from bot.rules.records.selection import Selection
from bot.rules.values import ERASED
from storage.tables.content import RecordRow
from storage.tables.records import EdgeRow, RecordReviewRow
from storage.vocabulary import Relation


def shareable_log(call: Call, chosen: Selection) -> tuple[RecordShown, ...]:
    """The records that everybody in the actor's channel may read, since a file is made to be passed on."""
    conditions = gate.shareable_records(call, sealed=False), col(RecordRow.title) != ERASED
    rows = call.session.exec(select(RecordRow).where(*conditions, *chosen_by(chosen))).all()
    others = call.session.exec(select(RecordRow).where(*conditions)).all() if chosen.flags else ()
    return log_of(call, rows, others)


def log_of(
    call: Call, rows: Sequence[RecordRow], others: Sequence[RecordRow] = ()
) -> tuple[RecordShown, ...]:
    """`rows` in the order of their numbers, with their reviews and their direct links.

    A link to a record that is in neither `rows` nor `others` is left out, so that it reveals nothing.
    """
    known = {row.id: row for row in (*rows, *others)}
    here = select(RecordRow.id).where(RecordRow.workspace_id == call.workspace_id)
    actions = actions_by_record(call.session, [row.id for row in rows])
    reviews, steps = defaultdict(list), defaultdict(list)
    all_reviews = select(RecordReviewRow).where(col(RecordReviewRow.record_id).in_(here))
    for review in call.session.exec(all_reviews.order_by(col(RecordReviewRow.id))):
        reviews[review.record_id].append(as_hindsight(review))
    edges = select(EdgeRow).where(col(EdgeRow.record_id).in_(here)).order_by(col(EdgeRow.id))
    for edge in call.session.exec(edges):
        if edge.record_id in known and (edge.target_id is None or edge.target_id in known):
            steps[edge.record_id, edge.relation, True].append((edge, known.get(edge.target_id or 0)))
            steps[edge.target_id or 0, edge.relation, False].append((edge, known[edge.record_id]))

    def neighbours(row: RecordRow, route: Route) -> Walk:
        via = record_id(row.number)
        nodes = (
            Node(record_id(far.number), far.title, "", far.status, relation, via, 1)
            if far
            else Node(None, edge.title, edge.locator, None, relation, via, 1)
            for relation, forward in route.items()
            for edge, far in steps[row.id, relation, forward]
        )
        return Walk(tuple(dict.fromkeys(nodes)), more=False)

    return tuple(
        RecordShown(
            as_decided(call, row).model_copy(update={"actions": actions[row.id]}),
            row.status,
            row.review_on,
            tuple(reviews[row.id]),
            rests_on=neighbours(row, RESTS_ON),
            supports=neighbours(row, SUPPORTS),
            supersedes=neighbours(row, {Relation.SUPERSEDES: True}),
            superseded_by=neighbours(row, {Relation.SUPERSEDES: False}),
        )
        for row in sorted(rows, key=lambda row: row.number)
    )
