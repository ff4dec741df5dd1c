"""Votes: reactions as they happen, typed votes, and reconciling with the platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func
from sqlmodel import select

from bot.commands.catalog.debating import Vote
from bot.operations.deciding import answers
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, Posted, Reaction
from bot.results.base import Result
from bot.rules.course.events import not_now
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.ballots.single import IN_SECRET, TYPED
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import VOTE_PHASES
from bot.rules.topic.transcript import Entry, VoteClosed, VoteNote
from storage.tables.topics import ReactionRow
from storage.tables.work import PostRow


@dataclass(frozen=True)
class Poll:
    """The posts that an open vote's reactions are on, and the last change that was known beforehand."""

    topic: int
    ballot: int
    change: int
    posts: tuple[tuple[Place, Posted], ...]


@operation(Vote)
def vote(call: Call, command: Vote) -> Result:
    scope = gate.change_topic(call, command)
    permissions.participant(call, scope)
    debate, who, ballot = scope.debate, call.actor.identity, _open_ballot(scope)
    approver = sign_off.is_approver(debate, who.key)
    who = next(filter(who.same, sign_off.named(debate)), who)  # By the name under which they were asked.
    secret = debate.plan.secret and not approver
    if secret and command.aloud:
        message = "This vote is secret and everybody can read a mention, so that was not counted."
        raise Refusal("not_private", f"{message} Delete it; use a button or a DM.")
    if approver and (answered := answers.answer_proposal(scope, who, command)):
        return answered
    if debate.ballot is None or (command.on and command.on != debate.ballot.seq):
        raise not_now(debate, "That ballot is out of date" if command.on else "No vote is open")
    if ballot is None and not (approver or command.reason):
        raise answers.too_late(debate)
    text = command.choice if not command.picks else votes.kind_of(debate).from_picks(command.picks)
    choice = votes.typed(text, debate, votes.offered(debate))
    side = debate.chosen_side(text) if choice == votes.REJECT and debate.ruling else None
    note = VoteNote(
        on=debate.ballot.seq, choice=choice, prefers=side.name if side else "", text=command.reason
    )
    if ballot is None:
        return answers.after_the_close(scope, who, note)
    if secret:
        _mark(scope, ballot, who.key, IN_SECRET, choice, reason=command.reason)
        _show_vote(scope, ballot, [who.key])
        later = " Your reason will be shown after the close, without your name." if command.reason else ""
        return done(scope, f"Your secret vote in {debate.id} is in. Voting again replaces it.{later}")
    _mark(scope, ballot, who.key, TYPED, choice)
    if approver or note.text or note.prefers:
        answers.keep(scope, who, note)
    _show_vote(scope, ballot, [who.key])
    public = " An approver's answer is never secret." if debate.plan.secret else ""
    kept = " Your reason is kept." if note.text else ""
    return done(scope, f"Your vote in {debate.id}: {votes.told(debate, choice)}.{kept}{public}")


def check_may_vote(call: Call, scope: Scope) -> None:
    """Refuse to open the form of a vote that is over. An approver can answer until the decision."""
    permissions.participant(call, scope)
    debate = scope.debate
    if not (_open_ballot(scope) or (debate.ballot and sign_off.is_approver(debate, call.actor.identity.key))):
        raise not_now(debate, "No vote is open")


def close(scope: Scope, *, reconciled: bool, quiet: bool = False) -> None:
    """Fix the count. Leaving the vote's phase then deletes who chose what in secret."""
    debate, ballot = scope.debate, _open_ballot(scope)
    if ballot is None:
        return
    answers.note_approvers(scope)
    rows = scope.rows(ReactionRow, ReactionRow.ballot == ballot.seq, ReactionRow.reason != "")
    closed = VoteClosed(
        tally=votes.count(debate, scope.casts(ballot)).model_copy(update={"verified": reconciled}),
        reconciled=reconciled,
        missing=sign_off.not_voted(debate),
        reasons=sorted(row.reason for row in rows),  # Sorted, as their order would show who voted when.
    )
    scope.append(closed, quiet=quiet)


def react(scope: Scope, posted: Posted, reaction: Reaction, at: datetime | None, *, added: bool) -> bool:
    """Note one reaction if it is a vote on the open ballot, and return whether it is."""
    ballot, current = _open_ballot(scope), poll(scope)
    if not ballot or not current or posted not in (post for _, post in current.posts):
        return False
    choice = votes.reacted(reaction.emoji, votes.reactions(scope.debate))
    if not (choice and votes.may_vote(scope.debate, reaction.person)):
        return False
    _mark(scope, ballot, reaction.person, _mark_on(posted, reaction), choice, at, present=added)
    scope.row.active_at = scope.now
    _show_vote(scope, ballot, [reaction.person])
    settle(scope)
    return True


def poll(scope: Scope) -> Poll | None:
    ballot = _open_ballot(scope)
    if not (ballot and votes.reactions(scope.debate)):
        return None
    rows = scope.rows(PostRow, PostRow.subject == str(Subject(About.MESSAGE, ballot.seq)))
    posts = tuple((scope.place(row.recipient), Posted(row.channel, row.message)) for row in rows)
    return Poll(scope.row.id, ballot.seq, _last_change(scope), posts)


def reconcile(scope: Scope, asked: Poll, found: Sequence[tuple[Posted, Reaction]]) -> bool:
    """Make the stored reactions match the platform's, and return whether any vote changed.

    A reaction that changed while the platform was being asked is left as it is.
    """
    ballot = _open_ballot(scope)
    if ballot is None or ballot.seq != asked.ballot:
        return False
    before = scope.debate.votes
    offered = votes.reactions(scope.debate)
    there = {
        (reaction.person, _mark_on(posted, reaction)): choice
        for posted, reaction in found
        if (choice := votes.reacted(reaction.emoji, offered))
        and votes.may_vote(scope.debate, reaction.person)
    }
    for row in scope.rows(ReactionRow, ReactionRow.ballot == ballot.seq, ReactionRow.mark != TYPED):
        key = (row.person, row.mark)
        if row.change > asked.change or (row.present and key in there):
            there.pop(key, None)
        elif key not in there:
            row.present = False
    for (person, mark), choice in there.items():
        _mark(scope, ballot, person, mark, choice, ordered=False)
    changed = sorted({person for person, _ in before.items() ^ scope.debate.votes.items()})
    if changed:
        _show_vote(scope, ballot, changed)
    return bool(changed)


def _open_ballot(scope: Scope) -> Entry | None:
    return scope.debate.ballot if scope.course.phase in VOTE_PHASES else None


def _mark_on(posted: Posted, reaction: Reaction) -> str:
    return f"{posted.message}/{reaction.mark}"


def _last_change(scope: Scope) -> int:
    latest = select(func.max(ReactionRow.change)).where(ReactionRow.topic_id == scope.row.id)
    return scope.session.exec(latest).one() or 0


def _mark(
    scope: Scope,
    ballot: Entry,
    person: str,
    mark: str,
    choice: str,
    at: datetime | None = None,
    *,
    present: bool = True,
    ordered: bool = True,
    reason: str = "",
) -> None:
    """Store one reaction or typed vote. `at` is the platform's time; without one, this is their latest."""
    own = scope.rows(ReactionRow, ReactionRow.ballot == ballot.seq, ReactionRow.person == person)
    known = [row for row in own if row.mark == mark]
    if at is None:
        at = max([scope.now, *(row.at for row in own)])  # Moot's clock may have stepped back.
    elif known and known[0].ordered and known[0].at > at:
        return  # A retried event arrived after a newer one.
    else:
        for earlier in own:
            timed_by_moot = earlier.mark in (TYPED, IN_SECRET) or not earlier.ordered
            if timed_by_moot and earlier.at > scope.now:  # Its clock has stepped back since.
                earlier.at = min(earlier.at, at)
    state: dict[str, Any] = {
        "choice": choice,
        "reason": reason,
        "present": present,
        "ordered": ordered,
        "at": at,
        "change": _last_change(scope) + 1,
    }
    row = (
        known[0]
        if known
        else ReactionRow(topic_id=scope.row.id, ballot=ballot.seq, person=person, mark=mark, **state)
    )
    scope.add(row.sqlmodel_update(state))


def _show_vote(scope: Scope, ballot: Entry, people: Sequence[str]) -> None:
    """Show the changed votes of `people`: on the ballot, in their DMs, and an approver's in the thread."""
    answers.note_approvers(scope)
    scope.publish(Subject(About.MESSAGE, ballot.seq))
    named = {who.key for who in sign_off.named(scope.debate)}
    few = list(scope.debate.votes.values()).count(votes.REJECT) <= sign_off.MOST_ASKED_WHY
    for person in people:
        if person in named:
            answers.redraw_requests(scope, person)
        if scope.debate.votes.get(person) == votes.REJECT and (few or person in named):
            answers.ask_why(scope, person, ballot.seq)
