"""Keeping the transcript in step with the replies in a topic's thread.

A new reply is the most frequent write that Moot has, so it reads none of the earlier ones. It changes
nothing that is due and posts nothing.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from bot.commands.parser import EXIT_PHRASES, from_chat, identify
from bot.operations.arguing.evidence import keep_texts
from bot.operations.erasure.remarks import drop_offers, erase_remarks
from bot.operations.transaction.advance import settle
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import settings
from bot.ports.chat import Place, ThreadMessage
from bot.rules.arguing.evidence import Document, Reading, admit, as_offered, check_count
from bot.rules.course.post_subjects import STATUS, About, Subject
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Listening, Policy
from bot.rules.topic.remarks import Said, cited, remarks
from bot.rules.topic.transcript import Entry, Evidence, EvidenceAdded, Remark
from bot.rules.values import ERASED, clean
from storage.database import insert_new
from storage.tables.work import PostRow
from storage.tables.workspaces import EventRow


@dataclass(frozen=True)
class Kept:
    """A remark that was just stored or edited. `debate` may lack the other remarks."""

    debate: Debate
    entry: Entry
    text: str
    added: tuple[Evidence, ...] = ()
    unread: tuple[str, ...] = ()


@dataclass(frozen=True)
class Known:
    """What Moot has of a thread: the first post's id, and the ids of the replies that it has kept.

    Those that are `earlier` were written before the first post. `hears_all` is whether that post says
    that Moot reads every reply. The `unheard` were written while it did not, and are never kept.
    """

    place: Place
    first_post: str
    replies: frozenset[str]
    earlier: frozenset[str]
    hears_all: bool
    unheard: frozenset[str]


def is_remark(message: ThreadMessage) -> bool:
    """Whether a reply is for the team. A command for Moot is not, least of all a secret one."""
    if message.addressed is not None:
        words = from_chat(clean(message.addressed))
        if not words or identify(words) or message.addressed.strip().casefold() in EXIT_PHRASES:
            return False
    text = message.text.strip()
    return bool(text or message.uploads) and text.casefold() not in EXIT_PHRASES


def wants_replies(scope: Scope, defaults: Policy) -> bool:
    """Whether a reply would be kept now: the topic listens, has said so, and the setting is still on."""
    return scope.listens and _first_post(scope) is not None and _setting_is_on(scope, defaults)


def follow_setting(scope: Scope, defaults: Policy) -> None:
    """Stop listening if the setting has been turned off. This topic never starts again."""
    if scope.listens and not _setting_is_on(scope, defaults):
        scope.set_plan(listening=Listening.OFF)
        settle(scope)


def follow_platform(scope: Scope, found: Sequence[ThreadMessage], *, hears_all: bool) -> set[str]:
    """Make the first post say what Moot can read now. Return the replies that it said it could not read."""
    listening = Listening.REPLIES if hears_all else Listening.MENTIONS
    if scope.listens and listening is not scope.plan.listening:
        unheard = [message.id for message in found if hears_all and message.addressed is None]
        scope.set_plan(listening=listening, unheard=tuple({*scope.plan.unheard, *unheard}))
        settle(scope)
    return set(scope.plan.unheard)


def keep(scope: Scope, message: ThreadMessage, files: Reading) -> Kept | None:
    """Store a new reply with its files, unless it is stored or was deleted already."""
    if not (scope.listens and _is_new(scope, message.id)):
        return None
    debate, who = scope.without_remarks(), message.author
    role, text = debate.speaking_role(who), clean(message.text).strip()
    added, unread = add_files(scope, files, role, who)
    body = Remark(
        text=text,
        posted_as=_posted_as(scope, message.id),
        evidence=tuple(item.id for item in added),
        edited_at=message.edited_at,
    )
    entry = scope.append(body, role, who, quiet=True)
    scope.row.active_at = scope.now
    return Kept(scope.debate if added else debate, entry, text, added, unread)


def edit(scope: Scope, message: ThreadMessage) -> Kept | None:
    said = _stored(scope).get(message.id) if scope.listens else None
    # Slack gives an edit's time in whole seconds, so two may have the same.
    if said and message.edited_at and message.edited_at >= (said.edited_at or message.edited_at):
        return _rewrite(scope, said, message)
    return None


def delete(scope: Scope, messages: Collection[str]) -> None:
    """Erase replies, also after the topic has ended."""
    stored = _stored(scope)
    for key in messages if scope.listens else ():
        _is_new(scope, key)  # Its deletion may overtake a reply whose files are still being read.
    erase_remarks(scope, [stored[key] for key in messages if key in stored])


def known(scope: Scope, defaults: Policy) -> Known | None:
    first = _first_post(scope)
    if not (first and wants_replies(scope, defaults)):
        return None
    stored = _stored(scope)
    earlier = frozenset(key for key, said in stored.items() if said.earlier)
    hears_all = scope.plan.listening is Listening.REPLIES
    return Known(scope.place(""), first, frozenset(stored), earlier, hears_all, frozenset(scope.plan.unheard))


def follow_changes(scope: Scope, before: Known, found: Sequence[ThreadMessage]) -> None:
    """Apply the edits and deletions that a fresh reading of the thread shows.

    Only a reply that was known `before` the reading can be missing from it. Others arrived meanwhile.
    """
    stored, gone = _stored(scope), set(before.replies)
    for message in found if scope.listens else ():
        said = stored.get(message.id)
        edited = said and message.edited_at and (not said.edited_at or message.edited_at > said.edited_at)
        if edited and not is_remark(message):
            continue
        gone.discard(message.id)
        if said and edited:
            _rewrite(scope, said, message)
    if scope.listens and gone:
        delete(scope, gone)


def _rewrite(scope: Scope, said: Said, message: ThreadMessage) -> Kept | None:
    """Follow an edit. What was erased stays erased, and a model's reading of the old words goes."""
    text = clean(message.text).strip()
    if said.body.text in (ERASED, text):
        return None
    if not is_remark(message):  # On Discord, one that has lost its mention can no longer be read.
        erase_remarks(scope, [said])
        return None
    changes = {"text": text, "edited_at": message.edited_at, "read_as": "", "read_from": ""}
    entry = scope.amend(said.entry, said.entry.body.model_copy(update=changes))
    drop_offers(scope, said)
    if said.body.read_as:
        scope.publish(STATUS)
    if scope.debate.ballot and said.id in cited(scope.debate):
        scope.redraw(Subject(About.MESSAGE, scope.debate.ballot.seq))
    return Kept(scope.debate, entry, text)


def add_files(
    scope: Scope, files: Reading, role: str, who: Identity
) -> tuple[tuple[Evidence, ...], tuple[str, ...]]:
    """Return the new evidence, and why any file is not. The status card shows it, so nothing is posted."""
    documents: list[Document] = []
    unread = list(files.unread)
    for document in files.documents:
        try:
            as_offered(document, who, scope.debate)
            check_count(len(scope.debate.usable_evidence) + len(documents) + 1)
        except Refusal as refusal:
            unread.append(f"{document.title}: {refusal.message}")
        else:
            documents.append(document)
    items = admit(keep_texts(scope, documents, who), scope.debate) if documents else ()
    if items:
        scope.append(EvidenceAdded(items=items), role, who, quiet=True)
        scope.publish(STATUS)
    return items, tuple(unread)


def _stored(scope: Scope) -> dict[str, Said]:
    """The remarks from this thread by their platform's id. An imported topic's are from another."""
    here = _posted_as(scope, "")
    return {
        said.body.posted_as.removeprefix(here): said
        for said in remarks(scope.debate)
        if isinstance(said.body, Remark) and said.body.posted_as.startswith(here)
    }


def _posted_as(scope: Scope, message: str) -> str:
    return f"{scope.row.thread}/{message}"


def _is_new(scope: Scope, message: str) -> bool:
    """Note that a reply has been dealt with, and return whether this is the first time."""
    key = f"remark/{scope.row.id}/{message}"
    return insert_new(scope.session, EventRow(workspace_id=scope.row.workspace_id, key=key, at=scope.now))


def _first_post(scope: Scope) -> str | None:
    posts = scope.rows(PostRow, PostRow.subject == str(STATUS), PostRow.recipient == "")
    return posts[0].message if posts and scope.row.thread else None


def _setting_is_on(scope: Scope, defaults: Policy) -> bool:
    policy = settings.policy_of(scope.session, scope.row.workspace_id, defaults, scope.row.channel)
    return policy.listen == "on"
