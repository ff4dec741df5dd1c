"""Moot behind the Discord adapter and discord.py, on simcord."""

import re
from copy import deepcopy
from unittest.mock import patch

import discord
from simcord import interactions
from simcord.backend import serializers
from simcord.components import walk_components
from simcord.results import InteractionResult, ResponseMessage

from adapters.discord import slash
from adapters.discord.adapter import DiscordAdapter
from adapters.discord.permissions import NEEDED
from bot.commands import parser
from bot.commands.grammar import parameters
from bot.commands.words import from_text
from tests.contract.stage import PEOPLE, Seen, Stage
from tests.standins.discord import Discord
from tests.standins.discord_limits import shown

BUTTON, SELECT, USER_SELECT, TEXT, FILE_UPLOAD = 2, 3, 5, 10, 19
PRESS = 3
THREAD_NOTICES = (18, 21)


def as_options(line, files):
    """The subcommand and the fields that somebody would fill in for `line`, checked by nobody yet."""
    with patch.object(parser, "build", lambda command, values: (command, values)):
        command, values = parser.parse(from_text(line or "start"))
    options = dict(zip(("file", "file-2", "file-3"), files.items(), strict=False))
    for name, value in values.items():
        fields = [field for field, parameter in slash.fields(command).items() if parameter.name == name]
        items = value if isinstance(value, list) else [value]
        parameter = next(parameter for parameter in parameters(command) if parameter.name == name)
        if items and (parameter.arg.person or name == "option"):
            items = [(" " if parameter.arg.person else " | ").join(items)]
        options |= dict(zip(fields, items, strict=False))
        for item in items[len(fields) :]:
            flag = parameter.flag if parameter.switch else f'{parameter.flag} "{item}"'
            options["more"] = f"{options.get('more', '')} {flag}"
    return f"debate {command.words}", options


class DiscordStage(Stage):
    async def __aenter__(self):
        self.discord = Discord()
        await self.discord.open()
        self.env, self.backend = self.discord.env, self.discord.backend
        self.users = {name: self.env.create_user(name) for name in PEOPLE}
        self.server = self.env.create_guild("Acme", owner=self.users["adm"])
        self.members = {name: self.server.add_member(user) for name, user in self.users.items()}
        self.general = self.server.create_text_channel("general")
        read_only = {self.server.default_role: discord.PermissionOverwrite(send_messages=False)}
        self.read_only = self.server.create_text_channel("notices", overwrites=read_only)
        self._grant_what_the_invite_asks()
        return await super().__aenter__()

    async def __aexit__(self, *_):
        try:
            await self.stop()
        finally:
            await self.discord.close()

    def _grant_what_the_invite_asks(self):
        """And no more, which shows that it is enough."""
        guild = self.backend.get_guild(self.server.id)
        asked = discord.Permissions(**dict.fromkeys(NEEDED, True))
        guild.everyone_role.permissions = (
            asked.value | discord.Permissions(use_application_commands=True).value
        )
        for role in guild.members[self.backend.bot_user.id].role_ids:
            guild.roles[role].permissions = 0

    async def attach(self):
        self.adapter = DiscordAdapter(self.context, token="token")
        self.discord.admit(self.adapter.client)
        await self.adapter.start()

    async def detach(self):
        await self.discord.dismiss()
        await self.adapter.close()

    async def quiet(self):
        await self.env.settle()

    def mention(self, name):
        return self.users[name].mention

    def moment(self, at):
        return f"{at.timestamp():.0f}"

    async def lives_in(self, name, zone):
        await self.command("adm", f"admin settings time_zone {zone}")

    def sent_file(self, seen):
        [file] = [file for message in seen.handle for file in message.attachments]
        return self.backend.cdn.get(file["url"]).decode()

    async def command(self, name, line, *, files=None, invited=True, where=None):
        """`where` is another channel or thread, or "dm"."""
        words, options = as_options(line, files or {})
        if where == "dm":
            return await self.answered(await self.users[name].slash(words, **options))
        channel = where or (self.general if invited else self.read_only)
        return await self.answered(await self.members[name].slash(channel, words, **options))

    async def repeat(self):
        """Discord would refuse a second acknowledgement. Allowing it shows that Moot needs no such help."""
        payload = next(data for name, data in reversed(self.discord.events) if name == "INTERACTION_CREATE")
        record, again = interactions.base_payload(
            self.backend,
            type=payload["type"],
            channel_id=int(payload["channel_id"]),
            guild_id=self.server.id,
            user_id=int(payload["member"]["user"]["id"]),
            data=payload["data"],
        )
        self.backend.interactions[int(payload["id"])] = record
        await self.discord.emit("INTERACTION_CREATE", again | {"id": payload["id"]})
        await self.settle()

    async def say(self, name, text, *, in_dm, files=None, where=None):
        before, attached = len(self.dms(name)), list((files or {}).items())
        if in_dm:
            dm = self.users[name].dm_channel.id
            await self.users[name].send_dm(text, attachments=self.backend.store_attachments(dm, attached))
        else:
            channel = where or (self.general.threads or [self.general])[-1]
            await self.members[name].send(
                channel, f"<@{self.backend.bot_user.id}> {text}", attachments=attached
            )
        await self.settle()
        return self._answers(name, before)

    def add_person(self, name):
        self.users[name] = self.env.create_user(name)
        self.members[name] = self.server.add_member(self.users[name])

    async def remove_person(self, name):
        self.server.remove_member(self.members[name])
        await self._heard()

    async def reply(self, name, text, *, files=None):
        before, thread = len(self.dms(name)), self.general.threads[-1]
        attached = self.backend.store_attachments(thread.id, list((files or {}).items()))
        message = self.backend.create_message(thread.id, self.users[name].id, text, attachments=attached)
        await self._heard()
        return message, self._answers(name, before)

    async def edit(self, name, message, text):
        self.backend.edit_message(message.channel_id, message.id, {"content": text})
        await self._heard()

    async def delete(self, name, message):
        self.backend.delete_message(message.channel_id, message.id)
        await self._heard()

    async def chatter_elsewhere(self, name, texts):
        self.backend.create_thread(self.general.id, "Lunch?", self.users[name].id)
        for text in texts:
            message, _ = await self.reply(name, text)
            await self.edit(name, message, f"{text}!")
            await self.delete(name, message)

    async def converse(self, lines):
        (name, text), *rest = lines
        root = self.backend.create_message(self.general.id, self.users[name].id, text)
        self.backend.create_thread(self.general.id, "The queue", self.users[name].id, message_id=root.id)
        replies = [await self.reply(name, text, files=files and files[0]) for name, text, *files in rest]
        return [root, *(message for message, _ in replies)]

    async def menu(self, name, message, label):
        where = self.general if message.channel_id == self.general.id else self.general.threads[-1]
        return await self.answered(
            await self.members[name].context_menu(where, label, ResponseMessage(self.env, message))
        )

    def platform_calls(self):
        return self.discord.calls

    async def _heard(self):
        await (self.settle() if self.worker else self.quiet())

    def _answers(self, name, before):
        """The DMs without an outbox marker: notices may arrive at the same time."""
        return self._joined(
            [seen for seen in self.dms(name)[before:] if seen.handle[0].components[0]["id"] < 2**30]
        )

    async def press(self, name, seen, label):
        """Presses the button as it was when `seen` was taken, as a client that lags behind does."""
        message, button = next(
            (message, part)
            for message in seen.handle
            for part in walk_components(message.components)
            if part.get("label") == label
        )
        record, payload = interactions.base_payload(
            self.backend,
            type=PRESS,
            channel_id=message.channel_id,
            guild_id=self.backend.get_channel(message.channel_id).guild_id,
            user_id=self.users[name].id,
            data={"custom_id": button["custom_id"], "component_type": BUTTON},
        )
        record.source_message_id = message.id
        payload["message"] = serializers.message_payload(self.backend, message)
        await self.discord.emit("INTERACTION_CREATE", payload)
        return await self.answered(InteractionResult(self.env, record))

    async def submit(self, name, form, values, *, files=None):
        left = dict(values)
        while True:
            opened, filled = form.handle, {}
            for field in (row["component"] for row in opened.modal["components"] if "component" in row):
                key = field["custom_id"]
                value = left.pop(key, form.blanks[key])
                if field["type"] == FILE_UPLOAD:
                    filled[key] = list((files or {}).items())
                elif value and field["type"] == USER_SELECT:
                    filled[key] = [user for user in self.users.values() if user.mention in value.split(",")]
                elif value:
                    filled[key] = value.split(",") if field["type"] == SELECT else value
            person = self.members[name] if opened._interaction.guild_id else self.users[name]
            reply = await self.answered(await person.submit_modal(opened, filled))
            if not reply.text.startswith("Not sent yet"):
                assert not left or "Back to the form" in reply.buttons, f"The form has no {list(left)}"
                return reply
            if not left and "Send now" in reply.buttons:
                return await self.press(name, reply, "Send now")
            form = await self.press(name, reply, "Continue")

    async def react(self, name, seen, emoji, *, added=True):
        [message] = seen.handle
        in_server = self.backend.get_channel(message.channel_id).guild_id
        person = self.members[name] if in_server else self.users[name]
        await person.set_reaction(ResponseMessage(self.env, message), emoji, reacted=added)
        if self.worker:
            await self.settle()

    def close_dms(self, name):
        self.discord.closed_dms.add(self.users[name].id)

    def channel(self):
        return self.posts(self.general)

    def thread(self):
        return self.posts(self.general.threads[-1]) if self.general.threads else []

    def dms(self, name):
        return self.posts(self.users[name].dm_channel)

    def pinged(self):
        return {self._names().get(who, who) for who in self.discord.pinged}

    def posts(self, channel):
        return [
            self._seen(message)
            for message in self.backend.messages.get(channel.id, {}).values()
            if message.author_id == self.backend.bot_user.id
            and not message.is_ephemeral
            and message.type not in THREAD_NOTICES
        ]

    async def answered(self, result):
        """What an interaction showed, once Moot has settled."""
        assert result.acknowledged
        await self.settle()
        if result.modal:
            return self._form(result)
        replies = [reply for reply in (result.response, *result.followups) if reply]
        assert all(reply.ephemeral for reply in replies)
        return self._joined([self._seen(reply._message) for reply in replies])

    def _names(self):
        return {user.id: name for name, user in self.users.items()}

    def _seen(self, message):
        parts = list(walk_components(message.components))
        words = [message.content, *(part["content"] for part in parts if part["type"] == TEXT)]
        return Seen(
            "\n".join(shown(text, self._names()) for text in words if text),
            buttons=[part["label"] for part in parts if part["type"] == BUTTON],
            reactions=[r.emoji for r in message.reactions if self.backend.bot_user.id in r.user_ids],
            handle=[deepcopy(message)],
        )

    def _joined(self, parts):
        return Seen(
            "\n".join(part.text for part in parts),
            buttons=[label for part in parts for label in part.buttons],
            handle=[message for part in parts for message in part.handle],
        )

    def _form(self, result):
        words, blanks = [result.modal["title"]], {}
        for row in result.modal["components"]:
            if row["type"] == TEXT:
                words.append(shown(row["content"]))
                continue
            field = row["component"]
            words += [row["label"], row.get("description") or ""]
            chosen = [option["value"] for option in field.get("options", ()) if option.get("default")]
            chosen += [f"<@{person['id']}>" for person in field.get("default_values", ())]
            blanks[field["custom_id"]] = field.get("value") or "".join(chosen)
        return Seen(re.sub(r"\n+", "\n", "\n".join(words)), blanks=blanks, handle=result)
