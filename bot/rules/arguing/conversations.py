"""The draft of a decision that is made from a conversation, and the check of what a model read in it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime

from pydantic import Field

from bot.rules.arguing.evidence import Reading
from bot.rules.arguing.options import check_options, typed_options, without_bars
from bot.rules.arguing.turns import Rejected
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.policy import MAX_QUESTION_CHARS, Depth, Mode
from bot.rules.topic.positions import Position, read_position
from bot.rules.values import Input, Value, shorten

MAX_MESSAGES = 200

_MOST_POINTS, _POINT_CHARS, _REASON_CHARS = 3, 240, 600
_LONGEST_WORDS = 600


class Message(Value):
    """What one person wrote. `id` is the platform's, and `files` are its attachments as they were read."""

    id: str
    who: Identity
    text: str
    files: Reading = Reading()
    edited_at: datetime | None = None


class PositionRead(Input):
    message: int = Field(description="The number of the message in which its author takes this position.")
    quote: str = Field(description="The words of that message that state it, copied exactly.")
    option: int = Field(description="The option that they want, counted from 1.")


class ConversationRead(Input):
    """The decision that a conversation is about, as a model reads it."""

    question: str = Field(description="What is to be decided, or empty if nothing is.")
    options: tuple[str, ...] = ()
    positions: tuple[PositionRead, ...] = Field((), description="At most one for each person.")
    agreed: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    settled_on: int = Field(0, description="The option that they have already settled on, from 1, or 0.")
    reason: str = Field("", description="Why they settled on it.")


class Draft(Value):
    """What the asker sees before anything is started. It is kept for them alone, as a form's text is.

    Of a thread it holds only the words of the positions. The thread is read again when the draft is used,
    so that what was deleted meanwhile is not taken.

    Attributes:
        channel, thread: Where a topic made from it is held.
        confined, obstacle: As the asker's `Actor` had them there. On Discord the draft may be used in a DM.
        whole_thread: The thread could be read.
        chosen: The message that was picked, if it cannot be read again.
        pasted: The text of the picked message, if an app wrote it.
        notes: What was not taken or not read, and why.
        positions: Each one's `remark` is the platform's id of its message.
        settled_on: The option that the conversation seems to have chosen already, for `reason`.
        to_record: The asker came by "Record it".
    """

    channel: str
    thread: str | None = None
    confined: bool = False
    obstacle: str = ""
    whole_thread: bool = False
    chosen: Message | None = None
    pasted: str = ""
    message_count: int = 0
    people: tuple[Identity, ...] = ()
    files: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    question: str = ""
    options: tuple[str, ...] = ()
    positions: tuple[Position, ...] = ()
    agreed: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    settled_on: str = ""
    reason: str = ""
    depth: Depth | None = None
    to_record: bool = False


def speakers(messages: Iterable[Message]) -> tuple[Identity, ...]:
    return tuple({message.who.key: message.who for message in messages}.values())


def with_reading(draft: Draft, read: ConversationRead, messages: Sequence[Message]) -> Draft:
    """Add what a model read in `messages`, which it saw numbered from 1. Raises `Rejected`."""
    if not read.question:
        nothing = "Moot found nothing to decide in it. Type the question yourself."
        return draft.model_copy(update={"notes": (*draft.notes, nothing)})
    options = check_options(map(without_bars, read.options))
    if len(options) != len(read.options):  # Positions count the options, so an empty one would shift them.
        raise Rejected([("bad_options", "An option is empty.")])
    _check_unnamed([read.question, *options], draft.people)
    numbered = dict(enumerate(options, 1))
    settled_on = numbered.get(read.settled_on, "")
    changes = {
        "question": shorten(read.question, MAX_QUESTION_CHARS),
        "options": options,
        "positions": _positions(read.positions, numbered, dict(enumerate(messages, 1))),
        "agreed": _points(read.agreed),
        "open": _points(read.open),
        "settled_on": settled_on,
        "reason": shorten(read.reason, _REASON_CHARS) if settled_on else "",
    }
    return draft.model_copy(update=changes)


def edited(draft: Draft, question: str, typed: Sequence[str], leave_out: str, depth: Depth | None) -> Draft:
    """The draft after its asker's edit. They can take a person's line out, but never write or move one."""
    if len(question) > MAX_QUESTION_CHARS:
        message = f"A question has at most {MAX_QUESTION_CHARS:,} characters."
        raise Refusal("bad_value", message, field="question")
    options = check_options(typed_options(typed), Mode.VOTE) if typed else ()
    respelled = {option.casefold(): option for option in options}
    positions = tuple(
        position.model_copy(update={"option": respelled[position.option.casefold()]})
        for position in draft.positions
        if position.option.casefold() in respelled and position.who.key != leave_out
    )
    settled_on = respelled.get(draft.settled_on.casefold(), "")
    changes = {"question": question, "options": options, "positions": positions, "depth": depth}
    return draft.model_copy(update=changes | {"settled_on": settled_on})


def without_messages(draft: Draft, deleted: Collection[str]) -> Draft:
    """The draft without the words of messages that have been deleted, which are given by their ids."""
    positions = tuple(position for position in draft.positions if position.remark not in deleted)
    chosen = None if draft.chosen and draft.chosen.id in deleted else draft.chosen
    return draft.model_copy(update={"positions": positions, "chosen": chosen})


def still_standing(positions: Iterable[Position], messages: Iterable[Message]) -> dict[str, Position]:
    """The positions whose words are still whole sentences of their message, by that message's id."""
    texts = {message.id: message.text for message in messages}
    return {
        position.remark: position
        for position in positions
        if read_position(
            position.who, position.option, position.words, texts.get(position.remark, ""), position.remark
        )
        == position
    }


def _positions(
    claimed: Iterable[PositionRead], options: Mapping[int, str], messages: Mapping[int, Message]
) -> tuple[Position, ...]:
    """Each person's latest position, if it passes the check.

    Its holder is the author of the message that it cites, so a model cannot credit it to somebody else.
    """
    latest: dict[str, Position | None] = {}
    for read in sorted(claimed, key=lambda read: read.message):
        if message := messages.get(read.message):
            found = None
            if read.option in options:
                found = read_position(message.who, options[read.option], read.quote, message.text, message.id)
            latest[message.who.key] = found  # If their latest fails the check, an earlier one is out of date.
    return tuple(found for found in latest.values() if found and len(found.words) <= _LONGEST_WORDS)


def _check_unnamed(texts: Sequence[str], people: Iterable[Identity]) -> None:
    """Reject a question or an option that says whose idea it is, since the judge reads those."""
    names = {part for who in people for part in re.findall(r"[^\W\d_]{2,}", who.name)}
    for name in sorted(names):
        if any(re.search(rf"(?<!\w)(?:@{name}|{name}['’]s)(?!\w)", text, re.IGNORECASE) for text in texts):
            problem = f"The question or an option names {name}. Say what the option is, not whose it is."
            raise Rejected([("names_a_person", problem)])


def _points(written: Sequence[str]) -> tuple[str, ...]:
    return tuple(shorten(point, _POINT_CHARS) for point in written if point)[:_MOST_POINTS]
