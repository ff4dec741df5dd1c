"""Commands that exist only behind buttons and forms."""

from collections.abc import Iterator

from bot.commands.catalog.shared import Count, People
from bot.commands.grammar import Command, TopicCommand
from bot.commands.words import split_pair
from bot.rules.topic.tally import Voting

EVERYONE = "everyone"
"""The `about` of a record's form whose record is for the whole workspace, as with `--everyone`."""


class OpenForm(TopicCommand, words="form", typed=False):
    """Show a form. `about` is the role or question that it concerns."""

    name: str
    about: str = ""
    page: Count = 0


class SendForm(OpenForm, words="send", typed=False):
    """Send what has been typed into a form, without its remaining pages."""


class TakeOffer(TopicCommand, words="offer", typed=False):
    """Carry out one of the commands that were offered, and kept under `key` because their text is long."""

    key: str
    number: Count = 0


class More(TopicCommand, words="more", typed=False):
    """Offer every action as a button."""


class Details(TopicCommand, words="details", typed=False):
    """Show one message in full."""

    seq: Count


class EditOptions(TopicCommand, words="options", typed=False):
    """Replace the options during setup."""

    option: tuple[str, ...] = ()


class AnswerForTeam(TopicCommand, words="know", typed=False):
    """Pick an answer, counted from 1, to one of the setup card's questions."""

    question: str
    choice: Count


class ChangeParticipants(TopicCommand, words="participants", typed=False):
    """Change several seats at once, each given as ROLE=WHO."""

    seat: tuple[str, ...] = ()

    def whos(self) -> Iterator[str]:
        return (split_pair(pair)[1] for pair in self.seat)


class SetVoting(TopicCommand, words="voting", typed=False):
    """Say during setup who votes and approves, and how the vote is taken."""

    voter: People = ()
    approver: People = ()
    secret: bool = False
    ballot: Voting = Voting.SINGLE

    def whos(self) -> Iterator[str]:
        return iter((*self.voter, *self.approver))


class Home(Command, words="home", typed=False):
    """Show what waits for somebody, the open debates and recent decisions."""
