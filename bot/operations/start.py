"""Opening a topic, and framing its question into options."""

from sqlmodel import select

from bot.commands.catalog.debating import Start
from bot.commands.catalog.untyped import EditOptions
from bot.commands.words import split_pair
from bot.operations import evidence, gate, seats, settings
from bot.operations.call import Call, lock_workspace, operation
from bot.operations.scope import Scope
from bot.operations.settle import apply, done
from bot.results.base import Result
from bot.rules.course import Happened, first_course, not_now
from bot.rules.debate import CONDUCTOR, JUDGE, OBSERVER
from bot.rules.drafts import FrameDraft
from bot.rules.framing import YES_OR_NO, check_options, check_slug, typed_options
from bot.rules.policy import MAX_QUESTION_CHARS, MIN_SIDES, ROUNDS, make_plan
from bot.rules.refusal import Refusal
from bot.rules.subjects import STATUS
from bot.rules.values import shorten
from storage.tables.topics import TopicRow
from storage.vocabulary import Phase, Platform, RoleKind

_MAX_LANGUAGE_CHARS = 100


@operation(Start)
def start(call: Call, command: Start) -> Result:
    actor = call.actor
    if not any(char.isalnum() for char in command.question):
        raise Refusal("missing_value", "The question is missing.", hint="start QUESTION", field="question")
    if not command.sealed and actor.channel is None:
        raise Refusal("needs_channel", "Start a debate in a channel, or add --sealed to run it by DM.")
    if not command.sealed and actor.obstacle:
        raise Refusal("cannot_post", actor.obstacle)
    options = check_options(typed_options(command.option)) if command.option else ()

    scope = _open_topic(call, command)
    for name, kind in (
        (CONDUCTOR, RoleKind.CONDUCTOR),
        (JUDGE, RoleKind.JUDGE),
        (OBSERVER, RoleKind.OBSERVER),
    ):
        seats.declare(scope, name, kind)
    seats.set_options(scope, options or (("",) * MIN_SIDES if call.house.persona_sides else YES_OR_NO))
    seats.seat(scope, scope.debate.role(CONDUCTOR), actor.identity)
    scope.publish(STATUS)  # It opens the thread, so it goes before anything else.
    _fill_seats(call, scope, command)
    evidence.store(call, scope, CONDUCTOR)
    if not call.house.persona_sides:
        apply(scope, Happened.FRAMED)
    where = "It runs by DM." if command.sealed else "Follow it in its thread."
    return done(scope, f"Opened {scope.debate.id}. {where}")


def frame(scope: Scope, draft: FrameDraft) -> None:
    """Take the framer's options, unless the asker gave their own, and seat the personas."""
    sides = scope.debate.sides
    if not sides[0].option:
        options = check_options(draft.options)
        # Somebody who named a holder for both sides does not expect a third.
        seats.set_options(scope, options[: len(sides)] if all(side.holder for side in sides) else options)
    scope.set_plan(
        neutral_question=shorten(draft.question, MAX_QUESTION_CHARS),
        language=scope.plan.language or shorten(draft.language, _MAX_LANGUAGE_CHARS),
    )
    seats.fill_with_personas(scope, draft.personas)
    apply(scope, Happened.FRAMED)


@operation(EditOptions)
def edit_options(call: Call, command: EditOptions) -> Result:
    scope = gate.change_topic(call, command)
    gate.conduct(call, scope, "edit the options")
    if scope.course.phase is not Phase.SETUP:
        raise not_now(scope.debate, "Options are fixed once a debate starts")
    seats.set_options(scope, check_options(typed_options(command.option)))
    if scope.course.framed:
        seats.fill_with_personas(scope)
    apply(scope, Happened.SEATS_CHANGED)
    return done(scope, f"Changed the options of {scope.debate.id}.")


def _open_topic(call: Call, command: Start) -> Scope:
    actor = call.actor
    flags = command.model_dump(include={"depth", "language", "personas"}, exclude_defaults=True)
    policy = settings.policy_here(call).model_copy(update=flags)
    live = actor.workspace.platform is Platform.LOCAL
    plan = make_plan(policy, command.pause, live=live, models=call.house.persona_sides)
    course = first_course(command.rounds or ROUNDS[policy.depth], call.now, autostart=plan.autostart)

    workspace = lock_workspace(call.session, call.workspace_id)
    alias = check_slug(command.name) if command.name else None
    namesake = select(TopicRow.id).where(TopicRow.workspace_id == workspace.id, TopicRow.alias == alias)
    if alias and call.session.exec(namesake).first():
        raise Refusal("bad_name", f"The name “{alias}” is not available. Choose another.", field="name")
    workspace.topics += 1
    row = TopicRow(
        workspace_id=workspace.id,
        number=workspace.topics,
        alias=alias,
        channel=actor.channel or "",
        thread=None if command.sealed else actor.thread,
        sealed=command.sealed,
        question=command.question,
        folded=command.question.casefold(),
        state=course.state,
        plan=plan.model_dump(mode="json"),
        course=course.model_dump(mode="json"),
        created_at=call.now,
        active_at=call.now,
    )
    call.session.add(row)
    call.session.flush()
    return gate.system_scope(call.session, row.id, call.now, lock=False)


def _fill_seats(call: Call, scope: Scope, command: Start) -> None:
    judge = command.judge or (seats.ANY_PERSONA if call.house.persona_judge else "")
    wanted = [("1", command.pro), ("2", command.con), *map(split_pair, command.side), (JUDGE, judge)]
    for name, who in wanted:
        role = scope.debate.find_role(name)
        if role is None or not role.marker:
            message = (
                f"--side takes a number from 1 to {len(scope.debate.sides)} and a holder, such as 2=@sam."
            )
            raise Refusal("bad_value", f"{message} More sides need more --option.", field="side")
        if who.casefold() in seats.FREE_WORDS:
            scope.set_plan(free_seats=(*scope.plan.free_seats, role.name))
        elif who:
            seats.seat_named(call, scope, role, who)
