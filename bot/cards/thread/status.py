"""The status card: a topic's one message in its channel, which ends up showing the decision."""

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Moment,
    Span,
    actions,
    joined,
    line,
    named,
    small,
    text,
)
from bot.cards.thread import ballots, buttons
from bot.cards.thread.evidence import precedent_blocks, settled_blocks
from bot.cards.thread.names import Names
from bot.cards.thread.positions import listening_notice, position_blocks
from bot.cards.thread.rulings import labelled
from bot.cards.thread.team_questions import team_question_blocks
from bot.commands.catalog.records import ShowRecord
from bot.rules.course.agenda import STUCK
from bot.rules.text.sentences import opening
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.remarks import positions
from bot.rules.topic.transcript import Resolved
from bot.rules.values import counted, listed
from storage.vocabulary import Phase, RoleKind

_GLANCE_CHARS = 300
_EVIDENCE_CHARS = 120


def status_card(debate: Debate) -> Card:
    blocks = phrases.headed(debate.id, debate.question)
    if debate.resolution:
        summary = phrases.news(debate, phrases.asked(debate).rstrip("?"), debate.resolution.text)
        return Card(summary, (*blocks, *outcome(debate, debate.resolution)))
    blocks += precedent_blocks(debate.precedents) if debate.phase is Phase.SETUP else []
    if debate.settled_fact:
        blocks += settled_blocks(debate, debate.settled_fact)
    elif debate.mode is Mode.VOTE:
        blocks.append(ballots.option_lines(debate, debate.tally))
    elif debate.sides[0].option or debate.mode is not Mode.DEBATE:
        blocks.append(lineup(debate))
    blocks += _who_stands_where(debate)
    blocks += team_question_blocks(debate)
    if agreed := debate.synthesis:
        blocks.append(text(Bold(f"Synthesis ({agreed.grade}): "), opening(agreed.text, _GLANCE_CHARS)))
    if ruling := debate.ruling:
        winner = (
            phrases.side_label(debate.role(ruling.winner))
            if ruling.winner
            else phrases.stalemate_words(ruling)
        )
        blocks.append(text(Bold("Ruling: "), winner, " (preview)" if ruling.preview else ""))
    if debate.tally and (debate.mode is not Mode.VOTE or debate.tally.hidden or debate.vote_result):
        blocks.append(text(Bold("Vote: "), phrases.vote_line(debate, debate.tally)))
    blocks += ballots.named_people(debate)
    blocks.append(text(*phrases.waiting(debate)))
    if debate.plan.by and debate.phase not in VOTE_PHASES:  # An open vote says when it closes.
        blocks.append(text(Bold("Deadline: "), Moment(debate.plan.by)))
    blocks += [text("⚠️ ", e.detail) for e in debate.escalations if e.cause in STUCK][:1]
    blocks += [small(*_particulars(debate)), *listening_notice(debate), *actions(*buttons.for_status(debate))]
    return Card(phrases.news(debate, phrases.asked(debate)), tuple(blocks))


def lineup(debate: Debate) -> Block:
    lines = (
        line(
            f"{side.marker} ",
            Bold(side.option) if side.option else side.name,
            ": ",
            *(phrases.holder(debate, side.holder) if side.holder else line("free seat")),
            " (AI)" if side.by_persona else "",
        )
        for side in debate.sides
    )
    return text(*joined(lines, "\n"))


def outcome(debate: Debate, resolved: Resolved) -> list[Block]:
    """How a topic ended, in a few lines."""
    entry = next(entry for entry, _ in debate.said(Resolved))
    author, names = entry.author, Names.before(debate, entry)
    because = (
        [text(Bold("Why: "), names.spelled_out(opening(resolved.reason, _GLANCE_CHARS)))]
        if resolved.reason
        else []
    )
    if not resolved.record:
        return [text(Bold(resolved.text), *([" by ", named(author)] if author else [])), *because]
    ruling = debate.ruling
    if not because and ruling and ruling.winner and ruling.reasons:
        because = [text(Bold("Why: "), names.spelled_out(opening(ruling.reasons[0].text, _GLANCE_CHARS)))]
    conditions: list[Block] = []
    if ruling and ruling.is_followed_by(resolved.role):
        conditions = labelled(("Only if", names.spelled_out(words)) for words in ruling.conditions)
    facts: list[list[Span]] = [[resolved.record], ["decided by ", named(author) if author else "the vote"]]
    if debate.tally and any(debate.tally.counts.values()):
        facts.append([phrases.vote_line(debate, debate.tally)])
    facts += [["preview ruling"]] if ruling and ruling.preview else []
    return [
        text(
            "✅ ",
            Bold(f"{'Noted' if debate.settled_fact else 'Decided'}: {opening(resolved.text, _GLANCE_CHARS)}"),
        ),
        *conditions,
        *because,
        small(*joined(facts, " · ")),
        *actions(Button("Record", ShowRecord(record=resolved.record)), *buttons.report(debate)),
    ]


def _who_stands_where(debate: Debate) -> list[Block]:
    standing = positions(debate)
    markers = {side.option: side.marker for side in debate.sides}
    note = "Backing an option is not a vote."
    if any(position.read for position in standing):
        note += _how_to_correct(debate)
    return [*position_blocks(standing, markers), small(note)] if standing else []


def _how_to_correct(debate: Debate) -> str:
    if not debate.workspace.traits.keeps_posts:
        return " To confirm or correct how Moot reads you, use post --for OPTION."
    if not buttons.backing(debate):
        return " If Moot misread you, press “Remove my line” in the thread."
    where = " under More" if debate.ballot else ""
    return f" To confirm or correct how Moot reads you, press “I back”{where}."


def _particulars(debate: Debate) -> tuple[Span, ...]:
    titles = [item.title for item in debate.usable_evidence.values()]
    few = len(titles) <= 3 and len(listed(titles)) <= _EVIDENCE_CHARS
    evidence = f"Evidence: {listed(titles) if few else counted(len(titles), 'item')}"
    facts: list[list[Span]] = [["Conductor: ", named(debate.conductor)]]
    facts += [
        ["Deputy: ", named(role.holder)]
        for role in debate.roles
        if role.kind is RoleKind.DEPUTY and role.holder
    ]
    stand_in = debate.conductor if debate.mode is Mode.CONSENSUS else None
    rounds = debate.course.rounds
    length = (
        counted(rounds, "round") if debate.mode is Mode.DEBATE else f"up to {counted(rounds - 1, 'proposal')}"
    )
    judged = debate.mode in (Mode.DEBATE, Mode.CONSENSUS)
    facts += [[f"{phrases.judge_title(debate)}: ", named(debate.judge.holder or stand_in)]] if judged else []
    if titles or debate.mode is not Mode.VOTE:
        facts.append(
            [evidence if titles else "No evidence that counts" if debate.evidence else "No evidence yet"]
        )
    facts += [[length]] if debate.phase is Phase.SETUP and judged else []
    facts += (
        [["web research"]] if debate.plan.web and debate.course.framed and debate.phase is Phase.SETUP else []
    )
    pending = {"question": debate.open_questions, "challenge": debate.open_challenges}
    unsettled = [counted(len(items), noun) for noun, items in pending.items() if items]
    facts += [[f"Open: {listed(unsettled)}"]] if unsettled else []
    facts += [["sealed"]] if debate.sealed else []
    return joined(facts, " · ")
