"""Checking a Discord set-up, without connecting to the gateway or changing anything."""

import discord

from adapters.discord import failures, permissions
from adapters.discord.adapter import log_in, new_client
from adapters.discord.thread_messages import has_message_content
from adapters.findings import Finding
from bot.ports.chat import ChatError
from bot.rules.values import counted, listed

_MOST_SERVERS = 20
_MOST_CHANNELS_NAMED = 10


async def check(token: str) -> list[Finding]:
    findings: list[Finding] = []
    async with new_client() as client:
        try:
            invite = permissions.invite_link(await log_in(client, token))
            findings += [Finding(f"The token is that of {client.user}."), *_application(client.application)]
            with failures.explained():
                servers = [server async for server in client.fetch_guilds(limit=_MOST_SERVERS)]
                for server in servers:
                    findings += await _server(client, server.id, invite)
            if not servers:
                findings.append(Finding("Moot is not in any server.", f"Open this link to add it: {invite}"))
        except ChatError as error:
            if isinstance(error.__cause__, discord.LoginFailure):
                return [Finding(failures.WRONG_TOKEN, failures.NEW_TOKEN)]
            findings.append(Finding("The check could not be finished.", str(error)))
    return findings


def _application(application: discord.AppInfo | None) -> list[Finding]:
    heard = "Message Content is on, so Moot keeps every reply in a debate's thread."
    if not has_message_content(application):
        heard = (
            "Message Content is off, so Moot keeps only the replies that mention it. To keep them all, "
            "turn on Bot → Message Content Intent in the Developer Portal, and restart Moot."
        )
    findings = [Finding(heard)]
    if application and application.interactions_endpoint_url:
        remedy = "In the Developer Portal, empty General Information → Interactions Endpoint URL."
        findings.append(Finding("Discord sends commands to a web address instead of to Moot.", remedy))
    if application and application.bot_require_code_grant:
        remedy = "In the Developer Portal, turn off Bot → Requires OAuth2 Code Grant."
        findings.append(Finding("The invite link cannot work.", remedy))
    return findings


async def _server(client: discord.Client, server: int, invite: str) -> list[Finding]:
    guild = await client.fetch_guild(server)
    me = await guild.fetch_member(client.user.id if client.user else 0)
    if lacking := permissions.missing(me.guild_permissions):
        remedy = f"Allow it under Server Settings → Roles, or invite Moot again: {invite}"
        return [Finding(f"In {guild.name}, Moot lacks {name}.", remedy) for name in lacking]
    usable = 0
    hindered: dict[str, list[str]] = {}
    for channel in await guild.fetch_channels():
        held = channel.permissions_for(me)
        if isinstance(channel, discord.TextChannel | discord.ForumChannel) and held.view_channel:
            wanted = (
                permissions.IN_A_CHANNEL
                if isinstance(channel, discord.TextChannel)
                else permissions.IN_A_THREAD
            )
            if lacking := permissions.missing(held, wanted):
                hindered.setdefault(listed(lacking), []).append(f"#{channel.name}")
            else:
                usable += 1
    # Most servers have read-only channels, so those are a fault only if no other is left.
    mend = "Allow that under Edit Channel → Permissions."
    findings = [
        Finding(
            f"In {guild.name}, Moot lacks {what} in {listed(where[:_MOST_CHANNELS_NAMED])}.",
            "" if usable else mend,
        )
        for what, where in hindered.items()
    ]
    if usable:
        return [
            Finding(f"In {guild.name}, Moot can hold debates in {counted(usable, 'channel')}."),
            *findings,
        ]
    return findings or [Finding(f"In {guild.name}, Moot lacks View Channels in every channel.", mend)]
