"""Votes: reactions as they happen, typed votes, and reconciling with the platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import func
from sqlmodel import select

from bot.commands.catalog.debating import Vote
from bot.operations.transaction import gate, permissions
from bot.operations.transaction.advance import done, settle
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.ports.chat import Place, Posted, Reaction
from bot.results.base import Result
from bot.rules.course.events import not_now
from bot.rules.course.post_subjects import About, Subject
from bot.rules.deciding import votes
from bot.rules.topic.debate import VOTE_PHASES
from bot.rules.topic.transcript import Entry
from storage.tables.topics import ReactionRow
from storage.tables.work import PostRow

_TYPED = "typed"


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
    debate, ballot = scope.debate, _open_ballot(scope)
    if ballot is None:
        raise not_now(debate, "No vote is open")
    choice = votes.typed(command.choice, debate, votes.choices(debate, ballot.body))
    _mark(scope, ballot, call.actor.identity.key, _TYPED, choice)
    _show_tally(scope, ballot)
    side = debate.find_role(choice)
    return done(scope, f"Your vote in {debate.id}: {side.option if side else choice}.")


def react(scope: Scope, posted: Posted, reaction: Reaction, at: datetime | None, *, added: bool) -> bool:
    """Note one reaction if it is a vote on the open ballot, and return whether it is."""
    ballot, current = _open_ballot(scope), poll(scope)
    if not ballot or not current or posted not in (post for _, post in current.posts):
        return False
    choice = votes.reacted(reaction.emoji, votes.choices(scope.debate, ballot.body))
    if not (choice and votes.may_vote(scope.debate, reaction.person)):
        return False
    _mark(scope, ballot, reaction.person, _mark_on(posted, reaction), choice, at, present=added)
    scope.row.active_at = scope.now
    _show_tally(scope, ballot)
    settle(scope)
    return True


def poll(scope: Scope) -> Poll | None:
    if not (ballot := _open_ballot(scope)):
        return None
    rows = scope.rows(PostRow, PostRow.subject == str(Subject(About.MESSAGE, ballot.seq)))
    posts = tuple((scope.place(row.recipient), Posted(row.channel, row.message)) for row in rows)
    return Poll(scope.row.id, ballot.seq, _last_change(scope), posts)


def reconcile(scope: Scope, asked: Poll, found: Sequence[tuple[Posted, Reaction]]) -> bool:
    """Make the stored reactions match the platform's, and return whether the tally changed.

    A reaction that changed while the platform was being asked is left as it is.
    """
    ballot = _open_ballot(scope)
    if ballot is None or ballot.seq != asked.ballot:
        return False
    before = scope.debate.tally
    offered = votes.choices(scope.debate, ballot.body)
    there = {
        (reaction.person, _mark_on(posted, reaction)): choice
        for posted, reaction in found
        if (choice := votes.reacted(reaction.emoji, offered))
        and votes.may_vote(scope.debate, reaction.person)
    }
    for row in scope.rows(ReactionRow, ReactionRow.ballot == ballot.seq, ReactionRow.mark != _TYPED):
        key = (row.person, row.mark)
        if row.change > asked.change or (row.present and key in there):
            there.pop(key, None)
        elif key not in there:
            row.present = False
    for (person, mark), choice in there.items():
        _mark(scope, ballot, person, mark, choice, ordered=False)
    if scope.debate.tally != before:
        _show_tally(scope, ballot)
    return scope.debate.tally != before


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
            timed_by_moot = earlier.mark == _TYPED or not earlier.ordered
            if timed_by_moot and earlier.at > scope.now:  # Its clock has stepped back since.
                earlier.at = min(earlier.at, at)
    state: dict[str, Any] = {
        "choice": choice,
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


def _show_tally(scope: Scope, ballot: Entry) -> None:
    scope.publish(Subject(About.MESSAGE, ballot.seq))
