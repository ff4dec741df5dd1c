"""A transcript's entries as messages."""

from dataclasses import replace
from typing import assert_never

from bot.cards import phrases
from bot.cards.actions import add_button
from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Moment,
    Span,
    Typed,
    actions,
    joined,
    named,
    small,
    text,
)
from bot.cards.thread import ballots, buttons, evidence, rulings, turns
from bot.cards.thread.glance import short_moves
from bot.cards.thread.moves import ground_block, move_in_full
from bot.cards.thread.names import Names
from bot.cards.thread.notifications import answering, notification
from bot.cards.thread.speakers import speakers_blocks, speakers_buttons
from bot.cards.thread.status import lineup, outcome
from bot.commands.catalog.records import Supersede
from bot.rules.course import spending
from bot.rules.deciding import sign_off, votes
from bot.rules.text.sentences import asking
from bot.rules.topic.debate import PAUSE_PHASES, VOTE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.topic.transcript import (
    Answer,
    Began,
    Challenge,
    ChallengeDecided,
    Dissent,
    Entry,
    EvidenceAdded,
    Notice,
    Override,
    Post,
    Proposed,
    Question,
    Redirect,
    Remark,
    Resolved,
    Review,
    ReviewDue,
    Ruling,
    SettledFact,
    Snapshot,
    SourceLapsed,
    Synthesis,
    Turn,
    VoteClosed,
    VoteNote,
    VoteOpened,
)
from bot.rules.values import ERASED
from storage.vocabulary import Phase

_BLIND = "Each round is posted once every side has written its turn."
_BEGINNINGS = {
    Mode.DEBATE: _BLIND,
    Mode.CONSENSUS: _BLIND,
    Mode.DISCUSSION: "Ask as much as you like; nothing is decided.",
}


def entry_card(debate: Debate, entry: Entry) -> Card:
    """The entry as it is posted: short, with the buttons that apply now."""
    voting = entry == debate.ballot and debate.phase in VOTE_PHASES
    researched = isinstance(entry.body, EvidenceAdded) and entry.body.researched
    entry = replace(entry, body=evidence.all_research(debate)) if researched else entry
    blocks = entry_blocks(debate, entry, full=False)
    # Show a sealed topic's title: its posts go to a DM, mixed with those of other topics.
    where = [small(phrases.title(debate))] if debate.sealed else []
    return Card(
        notification(debate, entry),
        (*where, *blocks, *actions(*_buttons(debate, entry))),
        tuple(votes.reactions(debate).values()) if voting else (),
        in_transcript=True,
    )


def entry_blocks(debate: Debate, entry: Entry, *, full: bool) -> list[Block]:
    body = entry.body
    match body:
        case Turn():
            blocks = turns.turn_blocks(debate, entry, body, full=full)
        case Review():
            blocks = rulings.review_blocks(debate, body, Names.before(debate, entry), full=full)
            if debate.phase is Phase.CROSS_EXAMINATION and body is debate.latest(Review):
                blocks.append(
                    small("Cross-examination: anybody can ask a side a question before it closes its case.")
                )
        case Ruling():
            blocks = _ruling(debate, entry, body, full=full)
        case Synthesis():
            blocks = [
                *rulings.synthesis_blocks(debate, body),
                *ballots.ballot_blocks(debate, entry),
                *_spent(debate),
            ]
        case SettledFact():
            blocks = evidence.settled_blocks(debate, body)
        case Challenge() | ChallengeDecided() | SourceLapsed():
            blocks = evidence.doubt_blocks(debate, entry, body)
        case ReviewDue():
            blocks = [
                text("The review date came. Did the decision hold? ", Typed(f"record review {debate.id}"))
            ]
        case VoteOpened() | VoteClosed() | VoteNote() | Proposed():
            blocks = ballots.entry_blocks(debate, entry, body)
        case Began():
            blocks = [
                text(
                    Bold(f"The {phrases.MODE_NOUNS[debate.mode]} begins. "),
                    _BEGINNINGS[debate.mode],
                    " ✓ marks a quote found in its source.",
                ),
                lineup(debate),
            ]
        case EvidenceAdded():
            blocks = evidence.added_blocks(debate, entry, body)
        case Resolved():
            blocks = outcome(debate, body)
            blocks += [
                text(
                    f"⚠️ This goes against {old}. To replace it: ",
                    Typed(f"record supersede {old} {body.record}"),
                )
                for old in body.goes_against
            ]
        case Notice():
            blocks = _notice(debate, body)
        case _:
            blocks = _spoken(debate, entry, body, full=full)
    in_time = entry.judged or debate.mode is Mode.VOTE or (isinstance(body, Answer) and body.deferred)
    return blocks if in_time else [*blocks, small("Not judged: this came after the arguments had closed.")]


def _notice(debate: Debate, notice: Notice) -> list[Block]:
    if notice.deadline:
        return [text(Bold("Deadline: "), Moment(notice.deadline), f". {notice.text}".rstrip())]
    if notice.to_speakers:
        return speakers_blocks(debate, notice.text)
    if notice.to:
        return [text(named(notice.to, ping=True), f": {notice.text} See ", Typed(notice.hint), ".")]
    if not notice.hint:
        return [text(notice.text)]
    if spending.stopped_by_cap(debate):
        return [text(notice.text, " To go on: ", Typed(f"{notice.hint} --budget DOLLARS"))]
    return [text(notice.text, " To try again: ", Typed(notice.hint))]


def _spoken(
    debate: Debate,
    entry: Entry,
    body: Dissent | Question | Answer | Post | Remark | Redirect | Override | Snapshot,
    *,
    full: bool,
) -> list[Block]:
    names = Names.before(debate, entry)

    def says(*what: Span) -> Block:
        return text(*phrases.speaker(debate, entry), " ", *what)

    match body:
        case Dissent():
            return [
                says(Bold("dissents")),
                *(move_in_full(body.move, names, debate) if full else short_moves([body.move], names)),
            ]
        case Question():
            asked = "all" if body.to_all else phrases.seat(debate, body.to)
            return [says(Bold(f"asks {asked} ({body.id}): "), names.spelled_out(body.text))]
        case Answer():
            quotes = [ground_block(ground, names) for ground in body.grounds]
            asked = names.spelled_out(asking(debate.questions[body.question].text, phrases.TITLE_CHARS))
            verb, words = answering(body)
            return [says(Bold(f"{verb} {body.question}, “{asked}”"), "\n", names.spelled_out(words)), *quotes]
        case Remark():
            edited = " (edited)" if body.edited_at and body.text != ERASED else ""
            return [says(Bold(f"says{edited}: "), body.text or "(a file)")]
        case Post() if body.backs is not None:
            backing = Bold(f"backs {body.backs}" if body.backs else "backs no option")
            return [says(backing, *([": ", body.text] if body.text else []))]
        case Post():
            to = joined(
                [
                    *([phrases.seat(debate, role)] for role in body.to_roles),
                    *([named(who)] for who in body.to_people),
                ],
                ", ",
            )
            return [says(*(["to ", *to] if to else [Bold("posts")]), ": ", names.spelled_out(body.text))]
        case Redirect():
            return [says(Bold("redirects the debate: "), names.spelled_out(body.text))]
        case Override():
            return [
                says(
                    Bold(f"overrides, as {phrases.seat(debate, body.as_role)}, to {body.action}: "), body.text
                )
            ]
        case Snapshot():
            return [text(Bold("Snapshot"), "\n", body.text if full else "The debate so far was summarised.")]
        case _:
            assert_never(body)


def _ruling(debate: Debate, entry: Entry, ruling: Ruling, *, full: bool) -> list[Block]:
    labels = {side.name: phrases.side_label(side) for side in debate.sides}
    blocks = rulings.ruling_blocks(ruling, labels, Names.before(debate, entry), full=full)
    blocks += ballots.ballot_blocks(debate, entry)
    if full and debate.scores:
        totals = " · ".join(f"{labels[role]} {phrases.score(total)}" for role, total in debate.totals.items())
        blocks.append(text(Bold("Scores: "), totals))
    return [*blocks, *_spent(debate)]


def _spent(debate: Debate) -> list[Block]:
    return [small(spent)] if (spent := phrases.spend_line(debate.spend)) else []


def _buttons(debate: Debate, entry: Entry) -> list[Button]:
    body = entry.body
    offered = (
        [buttons.details(debate, entry)]
        if isinstance(body, Turn | Review | Ruling | Dissent | Snapshot)
        else []
    )
    steers = (
        (isinstance(body, Review) and body is debate.latest(Review) and debate.phase in PAUSE_PHASES)
        or (entry == debate.ballot and debate.phase in VOTE_PHASES)
        or (isinstance(body, VoteClosed) and body is debate.vote_result and debate.phase is Phase.DECISION)
    )
    if steers:
        return [*buttons.for_phase(debate), *offered]
    if isinstance(body, Proposed) and sign_off.proposal(debate) == (entry, body):
        approved = not sign_off.not_approving(debate, body)
        return buttons.deciding(debate) if approved else ballots.answer_buttons(debate, entry)
    if isinstance(body, Notice) and body.to_speakers:
        return speakers_buttons(debate)
    if isinstance(body, Question) and body.id not in debate.answers and not debate.role(body.to).by_persona:
        return [buttons.form("Answer", "answer", debate, body.id)]
    if isinstance(body, Challenge) and body in debate.open_challenges and debate.is_open:
        return (
            []
            if body in debate.challenges_for_judge
            else [buttons.form("Uphold or dismiss…", "uphold", debate, body.id)]
        )
    if isinstance(body, Resolved):
        superseding = (
            Button(f"Supersede {old}", Supersede(old=old, new=body.record or ""), primary=True)
            for old in body.goes_against
        )
        acting = [add_button(body.record)] if body.record else []
        return [*superseding, *acting, *buttons.follow_ups(debate)]
    if isinstance(body, EvidenceAdded):
        return buttons.what_if(debate, (item.id for item in body.items))
    if isinstance(body, ChallengeDecided) and body.upheld:
        return buttons.what_if(debate, [evidence.challenged(debate, body)])
    return [buttons.way_on(debate)] if isinstance(body, Notice) and body.hint else offered
