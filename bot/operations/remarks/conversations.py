"""Making a debate, a vote or a record from a conversation's draft.

Each message becomes a remark under its author's name. So the judge sees it without names, an edit or a
deletion is followed, and `admin forget` reaches it, which one document of the whole thread would not allow.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.commands.catalog.conversations import RecordFromDraft, StartFromDraft
from bot.commands.catalog.debating import Start
from bot.commands.catalog.records import AddRecord
from bot.commands.grammar import build
from bot.operations import conversation_drafts
from bot.operations.course.start import set_up
from bot.operations.records.add import log_decision
from bot.operations.remarks.replies import add_files
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, lock_workspace, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.arguing.conversations import Draft, Message, speakers, still_standing
from bot.rules.arguing.evidence import CONVERSATION, PASTED, Document, Reading
from bot.rules.course.events import altered
from bot.rules.topic.policy import Mode
from bot.rules.topic.positions import Position
from bot.rules.topic.transcript import Notice, Remark
from bot.rules.values import counted, shorten, tidy

_TITLE_CHARS = 1_000


@operation(StartFromDraft)
def start_from_draft(call: Call, command: StartFromDraft, messages: Sequence[Message]) -> Result:
    draft = conversation_drafts.take(call, command.key)
    call = _where_it_was_held(call, draft)
    lock_workspace(call.session, call.workspace_id)  # Two people may each have a draft of one thread.
    conversation_drafts.check_thread_is_free(call)
    asked = {"question": draft.question, "option": draft.options}
    if command.question:
        asked = {"question": command.question, "option": command.option}
    depth = draft.depth if command.mode is Mode.DEBATE else None
    start = build(Start, asked | {"mode": command.mode, "depth": depth})
    pasted = (Document(CONVERSATION, PASTED, draft.pasted),) if draft.pasted else ()
    scope = set_up(call, start, Reading(pasted))
    scope.set_course(altered(scope.course, released=True))  # The draft has done the setup card's work.

    own = _as_documents(scope, messages) if call.house.small_model and command.mode is Mode.DEBATE else {}
    _keep_messages(scope, messages, still_standing(draft.positions, messages), own, draft)
    return done(scope, f"Opened {scope.debate.id}. Follow it in its thread.")


@operation(RecordFromDraft)
def record_from_draft(call: Call, command: RecordFromDraft, link: str) -> Result:
    """Log the draft as a decision.

    People's positions are left out: a record is never edited, so a misread one could not be corrected.
    """
    draft = conversation_drafts.take(call, command.key)
    picked = dict(enumerate(draft.options, 1)).get(command.picked, "")
    values = command.model_dump(include={"decision", "reason", "option", "date"})
    if not draft.settled_on:
        values["option"] = command.option or draft.options
        values["decision"] = command.decision or picked
    elif not command.decision:
        values = {"decision": draft.settled_on, "reason": draft.reason, "option": draft.options}
    adding = build(AddRecord, values | {"question": shorten(draft.question, _TITLE_CHARS)})
    return log_decision(_where_it_was_held(call, draft), adding, link or None)


def _where_it_was_held(call: Call, draft: Draft) -> Call:
    """The call as if it were made in the draft's thread. On Discord its buttons may be pressed in a DM."""
    actor = call.actor
    if actor.channel != draft.channel:
        actor = replace(actor, obstacle=draft.obstacle, confined=actor.confined or draft.confined)
    return replace(call, actor=replace(actor, channel=draft.channel, thread=draft.thread))


def _keep_messages(
    scope: Scope,
    messages: Sequence[Message],
    positions: Mapping[str, Position],
    own: Mapping[str, tuple[str, ...]],
    draft: Draft,
) -> None:
    debate, unread = scope.debate, 0
    for message in messages:
        role = debate.speaking_role(message.who)
        added, failures = add_files(scope, message.files, role, message.who)
        unread += len(failures)
        position = positions.get(message.id)
        remark = Remark(
            text=message.text,
            posted_as=f"{draft.thread or draft.channel}/{message.id}",
            evidence=(*(item.id for item in added), *own.get(message.who.key, ())),
            read_as=position.option if position else "",
            read_from=position.words if position else "",
            edited_at=message.edited_at,
            earlier=True,
        )
        scope.append(remark, role, message.who, quiet=True)
    if messages:
        news = (
            f"{debate.id} was made from a conversation. Moot has kept its {counted(len(messages), 'message')}"
        )
        news += " in the transcript, under their authors' names."
        if unread:
            news += f" {counted(unread, 'file')} could not be taken as evidence."
        scope.append(Notice(text=news, to_speakers=True))


def _as_documents(scope: Scope, messages: Sequence[Message]) -> dict[str, tuple[str, ...]]:
    """Make each person's messages a piece of their evidence, since a small model reads no remarks.

    Return its id by person. It is erased with any of their messages.
    """
    ids = {}
    for who in speakers(messages):
        if text := tidy("\n\n".join(message.text for message in messages if who.same(message.who))):
            reading = Reading((Document(CONVERSATION, PASTED, text),))
            added, _ = add_files(scope, reading, scope.debate.speaking_role(who), who)
            ids[who.key] = tuple(item.id for item in added)
    return ids
