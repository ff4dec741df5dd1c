"""`moot debate …`: the terminal's own flags, and its output."""

import argparse
import asyncio
import sys
from typing import NoReturn

from adapters import app, settings
from adapters.terminal.chat import DEFAULT_CHANNEL, local_actor, local_channel, operator
from adapters.terminal.console import print_json
from adapters.terminal.exits import FAILED, INTERRUPTED, OK, REFUSED, explain, fail
from adapters.terminal.screen import Screen
from adapters.terminal.session import Session, Stalled
from bot.cards.rendering import document
from bot.commands.catalog.debating import Next
from bot.results.debates import Done
from bot.rules.identity import Actor, person_named
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from storage.vocabulary import Phase, Platform


class _OwnFlags(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(add_help=False, allow_abbrev=False)
        self.add_argument("--as", dest="name")
        self.add_argument("--channel")
        self.add_argument("--json", action="store_true")

    def error(self, message: str) -> NoReturn:
        raise Refusal("bad_usage", f"{message.capitalize()}.")


def debate(arguments: list[str]) -> int:
    invocation = _Invocation(arguments)
    try:
        return asyncio.run(invocation.run())
    except Stalled as stalled:
        if sys.stdout.isatty() and not invocation.as_json:  # The thread on the screen has said it already.
            return FAILED
        return invocation.fail(
            Refusal("model_failed", str(stalled), hint=f"next {stalled.debate.id}"), FAILED
        )
    except (KeyboardInterrupt, EOFError):
        topic = invocation.session.topic if invocation.session else ""
        stopped = Refusal("interrupted", "\nStopped. Nothing is lost.", hint=f"next {topic}" if topic else "")
        return invocation.fail(stopped, INTERRUPTED)
    except Exception as error:
        return invocation.fail(*explain(error))


def refuse_usage(message: str) -> int:
    return fail(Refusal("bad_usage", message), REFUSED, as_json=True)


class _Invocation:
    def __init__(self, arguments: list[str]) -> None:
        self.arguments = arguments
        self.as_json = "--json" in arguments
        self.flags: list[str] = []
        self.session: Session | None = None

    async def run(self) -> int:
        own, words = _OwnFlags().parse_known_args(self.arguments)
        actor = self._actor(own.name, own.channel)
        screen = Screen(stderr=self.as_json, flags=self.flags)
        async with app.assembled(*settings.load()) as context:
            session = self.session = Session(context, actor, screen)
            command = await session.parse(words or ["help"], can_ask=_is_interactive() and not self.as_json)
            result = await session.run(command, quiet=self.as_json)
            if self.as_json:
                print_json(document(result))
            elif isinstance(result, Done) and result.debate:
                asks = (session.saw_ruling or isinstance(command, Next)) and _can_ask(result.debate, actor)
                if not (asks and await session.ask_for_decision(result.debate)):
                    session.show_next(result.debate)
        return OK

    def fail(self, refusal: Refusal, code: int) -> int:
        return fail(refusal, code, as_json=self.as_json, flags=self.flags)

    def _actor(self, name: str | None, channel: str | None) -> Actor:
        who = operator() if name is None else person_named(f"@{name.removeprefix('@')}", Platform.LOCAL)
        if who is None:
            raise Refusal("bad_value", "--as takes a name of letters, digits, dots and hyphens.")
        channel = local_channel(channel or "")
        self.flags = [*(["--as", who.name] if name else []), *(["--channel", channel] if channel else [])]
        return local_actor(who, channel or DEFAULT_CHANNEL, everywhere=not channel)


def _is_interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _can_ask(debate: Debate, actor: Actor) -> bool:
    ruled = debate.phase in (Phase.VOTE, Phase.DECISION) and debate.ruling and debate.ruling.winner
    return bool(_is_interactive() and ruled and actor.identity.same(debate.conductor))
