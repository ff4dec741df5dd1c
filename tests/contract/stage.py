"""What the contract suite needs from each platform: Moot behind its real adapter, and people who use it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from tests.installation import Installation

PEOPLE = ("ana", "ben", "cy", "adm")
"""All are in the channel. The last is the workspace's admin."""


@dataclass
class Seen:
    """A message, a private reply or an open form, as a person sees it now.

    Attributes:
        text: All its words without the platform's markup or escapes. People appear as @ana.
        buttons: The labels.
        blanks: For a form, each input's name with the text that it starts with.
        reactions: The emoji that Moot put on it.
        handle: Whatever the stage needs to act on it.
    """

    text: str
    buttons: list = field(default_factory=list)
    blanks: dict = field(default_factory=dict)
    reactions: list = field(default_factory=list)
    handle: object = None


class Stage(Installation, ABC):
    """The platform outlives `stop` and `start`. While Moot runs, every action settles before it returns."""

    @abstractmethod
    def mention(self, name):
        """How a person is written in a command."""

    @abstractmethod
    def moment(self, at):
        """How the platform's own time element, which each reader sees in their zone, reads in a `Seen`."""

    @abstractmethod
    async def lives_in(self, name, zone):
        """Make this the time zone in which a person's times are read."""

    @abstractmethod
    def sent_file(self, seen):
        """The text of the file that came with the latest private reply."""

    @abstractmethod
    async def command(self, name, line, *, files=None, invited=True):
        """Run `/debate LINE` in the channel, or in one where Moot cannot post. Return the private reply.

        `files` maps names to bytes. An empty line opens the start form.
        """

    @abstractmethod
    async def repeat(self):
        """Deliver the latest command's event again."""

    @abstractmethod
    async def say(self, name, text, *, in_dm, files=None):
        """Write in Moot's DM, or mention Moot in the latest thread. Return its private answer."""

    @abstractmethod
    def add_person(self, name):
        """Put somebody else into the channel."""

    @abstractmethod
    async def remove_person(self, name):
        """Take somebody out of the workspace."""

    @abstractmethod
    async def reply(self, name, text, *, files=None):
        """Write in the latest thread, also while Moot is stopped. Return it, and Moot's private answer."""

    @abstractmethod
    async def edit(self, name, message, text):
        """Edit what `reply` returned, also while Moot is stopped."""

    @abstractmethod
    async def delete(self, name, message):
        """Delete what `reply` returned, also while Moot is stopped."""

    @abstractmethod
    async def chatter_elsewhere(self, name, texts):
        """Write, edit and delete each text in a new thread that is no debate's."""

    @abstractmethod
    async def converse(self, lines):
        """Hold a conversation in a new thread, which becomes the latest. Return its messages.

        Each line is a name, a text and perhaps files. The first is the message that the thread hangs from.
        """

    @abstractmethod
    async def menu(self, name, message, label):
        """Choose "Debate this" or "Record it" on one of `converse`'s messages. Return the private reply."""

    @abstractmethod
    def platform_calls(self):
        """How many calls Moot has made."""

    @abstractmethod
    async def press(self, name, seen, label):
        """Press a button. Return the private reply, or the form that opened."""

    @abstractmethod
    async def submit(self, name, form, values, *, files=None):
        """Fill in a form's blanks by name, with `mention` for a person, through all its pages.

        Return the private reply. If the platform shows a refusal inside the form, return the form with
        that in its text.
        """

    @abstractmethod
    async def react(self, name, seen, emoji, *, added=True):
        """Add or remove a Unicode emoji, also while Moot is stopped."""

    @abstractmethod
    def close_dms(self, name): ...

    @abstractmethod
    def channel(self):
        """Moot's public messages in the channel, outside threads."""

    @abstractmethod
    def thread(self):
        """Moot's public messages in the latest thread, without the one that it hangs from."""

    @abstractmethod
    def dms(self, name): ...

    @abstractmethod
    def pinged(self):
        """The names that any message so far has notified by mention, and "everyone" for a broadcast."""
