"""What somebody is told when a command fails through no fault of theirs."""

from bot.ports.chat import ChatError
from bot.rules.refusal import Refusal


def platform_failed(error: ChatError) -> Refusal:
    return Refusal("platform_failed", f"Nothing was changed. {error}")


def moot_failed() -> Refusal:
    return Refusal("internal", "Moot failed at that. Try again; its log says more.")
