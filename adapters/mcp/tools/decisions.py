"""The decision log, for a token that was made with `--records`."""

from pydantic import Field

from adapters.mcp.tool import CommandTool
from bot.commands.catalog.records import AskRecords, ShowRecord
from bot.commands.grammar import Command, build
from bot.rules.topic.policy import MAX_QUESTION_CHARS


class DecisionAsk(CommandTool, name="decision_ask", reads=True):
    """Ask the team's decision log, such as before a change that may go against a decision.

    Returns up to three `records`, best first, with what was decided and why, or none if nothing fits.
    One that is proposed, rejected, deprecated or superseded does not bind: see `superseded_by`.
    It finds records on the subject; whether your change goes against them is for you to judge.
    """

    question: str = Field(
        max_length=MAX_QUESTION_CHARS, description="One subject in a sentence: Why is the queue on Postgres?"
    )

    def command(self) -> Command:
        return build(AskRecords, {"question": self.question})


class DecisionShow(CommandTool, name="decision_show", reads=True):
    """Read one decision in full, with its reasons, its reviews and the records linked to it."""

    record: str = Field(max_length=80, description="Its id, such as DR-007.")

    def command(self) -> Command:
        return build(ShowRecord, {"record": self.record})
