"""Adding and withdrawing evidence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.commands.catalog.debating import AddEvidence, Start
from bot.commands.grammar import Command, TopicCommand
from bot.operations.records import precedents
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.documents import keep
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import settings
from bot.results.base import Result
from bot.rules.arguing.evidence import Document, Reading, admit, as_offered, check_count, describe
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import Identity, person_named
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_EVIDENCE_ITEMS
from bot.rules.topic.transcript import Entry, Evidence, EvidenceAdded, SourceLapsed
from bot.rules.values import listed, shorten, typed_id


@operation(AddEvidence)
def add_evidence(call: Call, command: AddEvidence, reading: Reading) -> Result:
    scope = gate.change_topic(call, command)
    role = permissions.participant(call, scope)
    if command.withdraw:
        return _withdraw(call, scope, role, typed_id(command.withdraw))
    if not reading.documents:
        why = " ".join(reading.unread) or "Attach a file, or paste the text or a link."
        raise Refusal("unreadable" if reading.unread else "missing_value", why, field="source")
    documents = [replace(document, tier=command.tier or document.tier) for document in reading.documents]
    before = set(scope.debate.evidence)
    entry = store(scope, Reading(tuple(documents), reading.unread), role, call.actor.identity)
    added = [key for key in scope.debate.evidence if key not in before]
    if not added:
        raise Refusal("duplicate", f"{scope.debate.id} has that evidence already.", field="source")
    return done(scope, f"Added {listed(added)} to {scope.debate.id}.", entry)


@dataclass(frozen=True)
class Audience:
    """Who reads a debate: everybody in `channel`, or if it is sealed only its `members`."""

    channel: str | None
    sealed: bool
    members: tuple[str, ...]


def before_reading(
    call: Call, command: Command, records: Sequence[str]
) -> tuple[list[str], list[Document], Audience]:
    """The private hosts that a command's links may lead to, the `records` that it names, and who reads them.

    It refuses somebody who takes no part in the topic, so that nothing is fetched for them.
    """
    if isinstance(command, TopicCommand):
        scope = gate.read_topic(call, command)
        permissions.participant(call, scope)
        debate, sealed, members = scope.debate, scope.debate.sealed, scope.people()
    else:
        debate, sealed = None, isinstance(command, Start) and command.sealed
        seated = (person_named(typed, call.actor.workspace.platform) for typed in command.whos())
        members = [person.key for person in seated if person]
    named = [precedents.named(call, key, debate, sealed=sealed) for key in records]
    audience = Audience(
        debate.channel if debate else call.actor.channel, sealed, tuple(members) if sealed else ()
    )
    return settings.policy_here(call).private_hosts, named, audience


def store(
    scope: Scope, reading: Reading, role: str, by: Identity, carried: Sequence[Evidence] = ()
) -> Entry | None:
    """Keep what was read, with what is `carried` over, and say in the thread what could not be read."""
    items = admit([*keep_texts(scope, reading.documents, by), *carried], scope.debate)
    check_count(len(scope.debate.usable_evidence) + len(items))
    if not (items or reading.unread):
        return None
    return scope.append(EvidenceAdded(items=items, unread=reading.unread), role, by)


def store_research(scope: Scope, role: str, found: Reading) -> None:
    """Store what one side found on the web. The thread gets one message, when the last side is in."""
    debate = scope.debate
    share = max(0, MAX_EVIDENCE_ITEMS - len(debate.usable_evidence)) // len(debate.unresearched)
    items = admit(keep_texts(scope, found.documents[:share], None), debate)
    news = (
        items
        or found.unread
        or any(a.researched and (a.items or a.unread) for _, a in debate.said(EvidenceAdded))
    )
    added = EvidenceAdded(items=items, unread=found.unread, researched=True)
    scope.append(added, role, quiet=len(debate.unresearched) > 1 or not news)


def keep_texts(scope: Scope, documents: Sequence[Document], by: Identity | None) -> list[Evidence]:
    """Store each text once for the workspace. It can be read only through a topic that cites its hash."""
    for document in documents:
        keep(scope.session, scope.row.workspace_id, document.sha256, document.text)
    offered = (as_offered(document, by, scope.debate) if by else document for document in documents)
    return [describe(document, by, scope.now) for document in offered]


def warn_voters(scope: Scope) -> None:
    """Show on the ballot what has fallen since it was drawn."""
    if scope.debate.ballot and scope.debate.fallen_since_ballot:
        scope.redraw(Subject(About.MESSAGE, scope.debate.ballot.seq))


def _withdraw(call: Call, scope: Scope, role: str, key: str) -> Result:
    debate, who = scope.debate, call.actor.identity
    if key not in debate.usable_evidence:
        have = listed(list(debate.usable_evidence)) or "none"
        raise Refusal(
            "unknown_target",
            f"{debate.id} has no evidence “{shorten(key, 20)}”. It has {have}.",
            field="withdraw",
        )
    adder = debate.evidence[key].added_by
    if not who.same(adder or debate.conductor):
        message = f"Only {(adder or debate.conductor).called} can withdraw {key}. Anybody can challenge it."
        raise Refusal("not_yours", message, hint=f"challenge {debate.id} {key} TEXT", field="withdraw")
    entry = scope.append(SourceLapsed(evidence=(key,), withdrawn=True), role, who)
    warn_voters(scope)
    return done(scope, f"Withdrew {key} from {debate.id}.", entry)
