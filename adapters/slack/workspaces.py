"""Several workspaces as one `Chat`: each call goes to the workspace that it names, with that one's token."""

from collections.abc import Collection, Mapping, Sequence

from adapters.slack import blocks
from adapters.slack.chat import SlackChat
from adapters.slack.receiver import Team
from bot.cards.blocks import Card
from bot.ports.chat import ChatError, Conversation, Place, Posted, Reaction, Thread, ThreadMessage
from bot.rules.identity import Actor, Identity, Workspace


class Workspaces:
    """`teams` changes as workspaces install and remove Moot."""

    def __init__(self, teams: Mapping[str, Team]) -> None:
        self._teams = teams

    def workspaces(self) -> list[str]:
        return list(self._teams)

    def fits(self, card: Card) -> bool:
        return blocks.fits(card)

    def hears_replies(self) -> bool:
        return True

    async def send(self, place: Place, card: Card, key: str) -> Posted:
        return await self._chat(place.workspace).send(place, card, key)

    async def find(self, place: Place, key: str) -> Posted | None:
        return await self._chat(place.workspace).find(place, key)

    async def edit(self, place: Place, posted: Posted, card: Card) -> None:
        await self._chat(place.workspace).edit(place, posted, card)

    async def open_thread(self, place: Place, root: Posted, title: str) -> Thread:
        return await self._chat(place.workspace).open_thread(place, root, title)

    async def react(self, place: Place, posted: Posted, emoji: Sequence[str]) -> None:
        await self._chat(place.workspace).react(place, posted, emoji)

    async def reactions(self, place: Place, posted: Posted) -> Sequence[Reaction]:
        return await self._chat(place.workspace).reactions(place, posted)

    async def replies(self, place: Place, after: str, *, hurried: bool = False) -> Sequence[ThreadMessage]:
        return await self._chat(place.workspace).replies(place, after, hurried=hurried)

    async def actor(self, workspace: Workspace, person: str) -> Actor | None:
        return await self._chat(workspace).actor(workspace, person)

    async def admins(self, workspace: Workspace) -> Sequence[Identity]:
        return await self._chat(workspace).admins(workspace)

    async def conversation(self, workspace: Workspace, channel: str, message: str) -> Conversation | None:
        return await self._chat(workspace).conversation(workspace, channel, message)

    async def guests(self, workspace: Workspace, channel: str) -> Collection[str]:
        return await self._chat(workspace).guests(workspace, channel)

    def _chat(self, workspace: Workspace) -> SlackChat:
        if workspace.key not in self._teams:
            raise ChatError("Moot was removed from the workspace. Install it again.", locked_out=True)
        return self._teams[workspace.key].chat
