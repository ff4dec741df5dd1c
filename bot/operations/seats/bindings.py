"""Binding identities to roles. Every way of taking a seat comes through `seat`."""

from collections.abc import Sequence

from bot.operations.transaction import gate, inboxes
from bot.operations.transaction.advance import apply
from bot.operations.transaction.call import Call
from bot.operations.transaction.scope import Scope, holder
from bot.operations.workspace import agent_tokens
from bot.operations.workspace.personas import advocates
from bot.rules.course.events import Recall
from bot.rules.course.post_subjects import About, Subject
from bot.rules.identity import AGENT_PREFIX, Identity, person_named
from bot.rules.refusal import Refusal
from bot.rules.topic import personas
from bot.rules.topic.debate import Debate
from bot.rules.topic.personas import Persona
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import OPTION_NAMES, SIDE_NAMES, Role
from bot.rules.values import shorten
from storage.tables.topics import BindingRow, RoleRow
from storage.vocabulary import RoleKind

FREE_WORDS = ("open", "none", "nobody")
ANY_PERSONA = "persona"
DEPUTY = "deputy"
ASKED_TO_VOTE = (RoleKind.VOTER, RoleKind.APPROVER)

_PERSONA_PREFIX = "persona:"
_SOLE = (RoleKind.CONDUCTOR, RoleKind.DEPUTY, RoleKind.SIDE, RoleKind.JUDGE)
_EXCLUSIVE = (RoleKind.SIDE, RoleKind.JUDGE)


def declare(scope: Scope, name: str, kind: RoleKind, option: str = "") -> None:
    scope.add(RoleRow(topic_id=scope.row.id, name=name, kind=kind, option=option))


def on_demand(scope: Scope, kind: RoleKind) -> Role:
    """The role of the voters, of the approvers, or of the conductor's deputy. It is declared on first use."""
    if all(role.name != kind for role in scope.roles):
        declare(scope, kind.value, kind)
    return next(role for role in scope.debate.roles if role.name == kind)


def set_options(scope: Scope, options: Sequence[str]) -> None:
    """Give each option a side. The holders of sides that remain keep their seats."""
    sides = {row.name: row for row in scope.roles if row.kind is RoleKind.SIDE}
    names = OPTION_NAMES if scope.plan.mode is Mode.VOTE else SIDE_NAMES
    for name, option in zip(names, options, strict=False):
        if name in sides:
            sides.pop(name).option = option
        else:
            declare(scope, name, RoleKind.SIDE, option)
    for row in sides.values():
        vacate(scope, row.name)
        scope.remove(row)


def change_options(scope: Scope, options: tuple[str, ...]) -> None:
    """Replace the options. A holder follows a moved or reworded option, and loses a removed one's seat."""
    before = scope.debate.sides
    old = [side.option for side in before]
    moving: dict[str, Identity] = {}
    for at, side in enumerate(before):
        reworded = at < len(options) and options[at] not in old and side.option not in options
        if side.holder and not (reworded or options[at : at + 1] == (side.option,)):
            vacate(scope, side.name)
            if side.option in options:
                moving[SIDE_NAMES[options.index(side.option)]] = side.holder
    set_options(scope, options)
    for name, who in moving.items():
        seat(scope, scope.debate.role(name), who, tell=True)
    for binding in scope.active_bindings:
        scope.redraw(Subject(About.SEATED, binding.id))


def seat(scope: Scope, role: Role, who: Identity, *, cursor: int | None = None, tell: bool = False) -> None:
    """Bind `who` to `role`. Their inbox for it starts after `cursor`, by default with the next signal."""
    debate = scope.debate
    held = debate.roles_of(who)
    _check_suits(debate, role, who)
    if role.name in (other.name for other in held):
        raise Refusal("already_bound", f"{who.called} already holds {role.name} in {debate.id}.")
    if role.kind in _SOLE and (present := debate.role(role.name).holder):
        hint = f"role rotate {debate.id} {role.name} WHO --cursor head"
        raise Refusal(
            "seat_taken", f"{present.called} holds {role.name}. The conductor can hand it on.", hint=hint
        )
    if who.is_agent:
        _keep_blind(scope, role, who)
    if role.kind in _EXCLUSIVE:
        others = [other.name for other in held if other.kind in _EXCLUSIVE]
        # Somebody who wrote a side's hidden turn still knows it after leaving that side.
        others += [t.role for t in scope.held_turns if t.role != role.name and who.same(Identity(**t.author))]
        if others:
            message = f"{who.called} has {others[0]}, and may not also take a side or judge."
            raise Refusal("two_seats", message)
    argued = [entry.role for entry, _ in debate.turns if who.same(entry.author) and entry.role != role.name]
    if who.is_persona and argued:
        raise Refusal("two_seats", f"{who.called} has argued {argued[0]}, and a persona keeps its side.")
    for turn in [t for t in scope.held_turns if t.role == role.name and Identity(**t.author).is_persona]:
        if not who.is_persona:  # Whoever takes over from a persona argues this round themselves.
            scope.remove(turn)
    cursor = inboxes.head(scope) if cursor is None else cursor
    row = BindingRow(
        topic_id=debate.key,
        role=role.name,
        sole=role.kind in _SOLE,
        holder_kind=who.kind,
        holder_key=who.key,
        holder_name=who.name,
        inbox_start=cursor,
        inbox_cursor=cursor,
        bound_at=scope.now,
    )
    scope.add(row)
    scope.session.flush()
    apply(scope, Recall(role.name))
    if tell and who.is_person:
        scope.tell([who.key], Subject(About.SEATED, row.id))
    if debate.sealed and debate.ballot and who.is_person:
        scope.tell([who.key], Subject(About.MESSAGE, debate.ballot.seq))
    if role.kind is RoleKind.CONDUCTOR:
        for escalation in debate.escalations:
            scope.tell([who.key], Subject(About.ESCALATION, escalation.number))


def vacate(scope: Scope, role: str, who: Identity | None = None) -> list[BindingRow]:
    """Retire the bindings to `role`, or only that of `who`."""
    leaving = [b for b in scope.active_bindings if b.role == role and (who is None or who.same(holder(b)))]
    for binding in leaving:
        binding.retired_at = scope.now
    scope.session.flush()
    return leaving


def seat_named(call: Call, scope: Scope, role: Role, typed: str, *, cursor: int | None = None) -> Identity:
    """Seat the person, agent or persona that the actor named."""
    who = (
        named_person(call, scope, typed, joining=True)
        or _named_agent(call, typed)
        or _named_persona(call, scope, role, typed)
    )
    if who.is_agent and role.kind is RoleKind.CONDUCTOR:
        hint = f"role bind {scope.debate.id} {DEPUTY} {who.called}"
        raise Refusal("people_decide", "Only a person can conduct. An agent can be their deputy.", hint=hint)
    seat(
        scope,
        role,
        who,
        cursor=cursor,
        tell=not who.same(call.actor.identity) and role.kind not in ASKED_TO_VOTE,
    )
    return who


def named_person(call: Call, scope: Scope, typed: str, *, joining: bool = False) -> Identity | None:
    """The person that `typed` names, if any. They must see the topic, or be `joining` a sealed one."""
    if typed.casefold() in ("me", "@me"):
        return call.actor.identity
    person = person_named(typed, call.actor.workspace.platform)
    if person is None:
        if typed.startswith("@"):
            raise Refusal(
                "unknown_person", f"Pick {shorten(typed, 40)} from the list that appears as you type @."
            )
        return None
    found = call.people.get(person.key)
    if found is None:
        raise Refusal("unknown_person", f"{person.called} is not a person in this workspace.")
    if not (joining and scope.row.sealed) and not gate.may_read(call, scope, found):
        way_in = "Give them a role first" if scope.row.sealed else "Add them to its channel first"
        raise Refusal("no_access", f"{found.identity.called} cannot see {scope.debate.id}. {way_in}.")
    return found.identity


def persona_for(scope: Scope, role: Role, proposed: Sequence[str] = ()) -> Identity:
    debate = scope.debate
    if role.kind is RoleKind.JUDGE:
        return _cast(scope, personas.ARBITER)
    # A persona keeps its side, so one that has ever sat elsewhere is not free.
    taken = {
        b.holder_key for b in scope.bindings if b.role != role.name and (debate.turns or not b.retired_at)
    }
    free = [p for p in advocates(scope.session, scope.row.workspace_id) if p.key not in taken]
    if debate.plan.policy.personas == "off" or not free:
        return _cast(scope, personas.neutral_voice(role.name))
    return _cast(scope, personas.best_fit(debate.question, role.option, free, proposed))


def fill_with_personas(scope: Scope, proposed: Sequence[str] = ()) -> None:
    """Give a persona every side that nobody has taken or asked to keep free."""
    for number, side in enumerate(scope.debate.sides):
        if scope.plan.personas_available and side.holder is None and side.name not in scope.plan.free_seats:
            seat(scope, side, persona_for(scope, side, proposed[number : number + 1]))


def _check_suits(debate: Debate, role: Role, who: Identity) -> None:
    """Refuse a role that nobody holds in this mode, or that is not for this kind of holder."""
    if debate.mode is Mode.VOTE and role.kind in _EXCLUSIVE:
        message = f"{debate.id} is a vote, so nobody argues or judges. To have that, start a debate."
        raise Refusal("wrong_mode", message, field="mode")
    if role.kind in ASKED_TO_VOTE and not who.is_person:
        raise Refusal("people_decide", f"Only a person can be among the {role.name}s.")
    if role.kind is RoleKind.DEPUTY and not who.is_agent:
        raise Refusal(
            "bad_value", "Only an agent can be the deputy. A person can be handed the conductor's role."
        )


def _cast(scope: Scope, persona: Persona) -> Identity:
    scope.set_plan(cast=scope.plan.cast | {persona.key: persona})
    return persona.identity


def _keep_blind(scope: Scope, role: Role, agent: Identity) -> None:
    """Refuse to let an agent judge if it has had another role here, where it saw who wrote what."""
    judging = role.kind is RoleKind.JUDGE
    if judging and scope.plan.mode is not Mode.DEBATE:
        raise Refusal("bad_value", f"An agent can judge a debate, but not lead a {scope.plan.mode}.")
    seen = any(agent.same(holder(b)) and b.role != role.name for b in scope.bindings)
    if (judging and seen) or agent.same(scope.debate.judge.holder):
        message = f"{agent.called} cannot both judge blind and have, or have had, another role here."
        raise Refusal("two_seats", f"{message} Choose another agent.")


def _named_agent(call: Call, typed: str) -> Identity | None:
    """The agent that `typed` names, if any. Guests get none, since agents know the team's own material."""
    name = typed.casefold().removeprefix(AGENT_PREFIX)
    explicit = name != typed.casefold()
    if explicit and call.actor.confined:
        raise Refusal("no_access", "Agents take no seat from a guest, or in a shared channel.")
    row = (
        None
        if call.actor.confined or (name == ANY_PERSONA and not explicit)
        else agent_tokens.named(call, name)
    )
    if row is None and explicit:
        raise Refusal("unknown_agent", f"There is no agent “{shorten(name, 40)}”.", hint="admin token list")
    if row and not explicit and _find_persona(call, name):
        message = f"“{name}” is an agent and a persona. Say {AGENT_PREFIX}{name} or {_PERSONA_PREFIX}{name}."
        raise Refusal("ambiguous", message)
    return agent_tokens.identity(row) if row else None


def _find_persona(call: Call, wanted: str) -> Persona | None:
    known = (*advocates(call.session, call.workspace_id), personas.ARBITER)
    return next((persona for persona in known if wanted in (persona.key, persona.name.casefold())), None)


def _named_persona(call: Call, scope: Scope, role: Role, typed: str) -> Identity:
    wanted = typed.casefold().removeprefix(_PERSONA_PREFIX)
    named = _find_persona(call, wanted)
    if named is None and wanted != ANY_PERSONA:
        message = f"“{shorten(typed, 40)}” is neither @somebody, nor an agent, nor a persona."
        raise Refusal("unknown_person", message, hint="admin personas")
    if role.kind not in _EXCLUSIVE:
        raise Refusal("bad_value", "A persona can hold only a side or the judge's seat.")
    if not (call.house.persona_judge if role.kind is RoleKind.JUDGE else call.house.persona_sides):
        raise Refusal("no_model", "This Moot runs without a model, so only people and agents can take seats.")
    return _cast(scope, named) if named else persona_for(scope, role)
