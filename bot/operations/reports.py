"""Reports, what-ifs and a record as a file. The files are made later, outside the transaction."""

from bot.commands.catalog.debating import Status
from bot.commands.catalog.reports import ExportRecord, MakeReport
from bot.operations.records import links, whole_log
from bot.operations.records.action_rows import with_actions
from bot.operations.records.find import find_record, today
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.reports import LogExported, RecordExported, Reported
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import Actor
from bot.rules.records.from_debate import with_arguments
from bot.rules.records.record import LinkedRecord
from bot.rules.records.selection import Selection, selection
from bot.rules.refusal import Refusal
from bot.rules.reports.report import USUAL_FORMATS, Format, analyse, require_claims, supposed_wrong
from storage.vocabulary import Relation

_LOG_FORMATS = ("html", "csv")


def _is_plain(command: MakeReport) -> bool:
    return not (command.without or command.format)


@operation(MakeReport, writes=_is_plain)
def make_report(call: Call, command: MakeReport) -> Reported:
    plain = _is_plain(command)
    scope = gate.not_half_erased(gate.lock_topic(call, command)) if plain else gate.read_topic(call, command)
    debate = scope.debate
    require_claims(debate)
    if plain and _may_post(call, scope):
        scope.publish(Subject(About.REPORT, len(debate.entries)))
        return Reported(analyse(debate), posted=True)
    formats = (command.format,) if command.format else USUAL_FORMATS if plain else ()
    sources = scope.sources() if Format.HTML in formats else {}
    return Reported(analyse(debate, supposed_wrong(debate, command.without), sources), formats)


@operation(ExportRecord, writes=False)
def export_record(call: Call, command: ExportRecord) -> RecordExported | LogExported:
    chosen = selection(command.since, command.until, command.status, call.now.date())
    if not command.record:
        return _export_log(call, command.format, chosen)
    if chosen.flags:
        message = "--since, --until and --status choose from the whole log. Leave out either them or the id."
        raise Refusal("bad_value", message, field="record")
    row = find_record(call, command.record)
    if command.format in _LOG_FORMATS:
        return LogExported(whole_log.log_of(call, [row]), command.format == "csv", call.now.date())

    def neighbours(*, older: bool) -> tuple[str, ...]:
        nodes = links.walk(call, row, {Relation.SUPERSEDES: older}).nodes
        return tuple(node.id for node in nodes if node.id and node.depth == 1)

    record, as_json = with_actions(call.session, row.id, today(row)), command.format == "json"
    if row.topic_id and record.topic and not (as_json or record.standings):
        record = with_arguments(record, gate.read_topic(call, Status(topic=record.topic)).debate)
    linked = LinkedRecord(
        **dict(record), supersedes=neighbours(older=True), superseded_by=neighbours(older=False)
    )
    return RecordExported(linked, as_json=as_json)


def _export_log(call: Call, kind: str, chosen: Selection) -> LogExported:
    if kind and kind not in _LOG_FORMATS:
        message = f"The whole log comes as html or csv. For {kind}, name one record."
        raise Refusal("bad_value", message, hint=f"record export DR-007 --format {kind}", field="format")
    holds = _whose_records(call.actor)
    records = whole_log.shareable_log(call, chosen)
    if not records:
        which = f" ({chosen.in_words})" if chosen.flags else ""
        message = f"There is no record to export here{which}. An export holds {holds}."
        raise Refusal("nothing_to_export", message, hint="record list")
    return LogExported(records, kind == "csv", call.now.date(), chosen, holds)


def _whose_records(actor: Actor) -> str:
    if actor.public is None:
        return "every record that is not sealed"
    if actor.confined:
        return "only the records of the channel where you ask for it, and no sealed ones"
    if actor.channel and actor.channel not in actor.public:
        return "the records of public channels and of this private one, and no sealed ones"
    return "the records of public channels, and no private or sealed ones"


def _may_post(call: Call, scope: Scope) -> bool:
    """Whether the report goes in the thread. A reader from another channel gets it in private."""
    if not scope.workspace.traits.keeps_posts:
        return False
    takes_part = bool(scope.debate.roles_of(call.actor.identity)) or call.actor.is_in(scope.row.channel)
    return takes_part and (scope.row.sealed or scope.row.thread is not None)
