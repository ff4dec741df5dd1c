"""Evidence as it is added, challenged and withdrawn."""

from collections.abc import Iterable, Sequence

from bot.cards import phrases
from bot.cards.blocks import Block, Bold, Span, joined, line, named, small, text
from bot.cards.thread.moves import ground_block
from bot.cards.thread.names import Names
from bot.rules.text.sentences import asking
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import (
    Challenge,
    ChallengeDecided,
    Entry,
    Evidence,
    EvidenceAdded,
    Precedent,
    SettledFact,
    SourceLapsed,
)
from bot.rules.values import counted, listed


def added_blocks(debate: Debate, entry: Entry, added: EvidenceAdded) -> list[Block]:
    who = ("the web",) if added.researched else (named(entry.author),)
    blocks: list[Block] = (
        [text("📎 Evidence from ", *who, "\n", *joined(map(_item, added.items), "\n"))] if added.items else []
    )
    blocks += [text("⚠️ " if added.researched else "⚠️ Not read: ", why) for why in added.unread]
    blocks += precedent_blocks(item.precedent for item in added.items if item.precedent)
    return blocks or [small(f"Web research found nothing new for {phrases.seat(debate, entry.role)}.")]


def precedent_blocks(precedents: Iterable[Precedent]) -> list[Block]:
    lines = joined(map(_precedent, precedents), "\n")
    return [text("📌 You decided this before:\n", *lines)] if lines else []


def _precedent(precedent: Precedent) -> Sequence[Span]:
    """A logged decision is often its own title, and is then said once."""
    title = asking(precedent.question, phrases.TITLE_CHARS)
    if precedent.decision.startswith(title) or precedent.decision.endswith(f") {title}"):
        return line(Bold(precedent.record), " ", precedent.decision)
    return line(Bold(precedent.record), f" {title} → ", precedent.decision)


def all_research(debate: Debate) -> EvidenceAdded:
    """Every side's research as one message."""
    found = [added for _, added in debate.said(EvidenceAdded) if added.researched]
    unread = tuple(dict.fromkeys(why for added in found for why in added.unread))
    return EvidenceAdded(
        items=tuple(item for added in found for item in added.items), unread=unread, researched=True
    )


def doubt_blocks(
    debate: Debate, entry: Entry, body: Challenge | ChallengeDecided | SourceLapsed
) -> list[Block]:
    """Show a challenge, its decision, or a withdrawn or changed source, with the claims affected."""
    speaker, names = phrases.speaker(debate, entry), Names.before(debate, entry)
    if isinstance(body, Challenge):
        raised = Bold(f"challenges {names.with_id(body.target)}: ")
        return [text(*speaker, " ", raised, names.spelled_out(body.text), f" ({body.id})")]
    if isinstance(body, ChallengeDecided):
        target = challenged(debate, body)
        verb = "upholds" if body.upheld else "dismisses"
        decided = Bold(f"{verb} {body.challenge}, the challenge to {names.with_id(target)}: ")
        said = text(*speaker, " ", decided, names.spelled_out(body.text))
        return [said, *_fallout(debate, names, [target], "contested")] if body.upheld else [said]
    sources = listed([names.with_id(key) for key in body.evidence])
    news = (
        text(*speaker, " ", Bold(f"withdraws {sources}"))
        if body.withdrawn
        else text(Bold(f"The source of {sources} has changed."))
    )
    return [news, *_fallout(debate, names, body.evidence, "stale")]


def challenged(debate: Debate, decided: ChallengeDecided) -> str:
    return next(raised.target for _, raised in debate.said(Challenge) if raised.id == decided.challenge)


def settled_blocks(debate: Debate, fact: SettledFact) -> list[Block]:
    cited = [ground_block(ground, Names.of_sources(debate)) for ground in fact.grounds]
    unchecked = small(f"From the model's memory, unchecked. It cites: {fact.source}")
    return [text(Bold("A settled fact: "), fact.text), *(cited or [unchecked])]


def _fallout(debate: Debate, names: Names, ids: Sequence[str], status: str) -> list[Block]:
    hit = [
        names.with_id(key)
        for key, claim in debate.claims.items()
        if key in ids or any(g.evidence in ids for g in claim.move.grounds)
    ]
    return [small(f"Now {status}: {listed(hit)}")] if hit else []


def _item(item: Evidence) -> tuple[Span, ...]:
    linked = item.is_link and item.locator != item.title
    facts = [
        counted(item.characters, "character"),
        str(item.published or ""),
        f"tier {item.tier}" if item.tier > 1 else "",
    ]
    return line(
        Bold(item.id),
        f" {item.title} ({', '.join(filter(None, facts))})",
        f" {item.locator}" if linked else "",
    )
