"""What a record says, part by part. Its card, the log's page and the CSV all show these parts.

To show something new, write a function that returns `Said` and add it to `SECTIONS` or `FACTS`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from bot.cards import phrases, report_phrases
from bot.cards.actions import action_line
from bot.cards.blocks import Block, Bold, Link, Look, Moment, Span, Text, joined, named, small
from bot.cards.sign_off_lines import sign_off_lines
from bot.cards.thread.moves import move_in_full
from bot.cards.thread.names import Names
from bot.cards.thread.positions import cited_blocks, position_blocks
from bot.cards.thread.rulings import cited_claims, ruling_blocks
from bot.results.records import Node, RecordShown
from bot.rules.records.outcomes import Hindsight, Sign, watchlist
from bot.rules.records.record import NOT_IN_FORCE, Record
from bot.rules.records.summary import Summary, stated_reason, summary
from bot.rules.text.sentences import asking, opening
from bot.rules.values import counted, shorten

Line = Sequence[Span]

SUPERSEDED_BY = "Superseded by"

_BRIEF_LINES, _BRIEF_NAMES, _BRIEF_CHARS = 3, 6, 300
_BRIEF_ACTIONS = 5
_SIGNS = {
    Sign.REVERSAL: "Reverse if",
    Sign.CONDITION: "Only if",
    Sign.TRIGGER: "When",
    Sign.FALSIFIER: "Wrong if",
}


@dataclass(frozen=True)
class Said:
    """One part of a record.

    Attributes:
        lines: All of it, as a list of points.
        brief: What the short card shows of it. Most parts have nothing there.
        blocks: For a part that is more than a list: what follows `lines`.
        in_document: `lines` are passages of the imported document, with its markup.
    """

    lines: Sequence[Line] = ()
    brief: Sequence[Line] = ()
    blocks: Sequence[Block] = ()
    in_document: bool = False

    @property
    def has_heading(self) -> bool:
        """Whether its blocks begin with a heading, which stands in for the part's title."""
        return any(isinstance(block, Text) and block.look is Look.HEADING for block in self.blocks[:1])

    def __bool__(self) -> bool:
        return bool(self.lines or self.brief or self.blocks)


class Told:
    """A record with its parts. Those that it does not have are left out."""

    def __init__(self, shown: RecordShown) -> None:
        self.shown, self.record = shown, shown.record
        self.names = Names.of_record(shown.record)

    @cached_property
    def summary(self) -> Summary:
        return summary(self.record)

    @cached_property
    def sections(self) -> dict[str, Said]:
        return {title: said for title, tell in SECTIONS.items() if (said := tell(self))}

    @cached_property
    def facts(self) -> dict[str, Line]:
        return {title: line for title, tell in FACTS.items() if (line := tell(self))}

    @property
    def brief_facts(self) -> dict[str, Line]:
        """Those for the short card, which leaves out a vote that nobody took part in."""
        voted = self.record.vote and any(self.record.vote.counts.values())
        wanted = ["Vote"] * bool(voted) + ["Debate", "Made in", "Imported from"]
        return {title: line for title, line in self.facts.items() if title in wanted}

    @property
    def day(self) -> str:
        return self.record.decided_at.date().isoformat() if self.record.decided_at else ""

    @property
    def in_force(self) -> bool:
        return self.shown.status not in NOT_IN_FORCE

    @property
    def byline(self) -> Line:
        """Who decided and when. An imported file may say neither."""
        record, status = self.record, self.record.decision.status
        if record.logged_at:
            return ("Decided on ", self.day, " · recorded by ", named(record.decision.by))
        if record.origin:  # Its status may have changed since its date, so the two stay apart.
            by: Line = ("by ", named(record.decision.by)) if record.decision.by else ()
            return joined(
                filter(None, [[self.shown.status.capitalize()], by, [self.day or "undated"]]), " · "
            )
        who = named(record.decision.by) if record.decision.by else "the vote"
        when = Moment(record.decided_at) if record.decided_at else "date unknown"
        return (f"{status.capitalize()} by ", who, ", ", when)

    def option(self, role: str) -> str:
        return self.record.options.get(role, role)

    def points(self, texts: Iterable[str]) -> list[Line]:
        """A line for each text, once, with the ids of moves spelled out."""
        return [[self.names.spelled_out(text)] for text in dict.fromkeys(texts) if text]


def plain(spans: Line) -> str:
    def words(span: Span) -> str:
        if isinstance(span, str):
            return span
        if isinstance(span, Moment):
            return span.at.date().isoformat()
        return span.text if hasattr(span, "text") else span.who.called

    return "".join(map(words, spans))


def watch_lines(record: Record, *, but: Sign | None = None) -> list[Line]:
    """The watchlist: a line for each of the ruling's signs, and one for each claim's."""
    names, lines = Names.of_record(record), list[Line]()
    watched = (watch for watch in watchlist(record) if watch.kind is not but)
    for claim, signs in groupby(watched, lambda watch: watch.claim):
        told = [f"{_SIGNS[watch.kind]}: {names.spelled_out(watch.text)}" for watch in signs]
        if claim:
            move = names.moves[claim]
            lines.append(
                [Bold(f"{claim} {move.title or opening(move.text)}"), *(f" · {sign}" for sign in told)]
            )
        else:
            lines += [[sign] for sign in told]
    return lines


def review_lines(reviews: Sequence[Hindsight]) -> list[Line]:
    """The latest first."""
    return [
        [Bold(r.outcome.capitalize()), ", said ", named(r.by), f" on {r.at.date()}", r.note and f": {r.note}"]
        for r in reversed(reviews)
    ]


def first(lines: Sequence[Line], most: int = _BRIEF_LINES) -> Sequence[Line]:
    rest = len(lines) - most
    return [*lines[:most], [f"and {rest:,} more"]] if rest > 1 else lines


def _passage(told: Told, text: str, brief: str = "") -> Said:
    return Said([[text]] if text else [], [[brief]] if brief else [], in_document=bool(told.record.origin))


def _links(nodes: Iterable[Node]) -> Said:
    def line(node: Node) -> Line:
        notes = ", ".join(filter(None, [node.status, f"through {node.via}" if node.depth > 1 else ""]))
        aside = f" ({notes})" if notes else ""
        if node.id:
            return [Bold(node.id), f" {asking(node.title, phrases.TITLE_CHARS)}{aside}"]
        return [node.title + aside]

    return Said([line(node) for node in nodes])


def _superseded_by(told: Told) -> Said:
    said = _links(told.shown.superseded_by.nodes)
    return replace(said, brief=first(said.lines))


def _decision(told: Told) -> Said:
    return _passage(told, told.record.decision.text, told.summary.decision)


def _conditions(told: Told) -> Said:
    ruling = told.record.followed_ruling
    lines = told.points(ruling.conditions if ruling else ())
    return Said(lines, first(lines))


def _why(told: Told) -> Said:
    """The decider's reason, and the judge's only if the decision followed the ruling."""
    record, ruling = told.record, told.record.followed_ruling
    brief = told.points(told.summary.reasons)
    stated = stated_reason(record)
    lines: list[Line] = [[stated]] if stated else []
    if ruling:
        lines += [[told.names.spelled_out(r.text) + cited_claims(r, told.names)] for r in ruling.reasons]
    return Said(lines or brief, brief, in_document=bool(record.origin))


def _against(told: Told) -> Said:
    record, brief = told.record, told.points(told.summary.against)
    ruling = record.followed_ruling
    lines = told.points([ruling.dissent]) if ruling else []
    lines += told.points(f"Dissent for {told.option(said.role)}: {said.text}" for said in record.dissents)
    return Said(lines or brief, brief)


def _context(told: Told) -> Said:
    """A document that gives no reason often has one in its context."""
    return _passage(told, told.record.context, "" if told.summary.reasons else told.summary.background)


def _consequences(told: Told) -> Said:
    """A document that lists nothing against its decision often has the price among its consequences."""
    return _passage(told, told.record.consequences, "" if told.summary.against else told.summary.consequences)


def _options(told: Told) -> Said:
    chosen = told.record.decision.option
    options = told.record.options.items()
    return Said([] if chosen else [[option] for _, option in options])


def _rejected(told: Told) -> Said:
    chosen = told.record.decision.option
    others = [option for role, option in told.record.options.items() if chosen and role != chosen]
    brief = [[shorten(" · ".join(others), _BRIEF_CHARS)]] if others else []
    return Said([[option] for option in others], brief)


def _positions(told: Told) -> Said:
    """The brief only counts a model's readings: a name may be shown only with the words that it rests on."""
    positions, options = told.record.positions, told.record.options.values()
    brief: list[Line] = []
    for option in options:
        people: list[Line] = [[named(p.who)] for p in positions if p.option == option and not p.read]
        people = list(first(people, _BRIEF_NAMES))
        if read := sum(p.option == option and p.read for p in positions):
            people.append([f"{read:,}{' more' if people else ''} as Moot reads it"])
        brief += [[f"For “{option}”: ", *joined(people, ", ")]] if people else []
    return Said(brief=brief, blocks=position_blocks(positions, dict.fromkeys(options, ""), full=True))


def _sign_off(told: Told) -> Said:
    said = sign_off_lines(told.record.sign_off)
    brief: list[Line] = [[f"{label}: {_in_brief(words)}"] for label, words in said]
    return Said([[Bold(f"{label}: "), words] for label, words in said], first(brief))


def _in_brief(words: str) -> str:
    """The first sentences, with a mark if there are more."""
    whole = " ".join(words.split())
    kept = shorten(opening(whole, _BRIEF_CHARS), 2 * _BRIEF_CHARS)
    return kept if kept == whole or kept.endswith("…") else f"{kept} …"


def _ruling(told: Told) -> Said:
    """The ruling, without what Only if, Why, Against and the watchlist have already said."""
    record, ruling = told.record, told.record.ruling
    if ruling is None:
        return Said()
    brief = [[report_phrases.result(ruling, record.options)]]
    elsewhere: dict[str, object] = {"conditions": (), "reversal": ""}
    if record.followed_ruling:
        orders = tuple(verdict.model_copy(update={"reasons": ()}) for verdict in ruling.orders)
        elsewhere |= {"reasons": (), "dissent": "", "orders": orders}
    rest = ruling.model_copy(update=elsewhere)
    names = replace(told.names, remarks={})  # Remarks have a part of their own.
    return Said(brief=brief, blocks=ruling_blocks(rest, record.options, names, full=True))


def _synthesis(told: Told) -> Said:
    agreed = told.record.synthesis
    return Said([[f"({agreed.grade}) {agreed.text}"]] if agreed else [])


def _claims(told: Told) -> Said:
    """The claims that the ruling cites, the chosen option's first."""
    record, blocks = told.record, list[Block]()
    cited = {key for reason in record.ruling.reasons for key in reason.claims} if record.ruling else set()
    standings = {standing.claim: standing for standing in record.standings}
    chosen = {key for key, standing in standings.items() if standing.role == record.decision.option}
    for claim in sorted((c for c in record.claims if c.id in cited), key=lambda c: c.id not in chosen):
        # The watchlist and To verify have these.
        bare = claim.model_copy(update={"trigger": "", "falsifier": "", "assumptions": ()})
        blocks += move_in_full(bare, told.names)
        if standing := standings.get(claim.id):
            blocks.append(small(f"Argued for {told.option(standing.role)} · {standing.fate}"))
    return Said(blocks=blocks)


def _watchlist(told: Told) -> Said:
    """A followed ruling's conditions have a part of their own."""
    return Said(watch_lines(told.record, but=Sign.CONDITION if told.record.followed_ruling else None))


def _to_verify(told: Told) -> Said:
    return Said(told.points(each for claim in told.record.claims_kept for each in claim.assumptions))


def _deferred(told: Told) -> Said:
    return Said([[f"To {told.option(said.role)}: {said.text}"] for said in told.record.deferred])


def _actions(told: Told) -> Said:
    actions = sorted(told.record.actions, key=lambda action: not action.is_open)
    lines = [action_line(action) for action in actions]
    return Said(lines, first(lines, _BRIEF_ACTIONS))


def _reviews(told: Told) -> Said:
    reviews = told.shown.reviews
    latest = [replace(review, note=_in_brief(review.note)) for review in reviews[-1:]]
    return Said(review_lines(reviews), review_lines(latest))


SECTIONS: Mapping[str, Callable[[Told], Said]] = {
    SUPERSEDED_BY: _superseded_by,
    "Decision": _decision,
    "Only if": _conditions,
    "Why": _why,
    "Context": _context,
    "Against": _against,
    "Instead of": _rejected,
    "Approvals and objections": _sign_off,
    "Who stood where": _positions,
    "Actions": _actions,
    "Reviews": _reviews,
    "Consequences": _consequences,
    "Options": _options,
    "Synthesis": _synthesis,
    "Ruling": _ruling,
    "Claims that the ruling cites": _claims,
    "Remarks": lambda told: Said(blocks=cited_blocks(told.record.remarks, full=True)),
    "Watchlist": _watchlist,
    "To verify": _to_verify,
    "Deferred questions": _deferred,
    "Evidence": lambda told: Said([[f"{item.id} {item.title}"] for item in told.record.evidence]),
    "Supersedes": lambda told: _links(told.shown.supersedes.nodes),
    "Rests on": lambda told: _links(node for node in told.shown.rests_on.nodes if node.id),
    "What rests on it": lambda told: _links(told.shown.supports.nodes),
}


def _vote(told: Told) -> Line:
    record = told.record
    if not record.topic:
        return ()
    labels = {role: f"{option}:" for role, option in record.options.items()}
    return [phrases.tally_line(record.vote, labels) if record.vote else "none held"]


def _debate(told: Told) -> Line:
    record = told.record
    if not record.topic:
        return ()
    rounds = f", {counted(record.rounds, 'round')}" if record.rounds else ""
    return [Link(record.topic, record.link) if record.link else record.topic, rounds]


def _conversation(told: Told) -> Line:
    record = told.record
    return [Link("a conversation", record.link)] if record.link and not record.topic else ()


def _participants(told: Told) -> Line:
    people = joined(([f"{told.option(p.role)}: ", named(p.who)] for p in told.record.participants), " · ")
    return [*people, ". The conductor argued a side."] if told.record.conductor_argued else people


def _if_any(words: object) -> Line:
    return [str(words)] if words else ()


FACTS: Mapping[str, Callable[[Told], Line]] = {
    "Vote": _vote,
    "Debate": _debate,
    "Made in": _conversation,
    "Participants": _participants,
    "Models and cost": lambda told: _if_any(phrases.spend_line(told.record.spend)),
    "Review on": lambda told: _if_any(told.shown.review_on),
    "Imported from": lambda told: _if_any(told.record.origin and told.record.origin.name),
}
