"""Reading a conversation from its platform, and having a model draft the decision in it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.agents.conversations import reading_prompt, that_fit
from bot.agents.driving import OutOfTries, until_usable
from bot.agents.strategy import Problems
from bot.cards.blocks import Card
from bot.cards.conversations import READING
from bot.cards.rendering import reply_card
from bot.commands.catalog.conversations import DraftCommand
from bot.commands.grammar import Command
from bot.operations import conversation_drafts
from bot.operations.remarks.replies import is_remark
from bot.operations.transaction.call import Call
from bot.operations.workspace import spending
from bot.ports.chat import ChatError, Place, Posted, ThreadMessage
from bot.ports.models import Model, ModelError, SmallModel, Usage
from bot.results.conversations import DraftShown
from bot.rules.arguing.conversations import (
    MAX_MESSAGES,
    ConversationRead,
    Draft,
    Message,
    speakers,
    with_reading,
)
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_EVIDENCE_ITEMS, MAX_QUESTION_CHARS
from bot.rules.values import clean, shorten, tidy
from bot.runtime.context import Context
from bot.runtime.reply import Reply
from bot.runtime.worker.catching_up import read_files

Meanwhile = Callable[[Card], Awaitable[None]]
"""Shows the asker that Moot is at work, where the platform does not."""

_MOST_FILE_NOTES = 3
_ONLY_MENTIONS = (
    "Moot cannot read plain messages here, so it took only {}. For whole threads, "
    "Moot's operator can turn on Message Content."
)


@dataclass(frozen=True)
class Asked:
    """How a draft was asked for.

    Attributes:
        words: What followed the mention. `question` is the same if it reads as one.
        chosen: The message whose menu was used, if a person wrote it. `pasted` is its text if an app did.
    """

    words: str = ""
    question: str = ""
    chosen: ThreadMessage | None = None
    pasted: str = ""
    to_record: bool = False


async def make_draft(
    context: Context, actor: Actor, asked: Asked, event: str, meanwhile: Meanwhile | None = None
) -> Reply:
    if actor.channel is None:
        raise Refusal("needs_channel", "Use that on a message in a channel. Moot does not read your DMs.")
    if not await context.transact(actor, partial(conversation_drafts.begin, event=event), write=True):
        return Reply()
    if meanwhile and context.side_model and not context.small_model:
        await meanwhile(READING)
    draft, messages = await _gather(context, actor, asked)
    if not (asked.words or messages or draft.pasted):
        message = " ".join(("That message has no text or file that Moot can take.", *draft.notes))
        raise Refusal("missing_value", message, hint="start QUESTION")
    erasures = partial(conversation_drafts.forgotten, people=[who.key for who in draft.people])
    before = await context.transact(actor, erasures)
    draft = await _read_by_model(context, actor, draft, messages, asked.words)

    def keep(call: Call) -> DraftShown:
        if erasures(call) != before:
            raise Refusal("stale", "An admin erased some of this conversation meanwhile. Ask again.")
        return conversation_drafts.keep(call, draft)

    return Reply(reply_card(await context.transact(actor, keep, write=True)))


async def read_again(context: Context, actor: Actor, command: Command) -> list[Message]:
    """A draft's conversation as it is now, with its files."""
    draft = await _draft_of(context, actor, command)
    chosen = [draft.chosen] if draft.chosen else []
    if not draft.whole_thread:
        return chosen
    place = Place(actor.workspace, draft.channel, draft.thread)
    found = await context.chats[actor.workspace.platform].replies(place, "")
    messages = await _with_files(context, _within_limit(await _takeable(context, actor, found)))
    # Without Message Content, the chosen message is listed with no text. If it is not listed, it is deleted.
    textless = {message.id for message in found} - {message.id for message in messages}
    return [*(message for message in chosen if message.id in textless), *messages]


async def thread_link_of(context: Context, actor: Actor, command: Command) -> str:
    draft = await _draft_of(context, actor, command)
    if not draft.thread:
        return ""
    place, root = Place(actor.workspace, draft.channel, draft.thread), Posted(draft.channel, draft.thread)
    return (await context.chats[actor.workspace.platform].open_thread(place, root, "")).link or ""


async def _draft_of(context: Context, actor: Actor, command: Command) -> Draft:
    assert isinstance(command, DraftCommand)  # noqa: S101
    return await context.transact(actor, partial(conversation_drafts.kept, key=command.key))


async def _gather(context: Context, actor: Actor, asked: Asked) -> tuple[Draft, list[Message]]:
    """The conversation, and a draft that says what was taken of it."""
    found: list[ThreadMessage] = []
    notes, whole = [], False
    chat = context.chats[actor.workspace.platform]
    if not chat.hears_replies():
        taken = "the messages that mention it" if asked.words else "the chosen message"
        if actor.thread and not asked.words:
            taken += " and any that mention it"
        notes.append(_ONLY_MENTIONS.format(taken))
    if actor.thread:
        try:
            place = Place(actor.workspace, actor.channel, actor.thread)
            found, whole = await _takeable(context, actor, await chat.replies(place, "")), True
        except ChatError as error:
            if asked.words:
                raise
            notes = [f"Only this message was taken, since its thread could not be read. {error}"]
    if len(found) > MAX_MESSAGES:
        notes.append(f"Of {len(found):,} messages, Moot took the first and the latest {MAX_MESSAGES - 1}.")
    messages = await _with_files(context, _within_limit(found))
    chosen = None
    if asked.chosen and asked.chosen.id not in {message.id for message in messages}:
        alone = await _with_files(context, await _takeable(context, actor, [asked.chosen]))
        chosen, messages = next(iter(alone), None), [*alone, *messages]

    unread = [why for message in messages for why in message.files.unread]
    notes += unread[:_MOST_FILE_NOTES]
    if more := len(unread[_MOST_FILE_NOTES:]):
        notes.append(f"{more:,} more of its files could not be read.")
    draft = Draft(
        channel=actor.channel or "",
        thread=actor.thread,
        confined=actor.confined,
        obstacle=actor.obstacle,
        whole_thread=whole,
        chosen=chosen,
        pasted=tidy(asked.pasted),
        message_count=len(messages),
        people=speakers(messages),
        files=tuple(document.title for message in messages for document in message.files.documents),
        notes=tuple(notes),
        question=shorten(asked.question, MAX_QUESTION_CHARS),
        to_record=asked.to_record,
    )
    return draft, messages


async def _takeable(context: Context, actor: Actor, found: Sequence[ThreadMessage]) -> list[ThreadMessage]:
    """Leave out commands for Moot, and what a person wrote before an admin had their content erased."""
    people = {message.author.key for message in found}
    erased = await context.transact(actor, partial(conversation_drafts.forgotten, people=people))
    taken = []
    for message in found:
        since = erased.get(message.author.key)
        if since and not (message.at and message.at > since):
            continue
        if is_remark(message):
            taken.append(message)
        elif message.uploads and (message.addressed or "").casefold().startswith("help"):
            taken.append(replace(message, text=""))  # "@Moot help us decide", with a file.
    return taken


def _within_limit(found: list[ThreadMessage]) -> list[ThreadMessage]:
    """The first message sets the subject, and the latest say where people stand now."""
    return found[:1] + found[1:][1 - MAX_MESSAGES :]


async def _with_files(context: Context, found: Sequence[ThreadMessage]) -> list[Message]:
    room, messages = MAX_EVIDENCE_ITEMS, []
    for message in found:
        files = await read_files(context, replace(message, uploads=message.uploads[:room]))
        beyond = [f"{shorten(upload.name, 80)} is one file too many." for upload in message.uploads[room:]]
        files = replace(files, unread=(*files.unread, *beyond))
        room = max(0, room - len(message.uploads))
        who, text = message.author, clean(message.text).strip()
        messages.append(Message(id=message.id, who=who, text=text, files=files, edited_at=message.edited_at))
    return messages


async def _read_by_model(
    context: Context, actor: Actor, draft: Draft, messages: Sequence[Message], request: str
) -> Draft:
    """Whatever stops the model, the asker still gets a draft, which says why it has no positions."""
    if not (messages or draft.pasted):
        return draft
    why = "That takes a large model, and this Moot runs without one."
    try:
        model = await context.side_model() if context.side_model and not context.small_model else None
        if model and not isinstance(model, SmallModel):
            return await until_usable(partial(_attempt, context, actor, model, draft, messages, request))
    except (ModelError, Refusal) as error:
        why = str(error)
    except OutOfTries:
        why = "The model gave no usable draft."
    return draft.model_copy(update={"notes": (f"No positions were read. {why}", *draft.notes)})


async def _attempt(
    context: Context,
    actor: Actor,
    model: Model,
    draft: Draft,
    messages: Sequence[Message],
    request: str,
    problems: Problems,
) -> Draft:
    async def meter(usage: Usage | None) -> None:
        if usage:
            await asyncio.shield(
                context.transact(actor, partial(spending.meter_draft, usage=usage), write=True)
            )

    if why := await context.transact(actor, conversation_drafts.why_no_model_call):
        raise Refusal("budget_spent", why)
    shown = that_fit(messages, model.evidence_chars) if messages else []
    if len(shown) < len(messages):
        note = f"The model had room for only the first message and the latest {len(shown) - 1:,}."
        draft = draft.model_copy(update={"notes": (*draft.notes, note)})
    prompt = await reading_prompt(shown, draft.pasted, request, problems, model.evidence_chars)
    try:
        answered = await model.structured(prompt, ConversationRead)
    except ModelError as error:
        await meter(error.usage)
        raise
    await meter(answered.usage)
    return await asyncio.to_thread(with_reading, draft, answered.value, shown)
