"""Importing a bundle. Only review dates are scheduled: an imported debate waits until it is continued."""

from sqlmodel import select

from bot.operations.exchange import restore
from bot.operations.exchange.arrival import hand_over
from bot.operations.exchange.duplicates import catch_up
from bot.operations.exchange.import_log import ImportLog
from bot.operations.outcomes import review_date
from bot.operations.records import decision_log
from bot.operations.seats import bindings
from bot.operations.transaction import new_topic, ungated
from bot.operations.transaction.advance import store_agenda
from bot.operations.transaction.call import Call, workspace_id
from bot.operations.workspace import settings
from bot.results.exchange import Arrival, Imported
from bot.rules.course.events import closing_round
from bot.rules.exchange import Archive, Argued, Bundle, Filed
from bot.rules.ids import record_id, topic_id
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Course
from bot.rules.topic.policy import ROUNDS, make_plan
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Turn
from storage.tables.content import RecordRow, TopicRow
from storage.vocabulary import Phase, State

_REASONS_SHOWN = 3


def take_in(call: Call, bundle: Bundle, channel: str = "") -> Imported:
    """Import a bundle into `channel`. Without one, debates go to the actor's and records are shared."""
    if not call.actor.admin or call.actor.workspace.traits.hosted:
        raise Refusal("not_admin", "Only the operator can import, in the terminal.")
    workspace_id(call.session, call.actor.workspace, create=True)
    log = ImportLog(call, bundle, channel)
    for archive in bundle.archives:
        _restore(log, archive)
    for argued in bundle.argued:
        _open(log, argued)
    rows = {filed.record.id: _keep(log, filed) for filed in bundle.records}
    for filed in bundle.records:
        for old in filed.supersedes:
            log.supersede(filed.record.id, rows[old], rows[filed.record.id])

    result = log.result()
    if result.topics or result.records:
        call.audit("import", f"{len(result.topics)} topics, {len(result.records)} records")
    elif not result.known:
        why = " ".join(result.skipped[:_REASONS_SHOWN]) + " …" * (len(result.skipped) > _REASONS_SHOWN)
        formats = "ADRs, MDAN records, Dialectic folders, its own JSON and persona manifests"
        raise Refusal("nothing_to_import", f"Nothing could be imported. {why} Moot reads {formats}.")
    return result


def _restore(log: ImportLog, archive: Archive) -> None:
    """Restore one of Moot's own exports, and schedule its pending review dates."""
    call, before = log.call, log.workspace.topics
    restore.restore(log, archive)
    platforms = {str(stored.get("id")): stored.get("platform") for stored in archive.topics}
    was = {arrival.id: arrival.was for arrival in log.topics}
    new = select(TopicRow.id).where(TopicRow.workspace_id == log.workspace.id, TopicRow.number > before)
    for key in call.session.exec(new).all():
        scope = ungated.system_scope(call.session, key, call.now, lock=False)
        if review_date.is_pending(scope):
            if platforms.get(was[scope.debate.id]) != scope.workspace.platform:
                hand_over(scope, call.actor.identity)
            store_agenda(scope)


def _keep(log: ImportLog, filed: Filed) -> RecordRow:
    """Store a record unless the workspace has it already, and return its row either way."""
    record, name = filed.record, filed.record.id
    if row := log.duplicates.of_record(record):
        log.has_already(name, record_id(row.number), catch_up(row, record, filed.status))
        return row
    row = decision_log.keep(
        log.call.session,
        log.workspace.id,
        lambda key: record.model_copy(update={"id": key}),
        channel=log.channel,
    )
    log.records.append(Arrival(record_id(row.number), name, record.question))
    return row


def _open(log: ImportLog, argued: Argued) -> None:
    """Create a topic from an imported transcript, paused before its next round."""
    call, bodies = log.call, [said.body for said in argued.transcript]
    if duplicate := log.duplicates.of_transcript(argued.question, bodies):
        log.has_already(argued.name, topic_id(duplicate.number))
        return
    policy = settings.policy_here(call)
    argued_rounds = max((body.round for body in bodies if isinstance(body, Turn)), default=0)
    rounds = max(argued_rounds + 1, ROUNDS[policy.depth])
    course = Course(
        state=State.ACTIVE,
        phase=Phase.CROSS_EXAMINATION if argued_rounds and rounds == argued_rounds + 1 else Phase.PAUSE,
        round=argued_rounds,
        rounds=rounds,
        closing_round=closing_round(rounds),
        since=call.now,
        framed=True,
        held=True,
    )
    plan = make_plan(policy, None, live=True, models=call.house.persona_sides)
    channel, thread = log.channel or call.actor.channel or "", topic_id(log.workspace.topics + 1)
    scope = new_topic.create(
        call, log.workspace, argued.question, plan, course, channel=channel, thread=thread
    )
    bindings.set_options(scope, argued.options)
    bindings.seat(scope, scope.debate.role(CONDUCTOR), call.actor.identity)
    bindings.fill_with_personas(scope)
    if call.house.persona_judge:
        bindings.seat(scope, scope.debate.judge, bindings.persona_for(scope, scope.debate.judge))
    for said in argued.transcript:
        scope.append(said.body, said.role, said.author, quiet=True)
    log.topics.append(Arrival(scope.debate.id, argued.name, argued.question))
