"""A debate as a Dialectic folder."""

import re
from collections import defaultdict
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from adapters.formats.dialectic.reading import PARTS, ROLES, SOURCE
from adapters.formats.files import as_json
from adapters.formats.markdown import escape, line, slug
from bot.cards import report_phrases
from bot.cards.thread.names import Names
from bot.rules.reports.weighing import Fate, weigh
from bot.rules.topic.debate import Debate, Played
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.topic.transcript import SCORE_UNIT, Redirect, Review
from bot.rules.values import counted

_SIDES = {role: side for side, role in ROLES.items()}
_NAMES = {"pro": "proposition", "con": "opposition"}
_AIMS = ((MoveKind.ATTACK, "attacks", "Attacking"), (MoveKind.DEFENCE, "defends", "Defending"))
_TERMS = re.compile(r"(?:^|\n\n)(Definitions|Scope):\n")


def obstacle(debate: Debate) -> str:
    """Why the debate does not fit the format. Empty if it does."""
    if [side.name for side in debate.sides] != list(_SIDES):
        return "Dialectic has exactly two sides"
    return "" if debate.claims else "it has no arguments yet"


def folder(debate: Debate) -> dict[str, str | bytes]:
    from adapters.formats import report  # Its drawing libraries are slow to import.

    writing = _Writing(debate)
    files: dict[str, str | bytes] = {
        "debate.md": writing.motion(),
        "scores.json": as_json(writing.scores()),
        "README.md": "\n\n".join(writing.summary()) + "\n",
        "argument-graph.mmd": report.mermaid(debate),
        "argument-graph.png": report.picture(debate),
        **{f"arguments/{writing.ids[key]}.md": writing.argument(key) for key in debate.claims},
    }
    return {f"{writing.name}/{path}": content for path, content in files.items()}


class _Writing:
    """Dialectic has only arguments, so each attack or defence joins one of its side's, with its score."""

    def __init__(self, debate: Debate) -> None:
        self.debate = debate
        self.name = "-".join(filter(None, (debate.id.lower(), slug(debate.question))))
        self.ids = dict(self._ids())
        self.hosts = {key: host for key, played in debate.scorable.items() if (host := self._host(played))}

    def motion(self) -> str:
        debate = self.debate
        totals = {
            name: {
                "total": debate.totals[role] / SCORE_UNIT,
                "count": sum(claim.role == role for claim in debate.claims.values()),
            }
            for role, name in _NAMES.items()
        }
        head = {
            "debate_id": self.name,
            "current_exchange": debate.last_round,
            "current_phase": "awaiting_arguments" if debate.reviewed else "awaiting_judgment",
            "cumulative_scores": totals,
            "options": {name: debate.role(role).option for role, name in _NAMES.items()},
        }
        terms = next(
            (_TERMS.split(note.text) for _, note in debate.said(Redirect) if _TERMS.match(note.text)), []
        )
        sides = "\n".join(
            f"- **{name.title()}**: {line(debate.role(role).option)}" for role, name in _NAMES.items()
        )
        sections = [
            f"## {name}\n\n{escape(text)}" for name, text in zip(terms[1::2], terms[2::2], strict=True)
        ]
        parts = ["# Motion", line(debate.question), *(sections or [f"## Definitions\n\n{sides}"])]
        return as_json(head) + "\n" + "\n\n".join(parts) + "\n"

    def argument(self, key: str) -> str:
        claim = self.debate.claims[key]
        move = claim.move
        head: dict[str, Any] = {
            "id": self.ids[key],
            "side": _SIDES[claim.role],
            "exchange": claim.round - 1,
            "title": move.title,
            "claim": move.text,
        }
        parts = ["## Claim", escape(move.text), "## Grounds"]
        parts += [self._ground(number, ground) for number, ground in enumerate(move.grounds, 1)]
        parts += [f"## {part.title()}\n\n{escape(text)}" for part in PARTS if (text := getattr(move, part))]
        for kind, heading, verb in _AIMS:
            aims = list(self._aims(key, kind))
            head[heading] = [{"target_id": self.ids[aim.target], "type": aim.how} for aim in aims]
            parts += [f"## {heading.title()}"] * bool(aims)
            parts += [
                f"### {verb} {self.ids[a.target]}\n\n**Type:** {line(a.how)}\n\n{escape(a.text)}"
                for a in aims
            ]
        return as_json(head) + "\n" + "\n\n".join(parts) + "\n"

    def scores(self) -> dict[str, Any]:
        histories: dict[str, list[dict[str, Any]]] = defaultdict(list)
        totals: dict[str, int] = defaultdict(int)
        for entry, review in self.debate.said(Review):
            changes = defaultdict(list)
            for score in review.scores:
                changes[self.hosts.get(score.id, "")].append(score)
            cause = next(
                (key for key, claim in self.debate.claims.items() if claim.round == review.round), None
            )
            for key in filter(None, changes):
                before, change = totals[key], sum(score.change for score in changes[key])
                totals[key] += change
                step: dict[str, Any] = {
                    "score": totals[key] / SCORE_UNIT,
                    "reasoning": " ".join(filter(None, (score.comment for score in changes[key]))),
                    "scored_at": entry.at.isoformat(),
                }
                if histories[key]:
                    step |= {"previous_score": before / SCORE_UNIT, "diff": change / SCORE_UNIT}
                    step["triggered_by"] = self.ids[cause or key]
                histories[key].append(step)
        return {
            self.ids[key]: {"current_score": totals[key] / SCORE_UNIT, "history": history}
            for key, history in histories.items()
        }

    def summary(self) -> Iterator[str]:
        debate, prose = self.debate, Names.of_all(self.debate).spelled_out
        yield from (f"# {line(debate.question)}", "## The Question")
        yield "\n".join(
            f"- {name.title()}: {line(debate.role(role).option)}" for role, name in _NAMES.items()
        )
        yield "## The Clash"
        weighing = weigh(debate)
        for side in debate.sides:
            own = [c for c in weighing.claims if c.role == side.name and weighing.fate(c.id) is not Fate.FELL]
            if best := max(own, key=lambda claim: weighing.strengths[claim.id], default=None):
                which = f"{self.ids[best.id]}, {weighing.fate(best.id)}"
                yield f"Best for “{line(side.option)}” ({which}): {line(best.move.text)}"
        yield "## Turning Points"
        yield from (
            f"Exchange {review.round - 1}: {line(prose(review.text))}" for _, review in debate.said(Review)
        )
        yield "## The Verdict"
        if (ruling := debate.ruling) is None:
            yield f"There is no ruling after {counted(debate.last_round, 'exchange')}."
        else:
            options = debate.options
            reasons = report_phrases.left_open(ruling, options) or [reason.text for reason in ruling.reasons]
            yield from map(line, (report_phrases.result(ruling, options), *map(prose, reasons)))
        if debate.resolution:
            yield f"Outcome: {line(debate.resolution.text)}"

    def _ids(self) -> Iterator[tuple[str, str]]:
        turns = defaultdict(list)
        for key, claim in self.debate.claims.items():
            turns[claim.role, claim.round].append(key)
        for (role, number), keys in turns.items():
            for position, key in enumerate(keys):
                letter = "z" * (position // 26) + ascii_lowercase[position % 26]
                yield key, f"{_SIDES[role]}_{number - 1:03}{letter if keys[1:] or number == 1 else ''}"

    def _host(self, played: Played) -> str | None:
        """The argument that made a move, or else its side's latest."""
        claims = self.debate.claims
        if own := next((key for key in (played.move.id, played.move.by) if key in claims), None):
            return own
        ours = [key for key, claim in claims.items() if claim.role == played.role]
        return next(
            (key for key in reversed(ours) if claims[key].round <= played.round), ours[0] if ours else None
        )

    def _aims(self, host: str, kind: MoveKind) -> Iterator[Move]:
        moves = (played.move for key, played in self.debate.scorable.items() if self.hosts.get(key) == host)
        return (move for move in moves if move.kind is kind and move.target in self.ids)

    def _ground(self, number: int, ground: Ground) -> str:
        relevance, _, source = ground.relevance.partition(SOURCE)
        if item := self.debate.evidence.get(ground.evidence):
            source = item.title if item.locator in item.title else f"{item.title} ({item.locator})"
        elif ground.from_remark:
            source = "A colleague's remark"
        quote = "\n".join(f"> {each}".rstrip() for each in escape(ground.quote).split("\n"))
        return f"### {number}. {line(source or 'No source')}\n\n{quote}\n\n**Relevance:** {escape(relevance)}"
