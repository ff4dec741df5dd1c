"""Everything that a report shows, as one value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from bot.rules.records.record import precedent_number
from bot.rules.refusal import Refusal
from bot.rules.reports.facts import Facts, sort_facts
from bot.rules.reports.graph import Node, argument_graph
from bot.rules.reports.history import History, score_history
from bot.rules.reports.weighing import Weighing
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import Mode
from bot.rules.values import listed, shorten, typed_id

_NAMED_IN_FULL = 4


class Format(StrEnum):
    PNG = auto()
    MD = auto()
    HTML = auto()
    MERMAID = auto()


USUAL_FORMATS = (Format.PNG, Format.HTML)


@dataclass(frozen=True)
class Crux:
    """A claim or a piece of evidence without which `leader` would lead; None if nobody would."""

    id: str
    label: str
    leader: str | None


@dataclass(frozen=True)
class Report:
    """A debate's analysis.

    Attributes:
        without: What a what-if supposes to be wrong.
        weighing: The graph under that supposition.
        actual: The graph as it is.
        sources: The text of the evidence by id, where quotes are to be shown in it.
    """

    debate: Debate
    without: tuple[str, ...]
    weighing: Weighing
    actual: Weighing
    history: History
    facts: Facts
    sources: Mapping[str, str] = field(repr=False)

    @cached_property
    def cruxes(self) -> tuple[Crux, ...]:
        """The claims and evidence that the lead depends on, those that cost the leader most first."""
        return _cruxes(self.debate, self.weighing)

    @property
    def changed(self) -> list[Node]:
        """The claims whose fate the what-if changes."""
        return [c for c in self.weighing.claims if self.weighing.fate(c.id) is not self.actual.fate(c.id)]


def analyse(debate: Debate, without: Sequence[str] = (), sources: Mapping[str, str] | None = None) -> Report:
    sides = [side.name for side in debate.sides]
    actual = Weighing(argument_graph(debate), sides, debate.last_round, debate.discredited)
    weighing = actual.without(*without) if without else actual
    return Report(
        debate=debate,
        without=tuple(without),
        weighing=weighing,
        actual=actual,
        history=score_history(debate),
        facts=sort_facts(debate, weighing),
        sources={key: text for key, text in (sources or {}).items() if _may_show(debate, key)},
    )


def require_claims(debate: Debate) -> None:
    if debate.mode is not Mode.DEBATE:
        message = f"{debate.id} is a {debate.mode}, which has no claims to map."
    elif not debate.claims:
        when = " yet. A report can be made once a round is complete" if debate.is_open else ""
        message = f"{debate.id} has no claims to map{when}."
    else:
        return
    raise Refusal("nothing_to_report", message, hint=f"read {debate.id}")


def supposed_wrong(debate: Debate, typed: str) -> tuple[str, ...]:
    """Parse evidence and claim ids from text such as "e2, C-3", refusing any that the debate lacks."""
    known = {*debate.evidence, *debate.claims}
    found = []
    for word in filter(None, re.split(r"[\s,]+", typed)):
        if (key := typed_id(word)) not in known:
            choices = listed([_span(list(ids)) for ids in (debate.evidence, debate.claims) if ids], "or")
            message = f"{debate.id} has no evidence or claim “{shorten(word, 40)}”. Choose from {choices}."
            raise Refusal("not_found", message, field="without")
        found.append(key)
    return tuple(dict.fromkeys(found))


def _may_show(debate: Debate, evidence: str) -> bool:
    """Whether a source's full text may be shown: not if discredited, or a record, which may be private."""
    return evidence not in debate.discredited and precedent_number(debate.evidence[evidence]) is None


def _span(ids: list[str]) -> str:
    return ", ".join(ids) if len(ids) <= _NAMED_IN_FULL else f"{ids[0]} to {ids[-1]}"


def _cruxes(debate: Debate, weighing: Weighing) -> tuple[Crux, ...]:
    if (leader := weighing.leader) is None:
        return ()
    cited = {key for node in weighing.graph.values() for key in node.sources}
    labels = {claim.id: claim.label for claim in weighing.claims}
    labels |= {key: item.title for key, item in debate.evidence.items() if key in cited}
    found = []
    for key, label in labels.items():
        after = weighing.without(key)
        if after.leader != leader:
            found.append((after.totals[leader] - max(after.totals.values()), Crux(key, label, after.leader)))
    return tuple(crux for _, crux in sorted(found, key=lambda pair: pair[0]))
