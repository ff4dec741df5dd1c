"""`moot debate …`: the terminal's own flags, its output and its exit codes."""

import argparse
import asyncio
import logging
import sys
from typing import NoReturn

from adapters import app, settings
from adapters.terminal.chat import DEFAULT_CHANNEL, local_actor, local_channel, operator
from adapters.terminal.console import print_json
from adapters.terminal.screen import Screen
from adapters.terminal.session import Session, Stalled
from bot.cards.json_results import error_document
from bot.cards.rendering import document
from bot.cards.replies import refusal_card
from bot.commands.catalog.debating import Next
from bot.results.debates import Done
from bot.rules.identity import Actor, person_named
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from storage.database import StorageError
from storage.vocabulary import Phase, Platform

OK, FAILED, REFUSED, INTERRUPTED = 0, 1, 2, 130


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
    except Refusal as refusal:
        return invocation.fail(refusal, REFUSED)
    except Stalled as stalled:
        return invocation.fail(
            Refusal("model_failed", str(stalled), hint=f"next {stalled.debate.id}"), FAILED, said=True
        )
    except (settings.SettingsError, StorageError) as error:
        return invocation.fail(Refusal("not_set_up", str(error)), FAILED)
    except (KeyboardInterrupt, EOFError):
        topic = invocation.session.topic if invocation.session else ""
        stopped = Refusal("interrupted", "\nStopped. Nothing is lost.", hint=f"next {topic}" if topic else "")
        return invocation.fail(stopped, INTERRUPTED)
    except Exception as error:
        logging.getLogger(__name__).exception("The command failed")
        return invocation.fail(Refusal("internal", f"Moot failed: {type(error).__name__}."), FAILED)


def refuse_usage(message: str) -> int:
    print_json(error_document(Refusal("bad_usage", message)))
    return REFUSED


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
            command = await session.parse(words or ["help"])
            result = await session.run(command, quiet=self.as_json)
            if self.as_json:
                print_json(document(result))
            elif isinstance(result, Done) and result.debate:
                asks = (session.saw_ruling or isinstance(command, Next)) and _can_ask(result.debate, actor)
                if not (asks and await session.ask_for_decision(result.debate)):
                    session.show_next(result.debate)
        return OK

    def fail(self, refusal: Refusal, code: int, *, said: bool = False) -> int:
        """`said` means that the thread has shown it already."""
        if self.as_json:
            print_json(error_document(refusal))
        elif not (said and sys.stdout.isatty()):
            Screen(stderr=True, flags=self.flags).show(refusal_card(refusal))
        return code

    def _actor(self, name: str | None, channel: str | None) -> Actor:
        who = operator() if name is None else person_named(f"@{name.removeprefix('@')}", Platform.LOCAL)
        if who is None:
            raise Refusal("bad_value", "--as takes a name of letters, digits, dots and hyphens.")
        channel = local_channel(channel or "")
        self.flags = [*(["--as", who.name] if name else []), *(["--channel", channel] if channel else [])]
        return local_actor(who, channel or DEFAULT_CHANNEL, everywhere=not channel)


def _can_ask(debate: Debate, actor: Actor) -> bool:
    interactive = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    ruled = debate.phase in (Phase.VOTE, Phase.DECISION) and debate.ruling and debate.ruling.winner
    return bool(interactive and ruled and actor.identity.same(debate.conductor))
