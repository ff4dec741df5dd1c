"""The kinds of ballot. To add one, write its file, name it in `Voting`, and list it here."""

from bot.rules.deciding.ballots.approval import Approval
from bot.rules.deciding.ballots.ranked import Ranked
from bot.rules.deciding.ballots.single import BallotKind
from bot.rules.topic.tally import Voting

KINDS: dict[Voting, BallotKind] = {kind.name: kind for kind in (BallotKind(), Approval(), Ranked())}
