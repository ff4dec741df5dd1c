"""Everything that a report shows, as one value."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property

from bot.rules.ids import names_a_record
from bot.rules.judging.rulings import reasons_of
from bot.rules.refusal import Refusal
from bot.rules.reports.facts import Facts, sort_facts
from bot.rules.reports.graph import Node
from bot.rules.reports.history import History, score_history
from bot.rules.reports.weighing import Weighing, weigh
from bot.rules.topic.debate import Debate
from bot.rules.topic.drafts import Reason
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
        """The claims and evidence that the lead depends on, those that cost the leader most first.

        Once a ruling cites anything, only what it cites can be a crux. If it went against the lead, none is.
        """
        weighing, ruling, leader = self.weighing, self.debate.ruling, self.weighing.leader
        if leader is None or (ruling and ruling.winner not in (None, leader)):
            return ()
        if any(reason.claims for reason in self.reasons):
            candidates = self.cited_for(leader)
        else:
            candidates = _claims_and_sources(list(weighing.graph.values()))
        found = []
        for key in candidates:
            after = weighing.without(key)
            if after.leader != leader:
                loss = after.totals[leader] - max(after.totals.values())
                found.append((loss, Crux(key, self.label(key), after.leader)))
        return tuple(crux for _, crux in sorted(found, key=lambda pair: pair[0]))

    @property
    def reasons(self) -> tuple[Reason, ...]:
        return reasons_of(self.debate.ruling)

    def cited_by(self, reason: Reason) -> list[Node]:
        nodes = filter(None, map(self.weighing.node, reason.claims))
        return list({node.id: node for node in nodes}.values())

    def cited_for(self, role: str) -> list[str]:
        """The claims and evidence that the ruling cites for a side, itself or through a reply."""
        moves = [node for reason in self.reasons for node in self.cited_by(reason) if node.role == role]
        moves += [self.weighing.graph[node.target] for node in moves if node.target and not node.is_attack]
        live = [node for node in moves if not self.weighing.is_gone(node.id)]
        return [key for key in _claims_and_sources(live) if key not in self.debate.discredited]

    def label(self, key: str) -> str:
        """The words for an id: a source's title, or a move's title or text."""
        if item := self.debate.evidence.get(key):
            return item.title
        return self.debate.scorable[key].move.label

    @property
    def changed(self) -> list[Node]:
        """The claims whose fate the what-if changes."""
        return [c for c in self.weighing.claims if self.weighing.fate(c.id) is not self.actual.fate(c.id)]


def analyse(debate: Debate, without: Sequence[str] = (), sources: Mapping[str, str] | None = None) -> Report:
    actual = weigh(debate)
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
    """Whether a source's full text may be shown. A discredited one's may not, nor an earlier record's.

    The record may be private.
    """
    return evidence not in debate.discredited and not names_a_record(debate.evidence[evidence].locator)


def _span(ids: list[str]) -> str:
    return ", ".join(ids) if len(ids) <= _NAMED_IN_FULL else f"{ids[0]} to {ids[-1]}"


def _claims_and_sources(nodes: Sequence[Node]) -> list[str]:
    sources = sorted({key for node in nodes for key in node.sources})
    return [*dict.fromkeys(node.id for node in nodes if node.is_claim), *sources]
