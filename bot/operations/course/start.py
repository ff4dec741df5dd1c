"""Opening a topic, and framing its question into options."""

from collections.abc import Sequence
from dataclasses import replace

from bot.commands.catalog.buttons import EditOptions
from bot.commands.catalog.debating import Start, Status
from bot.commands.words import split_pair
from bot.operations.arguing import evidence
from bot.operations.arguing.checking import statement
from bot.operations.course import deadline
from bot.operations.records import precedents
from bot.operations.seats import bindings, electorate
from bot.operations.transaction import gate, new_topic, permissions, topic_keys
from bot.operations.transaction.advance import apply, done
from bot.operations.transaction.call import Call, lock_workspace, operation
from bot.operations.transaction.scope import Scope
from bot.operations.workspace import settings, spending
from bot.results.base import Result
from bot.rules.arguing import team_questions
from bot.rules.arguing.evidence import Reading
from bot.rules.arguing.options import YES_OR_NO, check_options, check_slug, typed_options
from bot.rules.course.events import Happened, first_course, not_now
from bot.rules.course.post_subjects import STATUS
from bot.rules.records.record import precedent_number
from bot.rules.refusal import Refusal
from bot.rules.topic.drafts import AnswerDraft, FrameDraft
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.policy import (
    MAX_CONCESSION_ROUNDS,
    MAX_EVIDENCE_ITEMS,
    MAX_QUESTION_CHARS,
    MIN_SIDES,
    ROUNDS,
    Depth,
    Listening,
    Mode,
    Policy,
    make_plan,
)
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import CONDUCTOR, JUDGE, VOICE_NAMES
from bot.rules.topic.transcript import Evidence, Notice, SettledFact
from bot.rules.values import shorten
from storage.vocabulary import Phase, RoleKind

_MAX_LANGUAGE_CHARS = 100
_VOICES = {Mode.CONSENSUS: (3, 5), Mode.DISCUSSION: (2, 3)}
_USUAL_VOICES = 3
_WITH_OPTIONS = (Mode.DEBATE, Mode.VOTE)


@operation(Start)
def start(call: Call, command: Start, reading: Reading) -> Result:
    scope = set_up(call, command, reading)
    where = "It runs by DM." if command.sealed else "Follow it in its thread."
    cuts = [notice.text for _, notice in scope.debate.said(Notice) if notice.deadline and notice.text]
    return replace(
        done(scope, " ".join([f"Opened {scope.debate.id}.", where, *cuts])),
        deadline=scope.plan.by,
        opened=True,
    )


def set_up(call: Call, command: Start, reading: Reading) -> Scope:
    """Make the topic, with its options, seats and evidence. The actor conducts it."""
    actor = call.actor
    if not any(char.isalnum() for char in command.question):
        raise Refusal("missing_value", "The question is missing.", hint="start QUESTION", field="question")
    if not command.sealed and actor.channel is None:
        raise Refusal("needs_channel", "Start a debate in a channel, or add --sealed to run it by DM.")
    if not command.sealed and actor.obstacle:
        raise Refusal("cannot_post", actor.obstacle)
    contest = command.mode in _WITH_OPTIONS
    if command.mode is Mode.VOTE and (command.rounds or command.depth):
        raise Refusal("bad_value", "A vote has no rounds. Leave out --rounds and --depth.", field="mode")
    if command.option and not contest:
        raise Refusal(
            "bad_value", f"A {command.mode} has no options. Name them in the question.", field="option"
        )
    if command.mode is Mode.DISCUSSION and not call.house.persona_sides:
        raise Refusal(
            "no_model", "A discussion is among personas, and this Moot runs without a model.", field="mode"
        )
    options = check_options(typed_options(command.option), command.mode) if command.option else ()
    carried = _carried(call, command)
    by = deadline.read(call, command.by) if command.by else None

    scope = _open_topic(call, command)
    if contest:
        bindings.set_options(scope, options or ("",) * MIN_SIDES)
    for name in () if contest else VOICE_NAMES[: _voices(command)]:
        bindings.declare(scope, name, RoleKind.SIDE)
    bindings.seat(scope, scope.debate.role(CONDUCTOR), actor.identity)
    scope.publish(STATUS)  # It opens the thread, so it goes before anything else.
    _fill_seats(call, scope, command)
    electorate.arrange(call, scope, command)
    if by:
        deadline.set_deadline(scope, by)
    framer = command.mode is not Mode.VOTE and _has_framer(call, scope)
    if contest and not (framer or options):
        bindings.set_options(scope, YES_OR_NO)
    _gather_evidence(call, scope, command, reading, carried)
    if not framer:
        scope.set_plan(web=False)
        apply(scope, Happened.FRAMED)
    return scope


def frame(scope: Scope, draft: FrameDraft, *, preview: bool, searches: bool) -> None:
    """Take the framer's options, unless the asker gave their own, and seat the personas.

    `preview` and `searches` say what the model turned out to be able to do.
    """
    sides, contest = scope.debate.sides, scope.plan.mode is Mode.DEBATE
    if scope.plan.policy.web == "on" and contest and not searches:
        scope.append(Notice(text="This model cannot search the web, so the sides use the evidence given."))
    if draft.settled_answer and contest:
        said = AnswerDraft(point="", text=draft.settled_answer, grounds=draft.settled_grounds)
        fact = statement(scope, MoveKind.ANSWER, said, as_typed=False)
        if fact.grounds or draft.settled_source:  # An answer that cites nothing settles nothing.
            scope.append(
                SettledFact(text=fact.text, grounds=fact.grounds, source=shorten(draft.settled_source, 300))
            )
    if contest and not sides[0].option:
        options = check_options(draft.options)
        # Somebody who named a holder for both sides does not expect a third.
        bindings.set_options(scope, options[: len(sides)] if all(side.holder for side in sides) else options)
    scope.set_plan(
        preview=preview,
        web=scope.plan.web and searches,
        neutral_question=shorten(draft.question, MAX_QUESTION_CHARS),
        language=scope.plan.language or shorten(draft.language, _MAX_LANGUAGE_CHARS),
        team_questions=team_questions.usable(draft.team_questions) if contest else (),
    )
    bindings.fill_with_personas(scope, draft.personas)
    apply(scope, Happened.FRAMED)


@operation(EditOptions)
def edit_options(call: Call, command: EditOptions) -> Result:
    scope = gate.change_topic(call, command)
    check_may_edit_options(call, scope)
    bindings.change_options(scope, check_options(typed_options(command.option), scope.plan.mode))
    if scope.course.framed and scope.plan.mode is Mode.DEBATE:
        bindings.fill_with_personas(scope)
    apply(scope, Happened.SEATS_CHANGED)
    return done(scope, f"Changed the options of {scope.debate.id}.")


def check_may_edit_options(call: Call, scope: Scope) -> None:
    permissions.conduct(call, scope, Power.EDIT_OPTIONS)
    if scope.course.phase is not Phase.SETUP or scope.plan.mode not in _WITH_OPTIONS:
        raise not_now(scope.debate, "Options are fixed once a debate starts")


def _open_topic(call: Call, command: Start) -> Scope:
    actor = call.actor
    flags = command.model_dump(
        include={"depth", "language", "personas", "speculation", "web"}, exclude_defaults=True
    )
    policy = settings.policy_here(call).model_copy(update=flags)
    live = not actor.workspace.traits.hosted
    plan = make_plan(policy, command.pause, live=live, models=call.house.persona_sides)
    plan = plan.model_copy(update={"mode": command.mode, "web": _researches(call, command, policy)})
    if policy.listen == "on" and not (live or command.sealed):
        limited = actor.workspace.platform in call.house.mentions_only
        plan = plan.model_copy(update={"listening": Listening.MENTIONS if limited else Listening.REPLIES})
    at_once = command.mode is Mode.VOTE and command.pause != "manual"  # Nothing has to be framed or seated.
    course = first_course(_rounds(command, policy), call.now, autostart=plan.autostart or at_once)

    workspace = lock_workspace(call.session, call.workspace_id)
    spending.check_may_start(call, policy)
    alias = check_slug(command.name) if command.name else None
    if alias and topic_keys.is_name_taken(call.session, workspace.id, alias):
        raise Refusal("bad_name", f"The name “{alias}” is not available. Choose another.", field="name")
    return new_topic.create(
        call,
        workspace,
        command.question,
        plan,
        course,
        channel=actor.channel or "",
        thread=None if command.sealed or command.follows else actor.thread,
        alias=alias,
        sealed=command.sealed,
    )


def _fill_seats(call: Call, scope: Scope, command: Start) -> None:
    able = {Mode.DEBATE: call.house.persona_judge, Mode.CONSENSUS: call.house.persona_sides}.get(command.mode)
    judge = command.judge or (bindings.ANY_PERSONA if able else "")
    wanted = [("1", command.pro), ("2", command.con), *map(split_pair, command.side), (JUDGE, judge)]
    for name, who in wanted:
        role = scope.debate.find_role(name)
        if role is None or not role.marker:
            message = (
                f"--side takes a number from 1 to {len(scope.debate.sides)} and a holder, such as 2=@sam."
            )
            raise Refusal("bad_value", f"{message} More sides need more --option.", field="side")
        if who.casefold() in bindings.FREE_WORDS:
            scope.set_plan(free_seats=(*scope.plan.free_seats, role.name))
        elif who:
            bindings.seat_named(call, scope, role, who)


def _has_framer(call: Call, scope: Scope) -> bool:
    """Whether a model will frame the question. Past the daily cap, only a debate among people may start."""
    if not (call.house.persona_sides and (why := spending.capped_today(call))):
        return call.house.persona_sides
    debate = scope.debate
    unclaimed = any(not side.holder and side.name not in scope.plan.free_seats for side in debate.sides)
    if unclaimed or any(role.by_persona for role in debate.roles):
        hint = "start QUESTION --pro WHO --con WHO --judge none"
        raise Refusal("budget_spent", f"{why} People can still debate among themselves.", hint=hint)
    return False


def _rounds(command: Start, policy: Policy) -> int:
    if command.mode is not Mode.CONSENSUS:
        return command.rounds or ROUNDS[policy.depth] if command.mode is Mode.DEBATE else 1
    concessions = command.rounds or min(ROUNDS[policy.depth], MAX_CONCESSION_ROUNDS)
    if concessions > MAX_CONCESSION_ROUNDS:
        raise Refusal(
            "too_many_rounds",
            f"A consensus has at most {MAX_CONCESSION_ROUNDS} rounds of concessions.",
            field="rounds",
        )
    return 1 + concessions


def _voices(command: Start) -> int:
    """How many take part: three, unless --side names a higher number or a discussion names exactly two."""
    least, most = _VOICES[command.mode]
    named = [int(key) for key, _ in map(split_pair, command.side) if key.isdecimal() and len(key) < 3]
    named += [number for number, who in enumerate((command.pro, command.con), 1) if who]
    if max(named, default=0) > most:
        raise Refusal("bad_value", f"A {command.mode} has {least} to {most} participants.", field="side")
    return least if set(named) == set(range(1, least + 1)) else max(_USUAL_VOICES, *named, 0)


def _researches(call: Call, command: Start, policy: Policy) -> bool:
    """Whether to search the web. That sends the question outside, so `auto` needs a public channel."""
    public = not command.sealed and call.actor.channel in (call.actor.public or ())
    usual = policy.web == "auto" and public and policy.depth is not Depth.QUICK
    return command.mode is Mode.DEBATE and (usual or policy.web == "on")


def _gather_evidence(
    call: Call, scope: Scope, command: Start, given: Reading, carried: Sequence[Evidence]
) -> None:
    """Store the given evidence, then what is carried over, then precedents as far as there is room."""
    sources = [item for item in carried if not precedent_number(item)]
    room = MAX_EVIDENCE_ITEMS - len(given.documents)
    left = [f"{item.title} did not fit." for item in sources[room:]]
    records = dict.fromkeys(
        precedents.renewed(call, carried, sealed=command.sealed)
        + precedents.recalled(call, command.question, sealed=command.sealed)
    )
    earlier = list(records)[: max(0, room - len(sources))]
    reading = Reading((*given.documents, *earlier), (*given.unread, *left))
    evidence.store(scope, reading, CONDUCTOR, call.actor.identity, sources[:room])


def _carried(call: Call, command: Start) -> tuple[Evidence, ...]:
    """The evidence of the topic that this one follows, if its new readers could read it there."""
    if not command.follows:
        return ()
    earlier = gate.read_topic(call, Status(topic=command.follows)).debate
    if earlier.sealed or earlier.channel != call.actor.channel:
        message = (
            "Evidence is taken over only within a channel, and never from a sealed debate. Add it again."
        )
        raise Refusal("no_access", message, field="follows")
    return tuple(earlier.usable_evidence.values())
