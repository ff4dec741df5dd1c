"""The operator's commands: `moot run`, `worker`, `doctor`, `backup` and `restore`."""

import asyncio
import logging
import signal
from contextlib import suppress
from pathlib import Path

from adapters import app, logs, settings
from adapters.settings import Settings, SettingsError
from adapters.terminal.console import Console
from adapters.terminal.screen import program
from bot.ports.chat import ChatError
from bot.ports.models import ModelError
from bot.rules.topic.policy import Policy
from bot.rules.values import counted, listed
from storage import backup
from storage.database import StorageError

log = logging.getLogger(__name__)

_out = Console(soft_wrap=True)
_err = Console(soft_wrap=True, stderr=True)


def serve(*, platforms: bool) -> int:
    try:
        chosen, policy = settings.load()
        if platforms and (missing := _missing_tokens(chosen)):
            raise SettingsError(missing)
    except SettingsError as error:
        _err.print(str(error))
        return 1
    logs.configure(chosen.moot_log_level, as_json=chosen.moot_log_format == "json", secrets=chosen.secrets)
    try:
        asyncio.run(_serve(chosen, policy, platforms=platforms))
    except (SettingsError, StorageError, ChatError, ModelError) as error:
        log.error("%s For a full check: %s doctor", str(error), program())
    except (KeyboardInterrupt, asyncio.CancelledError):
        log.info("Stopped.")
        return 0
    except Exception:
        log.exception("Moot itself failed.")
    return 1


def back_up(path: Path, *, restore: bool) -> int:
    try:
        url = settings.load()[0].database_url
        debates = backup.restore(path, url) if restore else backup.write(url, path)
    except (SettingsError, StorageError) as error:
        _err.print(str(error))
        return 1
    held = counted(debates, "debate")
    _out.print(f"Restored {held} from {path}." if restore else f"Wrote {held} to {path}.")
    return 0


def examine() -> int:
    try:
        chosen, _ = settings.load()
    except SettingsError as error:
        _out.print(f"✗ Settings: {error}")
        return 1
    faults = asyncio.run(_report(chosen))
    if chosen.moot_http_address and not chosen.moot_public_url:
        _out.print("\nSet MOOT_PUBLIC_URL, and this prints a link that creates Moot's Slack app.")
    elif chosen.moot_http_address or not all(chosen.slack_needs.values()):
        _out.print(f"\nTo create Moot's Slack app, open:\n{app.slack_app_link(chosen)}")
    if missing := _missing_tokens(chosen):
        # With no platform at all, the terminal still works.
        faults += chosen.uses_slack
        _out.print(f"\n{missing}")
    elif not faults:
        _out.print(f"\nAll is well. Start the bot with: {program()} run")
    return 1 if faults else 0


async def _serve(chosen: Settings, policy: Policy, *, platforms: bool) -> None:
    serving = asyncio.create_task(app.serve(chosen, policy, platforms=platforms))

    def stop() -> None:
        if not serving.cancelling():  # A second signal must not cut short the handing back of work.
            serving.cancel()

    with suppress(NotImplementedError):  # Windows has no such handlers.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop)
    await serving
    raise ChatError("The connection to a platform was lost, and cannot be made again.")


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
    slack = chosen.slack_needs
    unset = [name for name, is_set in slack.items() if not is_set]
    if unset and chosen.uses_slack:
        page = "slack" if "SLACK_APP_TOKEN" in slack else "hosting"
        return f"{unset[0]} is not set. Slack needs {listed(list(slack))}; see docs/{page}.md."
    if chosen.installs_by_oauth and chosen.slack_bot_token:
        return "Each workspace gets its token at /slack/install. Remove SLACK_BOT_TOKEN; see docs/hosting.md."
    if unset and not chosen.discord_token:
        return (
            "No chat platform is set up. Set these in the environment, or in .env (see .env.example):\n"
            "  for Slack, SLACK_BOT_TOKEN and SLACK_APP_TOKEN (docs/slack.md)\n"
            "  for Discord, DISCORD_TOKEN (docs/discord.md)\n"
            "The terminal needs no token:\n"
            f'  {program()} debate "Should we move the job queue to Postgres?"'
        )
    return ""
