"""The forms for voting, objecting, and saying how a vote is taken."""

from collections.abc import Iterable

from bot.cards import phrases
from bot.cards.blocks import Blank, Entering
from bot.cards.questionnaire import Questionnaire, choice
from bot.commands.catalog.buttons import SetVoting
from bot.commands.catalog.debating import Start, Vote
from bot.results.debates import FormWanted
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.ballots import KINDS
from bot.rules.deciding.decisions import top_two
from bot.rules.identity import Identity
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.tally import Voting
from bot.rules.topic.transcript import Proposed

KIND_LABELS = {Voting.SINGLE: "pick one", Voting.APPROVAL: "pick any number", Voting.RANKED: "rank them"}
_SHOWN = "The thread and the record show it with your name."


def vote_form(debate: Debate, wanted: FormWanted) -> Questionnaire:
    kind, hint = votes.kind_of(debate), _SHOWN
    if debate.plan.secret:
        hint = "Shown after the close, without your name. An approver's is shown with it."
    reason = Blank("reason", "Why?", Entering.PARAGRAPH, hint=hint)
    fixed = {"on": debate.ballot.seq} if debate.ballot else {}
    if kind.by_one_click:
        labels = dict(_options(debate))
        offered = [debate.handle(key) for key in votes.offered(debate) or votes.VERDICT_EMOJI]
        blanks = [choice("choice", "Your vote", [(key, labels.get(key, key)) for key in offered])]
    elif kind.name is Voting.APPROVAL:
        blanks = [choice("choice", "All that you could accept", _options(debate), several=True)]
    else:  # The last place follows from the others.
        blanks = [
            choice(f"picks#{place}", f"Choice {place}", _options(debate), required=place == 1)
            for place in range(1, len(debate.sides))
        ]
    intro = f"{phrases.asked(debate)} {kind.asks}"
    return Questionnaire(Vote, "Vote", "Vote", [*blanks, reason], intro, fixed)


def object_form(debate: Debate, wanted: FormWanted) -> Questionnaire:
    """Saying no to the ruling, the synthesis or the proposal whose number is `wanted.about`."""
    blanks = [Blank("reason", "Why, and what would you prefer?", Entering.PARAGRAPH, True, _SHOWN)]
    if debate.ballot and debate.ruling and wanted.about == str(debate.ballot.seq):
        ruled = debate.handle(debate.ruling.winner or "")
        others = [option for option in _options(debate) if option[0] != ruled]
        blanks.append(choice("choice", "The option that you prefer", others, required=False))
    fixed = {"choice": votes.REJECT, "on": wanted.about}
    proposed = (said.text for entry, said in debate.said(Proposed) if str(entry.seq) == wanted.about)
    intro = next((f"You object to “{words}”." for words in proposed), phrases.asked(debate))
    return Questionnaire(Vote, "Your objection", "Object", blanks, intro, fixed)


def voting_form(debate: Debate, _: FormWanted) -> Questionnaire:
    secrecy = [("false", "Open"), ("true", "Secret: nobody is shown who chose what")]
    blanks = [
        _people("voter", "Ask to vote", "Each gets a DM, and one reminder.", sign_off.voters(debate)),
        _people("approver", "Must approve", "Nothing is decided without them.", sign_off.approvers(debate)),
        choice("secret", "The votes are", secrecy, str(debate.plan.secret).lower()),
    ]
    if debate.mode is Mode.VOTE:
        kinds = [(name, KIND_LABELS[name].capitalize()) for name in KINDS]
        blanks.append(choice("ballot", "Voters", kinds, debate.plan.ballot))
    return Questionnaire(SetVoting, "Voters and approvers", "Save", blanks)


def top_two_form(debate: Debate, _: FormWanted) -> Questionnaire:
    blanks = [
        Blank("question", "The question", Entering.PARAGRAPH, True, value=debate.question),
        Blank("option", "Options, a line each", Entering.PARAGRAPH, True, value="\n".join(top_two(debate))),
    ]
    fixed = {"sealed": True} if debate.sealed else {"follows": debate.id}
    return Questionnaire(Start, "Debate the top two", "Set it up", blanks, fixed=fixed)


def _options(debate: Debate) -> list[tuple[str, str]]:
    return [(debate.handle(side.name), phrases.side_label(side)) for side in debate.sides]


def _people(name: str, label: str, hint: str, now: Iterable[Identity]) -> Blank:
    return Blank(
        name, label, Entering.PERSON, hint=hint, value=",".join(f"<@{who.key}>" for who in now), several=True
    )
