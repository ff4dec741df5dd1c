"""The cards sent to one person by DM. Their inbox shows the same blocks."""

from bot.cards import deadline, phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Link,
    Mention,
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
from bot.cards.thread import ballots, buttons
from bot.cards.thread.names import Names
from bot.cards.thread.rulings import bulleted, labelled
from bot.cards.thread.status import lineup
from bot.commands.catalog.debating import End, Inbox
from bot.commands.catalog.records import ReviewRecord
from bot.commands.catalog.seats import LeaveRole
from bot.rules.course.agenda import awaited_people, turn_due
from bot.rules.course.briefs import Signal
from bot.rules.identity import Identity
from bot.rules.text.sentences import asking, opening
from bot.rules.topic.debate import HANDED_TO_ADMINS, Debate, Escalation
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import CONDUCTOR, SIDE_NAMES, Role
from bot.rules.topic.transcript import Question
from bot.rules.values import listed
from storage.vocabulary import Cause, Phase, SignalKind


def topic_line(debate: Debate) -> Block:
    title = phrases.title(debate)
    return text(Link(title, debate.link) if debate.link else Bold(title))


def seated_card(debate: Debate, role: str) -> Card:
    seat, news = debate.role(role), f"You have been given the role {role}"
    if role in SIDE_NAMES:  # Its option may not have been framed yet.
        news = f"You have been asked to argue {f'for {seat.called}' if seat.option else 'a side'}"
    leave = [] if role == CONDUCTOR else actions(Button("Leave", LeaveRole(topic=debate.id, role=role)))
    return Card(
        phrases.news(debate, news),
        (topic_line(debate), text(news, ". Moot writes here when it needs you."), *leave),
    )


def call_card(debate: Debate, who: Identity, *, reminder: bool) -> Card | None:
    blocks = call_blocks(debate, who, "Reminder. " if reminder else "")
    duties = [_duty(debate, seat) for seat in awaited_people(debate) if who.same(seat.holder)]
    if any(who.same(side.holder) for side in debate.awaited_sides):
        blocks.append(small("You can also just write it in this DM."))
    duty = duties[0] if duties else "Your decision"
    summary = phrases.news(debate, f"{duty} is {'still ' if reminder else ''}due", phrases.asked(debate))
    return Card(summary, (topic_line(debate), *blocks)) if blocks else None


def call_blocks(debate: Debate, who: Identity, lead: str = "") -> list[Block]:
    """What the topic needs from `who` now, if anything."""
    for seat in awaited_people(debate):
        if who.same(seat.holder):
            spell = Names.for_dm(debate).spelled_out
            points = [text(Bold(f"{p.id} "), spell(p.text)) for p in debate.points_owed(seat.name)]
            due = text(lead, Bold(_duty(debate, seat)), " is due ", Moment(turn_due(debate, seat)), ".")
            return [due, *points, *_ways(debate, who)]
    if debate.phase is Phase.DECISION and who.same(debate.conductor):
        vote = f"Vote: {phrases.vote_line(debate, debate.tally)}. " if debate.tally else ""
        winner = debate.ruling.winner if debate.ruling else None
        ruled = f"Ruling: {debate.role(winner).option}. " if winner else ""
        return [
            text(ruled, vote, Bold("The decision is yours.")),
            # This DM is never edited, so an objection's words in it could not be erased.
            *ballots.approver_lines(debate, quoting=False),
            *_ways(debate, who),
        ]
    return []


def _duty(debate: Debate, seat: Role) -> str:
    turn = f"Your {debate.phase} for “{seat.option}”" if seat.option else "Your turn"
    return {Phase.RULING: "Your ruling", Phase.REVIEW: "Your proposal"}.get(debate.phase, turn)


def signal_card(debate: Debate, signal: Signal) -> Card:
    read = Button("Mark as read", Inbox(topic=debate.id, ack=True, through=signal.number))
    asked = _question_in(signal, debate)
    answer = [buttons.form("Answer", "answer", debate, q.id) for q in debate.open_questions if q == asked]
    # A signal's words stay off the lock screen.
    news = f"{signal.sender.called} {'asks you a question' if asked else 'wrote to you'}"
    return Card(
        phrases.news(debate, "Did the decision hold?" if signal.kind is SignalKind.REVIEW else news),
        (topic_line(debate), *signal_blocks(signal, debate), *actions(*answer, read)),
    )


def signal_blocks(signal: Signal, debate: Debate) -> list[Block]:
    if signal.kind is SignalKind.REVIEW:
        review = Button("Review it", ReviewRecord(record=debate.id), primary=True)
        return [text(Bold(f"{signal.id} "), signal.text), *actions(review)]
    if asked := _question_in(signal, debate):
        return [text(named(signal.sender), " ", Bold(f"asks you ({asked.id}):")), quote(asked.text)]
    verb = {SignalKind.SIGNAL: "signals", SignalKind.SUGGESTION: "suggests to", SignalKind.POST: "posted to"}[
        signal.kind
    ]
    head = text(
        Bold(f"{signal.id} [{signal.priority}] "),
        named(signal.sender),
        f" {verb} {phrases.seat(debate, signal.role) or 'you'}:",
    )
    return [head, quote(signal.text)]


def _question_in(signal: Signal, debate: Debate) -> Question | None:
    sent = (signal.role, signal.text)
    return next((q for q in debate.questions.values() if (q.to, q.in_inbox) == sent), None)


def escalation_card(debate: Debate, number: int) -> Card:
    for escalation in debate.escalations:
        if escalation.number == number:
            words = (s.who.called if isinstance(s, Mention) else str(s) for s in _trouble(debate, escalation))
            summary = phrases.news(debate, "Needs you", "".join(words))
            return Card(summary, (topic_line(debate), *escalation_blocks(debate, escalation)))
    return Card(f"{debate.id} has moved on", (topic_line(debate), small("This no longer needs you.")))


def escalation_blocks(debate: Debate, escalation: Escalation) -> list[Block]:
    blocks: list[Block] = [text("⚠️ ", *_trouble(debate, escalation))]
    if debate.mode is Mode.VOTE:
        blocks.append(ballots.option_lines(debate, debate.tally))
    elif debate.options:
        blocks.append(lineup(debate))
    if escalation.cause is Cause.DEADLINE:
        blocks += deadline.missing_blocks(debate)
    blocks += ballots.approver_lines(debate)
    spell = Names.for_dm(debate).spelled_out
    unresolved = [
        f"{q.id} (to {phrases.seat(debate, q.to)}): {asking(q.text, phrases.TITLE_CHARS)}"
        for q in debate.open_questions[:5]
    ]
    blocks += bulleted("Open questions", [spell(item) for item in unresolved])
    if debate.ruling:
        blocks += bulleted(
            "Facts that the judge lacked", [spell(fact) for fact in debate.ruling.missing_facts]
        )
        blocks += labelled([("Cheapest way to settle it", spell(debate.ruling.cheapest_step))])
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
                f" missed the deadline for {phrases.seat(debate, escalation.role)}.",
            )
        case Cause.EMPTY_SEAT:
            return (f"Nobody holds {phrases.seat(debate, escalation.role)}, so the round cannot end.",)
        case Cause.STALEMATE:
            why = phrases.stalemate_words(debate.ruling) if debate.ruling else "no winner"
            return (f"The judge made no ruling: {why}. The team is voting by option.",)
        case Cause.FAILED_VOTE:
            counts = phrases.vote_line(debate, debate.tally) if debate.tally else ""
            voted = debate.tally and any(debate.tally.counts.values())
            winner = debate.ruling and debate.ruling.winner
            ruled = f" The judge ruled for “{debate.role(winner).option}”." if winner else ""
            return (f"The vote carried nothing ({counts})." if voted else "Nobody voted.", ruled)
        case Cause.CHALLENGE:
            raised = next(c for c in debate.open_challenges if c.id == escalation.role)
            target = Names.for_dm(debate).with_id(raised.target)
            argues = debate.argues(debate.conductor)
            who = " The conductor argues a side, so this is for the judge or an admin." if argues else ""
            return (f"{raised.id} challenges {target}: “{opening(raised.text, 300)}”{who}",)
        case Cause.DEADLINE:
            return (deadline.passed_headline(debate),)
        case Cause.WAITING:
            empty = listed([side.called for side in debate.free_sides])
            return (
                f"This has been waiting: {phrases.stage(debate).lower()}.",
                f" Free: {empty}." if empty else "",
            )
        case _:
            return (escalation.detail,)
