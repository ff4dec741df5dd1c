"""The cards sent to one person by DM. Their inbox shows the same blocks."""

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Link,
    Moment,
    Span,
    Typed,
    actions,
    joined,
    named,
    quote,
    small,
    text,
)
from bot.cards.thread import buttons
from bot.cards.thread.status import lineup
from bot.commands.catalog.debating import End, Inbox
from bot.commands.catalog.records import ReviewRecord
from bot.commands.catalog.seats import LeaveRole
from bot.rules.course.agenda import awaited_people, turn_due
from bot.rules.course.briefs import Signal
from bot.rules.identity import Identity
from bot.rules.topic.debate import HANDED_TO_ADMINS, Debate, Escalation
from bot.rules.topic.roles import CONDUCTOR
from bot.rules.values import listed, shorten
from storage.vocabulary import Cause, Phase, SignalKind


def topic_line(debate: Debate) -> Block:
    title = phrases.title(debate)
    return text(Link(title, debate.link) if debate.link else Bold(title))


def seated_card(debate: Debate, role: str) -> Card:
    option = debate.role(role).option
    news = f"You have been given {role}" + (f", arguing for “{option}”." if option else ".")
    leave = [] if role == CONDUCTOR else actions(Button("Leave", LeaveRole(topic=debate.id, role=role)))
    return Card(
        f"{debate.id}: you have a seat",
        (topic_line(debate), text(news, " Moot writes here when it needs you."), *leave),
    )


def call_card(debate: Debate, who: Identity, *, reminder: bool) -> Card | None:
    blocks = call_blocks(debate, who, "Reminder. " if reminder else "")
    return Card(f"{debate.id} is waiting for you", (topic_line(debate), *blocks)) if blocks else None


def call_blocks(debate: Debate, who: Identity, lead: str = "") -> list[Block]:
    """What the topic needs from `who` now, if anything."""
    for seat in awaited_people(debate):
        if who.same(seat.holder):
            turn = f"Your {debate.phase} for “{seat.option}”" if seat.option else "Your turn"
            duty = {Phase.RULING: "Your ruling", Phase.REVIEW: "Your proposal"}.get(debate.phase, turn)
            points = [text(Bold(f"{point.id} "), point.text) for point in debate.points_owed(seat.name)]
            due = text(lead, Bold(duty), " is due ", Moment(turn_due(debate, seat)), ".")
            return [due, *points, *_ways(debate, who)]
    if debate.phase is Phase.DECISION and who.same(debate.conductor):
        vote = (
            f"Vote: {phrases.tally_line(debate.tally, phrases.option_labels(debate))}. "
            if debate.tally
            else ""
        )
        winner = debate.ruling.winner if debate.ruling else None
        ruled = f"Ruling: {debate.role(winner).option}. " if winner else ""
        return [text(ruled, vote, Bold("The decision is yours.")), *_ways(debate, who)]
    return []


def signal_card(debate: Debate, signal: Signal) -> Card:
    read = Button("Mark as read", Inbox(topic=debate.id, ack=True, through=signal.number))
    asked = [q for q in debate.open_questions if (q.to, f"{q.id}: {q.text}") == (signal.role, signal.text)]
    answer = [buttons.form("Answer", "answer", debate, question.id) for question in asked]
    return Card(
        f"{debate.id}: a message for you",
        (topic_line(debate), *signal_blocks(signal, debate), *actions(*answer, read)),
    )


def signal_blocks(signal: Signal, debate: Debate) -> list[Block]:
    if signal.kind is SignalKind.REVIEW:
        review = Button("Review it", ReviewRecord(record=debate.id), primary=True)
        return [text(Bold(f"{signal.id} "), signal.text), *actions(review)]
    verb = {SignalKind.SIGNAL: "signals", SignalKind.SUGGESTION: "suggests to", SignalKind.POST: "posted to"}[
        signal.kind
    ]
    head = text(
        Bold(f"{signal.id} [{signal.priority}] "), named(signal.sender), f" {verb} {signal.role or 'you'}:"
    )
    return [head, quote(signal.text)]


def escalation_card(debate: Debate, number: int) -> Card:
    for escalation in debate.escalations:
        if escalation.number == number:
            return Card(
                f"{debate.id} needs you", (topic_line(debate), *escalation_blocks(debate, escalation))
            )
    return Card(f"{debate.id} has moved on", (topic_line(debate), small("This no longer needs you.")))


def escalation_blocks(debate: Debate, escalation: Escalation) -> list[Block]:
    blocks: list[Block] = [text("⚠️ ", *_trouble(debate, escalation))]
    blocks += [lineup(debate)] if debate.sides[0].option else []
    unresolved = [f"{q.id} (to {q.to}): {shorten(q.text, 100)}" for q in debate.open_questions[:5]]
    unresolved += debate.ruling.missing_facts if debate.ruling else ()
    blocks += (
        [text(Bold("Unresolved:\n"), *joined(([f"• {line}"] for line in unresolved), "\n"))]
        if unresolved
        else []
    )
    if escalation.level >= HANDED_TO_ADMINS:
        blocks.append(small(named(debate.conductor), " was asked twice, so this has gone to the admins."))
    elif escalation.level:
        blocks.append(small("This is the second time of asking. Next it goes to the admins."))
    return [*blocks, *actions(*buttons.for_escalation(debate, escalation))]


def unseen_escalation_card(topic: str, conductor: Identity) -> Card:
    """An escalation with no content, for an admin who may not see the topic."""
    news = text(
        Bold(topic), " is stuck, and its conductor ", named(conductor), " has not answered. It is private."
    )
    return Card(f"{topic} is stuck", (news, *actions(Button("Abandon", End(topic=topic, abandon=True)))))


def _ways(debate: Debate, who: Identity) -> list[Block]:
    typed = joined(([Typed(command)] for command in phrases.next_commands(debate, who)[:1]), "")
    return [*actions(*buttons.for_phase(debate)), small("By command: ", *typed)]


def _trouble(debate: Debate, escalation: Escalation) -> tuple[Span, ...]:
    match escalation.cause:
        case Cause.MISSED_DEADLINE if not escalation.detail:
            return (
                named(debate.role(escalation.role).holder),
                f" missed the deadline for {escalation.role}.",
            )
        case Cause.EMPTY_SEAT:
            return (f"Nobody holds {escalation.role}, so the round cannot end.",)
        case Cause.STALEMATE:
            why = phrases.stalemate_words(debate.ruling) if debate.ruling else "no winner"
            return (f"The judge made no ruling: {why}. The team is voting by option.",)
        case Cause.FAILED_VOTE:
            counts = phrases.tally_line(debate.tally, phrases.option_labels(debate)) if debate.tally else ""
            voted = debate.tally and any(debate.tally.counts.values())
            winner = debate.ruling and debate.ruling.winner
            ruled = f" The judge ruled for “{debate.role(winner).option}”." if winner else ""
            return (f"The vote carried nothing ({counts})." if voted else "Nobody voted.", ruled)
        case Cause.CHALLENGE:
            raised = next(c for c in debate.open_challenges if c.id == escalation.role)
            argues = debate.argues(debate.conductor)
            who = " The conductor argues a side, so this is for the judge or an admin." if argues else ""
            return (f"{raised.id} challenges {raised.target}: “{shorten(raised.text, 300)}”{who}",)
        case Cause.WAITING:
            empty = listed([side.name for side in debate.sides if side.holder is None])
            return (
                f"This has been waiting: {phrases.stage(debate).lower()}.",
                f" Free: {empty}." if empty else "",
            )
        case _:
            return (escalation.detail,)
