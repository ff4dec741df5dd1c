"""The operator's commands: `moot run` and `moot doctor`."""

import asyncio
import signal
from contextlib import suppress

from rich.console import Console

from adapters import app, settings
from adapters.settings import Settings, SettingsError
from adapters.terminal.screen import program
from bot.ports.chat import ChatError
from bot.ports.models import ModelError
from bot.rules.policy import Policy
from storage.database import StorageError

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def run_bot() -> int:
    try:
        chosen, policy = settings.load()
        if missing := _missing_tokens(chosen):
            raise SettingsError(missing)
        return asyncio.run(_serve(chosen, policy))
    except (SettingsError, StorageError) as error:
        _err.print(str(error))
    except (ChatError, ModelError) as error:
        _err.print(f"{error}\nFor a full check: {program()} doctor")
    except KeyboardInterrupt:
        return 0
    return 1


def examine() -> int:
    try:
        chosen, _ = settings.load()
    except SettingsError as error:
        _out.print(f"✗ Settings: {error}")
        return 1
    faults = asyncio.run(_report(chosen))
    if missing := _missing_tokens(chosen):
        # With no platform at all, the terminal still works.
        faults += chosen.uses_slack
        _out.print(f"\n{missing}")
    elif not faults:
        _out.print(f"\nAll is well. Start the bot with: {program()} run")
    return 1 if faults else 0


async def _serve(chosen: Settings, policy: Policy) -> int:
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows has no such handlers.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    await app.serve(chosen, policy, stop, _err.print)
    if not stop.is_set():
        raise ChatError("The connection to a platform was lost, and cannot be made again.")
    return 0


async def _report(chosen: Settings) -> int:
    faults = 0
    async for part, finding in app.examine(chosen):
        faults += bool(finding.remedy)
        _out.print(
            f"✗ {part}: {finding.fact}\n    {finding.remedy}"
            if finding.remedy
            else f"✓ {part}: {finding.fact}"
        )
    return faults


def _missing_tokens(chosen: Settings) -> str:
    slack = {"SLACK_BOT_TOKEN": chosen.slack_bot_token, "SLACK_APP_TOKEN": chosen.slack_app_token}
    unset = [name for name, token in slack.items() if not token]
    if len(unset) == 1:
        return f"{unset[0]} is not set. Slack needs {' and '.join(slack)}; see docs/slack.md."
    if unset and not chosen.discord_token:
        return (
            "No chat platform is set up. Set these in the environment, or in .env (see .env.example):\n"
            "  for Slack, SLACK_BOT_TOKEN and SLACK_APP_TOKEN (docs/slack.md)\n"
            "  for Discord, DISCORD_TOKEN (docs/discord.md)\n"
            "The terminal needs no token:\n"
            f'  {program()} debate "Should we move the job queue to Postgres?"'
        )
    return ""
