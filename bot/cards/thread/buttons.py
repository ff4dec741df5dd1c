"""The buttons that a topic offers. Each is a command; those that move it on carry its revision."""

from collections.abc import Iterable

from bot.cards.blocks import Button
from bot.commands.catalog.buttons import Details, More, OpenForm
from bot.commands.catalog.debating import Decide, End, Escalate, Judge, Next, Pause, Read
from bot.commands.catalog.records import ShowRecord
from bot.commands.catalog.remarks import Back, option_key
from bot.commands.catalog.reports import MakeReport
from bot.commands.catalog.seats import JoinRole, LeaveRole, RotateRole
from bot.rules.course import spending
from bot.rules.course.agenda import STOPPED, awaited_people
from bot.rules.deciding import sign_off
from bot.rules.deciding.decisions import PROPOSAL, favoured, top_two
from bot.rules.deciding.votes import ACCEPT, passed
from bot.rules.identity import Identity
from bot.rules.topic.debate import PAUSE_PHASES, TURN_PHASES, VOTE_PHASES, Debate, Escalation
from bot.rules.topic.policy import MAX_GRANT, MAX_ROUNDS, Listening, Mode
from bot.rules.topic.roles import CONDUCTOR, OBSERVER, Role
from bot.rules.topic.transcript import Entry, Proposed
from storage.vocabulary import Cause, Phase

_EXTENSION_HOURS = 24
_OPTION_CHARS = 60  # Slack allows a button 75.


def short_option(side: Role) -> str:
    """An option as a button can hold it: whole, or else by its marker."""
    return side.option if len(side.option) <= _OPTION_CHARS else f"option {side.marker}"


def form(label: str, name: str, debate: Debate, about: str = "", *, primary: bool = False) -> Button:
    return Button(label, OpenForm(topic=debate.id, name=name, about=about), primary)


def details(debate: Debate, entry: Entry) -> Button:
    return Button("Details", Details(topic=debate.id, seq=entry.seq))


def report(debate: Debate) -> list[Button]:
    return [Button("Argument map", MakeReport(topic=debate.id))] if debate.claims else []


def what_if(debate: Debate, ids: Iterable[str]) -> list[Button]:
    """A "What if it is wrong?" button for each id. None until there are claims that it could change."""
    arguable = debate.mode is Mode.DEBATE and debate.claims and not debate.settled_fact
    return [suppose_wrong(debate, key) for key in ids] if arguable else []


def suppose_wrong(debate: Debate, key: str) -> Button:
    return Button(f"What if {key} is wrong?", MakeReport(topic=debate.id, without=key))


def go_on(label: str, debate: Debate, *, primary: bool = False, **flags: object) -> Button:
    command = Next.model_validate({"topic": debate.id, "revision": debate.course.revision, **flags})
    return Button(label, command, primary)


def accept(label: str, debate: Debate) -> Button:
    """A button that accepts the ruling or the vote's leader. It names the option, as the lead may change."""
    ruled = debate.ruling is not None and debate.ruling.winner is not None
    chosen = favoured(debate)
    decision = ACCEPT if ruled or not chosen else debate.handle(chosen)
    return Button(
        label, Decide(topic=debate.id, revision=debate.course.revision, decision=decision), primary=True
    )


def for_phase(debate: Debate) -> list[Button]:
    """The buttons that move the topic on from its current phase."""
    at = {"topic": debate.id, "revision": debate.course.revision}
    contest = debate.mode is Mode.DEBATE
    if debate.settled_fact:
        return [accept("Keep as a note", debate), go_on("Debate anyway", debate)]
    if debate.phase is Phase.DISCUSSION:
        end = (
            form("End…", "abandon", debate) if debate.open_questions else Button("End", End(topic=debate.id))
        )
        return [form("Ask", "ask", debate, primary=True), end]
    if debate.phase is Phase.SETUP and debate.mode is Mode.VOTE:
        edits = [form("Edit options", "options", debate), form("Voters…", "voting", debate)]
        return [go_on("Open the vote", debate, primary=True), *edits, *deadline(debate)]
    if debate.awaited_answers:
        answers = (form(f"Answer {q.id}", "answer", debate, q.id) for _, q in debate.awaited_answers[:3])
        return [*answers, Button("Rule without it", Judge.model_validate(at))]
    if debate.phase is Phase.SETUP:
        return [
            go_on("Start", debate, primary=True),
            form("Add evidence", "evidence", debate),
            *([form("Edit options", "options", debate)] if contest else []),
            form("Change participants", "participants", debate),
            *([] if debate.mode is Mode.DISCUSSION else [form("Voters…", "voting", debate)]),
            *deadline(debate),
        ]
    if debate.phase in PAUSE_PHASES:
        return [
            *([] if debate.course.released else [go_on("Continue", debate, primary=True)]),
            *([Button("Jump to ruling", Judge.model_validate(at))] if contest else []),
            form("Ask", "ask", debate),
            *([] if debate.course.held else [Button("Hold", Pause.model_validate(at))]),
            *([form("Review", "review", debate)] if debate.judge.by_person and not debate.reviewed else []),
        ]
    if debate.phase in {Phase.DECISION, *VOTE_PHASES}:
        return deciding(debate)
    if awaited_people(debate):
        duties = {Phase.RULING: ("Give my ruling", "rule"), Phase.REVIEW: ("Make my proposal", "propose")}
        label, name = duties.get(debate.phase, ("Take my turn", "argue"))
        return [form(label, name, debate, str(debate.course.round), primary=True)]
    return []


def for_status(debate: Debate) -> list[Button]:
    if not debate.is_open:
        return []
    buttons = for_phase(debate)
    if debate.mode is Mode.VOTE and debate.phase is Phase.VOTE:
        buttons.insert(0, form("Vote…", "vote", debate, primary=True))
    buttons += [way_on(debate) for e in debate.escalations if e.cause in STOPPED][:1]
    if debate.course.framed and debate.phase in {Phase.SETUP, Phase.REVIEW, *TURN_PHASES, *PAUSE_PHASES}:
        buttons += [
            Button(
                f"Argue for {short_option(s)}" if s.option else f"Join as {s.name}",
                JoinRole(topic=debate.id, role=s.name),
            )
            for s in debate.free_sides
        ]
    if debate.phase is Phase.SETUP:
        kept = [p.record for p in debate.precedents if p.record not in debate.evidence]
        buttons += [Button(f"Read {key}", ShowRecord(record=key)) for key in kept[:3]]
    if debate.phase in TURN_PHASES:
        buttons += [form("Ask", "ask", debate), form("Add evidence", "evidence", debate)]
    if not debate.ballot:  # Beside a ballot, backing an option would be taken for voting.
        buttons += backing(debate)
    if debate.listens and debate.plan.listening is Listening.MENTIONS:
        buttons.append(form("Add a remark", "post", debate))
    return [*buttons, Button("More…", More(topic=debate.id))]


def backing(debate: Debate) -> list[Button]:
    sides = () if debate.settled_fact or debate.mode is Mode.VOTE else debate.sides
    # Without the marks, an option that is a phrase runs into the label: "I back Keep it on Redis".
    phrased = any(" " in side.option for side in sides)
    whole = all(short_option(side) == side.option for side in sides)
    label = "I back “{}”" if phrased and whole else "I back {}"
    return [
        Button(label.format(short_option(side)), Back(topic=debate.id, option=option_key(side.option)))
        for side in sides
        if side.option
    ]


def for_more(debate: Debate, reader: Identity, *, admin: bool) -> list[Button]:
    """The "More…" menu. It is private, so it leaves out what is only for the conductor or for a seat."""
    conducts = reader.same(debate.conductor)
    seated = any(role.name not in (CONDUCTOR, OBSERVER) for role in debate.roles_of(reader))
    return [
        form("Ask", "ask", debate),
        form("Add evidence", "evidence", debate),
        *([form("Challenge", "challenge", debate)] if debate.claims or debate.usable_evidence else []),
        *([form("Withdraw evidence", "withdraw", debate)] if debate.usable_evidence else []),
        *(form(f"Decide {c.id}", "uphold", debate, c.id) for c in debate.open_challenges[:3]),
        form("Post", "post", debate),
        *(backing(debate) if debate.ballot else []),
        form("Send a signal", "signal", debate),
        form("Escalate", "escalate", debate),
        *(form(f"Answer {q.id}", "answer", debate, q.id) for q in debate.open_questions[:3]),
        *([form("Vote", "vote", debate)] if debate.phase in VOTE_PHASES else []),
        Button("Read", Read(topic=debate.id)),
        *report(debate),
        *([Button("Leave my seat", LeaveRole(topic=debate.id))] if seated else []),
        *(_steering(debate) if conducts or admin else []),
    ]


def _steering(debate: Debate) -> list[Button]:
    before_ruling = debate.phase in {Phase.REVIEW, *TURN_PHASES, *PAUSE_PHASES}
    at = {"topic": debate.id, "revision": debate.course.revision}
    of_the_sides = [
        form("Change participants", "participants", debate),
        form("Redirect or add rounds", "round", debate),
    ]
    return [
        *([] if debate.mode is Mode.VOTE else of_the_sides),
        *deadline(debate),
        *([Button("Hold", Pause.model_validate(at))] if before_ruling else []),
        *_jump(debate),
        Button("End", End(topic=debate.id)),
    ]


def _jump(debate: Debate) -> list[Button]:
    if not debate.turns or debate.phase not in {Phase.REVIEW, *TURN_PHASES, *PAUSE_PHASES}:
        return []
    label = "Jump to ruling" if debate.mode is Mode.DEBATE else "Go to the vote"
    return [Button(label, Judge(topic=debate.id, revision=debate.course.revision))]


def deadline(debate: Debate) -> list[Button]:
    label = "Move the deadline…" if debate.plan.by else "Deadline…"
    return [] if debate.phase is Phase.DECISION else [form(label, "deadline", debate)]


def retry(debate: Debate) -> Button:
    return Button("Retry", Next(topic=debate.id, retry=True), primary=True)


def way_on(debate: Debate) -> Button:
    """The button that restarts a stopped topic: more budget if it reached its cap, or else a retry."""
    if not spending.stopped_by_cap(debate):
        return retry(debate)
    dollars = min(debate.plan.policy.debate_dollars, MAX_GRANT)
    return Button(
        f"Allow ${dollars:,.2f} more", Next(topic=debate.id, retry=True, budget=dollars), primary=True
    )


def follow_ups(debate: Debate) -> list[Button]:
    if debate.mode is Mode.VOTE:
        return _another_round(debate)
    offered = {Mode.DEBATE: "Another debate", Mode.DISCUSSION: "Discuss it", Mode.CONSENSUS: "Seek consensus"}
    possible = (mode for mode in offered if debate.plan.personas_available or mode is not Mode.DISCUSSION)
    return [form(offered[mode], "follow", debate, mode) for mode in possible]


def for_escalation(debate: Debate, escalation: Escalation) -> list[Button]:
    extend = go_on(f"Extend {_EXTENSION_HOURS} h", debate, extend=_EXTENSION_HOURS)
    ways_out = (
        [form("Decide…", "decide", debate), form("Abandon…", "abandon", debate)] if debate.is_open else []
    )
    ways_out = ways_out[1:] if debate.mode is Mode.DISCUSSION else ways_out
    match escalation.cause:
        case Cause.MISSED_DEADLINE | Cause.EMPTY_SEAT:
            at = {"topic": debate.id, "revision": debate.course.revision, "role": escalation.role}
            persona = Button(
                "Hand to a persona", RotateRole.model_validate({**at, "who": "persona", "cursor": "head"})
            )
            first = (
                extend
                if escalation.cause is Cause.MISSED_DEADLINE
                else form("Seat somebody", "participants", debate)
            )
            skip = go_on("Go on without", debate, without=escalation.role)
            if escalation.role == CONDUCTOR:
                return [first, *ways_out]
            return [first, *([persona] if debate.plan.personas_available else []), skip, *ways_out]
        case Cause.MODEL_FAILED | Cause.BUDGET_SPENT | Cause.UNDELIVERED:
            return [way_on(debate), *ways_out]
        case Cause.STALEMATE | Cause.FAILED_VOTE:
            return [*_another_round(debate), *ways_out]
        case Cause.CHALLENGE:
            return [form("Uphold or dismiss…", "uphold", debate, escalation.role, primary=True)]
        case Cause.RAISED:
            handled = Button(
                "Mark as handled", Escalate(topic=debate.id, close=escalation.number), primary=True
            )
            return [handled, form("Redirect", "round", debate), *ways_out]
        case Cause.DEADLINE if debate.phase is Phase.DECISION:
            return [*deciding(debate), *ways_out[1:]]
        case Cause.DEADLINE:
            start = [go_on("Start", debate, primary=True)] if debate.phase is Phase.SETUP else []
            return [*start, *deadline(debate), *_jump(debate), *ways_out]
        case Cause.WAITING:
            return [*(button for button in for_phase(debate) if button.primary), extend, *ways_out]


def _another_round(debate: Debate) -> list[Button]:
    """The way to more argument: a round, or after a vote with no debate, a debate."""
    if top_two(debate):
        return [form("Debate the top two", "top_two", debate)]
    return (
        [go_on("Add a round", debate, rounds=1)]
        if debate.course.rounds < MAX_ROUNDS and debate.mode is Mode.DEBATE
        else []
    )


def _lacks_approval(debate: Debate) -> bool:
    """Whether accepting the vote's result would only put it to an approver."""
    role = favoured(debate) or ""
    words = debate.synthesis.text if debate.synthesis else debate.options.get(role, "")
    result = Proposed(sitting=debate.course.sitting, text=words, role=role)
    return bool(sign_off.not_approving(debate, result))


def deciding(debate: Debate) -> list[Button]:
    """The conductor's buttons from the vote on, and while a proposal is with its approvers."""
    decide, pending = form("Decide…", "decide", debate), sign_off.proposal(debate)
    if pending and not sign_off.not_approving(debate, pending[1]):
        confirm = Decide(topic=debate.id, decision=PROPOSAL, proposal=pending[0].seq)
        return [Button("Confirm", confirm, primary=True), decide]
    if debate.phase not in {Phase.DECISION, *VOTE_PHASES}:
        return [decide]
    if debate.phase is Phase.DECISION:
        if debate.tally and passed(debate.tally) and not (pending or sign_off.objecting(debate)):
            confirming = accept("Ask for approval" if _lacks_approval(debate) else "Confirm", debate)
            return [confirming, decide, *(_another_round(debate) if top_two(debate) else [])]
        return [decide, *_another_round(debate)]
    buttons = [go_on("Close vote", debate), decide]
    if debate.phase is Phase.STALEMATE or debate.fallen_since_ballot:
        buttons += _another_round(debate)
    if debate.phase is Phase.STALEMATE:
        buttons += [form("Dissent", "argue", debate)] if any(side.by_hand for side in debate.sides) else []
    return buttons
