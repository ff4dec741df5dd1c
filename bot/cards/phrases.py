"""Wording that several cards share."""

import shlex

from bot.cards.blocks import Block, Bold, Moment, Span, heading, joined, named, text
from bot.rules.course import spending
from bot.rules.course.agenda import awaited_people, phase_due
from bot.rules.course.work_queue import awaited_roles
from bot.rules.deciding import sign_off, votes
from bot.rules.deciding.decisions import PROPOSAL, top_two
from bot.rules.identity import Identity
from bot.rules.text.sentences import asking, opening
from bot.rules.topic.debate import PAUSE_PHASES, TURN_PHASES, VOTE_PHASES, Debate, Spend
from bot.rules.topic.drafts import Outcome
from bot.rules.topic.policy import Mode
from bot.rules.topic.roles import CONDUCTOR, JUDGE, OBSERVER, Role
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import SCORE_UNIT, Entry, Ruling, Verdict
from bot.rules.values import counted, listed
from storage.vocabulary import Phase, State

TITLE_CHARS = 110
MODE_NOUNS = {
    Mode.DEBATE: "debate",
    Mode.CONSENSUS: "search for consensus",
    Mode.DISCUSSION: "discussion",
    Mode.VOTE: "vote",
}

_NEWS_CHARS = 280  # Slack keeps 300 of a notification's text.


def asked(debate: Debate) -> str:
    return asking(debate.question, TITLE_CHARS)


def title(debate: Debate) -> str:
    return f"{debate.id} · {asked(debate)}"


def headed(key: str, question: str) -> list[Block]:
    """A heading with the whole question, which goes below it if it is long."""
    if len(question) > TITLE_CHARS or "\n" in question:
        return [heading(key), text(question)]
    return [heading(f"{key} · {question}")]


def news(debate: Debate, event: str, detail: str = "") -> str:
    """A notification's text: the event, with the first sentence of `detail` if all of it fits."""
    gap = " " if event.endswith("?") else ": "
    choices = [f"{debate.id} · {event}{gap}{opening(detail)}"] if detail else []
    choices.append(f"{debate.id} · {event}")
    return next((line for line in choices if len(line) <= _NEWS_CHARS), f"{debate.id} has news")


def seat(debate: Debate, role: str) -> str:
    """A role as a sentence names it: a side by its option."""
    return next((side.called for side in debate.sides if side.name == role), role)


def side_label(side: Role) -> str:
    return f"{side.marker} {side.option or side.name}".strip()


def holder(debate: Debate, who: Identity | None) -> tuple[Span, ...]:
    """A person's name, or a persona's with its icon."""
    persona = debate.plan.cast.get(who.key) if who and who.is_persona else None
    return (f"{persona.icon} {persona.name}".strip(),) if persona else (named(who),)


def judge_title(debate: Debate) -> str:
    return "Facilitator" if debate.mode is Mode.CONSENSUS else "Judge"


def speaker(debate: Debate, entry: Entry) -> tuple[Span, ...]:
    role = debate.find_role(entry.role)
    marker = f"{role.marker} " if role and role.marker else ""
    option = next((side.option for side in debate.sides if side.name == entry.role), "")
    seated = entry.role not in ("", OBSERVER)
    return (marker, named(entry.author), f" ({option or entry.role})" if seated else "")


def stalemate_words(ruling: Ruling | Verdict) -> str:
    return "evidence missing" if ruling.outcome is Outcome.EVIDENCE_MISSING else "too close to call"


def score(hundredths: int) -> str:
    return f"{hundredths / SCORE_UNIT:+.2f}"


def stage(debate: Debate) -> str:
    course = debate.course
    if not debate.is_open:
        undecided = "Ended" if debate.mode is Mode.DISCUSSION else "Abandoned"
        ended = "Decided" if debate.resolution and debate.resolution.record else undecided
        return f"{ended}, archived" if course.state is State.ARCHIVED else ended
    if debate.settled_fact:
        return "This looks like a settled fact"
    if debate.unresearched:
        return "Researching on the web"
    if debate.phase is Phase.SETUP:
        seated = not debate.free_sides
        return ("Ready to start" if seated else "Setting up") if course.framed else "Framing the question"
    if debate.phase in {Phase.REVIEW, *TURN_PHASES, *PAUSE_PHASES}:
        return f"Round {course.round} of {course.rounds}: {debate.phase}"
    if debate.awaited_answers:
        return "The ruling waits for an answer"
    if debate.phase in VOTE_PHASES and course.released:
        return "Counting the votes"
    return {
        Phase.DISCUSSION: "Open for questions",
        Phase.RULING: "With the judge",
        Phase.STALEMATE: "Stalemate: voting by option",
        Phase.VOTE: "Voting",
    }.get(debate.phase, "Awaiting the decision")


def waiting(debate: Debate) -> tuple[Span, ...]:
    """The stage, who the topic waits for, and until when."""
    spans: list[Span] = [Bold(stage(debate))]
    if stopped := spending.stopped_for_the_day(debate):
        return (*spans, " · at the daily cap, continues ", Moment(spending.next_day(stopped[0].asked_at)))
    seats = [
        debate.role(name)
        for name in ([CONDUCTOR] if spending.stopped_by_cap(debate) else awaited_roles(debate))
    ]
    if debate.phase is Phase.DECISION and (asked := sign_off.not_answered(debate)):
        spans += [" · waiting for ", *joined(([named(who)] for who in asked), ", ")]
    elif seats:
        free = [seat.called for seat in seats if seat.holder is None]
        who = [[named(seat.holder)] for seat in seats if seat.holder]
        who += [[f"somebody to take {listed(free)}"]] if free else []
        spans += [" · waiting for ", *joined(who, ", ")]
    elif debate.phase in PAUSE_PHASES and debate.course.released and debate.questions_for_personas:
        spans.append(
            f" · continues after the answer to {listed([q.id for q in debate.questions_for_personas])}"
        )
    if debate.is_open and not debate.course.released and (due := phase_due(debate)):
        lead = " · closes " if debate.phase in VOTE_PHASES else " until " if seats else " · continues "
        spans += [lead, Moment(due)]
    return tuple(spans)


def tally_line(tally: Tally, options: dict[str, str]) -> str:
    verdicts = {choice: f"{emoji} {choice}" for choice, emoji in votes.VERDICT_EMOJI.items()}
    return votes.summary(tally, verdicts | options, " · ")


def vote_line(debate: Debate, tally: Tally) -> str:
    """A debate's vote on one line. One with no debate may have ten options, so only its result is given."""
    if debate.mode is Mode.VOTE and not tally.hidden:
        return result(debate, tally)
    return tally_line(tally, option_labels(debate))


def result(debate: Debate, tally: Tally) -> str:
    """Who won a vote among options, and how many voted."""
    best = [debate.options[role] for role in votes.leaders(tally)]
    cast = counted(tally.turnout, "vote") + votes.caveat(tally)
    if not best:
        return f"no option was chosen, {cast} cast"
    return f"a tie between {listed(best)}, {cast} cast" if best[1:] else f"{best[0]} wins, {cast} cast"


def vote_command(debate: Debate) -> str:
    example = votes.ACCEPT if votes.ACCEPT in votes.offered(debate) else votes.kind_of(debate).example
    return f"vote {debate.id} {example}"


def option_labels(debate: Debate) -> dict[str, str]:
    return {side.name: f"{side.option}:" for side in debate.sides}


def spend_line(spend: Spend | None) -> str:
    if not spend or not spend.calls:
        return ""
    cost = "cost unknown" if spend.dollars is None else f"${spend.dollars:.2f}"
    return f"{', '.join(spend.models)} · {counted(spend.tokens, 'token')} · {cost}"


def next_commands(debate: Debate, who: Identity | None = None) -> list[str]:
    """The commands that move the topic on. With `who`, only those that they can give."""
    key, commands = debate.id, []
    free = (debate.role(name) for name in awaited_roles(debate))
    commands += [f"role join {key} {seat.name}" for seat in free if seat.holder is None]
    commands += [
        _duty(debate, seat) for seat in awaited_people(debate) if who is None or who.same(seat.holder)
    ]
    if debate.phase in VOTE_PHASES:
        commands.append(vote_command(debate))
    elif any(who is None or who.same(asked) for asked in sign_off.not_answered(debate)):
        commands.append(f"vote {key} accept")
    if who is not None and not who.same(debate.conductor):
        return commands
    pending = sign_off.proposal(debate)
    if pending and not sign_off.not_approving(debate, pending[1]):
        commands.append(f"decide {key} {PROPOSAL}")
    elif debate.phase is Phase.DISCUSSION:
        commands += [f'ask {key} all "QUESTION"', f"end {key}"]
    elif debate.phase in {Phase.DECISION, *VOTE_PHASES}:
        commands += _deciding(debate)
    elif debate.is_open and not commands and not awaited_people(debate):
        commands += [f"decide {key} accept"] if debate.settled_fact else []
        commands.append(f"next {key}")
    return commands


def _deciding(debate: Debate) -> list[str]:
    """The conductor's commands from the vote on."""
    key = debate.id
    if debate.phase in VOTE_PHASES and (debate.plan.secret or debate.mode is Mode.VOTE):
        return [f"next {key}"]
    if sign_off.objecting(debate):
        objected_to = PROPOSAL if sign_off.proposal(debate) else votes.ACCEPT
        return [f'decide {key} "DECISION" --reason "…"', f'decide {key} {objected_to} --override "…"']
    if debate.mode is Mode.VOTE:
        won = debate.tally and votes.passed(debate.tally)
        return [
            f"decide {key} accept" if won else f'decide {key} OPTION --reason "…"',
            *_debate_the_top_two(debate),
        ]
    if debate.synthesis or (debate.ruling and debate.ruling.winner):
        return [f"decide {key} accept"]
    if debate.mode is Mode.DEBATE:
        return [f"decide {key} NUMBER", f"next {key} --rounds 1"]
    return [f'decide {key} "DECISION" --reason "…"']


def _debate_the_top_two(debate: Debate) -> list[str]:
    options = [word for option in top_two(debate) for word in ("--option", option)]
    where = ["--sealed"] if debate.sealed else ["--follows", debate.id]
    return [shlex.join(["start", debate.question, *options, *where])] if options else []


def other_commands(debate: Debate, who: Identity) -> list[str]:
    """The commands open to `who` that the phase does not wait for. In chat these are buttons."""
    if not debate.is_open:
        return []
    key, own = debate.id, {role.name for role in debate.roles_of(who)}
    commands = [f'answer {key} {asked.id} "…"' for asked in debate.questions_for(who)]
    decides = JUDGE if debate.judge.by_person else CONDUCTOR
    if decides in own and not (debate.argues(who) or debate.challenges_for_judge):
        commands += [f'challenge {key} {each.id} "…" --verdict uphold' for each in debate.open_challenges]
    commands += [f'argue {key} "DISSENT"' for _ in debate.may_dissent(who)]
    if debate.mode is Mode.DEBATE and debate.phase in PAUSE_PHASES and CONDUCTOR in own:
        commands += [f'ask {key} all "QUESTION"', f"judge {key}"]
    return commands


def _duty(debate: Debate, seat: Role) -> str:
    answers = "".join(f' --answer "{point.id}=…"' for point in debate.points_owed(seat.name))
    verb, rest = {
        Phase.RULING: ("judge", 'OPTION --reason "…"'),
        Phase.REVIEW: ("judge", '--proposal "…"'),
        Phase.POSITIONS: ("argue", '"POSITION" --firm "…"'),
        Phase.CONCESSIONS: ("argue", '"…" --endorse yes'),
    }.get(debate.phase, ("argue", f'"CLAIM" --why "…"{answers}'))
    return f"{verb} {debate.id} {rest}"
