"""Adding evidence."""

from bot.commands.catalog.debating import AddEvidence
from bot.operations import gate
from bot.operations.call import Call, operation
from bot.operations.scope import Scope
from bot.operations.settle import done
from bot.results.base import Result
from bot.rules.evidence import admit
from bot.rules.refusal import Refusal
from bot.rules.transcript import Entry, EvidenceAdded
from bot.rules.values import listed
from storage.database import insert_new
from storage.tables.workspaces import DocumentRow


@operation(AddEvidence)
def add_evidence(call: Call, command: AddEvidence) -> Result:
    scope = gate.change_topic(call, command)
    role = gate.participant(call, scope)
    if not call.reading.documents:
        why = " ".join(call.reading.unread) or "Attach a file, or paste the text."
        raise Refusal("unreadable" if call.reading.unread else "missing_value", why, field="source")
    before = set(scope.debate.evidence)
    entry = store(call, scope, role)
    added = [key for key in scope.debate.evidence if key not in before]
    if not added:
        raise Refusal("duplicate", f"{scope.debate.id} has that evidence already.", field="source")
    return done(scope, f"Added {listed(added)} to {scope.debate.id}.", entry)


def store(call: Call, scope: Scope, role: str) -> Entry | None:
    """Keep what was read for this command, and say in the thread what could not be."""
    admitted = admit(call.reading.documents, scope.debate.evidence)
    for _, document in admitted:
        insert_new(
            call.session,
            DocumentRow(workspace_id=call.workspace_id, sha256=document.sha256, text=document.text),
        )
    if not (admitted or call.reading.unread):
        return None
    added = EvidenceAdded(items=tuple(item for item, _ in admitted), unread=call.reading.unread)
    return scope.append(added, role, call.actor.identity)
