"""Posts, signals and the inbox."""

from sqlalchemy import union

from bot.commands.catalog.debating import Inbox, PostMessage, SendSignal
from bot.operations.records import actions
from bot.operations.seats import bindings
from bot.operations.transaction import gate, inboxes, permissions
from bot.operations.transaction.advance import done
from bot.operations.transaction.call import Call, operation
from bot.operations.transaction.scope import Scope
from bot.results.base import Result
from bot.results.debates import InboxShown, Mail
from bot.rules.course.briefs import Signal
from bot.rules.course.events import agent_judges
from bot.rules.course.work_queue import waits_for
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.powers import Power
from bot.rules.topic.roles import JUDGE, OBSERVER
from bot.rules.topic.transcript import Post
from bot.rules.values import listed, shorten
from storage.vocabulary import Priority, RoleKind, SignalKind

_MOST_TOPICS = 50


@operation(PostMessage)
def post(call: Call, command: PostMessage) -> Result:
    scope = gate.change_topic(call, command)
    who = call.actor.identity
    speaker = scope.debate.role(command.role).name if command.role else permissions.participant(call, scope)
    if speaker == OBSERVER:
        permissions.participant(call, scope)
    else:
        permissions.act_as(call, scope, scope.debate.role(speaker), Power.POST, command.override)
    backs = _backed(scope.debate, who, command.for_) if command.for_ else None
    if not command.text and (backs is None or command.to):
        raise Refusal("missing_value", "The text is missing.", hint="post [D-12] TEXT", field="text")
    recipients = list(dict.fromkeys(_recipient(call, scope, typed) for typed in command.to))
    for recipient in recipients:
        inboxes.deliver(scope, recipient, who, command.text, SignalKind.POST, Priority.M)
    body = Post(
        text=command.text,
        backs=backs,
        to_roles=tuple(to for to in recipients if isinstance(to, str)),
        to_people=tuple(to for to in recipients if isinstance(to, Identity)),
    )
    news = (
        f"You back {backs} in {scope.debate.id}. It is not a vote."
        if backs
        else f"Posted in {scope.debate.id}."
    )
    return done(scope, news, scope.append(body, speaker, who))


def _backed(debate: Debate, who: Identity, typed: str) -> str:
    """The text of the option that somebody backs, or "" for none."""
    if not who.is_person:
        raise Refusal("people_decide", "Only a person can back an option.", field="for_")
    if side := debate.chosen_side(typed):
        return side.option
    if typed.casefold() == "none":
        return ""
    choices = [f"{number} for “{side.option}”" for number, side in enumerate(debate.sides, 1) if side.option]
    advice = f"Say {listed([*choices, 'none'], 'or')}." if choices else "It has no options now."
    raise Refusal("bad_value", f"{debate.id} has no option “{shorten(typed, 40)}”. {advice}", field="for_")


@operation(SendSignal)
def signal(call: Call, command: SendSignal) -> Result:
    scope = gate.change_topic(call, command)
    debate = scope.debate
    permissions.participant(call, scope)
    recipient = _recipient(call, scope, command.who)
    role = debate.role(recipient) if isinstance(recipient, str) else None
    holders = [binding.holder for binding in role.bindings] if role else [recipient]
    if recipient == JUDGE or any(isinstance(h, Identity) and h.same(debate.judge.holder) for h in holders):
        raise Refusal(
            "judge_signal", "Nobody may write to the judge in private. Post it instead.", field="who"
        )
    if command.suggest and not (role and role.kind is RoleKind.SIDE):
        raise Refusal("bad_value", "A suggestion goes to a side, such as pro or con.", field="who")
    kind = SignalKind.SUGGESTION if command.suggest else SignalKind.SIGNAL
    inboxes.deliver(scope, recipient, call.actor.identity, command.text, kind, command.priority)
    name = recipient if isinstance(recipient, str) else recipient.called
    warning = (
        " A persona holds that role, and may use what you sent in the open."
        if role and role.by_persona
        else ""
    )
    return done(scope, f"Sent to {name} in private.{warning}")


@operation(Inbox, writes=lambda command: command.ack)
def inbox(call: Call, command: Inbox) -> InboxShown:
    reader = call.actor.identity
    mail = []
    for scope in _with_mail(call, command):
        signals = inboxes.unread(scope, reader)
        if command.through is not None:
            signals = tuple(signal for signal in signals if signal.number <= command.through)
        if signals and command.ack:
            inboxes.acknowledge(scope, reader, signals[-1].number)
        if (
            signals
            or waits_for(scope.debate, reader)
            or (scope.debate.escalations and reader.same(scope.debate.conductor))
        ):
            mail.append(Mail(scope.debate, tuple(sorted(signals, key=_urgency))))
    return InboxShown(reader, tuple(mail), command.ack, () if command.topic else actions.own_open(call))


def _urgency(signal: Signal) -> int:
    return list(Priority).index(signal.priority)


def _with_mail(call: Call, command: Inbox) -> list[Scope]:
    """The topics that may have something in the actor's inbox. It is the same in a channel as in the DM."""
    private = call.in_private()
    if command.topic:
        return [gate.lock_topic(private, command) if command.ack else gate.read_topic(private, command)]
    seated = gate.open_topics(call).where(gate.holds_a_role(call.actor))
    concerned = union(seated, *inboxes.topics_with_unread(call.actor.identity))
    return gate.read_topics(private, among=concerned, most=_MOST_TOPICS, lock=command.ack)


def _recipient(call: Call, scope: Scope, typed: str) -> str | Identity:
    if person := bindings.named_person(call, scope, typed):
        return person
    role = scope.debate.role(typed)
    if role.holder is None:
        raise Refusal("empty_seat", f"Nobody holds {role.name} in {scope.debate.id}, so nothing was sent.")
    if role.name == JUDGE and agent_judges(scope.debate):
        raise Refusal("judge_signal", "The judge sees only the arguments, so nothing can be sent to it.")
    return role.name
