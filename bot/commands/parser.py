"""From typed words to a command, and back."""

import re
import shlex
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

from bot.commands.catalog.debating import End, Help, Inbox, ListTopics, Start, Status
from bot.commands.catalog.shared import GROUPS
from bot.commands.grammar import COMMANDS, Command, Parameter, build, parameters, usage
from bot.commands.words import Word, as_typed, from_text
from bot.rules.ids import TOPIC_ID, names_a_record
from bot.rules.refusal import Refusal
from bot.rules.topic.roles import SIDE_NAMES
from bot.rules.values import listed, shorten

EXIT_PHRASES = ("*exit", "end debate", "quit")

_FLAG = re.compile(r"(?P<dashes>--|[—–-])(?P<name>[a-z][\w-]*)=?", re.IGNORECASE)
_LONG_VALUES = ("TEXT", "REASON", "SOURCE", "WHEN")
QUESTION_MARKS = ("?", "？", "؟")
_END_MARKS = "".join(QUESTION_MARKS) + "!."
_CLOSE = 0.75
_MOST_SPELLINGS_CHECKED = 20  # Each takes a while, and a pasted manual has thousands of flags.
_PREFIX = re.compile(r"\s*/debate(?!\S)", re.IGNORECASE)
_FORMATTED = re.compile(r"(?P<mark>```|`|\*\*?|__?)(?P<inside>[^`*_].*?|`.+?`)(?P=mark)(?!\S)", re.DOTALL)
_WORDS_UP_TO_ID = 3


class Spilled(Refusal):
    """Words after a flag's value may be more of that value, or part of the command's own text.

    Attributes:
        as_released: The command with those words in its text, if the release read the line so.
    """

    as_released: Command | None = None

    def __init__(self, parameter: Parameter, words: Sequence[Word]) -> None:
        value, after = shorten(words[0].text, 40), shorten(as_typed(words[1:]), 40)
        message = (
            f"{parameter.flag} gets only “{value}”, and not “{after}”. Put its whole value in quotes, "
            "and any other text before the flags."
        )
        super().__init__("bad_usage", message)
        self.parameter = parameter


def from_chat(line: str) -> list[Word]:
    """The words of a chat message. A pasted command comes with its `/debate`, backticks or asterisks."""
    line = _unformatted(_unformatted(line.strip()))  # Twice, for code that is also bold.
    if prefix := _PREFIX.match(line):
        line = _unformatted(line[prefix.end() :].strip())
    words = from_text(line)
    for at, word in enumerate(words[:_WORDS_UP_TO_ID] if identify(words) else ()):
        bare = word.text.strip("`*_")
        if not word.quoted and (TOPIC_ID.fullmatch(bare) or names_a_record(bare)):
            words[at] = Word(bare, word.raw.replace(word.text, bare))
    return words


def _unformatted(line: str) -> str:
    """Take the formatting off a whole line, or off the command that it begins with."""
    formatted = _FORMATTED.match(line)
    if not formatted or formatted["mark"] in formatted["inside"]:
        return line
    inside, rest = formatted["inside"].strip(), line[formatted.end() :]
    if not rest or _PREFIX.match(inside):
        return inside + rest
    head = from_text(inside)
    # "`post` or `put`?" is a question.
    is_command = identify(head) and (len(head) > 1 or not asks(from_text(rest)))
    return inside + rest if is_command else line


def identify(words: Sequence[Word]) -> type[Command] | None:
    """The command that `words` begin with, if any. A topic's id may stand before it."""
    return _named(_command_first(words))


def _command_first(words: Sequence[Word]) -> Sequence[Word]:
    """Turn `D-1 signal pro …` round. As the question of a new debate it would be published."""
    command = _named(words[1:]) if words and _names_topic(words[0], ()) else None
    if command is None or (asks(words) and not command.prose):
        return words
    end = command.words.count(" ") + 2
    return [*words[1:end], words[0], *words[end:]]


def _named(words: Sequence[Word]) -> type[Command] | None:
    for length in (2, 1):
        name = " ".join(word.text for word in words[:length]).casefold()
        if name in COMMANDS and COMMANDS[name].typed and len(words) >= length == name.count(" ") + 1:
            return COMMANDS[name]
    return None


def parse(
    words: Sequence[Word], aliases: Collection[str] = (), *, argv: bool = False, **extra: Any
) -> Command:
    """Read a command. Text that is no command is the question of a new debate.

    Args:
        words: What was typed after `/debate`.
        aliases: Those of the words that are the names of topics.
        argv: The words are a shell's arguments, so a flag's value is one word unless it `runs_on`.
        extra: Values that came beside the text, such as uploads.
    """
    words = _command_first(words)
    line = " ".join(word.text for word in words).casefold()
    if line in EXIT_PHRASES:
        return End()
    if line in GROUPS or line in ("--help", "-h"):
        return Help(about=line if line in GROUPS else "")
    if (bare := line.rstrip(_END_MARKS)) != line and (bare in COMMANDS or not bare):
        return _only_reading(bare)
    command = _named(words)
    if command is None:
        _refuse_if_mistyped(words)
        return _fill(Start, words, aliases, argv, extra)
    rest = words[command.words.count(" ") + 1 :]
    if any(word.text == "--help" and not word.quoted for word in rest):
        return Help(about=command.words)
    question = not command.prose and asks(rest) and not rest[0].quoted and not _names_topic(rest[0], aliases)
    return (
        _fill(Start, words, aliases, argv, extra) if question else _fill(command, rest, aliases, argv, extra)
    )


def with_flags(command: type[Command], values: Mapping[str, Any], typed: str) -> Command:
    """A command from values that a platform has collected, and further flags that were typed beside them."""
    more, loose, _ = _take_flags(command, from_text(typed), (), argv=False)
    if loose:
        message = f"“{shorten(as_typed(loose), 40)}” is not a flag. Write each as --name VALUE."
        raise Refusal("bad_usage", message, hint=f"help {command.words}")
    for parameter in parameters(command):
        if parameter.name in more and parameter.name in values:
            if not parameter.repeatable:
                raise _given_twice(command, parameter)
            more[parameter.name] = [*values[parameter.name], *more[parameter.name]]
    return build(command, {**values, **more})


def spell(command: Command) -> str:
    """The words that would make `command`, quoted for a shell."""
    values = command.model_dump(mode="json", exclude_defaults=True)
    parts = [command.words]
    for parameter in sorted(parameters(type(command)), key=lambda parameter: parameter.arg.place == "flag"):
        if (value := values.get(parameter.name)) is None:
            continue
        for item in value if parameter.repeatable else [value]:
            parts += [parameter.flag] if parameter.arg.place == "flag" else []
            parts += (
                []
                if parameter.switch
                else [shlex.quote(f"{item:g}" if isinstance(item, float) else str(item))]
            )
    return " ".join(parts)


def asks(words: Sequence[Word]) -> bool:
    """Whether the words before the first flag end as a question does."""
    before = next((at for at, word in enumerate(words) if word.raw.startswith(("--", "—"))), len(words))
    return before > 0 and words[before - 1].text.endswith(QUESTION_MARKS)


def _only_reading(name: str) -> Command:
    """`status?` asks for the status, and `end?` asks about a command. Neither is a matter for debate."""
    return COMMANDS[name]() if COMMANDS.get(name) in (Help, Inbox, ListTopics, Status) else Help(about=name)


def _names_topic(word: Word, aliases: Collection[str]) -> bool:
    return not word.quoted and (bool(TOPIC_ID.fullmatch(word.text)) or word.text.casefold() in aliases)


def _refuse_if_mistyped(words: Sequence[Word]) -> None:
    """A slip of the finger must not start a debate, least of all with the text of a signal."""
    if not words or words[0].quoted or words[0].text.startswith("-"):
        return
    first, second = words[0].text.casefold(), words[1].text.casefold() if len(words) > 1 else ""
    aimed = bool(TOPIC_ID.fullmatch(second)) or second.startswith(("@", "<@")) or second in SIDE_NAMES
    if TOPIC_ID.fullmatch(first) and "-" in first and not asks(words):
        first, second, aimed = second or first, "", True
    typed = f"{first} {second}" if first in GROUPS else first
    close = closest_command(typed)
    if asks(words) and not (close and aimed):
        return
    if close or aimed or first in GROUPS or len(words) == 1:
        family = [name.partition(" ")[2] for name in _typed_commands() if name.startswith(f"{first} ")]
        advice = (
            f"Did you mean “{close}”? " if close else f"Choose {listed(family, 'or')}. " if family else ""
        )
        message = f"“{shorten(typed, 40)}” is not a command. {advice}To debate it, put “start” in front."
        raise Refusal("unknown_command", message, hint=f"help {close}".strip())


def closest_command(typed: str) -> str:
    """The command or group that `typed` is probably a slip for, or ""."""
    return next(iter(get_close_matches(typed.casefold(), [*_typed_commands(), *GROUPS], 1, _CLOSE)), "")


def _typed_commands() -> list[str]:
    return [name for name, command in COMMANDS.items() if command.typed]


def _fill(
    command: type[Command],
    words: Sequence[Word],
    aliases: Collection[str],
    argv: bool,
    extra: dict[str, Any],
) -> Command:
    values, loose, spilled = _take_flags(command, words, aliases, argv)
    if command is Start and not argv and not values.keys() & {"option", "mode"}:
        loose, values["option"] = _poll(loose)
        spilled = None if values["option"] else spilled
    if spilled and (spilled.parameter.arg.runs_on or not argv):
        raise spilled
    places = [parameter for parameter in parameters(command) if parameter.arg.place != "flag"]
    if places and places[0].arg.place == "topic":
        places = places[1:]
        needed = sum(parameter.arg.required for parameter in places)
        if loose and (not places or _names_topic(loose[0], aliases if len(loose) > needed else ())):
            values["topic"] = loose.pop(0).text
    for parameter in places:
        if loose and parameter.arg.place == "word":
            values[parameter.name] = loose.pop(0).text
        elif loose:
            values[parameter.name], loose = as_typed(loose), []
    if loose:
        message = f"“{shorten(as_typed(loose), 40)}” is more than {command.words} takes."
        raise spilled or Refusal("bad_usage", message, hint=usage(command))
    made = build(
        command, values | {name: value for name, value in extra.items() if name in command.model_fields}
    )
    if spilled:
        spilled.as_released = made
        raise spilled
    return made


def _poll(words: list[Word]) -> tuple[list[Word], list[str]]:
    """Split a question from its options where they are written as poll bots take them: "Lunch?" "A" "B"."""
    first = len(words)
    while first > 1 and words[first - 1].quoted and not asks([words[first - 1]]):
        first -= 1
    question, options = words[:first], words[first:]
    if len(options) > 1 and (asks(question[-1:]) or (first == 1 and question[0].quoted)):
        return question, [option.text for option in options]
    return words, []


def _take_flags(
    command: type[Command], words: Sequence[Word], aliases: Collection[str], argv: bool
) -> tuple[dict[str, Any], list[Word], Spilled | None]:
    """The flags' values, the words that are left, and any doubt about which is which."""
    flags = _flags(command, words, argv)
    values: dict[str, Any] = {}
    spilled: Spilled | None = None
    loose, at = list[Word](), 0
    while at < len(words):
        parameter, at = flags[at], at + 1
        if parameter is None:
            loose.append(words[at - 1])
            continue
        if parameter.name in values and not parameter.repeatable:
            raise _given_twice(command, parameter)
        if parameter.switch:
            if words[at - 1].text.endswith("="):
                message = f"{parameter.flag} takes no value. Write it alone, or leave it out."
                raise Refusal("bad_usage", message, hint=f"help {command.words}")
            values[parameter.name] = True
            continue
        if at == len(words) or flags[at]:
            message = f"{parameter.flag} needs a value. {parameter.arg.help}"
            raise Refusal("missing_value", message, hint=f"help {command.words}")
        run = words[at : next((n for n in range(at, len(words)) if flags[n]), len(words))]
        whole = _is_one_value(parameter, run, _places_left(command, loose, aliases), argv)
        if whole is None and (spilled is None or parameter.arg.runs_on):
            spilled = Spilled(parameter, run)
        taken = run if whole else _first_value(parameter, run)
        value, at = as_typed(taken), at + len(taken)
        if parameter.repeatable:
            values.setdefault(parameter.name, []).append(value)
        else:
            values[parameter.name] = value
    return values, loose, spilled


def _places_left(command: type[Command], loose: Sequence[Word], aliases: Collection[str]) -> int:
    """How many of the command's positional parameters the words so far have not reached."""
    places = [parameter.arg.place for parameter in parameters(command) if parameter.arg.place != "flag"]
    skips_topic = len(places) > 1 and places[0] == "topic" and loose and not _names_topic(loose[0], aliases)
    return max(len(places) - len(loose) - bool(skips_topic), 0)


def _is_one_value(parameter: Parameter, run: Sequence[Word], places_left: int, argv: bool) -> bool | None:
    """Whether a flag takes all the words up to the next flag, or only the first. None if that is in doubt."""
    is_text, runs_on = parameter.arg.value.endswith(_LONG_VALUES), parameter.arg.runs_on
    if len(run) == 1 or (is_text and not argv and not run[0].quoted):
        return True
    open_ended = runs_on and not run[0].quoted and not run[1].quoted
    if places_left:  # The command's text is still to come, and nothing shows where it begins.
        return None if open_ended and is_text and len(run) - 1 > places_left else False
    if open_ended:
        return True
    return None if is_text or runs_on else False


def _first_value(parameter: Parameter, run: Sequence[Word]) -> Sequence[Word]:
    """The first word, or for a flag that takes several people, every mention that stands in a row."""
    several = parameter.arg.person and parameter.arg.runs_on
    more = takewhile(lambda word: re.fullmatch(r"(<@[^>]*>|@\S+),?", word.text), run[1:])
    return [run[0], *more] if several else run[:1]


def _given_twice(command: type[Command], parameter: Parameter) -> Refusal:
    message = f"{parameter.flag} is given twice. Give it once, or put your text in quotes."
    return Refusal("bad_usage", message, hint=f"help {command.words}")


def _flags(command: type[Command], words: Sequence[Word], argv: bool) -> list[Parameter | None]:
    """The parameter that each word names. An unknown flag is text only inside a sentence."""
    known = {p.flag: p for p in parameters(command) if p.arg.place == "flag"}
    sentence_end = len(words) if command.prose else -1
    if command is Start:
        sentence_end = max((at for at, w in enumerate(words) if w.text.endswith(QUESTION_MARKS)), default=-1)
    flags: list[Parameter | None] = [None] * len(words)
    spellings: dict[str, list[str]] = {}
    for at, word in enumerate(words):
        match = None if word.quoted else _FLAG.fullmatch(word.text)
        if not match:
            continue
        flag = "--" + match["name"].casefold().replace("_", "-")
        flags[at] = known.get(flag)
        if flags[at] or match["dashes"] not in ("--", "—"):
            continue
        if flag not in spellings and len(spellings) < _MOST_SPELLINGS_CHECKED:
            spellings[flag] = get_close_matches(flag, known, 1, _CLOSE + 0.05)
        if close := spellings.get(flag):
            advice = f"Did you mean {close[0]}?"
        elif match["dashes"] == "--" and (argv or at > sentence_end):
            advice = "If it is part of your text, put the text in quotes."
        else:
            continue
        message = f"{command.words} has no {shorten(flag, 40)}. {advice}"
        raise Refusal("unknown_flag", message, hint=f"help {command.words}")
    return flags
