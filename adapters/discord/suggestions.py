"""What to offer while somebody types a slash command."""

import re
from collections.abc import Callable, Iterable, Sequence

from discord.app_commands import Choice

from adapters.discord.markdown import label
from bot.commands.grammar import Parameter
from bot.rules.identity import Actor
from bot.rules.ids import TOPIC_ID, topic_id
from bot.rules.topic.debate import Debate

_MAX_CHOICES = 25
_CHOICE_CHARS = 100

Suggester = Callable[[Debate], Iterable[tuple[str, str]]]
"""Gives a debate's values for a parameter, each with a few words about it."""


def suggester(parameter: Parameter) -> Suggester | None:
    """Chosen by what the usage line calls the value. People get none: it would replace Discord's @ picker."""
    arg = parameter.arg
    called = arg.value or parameter.name.upper()
    if arg.place == "topic":
        return lambda debate: [(debate.id, debate.question)]
    if arg.person or parameter.switch:
        return None
    if called == "ROLE":
        return lambda debate: [(role.name, role.option or "") for role in debate.roles]
    if re.match(r"Q\d", called):
        return lambda debate: [(question.id, question.text) for question in debate.open_questions]
    if re.match(r"C\d", called):
        return lambda debate: [(key, claim.move.text) for key, claim in debate.claims.items()]
    return None


def suggest(
    parameter: Parameter, typed: str, topic: str, actor: Actor, debates: Sequence[Debate]
) -> list[Choice[str]]:
    """`topic` is what the command's topic field holds so far, and `debates` are those the actor may see."""
    values = suggester(parameter)
    if values is None:
        return []
    if parameter.arg.place != "topic":
        debates = _meant(topic, actor, debates)
    offered = (
        (value, f"{value} · {words}" if words else value) for d in debates for value, words in values(d)
    )
    return [
        Choice(name=label(shown, _CHOICE_CHARS), value=value)
        for value, shown in offered
        if typed.strip().casefold() in shown.casefold() and len(value) <= _CHOICE_CHARS
    ][:_MAX_CHOICES]


def _meant(topic: str, actor: Actor, debates: Sequence[Debate]) -> Sequence[Debate]:
    if topic := topic.strip():
        name = topic_id(int(number[1])) if (number := TOPIC_ID.fullmatch(topic)) else topic.casefold()
        return [debate for debate in debates if name in (debate.id, debate.alias)]
    in_thread = [debate for debate in debates if actor.thread and debate.thread == actor.thread]
    likeliest = in_thread or [debate for debate in debates if debate.channel == actor.channel] or debates
    return likeliest if len(likeliest) == 1 else []
