"""What people say with their votes, and putting a decision to its approvers."""

from sqlmodel import col

from bot.commands.catalog.debating import Vote
from bot.operations.transaction.advance import done
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.rules.course.events import not_now
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import sign_off, votes
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.topic.transcript import Notice, Proposed, VoteNote
from storage.tables.work import PostRow


def keep(scope: Scope, who: Identity, note: VoteNote) -> None:
    """Put an answer in the transcript, unless it only repeats the person's last one."""
    last = [said for entry, said in scope.debate.said(VoteNote) if who.same(entry.author)][-1:]
    if any(note in (said, said.model_copy(update={"text": ""})) for said in last):
        return
    entry = scope.append(note, author=who)
    debate = scope.debate
    redraw_requests(scope, who.key)
    if note.text:
        scope.redraw(Subject(About.WHY, note.on))
    if not sign_off.is_approver(debate, who.key):
        return
    if pending := sign_off.proposal(debate):
        scope.redraw(Subject(About.MESSAGE, pending[0].seq))
    if (pending or debate.phase not in VOTE_PHASES) and not who.same(debate.conductor):
        scope.tell(scope.people(CONDUCTOR), Subject(About.ANSWERED, entry.seq))
    if note.choice == votes.REJECT:
        ask_why(scope, who.key, note.on)


def note_approvers(scope: Scope) -> None:
    """While the vote is open, keep each approver's answer in step with their vote, however it was cast."""
    debate = scope.debate
    if not (debate.ballot and debate.phase in VOTE_PHASES and not debate.vote_result):
        return
    for who in sign_off.approvers(debate):
        noted = sign_off.notes(debate, who.key)
        choice = debate.votes.get(who.key, "")
        if choice != (noted[-1].choice if noted else ""):
            keep(scope, who, VoteNote(on=debate.ballot.seq, choice=choice))


def answer_proposal(scope: Scope, who: Identity, command: Vote) -> Result | None:
    """Take an approver's vote as their answer to the present proposal, unless it is meant for the ballot."""
    debate = scope.debate
    if not (pending := sign_off.proposal(debate)):
        return None
    (entry, proposed), side = pending, debate.chosen_side(command.choice)
    if side and debate.ballot is None:
        answer: str | None = votes.ACCEPT if side.name == proposed.role else votes.REJECT
    else:
        answer = None if side and not command.on else votes.verdict(command.choice)
    for_the_ballot = debate.phase in VOTE_PHASES and sign_off.is_on_ballot(debate, proposed)
    meant = command.on == entry.seq if command.on else not for_the_ballot
    if not (meant and answer):
        if debate.ballot is None and not command.on:
            raise Refusal("bad_value", "Answer the proposal with accept or reject.", field="choice")
        return None
    note = VoteNote(on=entry.seq, choice=answer, text=command.reason)
    keep(scope, who, note)
    return done(scope, f"You {sign_off.told(debate, note)} “{proposed.text}” in {debate.id}.")


def after_the_close(scope: Scope, who: Identity, note: VoteNote) -> Result:
    """Take a vote that comes after the close. It is kept only as an approver's answer, or for its reason."""
    debate = scope.debate
    explains = note.text and debate.votes.get(who.key) == note.choice
    if not (explains or sign_off.is_approver(debate, who.key)):
        raise too_late(debate)
    keep(scope, who, note)
    kept = "reason" if explains else "answer as an approver"
    return done(scope, f"The vote in {debate.id} has closed, so its count stays. Your {kept} is kept.")


def too_late(debate: Debate) -> Refusal:
    return not_now(debate, "The vote has closed, so that was not counted")


def propose(scope: Scope, proposed: Proposed, by: Identity | None) -> list[Identity]:
    """Put a decision to the approvers who have not answered it, once. Return who they are."""
    debate = scope.debate
    asked, pending = sign_off.undecided(debate, proposed), sign_off.proposal(debate)
    if asked and not (pending and pending[1].same(proposed)):
        scope.append(proposed, CONDUCTOR if by else "", by)
        if pending:
            for about in (About.MESSAGE, About.REQUEST, About.SECOND_REQUEST):
                scope.redraw(Subject(about, pending[0].seq))
    return asked


def ask_why(scope: Scope, person: str, on: int) -> None:
    """Ask somebody who said no for their reason. The subject is the same each time, so they get one DM."""
    notes = scope.debate.said(VoteNote)
    if not any(e.author and e.author.key == person and note.on == on and note.text for e, note in notes):
        scope.tell([person], Subject(About.WHY, on))


def ask_in_thread(scope: Scope, person: str, on: int) -> None:
    """Mention somebody whose DMs are closed, once for each ballot or proposal, or they would never hear."""
    debate = scope.debate
    who = next((who for who in sign_off.awaited(debate) if who.key == person), None)
    if who is None or debate.sealed:
        return
    if any(entry.seq > on and who.same(notice.to) for entry, notice in debate.said(Notice)):
        return
    what = "approval" if sign_off.is_approver(debate, person) else "vote"
    scope.append(Notice(text=f"Your {what} is needed, and Moot cannot DM you.", hint="inbox", to=who))


def redraw_requests(scope: Scope, person: str) -> None:
    """Bring the DMs that asked somebody to vote or approve up to date."""
    asking = col(PostRow.subject).contains(f"{About.REQUEST}:")
    for subject in sorted(
        {post.subject for post in scope.rows(PostRow, PostRow.recipient == person, asking)}
    ):
        scope.tell([person], Subject.parse(subject))
