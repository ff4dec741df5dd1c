"""Applying events to a topic, and bringing its tasks and posts into line with the result."""

from sqlalchemy import bindparam
from sqlmodel import col, select

from bot.operations.transaction import secret_votes
from bot.operations.transaction.scope import Scope
from bot.results.debates import Done
from bot.rules.arguing import consensus, turns
from bot.rules.arguing.evidence import admit
from bot.rules.course.agenda import STOPPED, agenda
from bot.rules.course.events import Effect, Event, Happened
from bot.rules.course.modes import advance
from bot.rules.course.post_subjects import STATUS, About, Subject
from bot.rules.deciding import sign_off
from bot.rules.identity import Identity
from bot.rules.judging import blind_views, rulings
from bot.rules.topic.debate import PAUSE_PHASES, VOTE_PHASES
from bot.rules.topic.moves import Move
from bot.rules.topic.roles import CONDUCTOR, JUDGE
from bot.rules.topic.transcript import (
    Ballot,
    Began,
    Entry,
    EvidenceAdded,
    Proposed,
    Question,
    Review,
    Turn,
    Verdict,
    VoteClosed,
    VoteOpened,
)
from storage import tasks
from storage.tables.topics import ViewRow
from storage.tables.work import TaskRow
from storage.vocabulary import Cause, Lane, Phase, TaskState

_KEYED_TASKS = select(TaskRow).where(TaskRow.topic_id == bindparam("topic"), col(TaskRow.key).is_not(None))


def apply(scope: Scope, event: Event) -> bool:
    """Let `event` change the topic's course. Return whether anything changed."""
    step = advance(scope.debate, event, scope.now)
    if step.course == scope.course and not step.effects:
        return False
    vote_ends = scope.course.phase in VOTE_PHASES and step.course.phase not in VOTE_PHASES
    scope.set_course(step.course)
    if vote_ends and scope.plan.secret:
        secret_votes.unlink(scope)
    for effect in step.effects:
        _carry_out(scope, effect)
    return True


def settle(scope: Scope) -> None:
    """Take every step that has become possible, then store what is due next. Every change ends here."""
    while apply(scope, Happened.WORK_DONE):
        pass
    _close_spent_escalations(scope)
    store_agenda(scope)
    scope.publish(STATUS)
    if scope.course.revision != scope.first_course.revision:
        _redraw_buttons(scope)


def done(scope: Scope, message: str, entry: Entry | None = None, moves: tuple[Move, ...] = ()) -> Done:
    settle(scope)
    return Done(message, scope.debate, entry, moves)


def _carry_out(scope: Scope, effect: Effect) -> None:
    debate = scope.debate
    match effect:
        case Effect.BEGIN:
            scope.append(Began())
        case Effect.REVEAL | Effect.REVEAL_UNJUDGED:
            _reveal(scope, judged=effect is Effect.REVEAL)
        case Effect.FREEZE_VIEWS:
            for rotation in range(len(debate.sides)):
                view = blind_views.build_view(debate, rotation)
                frozen = ViewRow(
                    topic_id=debate.key,
                    sitting=debate.course.sitting,
                    rotation=rotation,
                    sha256=view.sha256,
                    text=view.serialised(),
                )
                scope.add(frozen)
        case Effect.RULE:
            verdicts = [Verdict.model_validate(view.verdict) for view in scope.views()]
            scope.append(rulings.combine(verdicts, debate), JUDGE, debate.judge.holder)
        case Effect.OPEN_VOTE:
            scope.append(VoteOpened(sitting=debate.course.sitting))
        case Effect.SYNTHESISE if agreed := consensus.synthesis(debate):
            scope.append(agreed)
        case Effect.PUT_QUESTION:
            for number, side in enumerate(debate.sides, len(debate.questions) + 1):
                question = Question(id=f"Q{number}", to=side.name, text=debate.question)
                scope.append(question, CONDUCTOR, debate.conductor, quiet=True)


def _reveal(scope: Scope, *, judged: bool) -> None:
    """Publish the held turns in the order of the sides, so that nothing shows who was first."""
    held = {row.role: row for row in scope.held_turns}
    for turn_row in held.values():
        scope.remove(turn_row)
    for side in scope.debate.sides:
        if row := held.get(side.name):
            turn, author = Turn.model_validate(row.body), Identity.model_validate(row.author)
            if items := admit(turn.evidence, scope.debate):
                scope.append(EvidenceAdded(items=items), side.name, author, judged=judged, quiet=True)
            scope.append(turns.numbered(turn, scope.debate), side.name, author, judged=judged)


def _close_spent_escalations(scope: Scope) -> None:
    due = agenda(scope.debate)
    for row in [row for row in scope.escalations if row.closed_at is None]:
        if row.cause in STOPPED and row.work not in due:
            # Tasks that fail alike share one escalation, which must last until none of them is wanted.
            failed = scope.rows(TaskRow, TaskRow.state == TaskState.FAILED, col(TaskRow.key).in_(due))
            row.work = failed[0].key if failed else row.work
        over = not scope.debate.is_open and row.cause is not Cause.UNDELIVERED
        if row.work not in due if row.work else over:
            close_escalation(scope, row.number)


def close_escalation(scope: Scope, number: int) -> None:
    scope.escalations[number - 1].closed_at = scope.now
    _redraw_escalation(scope, number)


def _redraw_escalation(scope: Scope, number: int) -> None:
    scope.redraw(Subject(About.ESCALATION, number))
    if scope.escalations[number - 1].level:
        scope.redraw(Subject(About.REPEAT, number))


def store_agenda(scope: Scope) -> None:
    """Make the stored tasks match the agenda. It posts nothing."""
    due = agenda(scope.debate)
    for row in scope.session.exec(_KEYED_TASKS, params={"topic": scope.row.id}).all():
        work = due.pop(row.key or "", None)
        if work is None:
            tasks.withdraw(scope.session, row)
        elif row.state is TaskState.PENDING and not row.failures:
            closer = work.lane is Lane.DEADLINE and work.due_at < row.due_at  # After a new `--by`.
            if closer or work.due_at > row.due_at:
                row.due_at = work.starts(scope.now)
    for work in due.values():
        task = TaskRow(
            topic_id=scope.row.id,
            platform=scope.workspace.platform,
            lane=work.lane,
            kind=work.kind,
            key=work.key,
            due_at=work.starts(scope.now),
        )
        tasks.enqueue(scope.session, task)


def _redraw_buttons(scope: Scope) -> None:
    """Edit the posts whose buttons carry the old revision, and so would now be refused."""
    for escalation in scope.debate.escalations:
        _redraw_escalation(scope, escalation.number)
    before = scope.first_course.phase
    if before in PAUSE_PHASES | VOTE_PHASES | {Phase.DECISION}:
        kinds = Review if before in PAUSE_PHASES else Ballot if before in VOTE_PHASES else VoteClosed
        for entry in [entry for entry in scope.entries if isinstance(entry.body, kinds)][-1:]:
            scope.redraw(Subject(About.MESSAGE, entry.seq))
    if scope.course.phase is not before:
        _redraw_requests(scope)


def _redraw_requests(scope: Scope) -> None:
    """Edit the DMs that ask for a vote or an approval, and the last proposal, as they may be over."""
    if not sign_off.named(scope.debate):
        return
    for kind in (Ballot, Proposed):
        for entry in [entry for entry in scope.entries if isinstance(entry.body, kind)][-1:]:
            for about in (About.MESSAGE, About.REQUEST, About.SECOND_REQUEST):
                scope.redraw(Subject(about, entry.seq))
