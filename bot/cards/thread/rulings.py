"""Reviews, rulings and syntheses, as blocks."""

from collections.abc import Iterable, Mapping, Sequence

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Span,
    heading,
    joined,
    small,
    text,
)
from bot.cards.thread.names import Names
from bot.cards.thread.positions import cited_blocks
from bot.rules.identity import AGENT_PREFIX
from bot.rules.judging.rulings import confidence_word, reasons_of
from bot.rules.text.sentences import opening
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import Reason
from bot.rules.topic.roles import JUDGE_MARKER
from bot.rules.topic.transcript import Review, Ruling, Synthesis, Verdict
from bot.rules.values import listed

_GLANCE_CHARS = 220
_MOST_REMARKS = 2
_PREVIEW = "Preview: a small local model made this ruling. Weigh the quotes yourself."


def review_blocks(debate: Debate, review: Review, names: Names, *, full: bool) -> list[Block]:
    if review.proposal:
        return _proposal_blocks(review)
    summary = names.spelled_out(review.text if full else opening(review.text, 2 * _GLANCE_CHARS))
    blocks: list[Block] = [text(Bold(f"{JUDGE_MARKER} Review of round {review.round}"), "\n", summary)]
    for side in debate.sides:
        asked = [f"\n{p.id} {names.spelled_out(p.text)}" for p in review.points if p.role == side.name]
        asked += [
            f"\nA hint, since this side is behind: {names.spelled_out(hint.text)}"
            for hint in review.hints
            if hint.role == side.name
        ]
        blocks += [text(Bold(f"To {phrases.side_label(side)}:"), *asked)] if asked else []
    if review.circular:
        blocks.append(text(Bold("This round added nothing new, so the closing comes next.")))
    flags = []
    for flag in review.flags:
        comment = names.spelled_out(flag.comment if full else opening(flag.comment, _GLANCE_CHARS))
        fault = f"{flag.type.replace('_', ' ').capitalize()} in {names.of(flag.id)}"
        flags.append(f"{fault}: {comment}" if comment else fault)
    flags += [
        f"{listed([_dated(debate, key) for key in c.evidence])} conflict" + (f": {c.comment}" if full else "")
        for c in review.conflicts
    ]
    blocks += [small("⚠️ ", " · ".join(flags))] if flags else []
    if full:
        blocks += labelled(
            [("Contested", names.spelled_out(point)) for point in review.contention]
            + [("Agreed", names.spelled_out(point)) for point in review.convergence]
            + [(names.with_id(s.id), f"{phrases.score(s.change)} {s.comment}") for s in review.scores]
            + [(names.with_id(change.claim), f"now {change.status}") for change in review.statuses]
        )
    return blocks


def synthesis_blocks(debate: Debate, agreed: Synthesis) -> list[Block]:
    count = f"Endorsed in these words by {len(agreed.endorsers)} of {len(debate.sides)} participants"
    dissents = ((f"{debate.role(role).marker} Dissent", words) for role, words in agreed.objections.items())
    blocks = [heading(f"🤝 Synthesis: {agreed.grade}"), text(agreed.text), small(count), *labelled(dissents)]
    return [*blocks, small("Preview: a small local model played the personas.")] if agreed.preview else blocks


def ruling_blocks(ruling: Ruling, labels: Mapping[str, str], names: Names, *, full: bool) -> list[Block]:
    """Show a ruling or a stalemate. `labels` maps each side's role to its option."""

    def fit(words: str) -> str:
        return names.spelled_out(words if full else opening(words, _GLANCE_CHARS))

    def told(reason: Reason) -> str:
        side = None if ruling.winner else ruling.favoured_by(reason)
        lead = f"For {labels[side]}: " if side else ""
        return f"{lead}{fit(reason.text)}" + (cited_claims(reason, names) if full else "")

    stalemate = f"No ruling: {phrases.stalemate_words(ruling)}"
    verdict = f"Ruling: {labels[ruling.winner]}" if ruling.winner else stalemate
    blocks: list[Block] = [heading(f"{JUDGE_MARKER} {verdict}"), small(" · ".join(_credentials(ruling)))]
    # Released stalemates kept their reasons only in each order's verdict.
    reasons = [told(reason) for reason in reasons_of(ruling)]
    blocks += bulleted("" if ruling.winner else "What keeps it open", reasons)
    rests_on = dict.fromkeys(key for reason in reasons_of(ruling) for key in reason.claims)
    remarks = [names.remarks[key] for key in rests_on if key in names.remarks]
    blocks += cited_blocks(remarks if full else remarks[:_MOST_REMARKS], full=full)
    notes = [("Against", ruling.dissent), *(("Only if", c) for c in ruling.conditions)]
    notes += [("Reverse if", ruling.reversal), ("⚠️ Goes against", listed(list(ruling.goes_against)))]
    blocks += labelled((label, fit(words)) for label, words in notes)
    if full or not ruling.winner:
        blocks += bulleted("Missing facts", [fit(fact) for fact in ruling.missing_facts])
        blocks += labelled([("Cheapest way to settle it", names.spelled_out(ruling.cheapest_step))])
    if full:
        blocks += labelled((f"Reading {labels[v.order[0]]} first", _result(v, labels)) for v in ruling.orders)
    return [*blocks, small(_PREVIEW)] if ruling.preview else blocks


def cited_claims(reason: Reason, names: Names) -> str:
    """A sentence to follow a reason. It names the claims that the reason cites and does not name itself."""
    cited = [names.with_id(key) for key in reason.claims if key in names.moves and key not in reason.text]
    return f" Rests on {listed(cited)}." if cited else ""


def _result(verdict: Verdict, labels: Mapping[str, str]) -> str:
    return f"the judge chose {labels[verdict.winner]}" if verdict.winner else phrases.stalemate_words(verdict)


def _proposal_blocks(review: Review) -> list[Block]:
    """Show a consensus proposal. It is never shortened, since participants endorse its exact words."""
    mapped = [
        *(("Agreed", point) for point in review.convergence),
        *(("Tension", point) for point in review.contention),
    ]
    return [
        text(Bold(f"{JUDGE_MARKER} Where the group stands"), f"\n{review.text}".rstrip()),
        *labelled([*mapped, ("Proposal", review.proposal)]),
    ]


def _dated(debate: Debate, evidence: str) -> str:
    item = debate.evidence[evidence]
    return f"{evidence} ({item.title}, {item.published or 'undated'})"


def _credentials(ruling: Ruling) -> Sequence[str]:
    """Say how a ruling was made: its confidence, whether it was blind, and whether the orders agreed."""
    facts = []
    if ruling.confidence is not None:
        facts.append(f"{confidence_word(ruling.confidence)} confidence ({ruling.confidence:.2f})")
    orders = "both reading orders" if len(ruling.orders) == 2 else f"all {len(ruling.orders)} reading orders"
    if not ruling.blind:
        facts.append("Ruled by a person, not blind")
    elif len({verdict.winner for verdict in ruling.orders}) > 1:
        facts.append("Judged without names; the result changed with the reading order")
    else:
        facts.append(f"Judged without names; same result in {orders}")
    facts += ["by an outside agent"] if any(v.model.startswith(AGENT_PREFIX) for v in ruling.orders) else []
    return [*facts, "argued without evidence"] if ruling.without_evidence else facts


def bulleted(title: str, items: Sequence[str]) -> list[Block]:
    lines: list[list[Span]] = [[Bold(title)]] if title else []
    return [text(*joined([*lines, *([f"• {item}"] for item in items)], "\n"))] if items else []


def labelled(notes: Iterable[tuple[str, str]]) -> list[Block]:
    spans = joined(([Bold(f"{label}: "), words] for label, words in notes if words), "\n")
    return [text(*spans)] if spans else []
