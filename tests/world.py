"""Moot on the in-memory platform, driven by what people type."""

import atexit
import sqlite3
import tempfile
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import select

from bot.commands.grammar import Upload
from bot.commands.words import from_text
from bot.ports.chat import Place, Reaction, ThreadMessage
from bot.rules.refusal import Refusal
from bot.runtime.chat import ChatEntry
from bot.runtime.dispatcher import Dispatcher
from storage.database import sqlite_file
from storage.tables.workspaces import WorkspaceRow
from tests.installation import NOTES, Installation
from tests.standins.chat import HOME, MemoryChat


@dataclass(frozen=True)
class Recording:
    """What a scene left behind, and what it returned."""

    database: sqlite3.Connection
    messages: list
    calls: list
    result: object


_RECORDINGS = {}


class World(Installation):
    """People are plain names, written `<@ben>` in a command. `channel=None` is their DM."""

    def __init__(self, url, **policy):
        super().__init__(url, **policy)
        self.chat = MemoryChat()

    async def attach(self):
        self.context.chats[HOME.platform] = self.chat
        self.dispatcher, self.entry = Dispatcher(self.context), ChatEntry(self.context)
        await self.entry.connected(HOME.platform)

    async def people_alone(self):
        self.model = None
        await self.restart()

    async def do(self, name, line, *, channel="general", files=None, event=None, settle=True, **where):
        """Type a command, and return its result."""
        actor = self.chat.actor_in(name, channel, **where)
        uploads = tuple(
            Upload.of(title, content.encode() if isinstance(content, str) else content)
            for title, content in (files or {}).items()
        )
        command = await self.dispatcher.parse(actor, from_text(line), uploads=uploads)
        result = await self.dispatcher.dispatch(actor, command, event)
        if settle:
            await self.settle()
        return result

    async def refused(self, name, line, **where):
        try:
            result = await self.do(name, line, **where)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{line!r} was not refused: {result}")

    async def open(self, flags="--pause 0", name="ana", question="Postgres or Redis?", **where):
        """Start a debate with evidence, let it run, and return where it stands."""
        started = await self.do(name, f"start {question} {flags}", files={"notes.md": NOTES}, **where)
        return await self.debate(started.debate.id, name, **where)

    async def open_copy(self, flags="--pause 0"):
        """As `open`, but from a copy. For a test's first step, if the opening is not what it tests."""
        return await self.copy_of(World.open, flags)

    async def copy_of(self, scene, *arguments):
        """Become what `await scene(world, *arguments)` makes of a new world, and return its result.

        A scene is played once in each process. It may change only the database, the chat's messages and
        the model's list of calls. On PostgreSQL it is simply played.
        """
        if self.context.database.is_server:
            return await scene(self, *arguments)
        assert self._setup() == World(self.url)._setup(), "A copy would ignore what this test has set up."
        assert not await self.rows(WorkspaceRow), "A copy would overwrite what this test has done."
        if (scene, arguments) not in _RECORDINGS:
            _RECORDINGS[scene, arguments] = await self._record(scene, arguments)
        recording = _RECORDINGS[scene, arguments]
        with closing(self._connect()) as own:
            recording.database.backup(own)
        self.chat.messages, self.model.calls = deepcopy(recording.messages), list(recording.calls)
        return recording.result

    async def _record(self, scene, arguments):
        with tempfile.TemporaryDirectory() as folder:
            other, kept = World(f"sqlite:///{folder}/moot.db"), sqlite3.connect(":memory:")
            with closing(self._connect()) as empty, closing(other._connect()) as file:
                empty.backup(file)
                async with other:
                    result = await scene(other, *arguments)
                file.backup(kept)
        atexit.register(kept.close)
        return Recording(kept, other.chat.messages, other.model.calls, result)

    def _connect(self):
        connection = sqlite3.connect(sqlite_file(self.url))
        connection.execute("PRAGMA synchronous=OFF")
        return connection

    def _setup(self):
        model = self.model
        return self.policy, self.clock.now(), vars(self.chat), type(model), model.script, model.dollars

    async def debate(self, topic="D-1", name="ana", **where):
        return (await self.do(name, f"status {topic}", **where)).debate

    async def press(self, name, message, label, channel="general"):
        reply = await self.entry.press(
            self.chat.actor_in(name, channel), message.buttons[label].action, event=""
        )
        await self.settle()
        return reply

    async def react(self, name, message, emoji, *, added=True):
        """While Moot is stopped, only the platform knows."""
        reaction = Reaction(name, emoji, emoji)
        (message.reactions.append if added else message.reactions.remove)(reaction)
        if self.worker:
            await self.entry.react(message.place.workspace, message.posted, reaction, added=added)
            await self.settle()

    async def reply(self, name, text, *, key=None, files=None, topic=None, **more):
        """Write in a debate's thread, or with `key` edit a reply. Return its key and the private answer."""
        place = await self._thread_of(topic)
        hear = self.entry.listener.edited if key else self.entry.listener.posted
        self.clock.time += timedelta(seconds=1)
        message = ThreadMessage(
            key or f"r{self.clock.now().timestamp():.0f}",
            self.chat.actor_in(name).identity,
            text,
            uploads=tuple(Upload.of(title, content.encode()) for title, content in (files or {}).items()),
            edited_at=self.clock.now() if key else None,
            **more,
        )
        self.chat.written[place.thread][message.id] = message

        async def read():
            return message

        reply = await hear(place, read)
        await self.settle()
        return message.id, reply and reply.card

    async def delete(self, key, topic=None):
        place = await self._thread_of(topic)
        del self.chat.written[place.thread][key]
        await self.entry.listener.deleted(place, [key])
        await self.settle()

    async def _thread_of(self, debate):
        debate = debate or await self.debate()
        return Place(debate.workspace, debate.channel, debate.thread)

    async def rows(self, table):
        return await self.context.database.read(lambda session: list(session.exec(select(table))))

    def channel(self, name="general"):
        return [m for m in self.chat.messages if m.place.channel == name and not m.place.thread]

    def thread(self, number=0, channel="general"):
        root = self.channel(channel)[number].posted.message
        return [m for m in self.chat.messages if m.place.thread == root]

    def dms(self, name):
        return [m for m in self.chat.messages if m.place.person == name]

    def ballot(self):
        return [m for m in self.chat.messages if m.seeded][-1]
