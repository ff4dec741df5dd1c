"""What a line in chat may mean, when it is no command or could be read in two ways.

Moot does not guess. It offers these meanings as private buttons, the likeliest first.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import (
    AddEvidence,
    Ask,
    Decide,
    End,
    Escalate,
    Help,
    Inbox,
    PostMessage,
    Start,
    Status,
)
from bot.commands.catalog.records import AddRecord, AskRecords
from bot.commands.catalog.shared import GROUPS
from bot.commands.grammar import COMMANDS, Command, TopicCommand, build
from bot.commands.parser import QUESTION_MARKS, asks, closest_command, identify, parse, spell
from bot.commands.words import Word, as_typed
from bot.rules.arguing.options import EVERY_SIDE
from bot.rules.ids import TOPIC_ID
from bot.rules.records.past_questions import is_about_the_past
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.values import shorten

Meanings = Mapping[str, Command]
"""Commands by the label of their button."""
Doubt = tuple[Refusal, Meanings]
"""Why nothing was done, and what can be done instead."""

FOR_EVERYONE = "Record it for the whole workspace"

_MOST_OFFERED = 3
_SMALL_TALK_WORDS = 2
_ABOUT_THE_THREAD = {
    f"{verb} {it}".strip()
    for verb in ("debate", "decide", "record", "read", "vote on", "summarise", "summarize")
    for it in ("this", "it", "this thread", "the thread", "for us")
} | {"summarise", "summarize", "please help", "help us"}
"""Requests for a draft that would otherwise be read as a command or as small talk."""


@dataclass(frozen=True)
class Line:
    """What somebody typed, and where. `topic` is the id of the debate in whose thread it was."""

    words: Sequence[Word]
    topic: str = ""
    in_dm: bool = False


def asks_the_log(line: Line) -> bool:
    """Whether plain words ask about a past decision. In a debate's thread they may be meant for its sides."""
    if line.topic or _has_flags(line.words) or len(line.words) < 2:
        return False
    about_here = {"here", "above", "thread"} & {word.text.casefold().strip(".,!?") for word in line.words}
    return not about_here and is_about_the_past(as_typed(line.words))


def is_about_the_thread(line: Line) -> bool:
    """Whether a mention in a thread is plain words, which ask for a draft of the decision in it."""
    if line.topic or _has_flags(line.words):
        return False
    said = [word.text.casefold().strip(".,!?") for word in line.words]
    if " ".join(said) in _ABOUT_THE_THREAD:
        return True
    if len(said) <= _SMALL_TALK_WORDS and not asks(line.words):
        return False
    if (named := identify(line.words)) is Help:  # "help us decide", but not "help record add".
        return len(said) > 1 and not any(words.split()[0] == said[1] for words in ("all", *COMMANDS))
    return named is None and said[0] not in GROUPS


def own_question(line: Line) -> str:
    """The line, if it reads as a question to decide and not as a request to Moot."""
    to_moot = {"you", "help", "this"} & {word.text.casefold().strip(".,!?") for word in line.words}
    return as_typed(line.words) if asks(line.words) and len(line.words) > 2 and not to_moot else ""


def doubt(line: Line, command: Command, *, slashed: bool) -> Doubt | None:
    """Whether to ask before carrying out `command`, which is how the parser read the line."""
    named = identify(line.words)
    if isinstance(command, Start) and named is not Start:
        if other := named and _as_command(line.words):
            return _either(other, _debating(line, command))
        # "@Moot thanks!" must not start a debate. In a DM there is no channel to hold one in.
        wanted = slashed or (asks(line.words) and not line.topic)
        if not wanted or (line.in_dm and not command.sealed):
            return Refusal("unknown_command", "What would you like to do with that?"), _likely(line, command)
    # "post mortems or retros?" names no debate, and is not typed in one.
    aimed = getattr(command, "topic", "") or line.topic or _has_flags(line.words)
    if isinstance(command, PostMessage | AddEvidence | Escalate) and asks(line.words) and not aimed:
        return _either(command, _debating(line))
    return None


def of_mistake(line: Line, refusal: Refusal) -> Meanings:
    """What to offer for a line that the parser refused. A real command with a wrong flag gets nothing."""
    if _has_flags(line.words) or refusal.code not in ("unknown_command", "bad_usage"):
        return {}
    first, *rest = line.words
    intended = COMMANDS.get(closest_command(first.text))
    if intended and intended.confidential:  # No button may publish what was meant to be private.
        return {}
    mended = _as_command([Word(intended.words, f"{intended.words} "), *rest]) if intended else None
    offered = ({_label(mended): mended} if mended else {}) | dict(_likely(line))
    return dict(list(offered.items())[:_MOST_OFFERED])


def before_closing(command: Decide | End, guessed: Debate) -> Doubt | None:
    """The question to ask before a command that named no debate closes `guessed` for good."""
    if not guessed.is_open:
        return Refusal("not_found", "No debate is open here.", hint="list --all"), as_new_record(command)
    if isinstance(command, End) and not (command.reason or guessed.mode is Mode.DISCUSSION):
        return None  # It only asks whether to decide or to abandon, and names the debate.
    message = f"That would close {guessed.id}, “{shorten(guessed.question, 150)}”, for good. Is that the one?"
    confirmed = command.model_copy(update={"topic": guessed.id})
    return Refusal("which_topic", message), {
        f"Yes, {command.words} {guessed.id}": confirmed,
        **as_new_record(command),
    }


def as_new_record(command: Decide | End) -> Meanings:
    """`decide We chose Figma` may be meant as a decision that had no debate."""
    if isinstance(command, End) or " " not in command.decision:
        return {}
    return _offer("Record it as a new decision", AddRecord, decision=command.decision, reason=command.reason)


def _either(command: Command, debating: Meanings) -> Doubt:
    message = "That could be a command or a question to debate, so nothing was done yet."
    return Refusal("unclear", message), {_label(command): command, **debating}


def _likely(line: Line, start: Start | None = None) -> Meanings:
    """What people most often want from plain words."""
    text, topic = as_typed(line.words), line.topic
    small_talk = len(line.words) <= _SMALL_TALK_WORDS and not asks(line.words)
    if topic:
        asking = _offer("Ask every side", Ask, topic=topic, role=EVERY_SIDE, text=text)
        adding = _offer("Add it as evidence", AddEvidence, topic=topic, source=text)
        acting = asking if asks(line.words) else adding
        return {**({} if small_talk else acting), "Where it stands": Status(topic=topic), "Help": Help()}
    if small_talk:
        return {"Start a debate": OpenForm(name="start"), "My inbox": Inbox(), "Help": Help()}
    if asks(line.words):
        return {
            **_debating(line, start),
            **_offer("Ask the decision log", AskRecords, question=text),
            "Help": Help(),
        }
    label = FOR_EVERYONE if line.in_dm else "Record it as decided"
    recording = _offer(label, AddRecord, decision=text, everyone=line.in_dm)
    return {**_debating(line, start), **recording, "Help": Help()}


def _debating(line: Line, start: Start | None = None) -> Meanings:
    values = start.model_dump(exclude_defaults=True, exclude={"uploads"}) if start else {}
    values.setdefault("question", as_typed(line.words))
    if line.in_dm:
        return _offer("Debate it here, sealed", Start, **(values | {"sealed": True}))
    return _offer("Debate it", Start, **values)


def _offer(label: str, command: type[Command], **values: Any) -> Meanings:
    """One offer, or none if the command would refuse these values."""
    with suppress(Refusal):
        return {label: build(command, values)}
    return {}


def _as_command(words: Sequence[Word]) -> Command | None:
    """The command that the words make without their question mark, if it could be carried out."""
    marks, last = "".join(QUESTION_MARKS), words[-1]
    try:
        command = parse([*words[:-1], Word(last.text.rstrip(marks), last.raw.strip().rstrip(marks))])
    except Refusal:
        return None
    # The parser takes any lone word for a debate's name, and any words for what help is about.
    if isinstance(command, TopicCommand) and command.topic and not TOPIC_ID.fullmatch(command.topic):
        return None
    if isinstance(command, Help) and command.about and command.about not in COMMANDS:
        return None
    return None if isinstance(command, Start) else command


def _label(command: Command) -> str:
    return shorten(spell(command), 60)


def _has_flags(words: Sequence[Word]) -> bool:
    return any(word.raw.startswith("--") for word in words)
