"""The line that a phone shows for a new message: what happened, without opening the thread."""

from typing import assert_never

from bot.cards import phrases
from bot.cards.thread.evidence import challenged
from bot.cards.thread.names import Names
from bot.rules.deciding import sign_off
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import MoveKind
from bot.rules.topic.transcript import (
    DEFERRED,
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
from bot.rules.values import listed


def notification(debate: Debate, entry: Entry) -> str:
    names = Names.before(debate, entry)
    event, detail = _news(debate, entry, names)
    return phrases.news(debate, event, names.spelled_out(detail))


def answering(answer: Answer) -> tuple[str, str]:
    """What its author does, and their words without the mark that makes it a deferral."""
    if answer.deferred:
        return "defers", answer.text[len(DEFERRED) :].strip(" ]")
    return "answers", answer.text


def _news(debate: Debate, entry: Entry, names: Names) -> tuple[str, str]:
    """What happened, and the words that say most about it."""
    body, who = entry.body, entry.author.called if entry.author else "Moot"
    match body:
        case Turn():
            side = debate.role(entry.role)
            cases = [m for m in body.moves if m.kind in (MoveKind.LAST_CASE, MoveKind.ARGUMENT)] or body.moves
            event = f"{body.phase.capitalize()} {f'for {side.option}' if side.option else f'from {who}'}"
            return event, cases[0].text if cases else ""
        case Review():
            return (
                ("A proposal", body.proposal)
                if body.proposal
                else (f"Round {body.round} reviewed", body.text)
            )
        case Ruling() if body.winner:
            why = body.reasons[0].text if body.reasons else ""
            return f"The judge ruled for {debate.role(body.winner).option}", why
        case Ruling():
            return f"No ruling, {phrases.stalemate_words(body)}", body.cheapest_step
        case Synthesis():
            return f"Synthesis, {body.grade}", body.text
        case Began():
            return f"The {phrases.MODE_NOUNS[debate.mode]} begins", phrases.asked(debate)
        case VoteOpened() | VoteClosed() | VoteNote() | Proposed():
            return _about_the_vote(debate, who, body)
        case Resolved():
            return ("Decided", body.text) if body.record else (body.text, body.reason)
        case (
            EvidenceAdded() | SettledFact() | Challenge() | ChallengeDecided() | SourceLapsed() | ReviewDue()
        ):
            return _about_evidence(debate, who, body, names)
        case _:
            return _spoken(debate, who, body)


def _about_the_vote(
    debate: Debate, who: str, body: VoteOpened | VoteClosed | VoteNote | Proposed
) -> tuple[str, str]:
    match body:
        case VoteOpened():
            return "The vote is open", phrases.asked(debate)
        case VoteClosed():
            return "The vote closed", phrases.vote_line(debate, body.tally)
        case VoteNote():
            return f"{who} {sign_off.told(debate, body)}", body.text
        case Proposed():
            return "A decision waits for approval", body.text
        case _:
            assert_never(body)


def _about_evidence(
    debate: Debate,
    who: str,
    body: EvidenceAdded | SettledFact | Challenge | ChallengeDecided | SourceLapsed | ReviewDue,
    names: Names,
) -> tuple[str, str]:
    match body:
        case EvidenceAdded() if body.items:
            finder = "Web research" if body.researched else who
            return f"{finder} added evidence", listed([item.title for item in body.items])
        case EvidenceAdded():
            return "No evidence was added", " ".join(body.unread)
        case SettledFact():
            return "This looks like a settled fact", body.text
        case Challenge():
            return f"{who} challenges {names.of(body.target)}", body.text
        case ChallengeDecided():
            verb = "upheld" if body.upheld else "dismissed"
            return f"{who} {verb} the challenge to {names.of(challenged(debate, body))}", body.text
        case SourceLapsed():
            event = f"{who} withdrew evidence" if body.withdrawn else "A source has changed"
            return event, listed([names.of(key) for key in body.evidence])
        case ReviewDue():
            return "Did the decision hold?", ""
        case _:
            assert_never(body)


def _spoken(
    debate: Debate,
    who: str,
    body: Dissent | Question | Answer | Post | Remark | Redirect | Override | Notice | Snapshot,
) -> tuple[str, str]:
    match body:
        case Dissent():
            return f"{who} dissents", body.move.text
        case Question():
            return f"{who} asks {'all' if body.to_all else phrases.seat(debate, body.to)}", body.text
        case Answer():
            verb, words = answering(body)
            return f"{who} {verb}", words
        case Post() if body.backs:
            return f"{who} backs {body.backs}", body.text
        case Post() | Remark():
            return f"{who} posts", body.text
        case Redirect():
            return f"{who} redirects the debate", body.text
        case Override():
            return f"{who} overrides, to {body.action}", body.text
        case Notice() if body.deadline:
            return "A deadline is set", body.text
        case Notice():
            return "Notice", body.text
        case Snapshot():
            return "The debate so far was summarised", ""
        case _:
            assert_never(body)
