"""The log of one import: what arrived, what was skipped, and what is in doubt."""

from bot.operations.exchange.duplicates import Duplicates
from bot.operations.records import decision_log
from bot.operations.transaction.call import Call, lock_workspace
from bot.results.exchange import Arrival, Imported
from bot.rules.exchange import Bundle
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from storage.tables.content import RecordRow


class ImportLog:
    """Locks the workspace and collects an import's results. A non-empty `channel` receives everything."""

    def __init__(self, call: Call, bundle: Bundle, channel: str) -> None:
        self.call = call
        self.channel = channel
        self.workspace = lock_workspace(call.session, call.workspace_id)
        self.duplicates = Duplicates(call.session, self.workspace)
        self.topics: list[Arrival] = []
        self.records: list[Arrival] = []
        self.skipped = list(bundle.skipped)
        self.doubts = list(bundle.doubts)
        self._known = 0

    def has_already(self, name: str, key: str, remark: str = "") -> None:
        """Note that `name` was skipped because the workspace has it as `key`."""
        self._known += 1
        self.skipped.append(f"{name}: it is here already, as {key}{remark}.")

    def supersede(self, name: str, old: RecordRow, new: RecordRow, by: Identity | None = None) -> None:
        """Mark `old` as superseded by `new`. If that is refused, note it and carry on."""
        try:
            decision_log.supersede(self.call.session, old, new, by=by)
        except Refusal as refusal:
            self.doubts.append(f"{name}: {refusal.message}")

    def result(self) -> Imported:
        return Imported(
            tuple(self.topics), tuple(self.records), tuple(self.skipped), tuple(self.doubts), self._known
        )
