"""The permissions that Moot asks for, and what stands in its way without them."""

from collections.abc import Iterable

import discord

from bot.rules.values import listed

NEEDED = {
    "view_channel": "View Channels",
    "send_messages": "Send Messages",
    "create_public_threads": "Create Public Threads",
    "send_messages_in_threads": "Send Messages in Threads",
    "read_message_history": "Read Message History",
    "add_reactions": "Add Reactions",
    "attach_files": "Attach Files",
}
"""By discord.py's name, with the name in Discord's settings."""

IN_A_THREAD: tuple[str, ...] = ("view_channel", "send_messages_in_threads", "read_message_history")
IN_A_CHANNEL = (*IN_A_THREAD, "send_messages", "create_public_threads")


def invite_link(application: int) -> str:
    wanted = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application, permissions=wanted, scopes=("bot", "applications.commands"))


def missing(held: discord.Permissions, wanted: Iterable[str] = NEEDED) -> list[str]:
    return [NEEDED[name] for name in wanted if not getattr(held, name)]


def obstacle(channel: discord.abc.GuildChannel | discord.Thread | None) -> str:
    """Why a debate cannot be held in `channel`, with the way out. Empty if it can."""
    if isinstance(channel, discord.Thread):
        if channel.locked:
            return "This thread is locked, so Moot cannot post in it. Unlock it, or start somewhere else."
        home, wanted = channel.parent, IN_A_THREAD
    elif isinstance(channel, discord.TextChannel):
        home, wanted = channel, IN_A_CHANNEL
    else:
        return "Moot needs a thread, and this channel has none. Start in a text channel or a forum post."
    lacking = missing(home.permissions_for(home.guild.me), wanted) if home else [NEEDED["view_channel"]]
    if not lacking:
        return ""
    lacking = lacking[:1] if lacking[0] == NEEDED["view_channel"] else lacking  # It implies the others.
    return (
        f"Moot lacks {listed(lacking)} here. An admin can allow that under Edit Channel → Permissions. "
        "Or start in another channel."
    )
