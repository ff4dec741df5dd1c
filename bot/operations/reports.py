"""Reports, what-ifs and a record as a file. The files are made later, outside the transaction."""

from bot.commands.catalog.debating import Status
from bot.commands.catalog.reports import ExportRecord, MakeReport
from bot.operations.records import links
from bot.operations.records.find import find_record, today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.reports import RecordExported, Reported
from bot.rules.course.post_subjects import About, Subject
from bot.rules.records.record import LinkedRecord, with_arguments
from bot.rules.reports.report import USUAL_FORMATS, Format, analyse, require_claims, supposed_wrong
from storage.vocabulary import Relation


def _is_plain(command: MakeReport) -> bool:
    return not (command.without or command.format)


@operation(MakeReport, writes=_is_plain)
def make_report(call: Call, command: MakeReport) -> Reported:
    plain = _is_plain(command)
    scope = gate.lock_topic(call, command) if plain else gate.read_topic(call, command)
    debate = scope.debate
    require_claims(debate)
    if plain and _may_post(call, scope):
        scope.publish(Subject(About.REPORT, len(debate.entries)))
        return Reported(analyse(debate), posted=True)
    formats = (command.format,) if command.format else USUAL_FORMATS if plain else ()
    sources = scope.sources() if Format.HTML in formats else {}
    return Reported(analyse(debate, supposed_wrong(debate, command.without), sources), formats)


@operation(ExportRecord, writes=False)
def export_record(call: Call, command: ExportRecord) -> RecordExported:
    row = find_record(call, command.record)

    def neighbours(*, older: bool) -> tuple[str, ...]:
        nodes = links.walk(call, row, {Relation.SUPERSEDES: older}).nodes
        return tuple(node.id for node in nodes if node.id and node.depth == 1)

    record, as_json = today(row), command.format == "json"
    if row.topic_id and record.topic and not (as_json or record.standings):
        record = with_arguments(record, gate.read_topic(call, Status(topic=record.topic)).debate)
    linked = LinkedRecord(
        **dict(record), supersedes=neighbours(older=True), superseded_by=neighbours(older=False)
    )
    return RecordExported(linked, as_json=as_json)


def _may_post(call: Call, scope: Scope) -> bool:
    """Whether the report goes in the thread. A reader from another channel gets it in private."""
    if not scope.workspace.traits.keeps_posts:
        return False
    takes_part = bool(scope.debate.roles_of(call.actor.identity)) or call.actor.is_in(scope.row.channel)
    return takes_part and (scope.row.sealed or scope.row.thread is not None)
