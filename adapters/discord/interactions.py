"""Slash commands, buttons, modals and the message command. Every answer is seen by its asker alone."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

import discord

from adapters.discord import messages, modals, slash
from adapters.discord.failures import explained
from adapters.discord.people import People
from adapters.discord.reception import Reception, Request, uploads
from adapters.discord.suggestions import suggest
from adapters.discord.thread_messages import is_by_person, thread_message
from bot.cards.blocks import Card
from bot.commands.button_ids import opens_form
from bot.commands.catalog.debating import Start
from bot.commands.grammar import Upload
from bot.ports.chat import ChatError
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.runtime.chat import ChatEntry
from bot.runtime.context import Context
from bot.runtime.conversations import Asked
from bot.runtime.reply import Reply

log = logging.getLogger(__name__)

FORM_WAIT_SECONDS = 2.0
"""Discord waits 3 seconds for a first response, and a modal can only be the first."""


class Interactions:
    def __init__(self, context: Context, people: People, reception: Reception) -> None:
        self._people = people
        self._reception = reception
        self._entry = ChatEntry(context, page=modals.MAX_ROWS)
        self._topic_entry = ChatEntry(context, page=modals.MAX_ROWS - 1)

    async def handle(self, interaction: discord.Interaction) -> None:
        data = cast(Mapping[str, Any], interaction.data)
        try:
            with explained():
                match interaction.type:
                    case discord.InteractionType.autocomplete:
                        await self._suggest(interaction, data)
                    case discord.InteractionType.component:
                        await self._press(interaction, data)
                    case discord.InteractionType.modal_submit:
                        await self._submit(interaction, data)
                    case discord.InteractionType.application_command if "target_id" in data:
                        await self._draft(interaction, data)
                    case discord.InteractionType.application_command:
                        await self._command(interaction, data)
        except ChatError as error:
            log.warning("An interaction could not be answered: %s", error)

    async def _command(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        given, event = slash.read(data), str(interaction.id)
        bare = given == slash.Invocation(Start.words, {}, [])

        async def request(actor: Actor) -> Reply:
            if given is None:
                raise Refusal("unknown_command", "That command has changed. Reload Discord, and try again.")
            if bare:
                return await self._entry.typed(actor, "", event=event)
            values = await self._named(given.values | {"flags": given.flags}, actor, data)
            flags = values.pop("flags")
            if given.files:
                values["uploads"] = _uploads(interaction, data, given.files)
            return await self._entry.filled(actor, given.words, values, event=event, flags=flags)

        await self._answer(interaction, request, form=bare)

    async def _press(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        server, action = messages.read_custom_id(data["custom_id"])

        async def request(actor: Actor) -> Reply:
            return await self._entry_for(action).press(actor, action, event=str(interaction.id))

        await self._answer(interaction, request, server, form=opens_form(action))

    async def _submit(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        server, action = messages.read_custom_id(data["custom_id"])
        values, files = modals.entered(data["components"])

        async def request(actor: Actor) -> Reply:
            return await self._entry_for(action).submit(
                actor,
                action,
                await self._named(values, actor, data),
                event=str(interaction.id),
                uploads=_uploads(interaction, data, files),
            )

        await self._answer(interaction, request, server)

    async def _draft(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        """A message's menu. Discord sends the chosen message whole, even without Message Content."""
        payload = data["resolved"]["messages"][data["target_id"]]
        me = interaction.client.user.id if interaction.client.user else 0
        channel = cast(discord.TextChannel, interaction.channel)
        message = discord.Message(state=interaction._state, channel=channel, data=payload)
        asked = Asked(to_record=data["name"] == slash.RECORD_IT)
        if is_by_person(message):
            asked = replace(asked, chosen=thread_message(message, me))
        elif message.author.id != me:
            asked = replace(asked, pasted=message.clean_content)

        async def request(actor: Actor) -> Reply:
            if message.thread:  # A thread takes the id of the message that it starts from.
                actor = replace(actor, thread=str(message.id))
            return await self._entry.draft(actor, asked, event=str(interaction.id))

        await self._answer(interaction, request)

    async def _suggest(self, interaction: discord.Interaction, data: Mapping[str, Any]) -> None:
        given = slash.read(data)
        choices = []
        if given and given.focused:
            try:
                actor, _ = await self._reception.actor(interaction.user, interaction.channel)
                debates = await self._entry.topics(actor)
            except Refusal as refusal:
                log.debug("Nothing to suggest: %s", refusal.code)
            else:
                choices = suggest(*given.focused, given.values.get("topic", ""), actor, debates)
        await interaction.response.autocomplete(choices)

    def _entry_for(self, action: str) -> ChatEntry:
        """A form about a topic leaves a row free, for text that must be read: a question, the judge's points.

        The start form needs every row, because files cannot be carried from one page to the next.
        """
        return self._topic_entry if "topic=" in action else self._entry

    async def _answer(
        self, interaction: discord.Interaction, request: Request, server: str = "", *, form: bool = False
    ) -> None:
        if not form:  # First, so that a command which Discord shows as failed has not been carried out.
            await interaction.response.defer(ephemeral=True, thinking=True)
        work = asyncio.create_task(
            self._reception.answer(interaction.user, interaction.channel, request, server)
        )
        if form:
            await asyncio.wait([work], timeout=FORM_WAIT_SECONDS)
            if work.done() and (opened := work.result()[1].form):
                await interaction.response.send_modal(modals.modal(opened, work.result()[0]))
                return
            await interaction.response.defer(ephemeral=True, thinking=True)
        server, reply = await work
        await _show(interaction, reply.card, server)

    async def _named(
        self, values: Mapping[str, Any], actor: Actor, data: Mapping[str, Any]
    ) -> dict[str, Any]:
        resolved = data.get("resolved", {})
        names = {key: _name(user) for key, user in resolved.get("users", {}).items()}
        names |= {
            key: member["nick"] for key, member in resolved.get("members", {}).items() if member.get("nick")
        }

        async def named(value: Any) -> Any:
            if isinstance(value, list):
                return [await named(item) for item in value]
            return (
                await self._people.named(value, actor.workspace.key, names)
                if isinstance(value, str)
                else value
            )

        return {name: await named(value) for name, value in values.items()}


async def _show(interaction: discord.Interaction, card: Card | None, server: str) -> None:
    if card is None:
        await interaction.delete_original_response()
        return

    async def send(number: int, drawn: messages.Rendered) -> None:
        if number == 0:
            await interaction.edit_original_response(
                view=drawn.view, attachments=drawn.files, allowed_mentions=drawn.mentions
            )
        else:
            await interaction.followup.send(
                view=drawn.view, files=drawn.files, allowed_mentions=drawn.mentions, ephemeral=True
            )

    await messages.reply(card, server, send)


def _uploads(interaction: discord.Interaction, data: Mapping[str, Any], ids: Sequence[str]) -> list[Upload]:
    # discord.py builds attachments only for commands and modals that it routes itself.
    return uploads(
        discord.Attachment(data=data["resolved"]["attachments"][key], state=interaction._state) for key in ids
    )


def _name(user: Mapping[str, Any]) -> str:
    return str(user.get("global_name") or user["username"])
