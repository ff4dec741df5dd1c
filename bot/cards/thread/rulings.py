"""Reviews, rulings, syntheses and ballots, as blocks."""

from collections.abc import Iterable, Mapping, Sequence

from bot.cards import phrases
from bot.cards.blocks import (
    Block,
    Bold,
    Moment,
    heading,
    joined,
    line,
    small,
    text,
)
from bot.rules.course.agenda import phase_due
from bot.rules.deciding import votes
from bot.rules.identity import AGENT_PREFIX
from bot.rules.judging.rulings import confidence_word
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.roles import JUDGE_MARKER
from bot.rules.topic.transcript import Entry, Review, Ruling, Synthesis
from bot.rules.values import listed, shorten

_GLANCE_CHARS = 220
_PREVIEW = "Preview: a small local model made this ruling. Weigh the quotes yourself."


def review_blocks(debate: Debate, review: Review, *, full: bool) -> list[Block]:
    def fit(words: str) -> str:
        return words if full else shorten(words, 2 * _GLANCE_CHARS)

    if review.proposal:
        return _proposal_blocks(review)
    blocks: list[Block] = [
        text(Bold(f"{JUDGE_MARKER} Review of round {review.round}"), "\n", fit(review.text))
    ]
    points = (line(f"{debate.role(p.role).marker} ", Bold(p.id), " ", fit(p.text)) for p in review.points)
    blocks += [text(*joined(points, "\n"))] if review.points else []
    blocks += [text(f"{debate.role(h.role).marker} ", Bold("Hint: "), fit(h.text)) for h in review.hints]
    blocks += (
        [text(Bold("This round added nothing new, so the closing comes next."))] if review.circular else []
    )
    flags = [
        f"{f.id}: {f.type.replace('_', ' ')}" + (f". {f.comment}" if full and f.comment else "")
        for f in review.flags
    ]
    flags += [
        f"{listed([_dated(debate, key) for key in c.evidence])} conflict" + (f": {c.comment}" if full else "")
        for c in review.conflicts
    ]
    blocks += [small("⚠️ ", " · ".join(flags))] if flags else []
    if full:
        blocks += labelled(
            [("Contested", point) for point in review.contention]
            + [("Agreed", point) for point in review.convergence]
            + [(score.id, f"{phrases.score(score.change)} {score.comment}") for score in review.scores]
            + [(change.claim, f"now {change.status}") for change in review.statuses]
        )
    return blocks


def synthesis_blocks(debate: Debate, agreed: Synthesis) -> list[Block]:
    count = f"Endorsed in these words by {len(agreed.endorsers)} of {len(debate.sides)} participants"
    dissents = ((f"{debate.role(role).marker} Dissent", words) for role, words in agreed.objections.items())
    blocks = [heading(f"🤝 Synthesis: {agreed.grade}"), text(agreed.text), small(count), *labelled(dissents)]
    return [*blocks, small("Preview: a small local model played the personas.")] if agreed.preview else blocks


def ruling_blocks(ruling: Ruling, labels: Mapping[str, str], *, full: bool) -> list[Block]:
    """Show a ruling or a stalemate. `labels` maps each side's role to its option."""

    def fit(words: str) -> str:
        return words if full else shorten(words, _GLANCE_CHARS)

    verdict = (
        f"Ruling: {labels[ruling.winner]}"
        if ruling.winner
        else f"No ruling: {phrases.stalemate_words(ruling)}"
    )
    blocks: list[Block] = [heading(f"{JUDGE_MARKER} {verdict}"), small(" · ".join(_credentials(ruling)))]
    reasons = (["• ", fit(r.text), f" ({', '.join(r.claims)})" if r.claims else ""] for r in ruling.reasons)
    blocks += [text(*joined(reasons, "\n"))] if ruling.reasons else []
    notes = [("Against", ruling.dissent), *(("Only if", c) for c in ruling.conditions[: None if full else 1])]
    notes.append(("Reverse if", ruling.reversal))
    notes.append(("⚠️ Goes against", listed(list(ruling.goes_against))))
    if full or not ruling.winner:
        notes += [
            (
                f"Reading {labels[v.order[0]]} first, the judge chose",
                labels[v.winner] if v.winner else f"nothing ({v.outcome.replace('_', ' ')})",
            )
            for v in ruling.orders
        ]
        notes += [("Missing", fact) for fact in ruling.missing_facts]
    blocks += labelled((label, fit(words)) for label, words in notes)
    return [*blocks, small(_PREVIEW)] if ruling.preview else blocks


def ballot_blocks(debate: Debate, entry: Entry) -> list[Block]:
    """Show the live tally and how to vote, with a warning of anything discredited since the ballot."""
    fallen = sorted(debate.fallen_since_ballot) if entry == debate.ballot else []
    warning = [text("⚠️ ", Bold(f"Withdrawn or lost a challenge since: {listed(fallen)}"))] if fallen else []
    return [*warning, *_tally_blocks(debate, entry)]


def _tally_blocks(debate: Debate, entry: Entry) -> list[Block]:
    if entry != debate.ballot or debate.tally is None:
        return [small("The debate went on after this.")]
    if debate.phase not in VOTE_PHASES:
        return [text(Bold("Vote closed: "), phrases.tally_line(debate.tally, phrases.option_labels(debate)))]
    labels = {side.name: shorten(side.option, 60) for side in debate.sides}
    offered = votes.choices(debate, entry.body).items()
    choices = (
        line(f"{emoji} {labels.get(choice, choice)} ", Bold(str(debate.tally.counts[choice])))
        for choice, emoji in offered
    )
    due = phase_due(debate)
    how = (
        [small("React to vote, until ", Moment(due), ".")]
        if due and debate.workspace.traits.has_reactions
        else []
    )
    return [text(Bold("Vote: "), *joined(choices, " · ")), *how]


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
    return f"{evidence} ({debate.evidence[evidence].published or 'undated'})"


def _credentials(ruling: Ruling) -> Sequence[str]:
    """Say how a ruling was made: its confidence, whether it was blind, and whether the orders agreed."""
    facts = []
    if ruling.confidence is not None:
        facts.append(f"{confidence_word(ruling.confidence)} confidence ({ruling.confidence:.2f})")
    orders = "both reading orders" if len(ruling.orders) == 2 else f"all {len(ruling.orders)} reading orders"
    if not ruling.blind:
        facts.append("Ruled by a person, not blind")
    else:
        facts.append(
            f"Judged without names; {'same result' if ruling.winner else 'no one winner'} in {orders}"
        )
    facts += ["by an outside agent"] if any(v.model.startswith(AGENT_PREFIX) for v in ruling.orders) else []
    return [*facts, "argued without evidence"] if ruling.without_evidence else facts


def labelled(notes: Iterable[tuple[str, str]]) -> list[Block]:
    spans = joined(([Bold(f"{label}: "), words] for label, words in notes if words), "\n")
    return [text(*spans)] if spans else []
