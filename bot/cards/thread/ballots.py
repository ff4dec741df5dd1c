"""Ballots, results, people's answers and proposals, as blocks and buttons."""

from collections.abc import Sequence

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Moment,
    Span,
    actions,
    heading,
    joined,
    line,
    named,
    quote,
    small,
    text,
)
from bot.cards.thread import buttons
from bot.cards.thread.names import Names
from bot.commands.catalog.debating import Vote
from bot.rules.course.agenda import phase_due
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.ballots.single import ABSTAIN
from bot.rules.identity import Identity
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import NUMBER_EMOJI
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import Entry, Proposed, VoteClosed, VoteNote, VoteOpened
from bot.rules.values import counted, listed, shorten

_MOST_REASONS = 10
_REASON_CHARS = 120


def entry_blocks(
    debate: Debate, entry: Entry, body: VoteOpened | VoteClosed | VoteNote | Proposed
) -> list[Block]:
    match body:
        case VoteOpened() if debate.mode is Mode.VOTE and debate.phase not in VOTE_PHASES:
            return ballot_blocks(debate, entry)
        case VoteOpened() if debate.mode is Mode.VOTE:
            return [text(Bold("Vote: "), votes.kind_of(debate).asks), *ballot_blocks(debate, entry)]
        case VoteOpened():
            return [heading("No judge: the team votes"), *ballot_blocks(debate, entry)]
        case VoteClosed():
            return result_blocks(debate, body)
        case VoteNote():
            return note_blocks(debate, entry, body)
        case Proposed():
            return proposal_blocks(debate, entry, body)


def ballot_blocks(debate: Debate, entry: Entry) -> list[Block]:
    """Show the live tally and how to vote, with a warning of anything discredited since the ballot."""
    keys = sorted(debate.fallen_since_ballot) if entry == debate.ballot else []
    fallen = [Names.before(debate, entry).with_id(key) for key in keys]
    warning = [text("⚠️ ", Bold(f"Withdrawn or lost a challenge since: {listed(fallen)}"))] if fallen else []
    if entry != debate.ballot or debate.tally is None:
        return [small("The debate went on after this.")]
    if debate.phase not in VOTE_PHASES:
        return [*warning, text(Bold("Vote closed: "), phrases.vote_line(debate, debate.tally))]
    return [*warning, *_live_tally(debate, debate.tally), *_how_to_vote(debate)]


def option_lines(debate: Debate, tally: Tally | None = None) -> Block:
    """The options, a line each, with their results if those may be shown. After the close, the best first."""
    places = votes.places(tally) if tally else []
    results = dict(votes.kind_of(debate).results(tally)) if tally and places else {}
    labels = {side.name: f"{NUMBER_EMOJI[side.position]} {side.option}" for side in debate.sides}
    if places and debate.phase not in VOTE_PHASES:  # Without their numbers, which would read as places.
        labels = {role: debate.options[role] for tied in places for role in tied}
    labels |= {ABSTAIN: "🤷 abstain"} if ABSTAIN in results else {}
    lines = (
        line(f"{label}: ", Bold(results[key])) if results else line(label) for key, label in labels.items()
    )
    return text(*joined(lines, "\n"))


def result_blocks(debate: Debate, closed: VoteClosed) -> list[Block]:
    tally = closed.tally
    blocks: list[Block] = [
        text(Bold("Vote closed: "), phrases.tally_line(tally, phrases.option_labels(debate)))
    ]
    if debate.mode is Mode.VOTE:
        blocks = [text(Bold(f"Vote closed: {phrases.result(debate, tally)}")), option_lines(debate, tally)]
        how = votes.explained(tally, debate.options)
        blocks += [small(how)] if how else []
    if not closed.reconciled:
        blocks.append(small("The reactions could not be read again; these are the ones Moot saw."))
    if closed.missing:
        blocks.append(small("Asked, and did not vote: ", *people(closed.missing)))
    if closed.reasons:
        rest = len(closed.reasons) - _MOST_REASONS
        blocks += [small("Reasons given in secret:"), *map(quote, closed.reasons[:_MOST_REASONS])]
        blocks += [small(f"The record will hold {rest:,} more.")] if rest > 0 else []
    return blocks


def note_blocks(debate: Debate, entry: Entry, note: VoteNote) -> list[Block]:
    approver = entry.author and sign_off.is_approver(debate, entry.author.key)
    head = text(named(entry.author), " (approver) " if approver else " ", Bold(sign_off.told(debate, note)))
    return [head, quote(note.text)] if note.text else [head]


def proposal_blocks(debate: Debate, entry: Entry, proposed: Proposed) -> list[Block]:
    """A decision that waits for its approvers, whole, since they approve its exact words."""
    blocks: list[Block] = [text(Bold("For approval: "), proposed.text)]
    blocks += [text(Bold("Why: "), proposed.reason)] if proposed.reason else []
    by = line("Proposed by ", named(entry.author) if entry.author else "the vote")
    if sign_off.proposal(debate) != (entry, proposed):
        return [*blocks, small(*by, ". It is no longer waiting.")]
    return [*blocks, small(*by), *approver_lines(debate)]


def approver_lines(debate: Debate, *, quoting: bool = True) -> list[Block]:
    """Where each approver stands: on the present proposal if there is one, or else on the ballot."""
    pending, objecting = sign_off.proposal(debate), sign_off.objecting(debate)
    lines = []
    for who in sign_off.approvers(debate):
        last = sign_off.notes(debate, who.key, pending[1] if pending else None)[-1:]
        answer = sign_off.told(debate, last[0]) if last else "has not answered"
        if quoting and who in objecting and last[0].text:
            answer += f": “{shorten(last[0].text, _REASON_CHARS)}”"
        lines.append(line(named(who), " ", answer))
    return [text(Bold("Must approve: "), *joined(lines, " · "))] if lines else []


def named_people(debate: Debate) -> list[Block]:
    """For the status card: who must approve, and who is asked to vote or has still to."""
    approvers, voters = sign_off.approvers(debate), sign_off.voters(debate)
    if debate.ballot or sign_off.proposal(debate):
        missing = [who for who in sign_off.awaited(debate) if who in voters]
        return [*approver_lines(debate), *([small("Still to vote: ", *people(missing))] if missing else [])]
    facts = [line("Must approve: ", *people(approvers))] if approvers else []
    facts += [line("Asked to vote: ", *people(voters))] if voters else []
    facts += [line("secret ballot")] if debate.plan.secret else []
    return [small(*joined(facts, " · "))] if facts else []


def people(everybody: Sequence[Identity]) -> tuple[Span, ...]:
    return joined(([named(who)] for who in everybody), ", ")


def vote_buttons(debate: Debate) -> list[Button]:
    """A button for each choice where one click can carry a vote, and the form for the rest."""
    if debate.ballot is None:
        return []
    on = debate.ballot.seq

    def button(choice: str, emoji: str) -> Button:
        side = next((side for side in debate.sides if side.name == choice), None)
        label = buttons.short_option(side) if side else choice.capitalize()
        return Button(f"{emoji} {label}", Vote(topic=debate.id, choice=debate.handle(choice), on=on))

    if votes.kind_of(debate).by_one_click:
        each = [button(choice, emoji) for choice, emoji in votes.offered(debate).items()]
        return [*each, buttons.form("With a reason…", "vote", debate)]
    return [
        buttons.form("Vote…", "vote", debate, primary=True),
        button(ABSTAIN, votes.VERDICT_EMOJI[ABSTAIN]),
    ]


def answer_buttons(debate: Debate, entry: Entry) -> list[Button]:
    """Approve and Object, for the proposal in `entry`."""
    approve = Vote(topic=debate.id, choice=votes.ACCEPT, on=entry.seq)
    return [
        Button("Approve", approve, primary=True),
        buttons.form("Object…", "object", debate, str(entry.seq)),
    ]


def _live_tally(debate: Debate, tally: Tally) -> list[Block]:
    if debate.mode is Mode.VOTE:
        return [option_lines(debate, tally)]
    if tally.hidden:
        return []
    offered = votes.offered(debate)
    if votes.ACCEPT in offered:
        counts = [line(f"{emoji} {key} ", Bold(f"{tally.counts[key]:,}")) for key, emoji in offered.items()]
        return [text(Bold("Vote: "), *joined(counts, " · "))]
    names = votes.names(debate.options)
    lines = [
        line(f"{emoji} {names[key]}: ", Bold(f"{tally.counts[key]:,}")) for key, emoji in offered.items()
    ]
    return [text(Bold("Vote:"), "\n", *joined(lines, "\n"))]


def _how_to_vote(debate: Debate) -> list[Block]:
    due, by_reaction = phase_due(debate), bool(votes.reactions(debate))
    until = line("until ", Moment(due), ".") if due else ()
    if by_reaction:
        return [small("React to vote, ", *until)] if due and debate.workspace.traits.has_reactions else []
    so_far = f"{counted(debate.tally.turnout if debate.tally else 0, 'vote')} so far. Open "
    secret = [text(Bold("🔒 Secret ballot: "), secrecy(debate))] if debate.plan.secret else []
    return [*secret, small(so_far, *until), *actions(*vote_buttons(debate))]


def secrecy(debate: Debate) -> str:
    approvers = " Approvers answer in the open." if sign_off.approvers(debate) else ""
    return f"nobody is shown who chose what, and the count appears at the close.{approvers}"
