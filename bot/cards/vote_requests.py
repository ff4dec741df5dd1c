"""The DMs about a vote: asking for it or for an approval, asking why not, and telling the conductor."""

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, Card, Moment, Typed, actions, small, text
from bot.cards.thread import ballots, buttons, rulings
from bot.cards.thread.names import Names
from bot.rules.course.agenda import phase_due
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import sign_off, votes
from bot.rules.identity import Identity
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.transcript import Entry, Proposed, VoteNote


def vote_card(debate: Debate, subject: Subject, who: Identity, head: Block, *, posted: bool) -> Card | None:
    """One of `VOTE_DMS`, under `head`. If it has not been `posted` and is no longer needed, there is none."""
    entry = debate.entries[subject.number - 1]
    if isinstance(entry.body, VoteNote):
        news, blocks = _answered(debate, entry, entry.body)
        needed = debate.is_open
    elif subject.about is About.WHY:
        news, blocks, needed = _why(debate, entry, who)
    else:
        again = subject.about is About.SECOND_REQUEST
        what = "approval" if sign_off.is_approver(debate, who.key) else "vote"
        news = f"Your {what} is {'still ' if again else ''}needed"
        needed = any(who.same(person) for person in sign_off.awaited(debate))
        blocks = _request(debate, entry, who, "Reminder. " if again and needed else "")
    return (
        Card(phrases.news(debate, news, phrases.asked(debate)), (head, *blocks)) if needed or posted else None
    )


def awaited_blocks(debate: Debate, who: Identity) -> list[Block]:
    """For the inbox: the vote or the approval that is due from `who`, if any."""
    pending = sign_off.proposal(debate)
    if pending and any(map(who.same, sign_off.not_answered(debate))):
        return _request(debate, pending[0], who)
    if debate.ballot and any(map(who.same, sign_off.awaited(debate))):
        return _request(debate, debate.ballot, who)
    return []


def _request(debate: Debate, entry: Entry, who: Identity, lead: str = "") -> list[Block]:
    approver = sign_off.is_approver(debate, who.key)
    if isinstance(entry.body, Proposed):
        blocks = ballots.proposal_blocks(debate, entry, entry.body)
        if sign_off.proposal(debate) != (entry, entry.body):
            return blocks
        if not any(map(who.same, sign_off.not_approving(debate, entry.body))):
            objecting = [button for button in ballots.answer_buttons(debate, entry) if not button.primary]
            return [text(Bold("You have approved this.")), *blocks, *actions(*objecting)]
        asking = text(
            lead, Bold("This decision needs your approval."), " Your answer is shown with your name."
        )
        yes, no = Typed(f"vote {debate.id} accept"), Typed(f"vote {debate.id} reject --reason TEXT")
        typed = small("By command: ", yes, " or ", no)
        return [asking, *blocks, *actions(*ballots.answer_buttons(debate, entry)), typed]
    voting = debate.phase in VOTE_PHASES
    if entry != debate.ballot or not debate.is_open or not (voting or approver):
        return [small("This vote is over.")]
    asking = text(lead, Bold("You are asked to vote."))
    if approver:
        how = " You approve by voting for what is then decided. Your answer is never secret."
        asking = text(lead, Bold("This decision needs your approval."), how)
    blocks = [asking, *_matter(debate, entry)]
    if debate.plan.secret and not approver:
        blocks.append(small(f"🔒 Secret ballot: {ballots.secrecy(debate)}"))
    due = phase_due(debate) if voting else None
    until = ("Open until ", Moment(due), ". ") if due else ("The count is closed. ",)
    typed = small(*until, "By command: ", Typed(phrases.vote_command(debate)))
    return [*blocks, *_own_vote(debate, who), *actions(*ballots.vote_buttons(debate)), typed]


def _matter(debate: Debate, entry: Entry) -> list[Block]:
    """What is being voted on."""
    if debate.synthesis:
        return rulings.synthesis_blocks(debate, debate.synthesis)
    blocks: list[Block] = []
    if debate.ruling:
        labels = {side.name: phrases.side_label(side) for side in debate.sides}
        blocks = rulings.ruling_blocks(debate.ruling, labels, Names.before(debate, entry), full=False)
    if debate.ruling and debate.ruling.winner:  # After a ruling of "No", Accept would be taken for a yes.
        return [*blocks, text("To accept is to vote for ", Bold(debate.options[debate.ruling.winner]), ".")]
    return [*blocks, text(votes.kind_of(debate).asks), ballots.option_lines(debate)]


def _own_vote(debate: Debate, who: Identity) -> list[Block]:
    if sign_off.is_approver(debate, who.key):
        last = sign_off.notes(debate, who.key)[-1:]
        return [text(f"You {sign_off.told(debate, note)}.") for note in last if note.choice]
    if who.key not in debate.votes:
        return []
    vote = debate.votes[who.key]
    return [text(f"Your vote: {votes.told(debate, vote)}." if vote else "Your vote is in.")]


def _why(debate: Debate, entry: Entry, who: Identity) -> tuple[str, list[Block], bool]:
    news = "Why do you object?"
    proposed = entry.body if isinstance(entry.body, Proposed) else None
    own = [note for note in sign_off.notes(debate, who.key, proposed) if note.on == entry.seq]
    if any(note.text for note in own):
        return news, [small("Your reason is kept.")], False
    approver = sign_off.is_approver(debate, who.key)
    choice = own[-1].choice if approver and own else debate.votes.get(who.key)
    if not (debate.is_open and choice == votes.REJECT and (proposed or entry == debate.ballot)):
        return news, [small("This no longer needs you.")], False
    asking = text(
        Bold("You said no. Why, and what would you prefer?"),
        " If you answer, the thread and the record show your words with your name.",
    )
    return (
        news,
        [asking, *actions(buttons.form("Say why…", "object", debate, str(entry.seq), primary=True))],
        True,
    )


def _answered(debate: Debate, entry: Entry, note: VoteNote) -> tuple[str, list[Block]]:
    news = f"{entry.author.called if entry.author else 'An approver'} {sign_off.told(debate, note)}"
    blocks = ballots.note_blocks(debate, entry, note)
    if pending := sign_off.proposal(debate):
        blocks += ballots.proposal_blocks(debate, *pending)
    return news, [*blocks, *actions(*buttons.deciding(debate))] if debate.is_open else blocks
