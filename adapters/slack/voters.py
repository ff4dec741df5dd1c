"""Taking a crowd's votes without looking each voter up.

Slack answers 50 questions a minute about who is in which channel, so 1,000 voters would wait 20 minutes. A
vote cast in its own channel needs no answer: Slack sent it from there, which is all that a reaction proves.
"""

import re
from collections.abc import Mapping

from adapters.slack.replies import Origin
from bot.commands.button_ids import decode
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.debating import Vote
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.refusal import Refusal

_TYPED = re.compile(
    r"vote(?: d-?\d+)? [\"“]?(?:accept|reject|abstain|(?:[\d ,=>]|&gt;)+)[\"”]?", re.IGNORECASE
)


def is_typed_vote(text: str) -> bool:
    return bool(_TYPED.fullmatch(text.strip()))


def is_vote(action: str, values: Mapping[str, str] | None = None) -> bool:
    """Whether a button or a form only votes. A reason is kept under a name, which has to be looked up."""
    try:
        command, fields = decode(action)
    except Refusal:
        return False
    ballot_form = command is OpenForm and fields.get("name") == "vote"
    return (command is Vote or ballot_form) and not (values or {}).get("reason")


def least_trusted(workspace: Workspace, origin: Origin, name: str) -> Actor:
    """Somebody with a guest's rights, in only the channel that they act from."""
    return Actor(
        workspace, Identity(key=origin.person, name=name), origin.channel, origin.thread, confined=True
    )
