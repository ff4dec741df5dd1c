"""A topic's deadline: its blank in forms, and what the conductor is told when it has come."""

from bot.cards import phrases
from bot.cards.blocks import Blank, Block, Bold, Moment, Span, joined, named, text
from bot.cards.questionnaire import Questionnaire
from bot.cards.thread import ballots
from bot.commands.catalog.debating import Next
from bot.results.debates import FormWanted
from bot.rules.course.work_queue import awaited_roles
from bot.rules.deciding import sign_off
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from storage.vocabulary import Phase

_HINT = "Such as Friday 17:00 Berlin, 8 January, or in 2 hours."

DEADLINE = Blank("by", "Deadline", hint=_HINT)


def deadline_form(debate: Debate, _: FormWanted) -> Questionnaire:
    intro = "You are told when it has come."
    if debate.mode is not Mode.DISCUSSION:
        intro = "The vote closes then, and you are told who is missing. Nothing is decided by silence."
    blanks = [Blank("by", "Deadline", required=True, hint=_HINT)]
    return Questionnaire(Next, "Deadline", "Set it", blanks, intro)


def passed_headline(debate: Debate) -> str:
    if debate.mode is Mode.DISCUSSION:
        return "The deadline has come."
    if debate.vote_result:
        return "The deadline has come, and the vote is closed. The decision is yours."
    if debate.phase is Phase.DECISION:
        return "The deadline has come. The decision is yours."
    return "The deadline has come, and the vote has not opened. Nothing is decided."


def missing_blocks(debate: Debate) -> list[Block]:
    """Who and what is missing. An escalation lists the approvers and the open questions by itself."""
    lines: list[list[Span]] = [[Bold("Deadline: "), Moment(debate.plan.by)]] if debate.plan.by else []
    if debate.ruling and debate.ruling.winner:
        lines.append([Bold("Ruling: "), debate.role(debate.ruling.winner).option])
    if debate.vote_result:
        lines.append([Bold("Vote: "), phrases.vote_line(debate, debate.vote_result.tally)])
        if silent := debate.vote_result.missing:
            lines.append([Bold("Did not vote: "), *ballots.people(silent)])
    elif debate.phase not in (Phase.DECISION, Phase.DISCUSSION):
        lines.append([Bold("Stage: "), phrases.stage(debate)])
        seats = [debate.role(name) for name in awaited_roles(debate)]
        if owing := [[named(seat.holder), f" ({seat.called})"] for seat in seats]:
            lines.append([Bold("Waiting for: "), *joined(owing, ", ")])
        if voters := sign_off.voters(debate):
            lines.append([Bold("Not yet asked to vote: "), *ballots.people(voters)])
    return [text(*joined(lines, "\n"))]
