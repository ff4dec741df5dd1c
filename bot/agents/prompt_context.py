"""The evidence and the transcript as a large model is shown them: one line of JSON each.

Inside a JSON string, no text can start a line of its own or set a field such as `checked`.
"""

import json
from collections.abc import Iterator, Mapping, Sequence

from bot.rules.arguing.hearing import by_colleagues, heard
from bot.rules.arguing.source_age import out_of_date
from bot.rules.arguing.turns import Sources
from bot.rules.text.excerpts import choose
from bot.rules.topic.debate import Debate
from bot.rules.topic.moves import Ground, Move, MoveKind
from bot.rules.topic.transcript import (
    SCORE_UNIT,
    Answer,
    Challenge,
    ChallengeDecided,
    Entry,
    Post,
    Question,
    Redirect,
    Review,
    Ruling,
    Snapshot,
    SourceLapsed,
    Turn,
)

# JSON allows these raw, but they read as line ends.
_LINE_ENDS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def one_line(serialised: str) -> str:
    return serialised.translate(_LINE_ENDS)


def exhibit(label: str, value: object) -> str:
    return one_line(json.dumps({label: value}, ensure_ascii=False))


def evidence(query: str, sources: Sources, budget: int, about: Mapping[str, Mapping[str, object]]) -> str:
    """`about` has, by id, what is said of a source besides its text."""
    items = [
        {"id": e.evidence, **about.get(e.evidence, {}), "whole": e.whole, "passages": e.passages}
        for e in choose(query, sources, budget)
    ]
    return exhibit("evidence", items)


def particulars(debate: Debate) -> dict[str, dict[str, object]]:
    """Each source's title, tier and date, and why it is out of date if it is."""
    about = {}
    for key, item in debate.evidence.items():
        about[key] = item.model_dump(mode="json", include={"title", "tier", "published"}, exclude_none=True)
        if why := out_of_date(item, debate):
            about[key]["out_of_date"] = why
    return about


def query(debate: Debate) -> str:
    """Passages are chosen for all the options at once, so every side and round gets the same ones."""
    return " ".join((debate.neutral_question, *(side.option for side in debate.sides)))


def shares_shown(debate: Debate, sources: Sources, budget: int) -> dict[str, float]:
    """For each source that is cut short, how much of it `evidence` shows."""
    cut = (excerpt for excerpt in choose(query(debate), sources, budget) if not excerpt.whole)
    return {e.evidence: sum(map(len, e.passages)) / len(sources[e.evidence]) for e in cut}


def transcript(debate: Debate) -> Iterator[str]:
    """What was said, without names. A line changes only with a new snapshot, so earlier ones stay cached."""
    start = max((entry.seq for entry, _ in debate.said(Snapshot)), default=0)
    apart = {said.entry.seq for said in by_colleagues(debate)}  # These have a line of their own.
    for entry in (entry for entry in debate.entries if entry.seq not in apart):
        if line := _line(entry) if entry.seq >= start else _line_despite_snapshot(entry, debate):
            yield line


def colleagues(debate: Debate, *, for_turn: bool) -> list[str]:
    """The line of remarks, if there are any."""
    said = [{"id": key, "a_colleague_says": text} for key, text in heard(debate, for_turn=for_turn).items()]
    return [exhibit("remarks", said)] if said else []


def _line_despite_snapshot(entry: Entry, debate: Debate) -> str | None:
    """A summary cannot stand in for claims that may be attacked, or for what the next turn replies to."""
    match entry.body:
        case Turn() as turn if entry.judged and turn.round < debate.last_round:
            claims = [move for move in turn.moves if move.kind is MoveKind.ARGUMENT]
            return _turn(entry.role, turn, claims) if claims else None
        case Turn() | Redirect():
            return _line(entry)
        case Review() as review if review is debate.latest(Review):
            return _line(entry)
    return None


def _line(entry: Entry) -> str | None:
    match entry.body:
        case Turn() as turn if entry.judged:
            return _turn(entry.role, turn, turn.moves)
        case Review() as review:
            parts = {
                "round",
                "text",
                "contention",
                "convergence",
                "flags",
                "conflicts",
                "points",
                "hints",
                "proposal",
            }
            return exhibit("review", review.model_dump(include=parts, exclude_defaults=True))
        case Ruling() as ruling:
            parts = {"outcome", "winner", "reasons", "dissent", "missing_facts"}
            return exhibit("ruling", ruling.model_dump(include=parts, exclude_defaults=True))
        case Question() as question:
            return exhibit("question", {"id": question.id, "to": question.to, "text": question.text})
        case Answer() as answer:
            said = {"question": answer.question, "text": answer.text, "grounds": _grounds(answer.grounds)}
            return exhibit("answer", {"role": entry.role, **said})
        case Challenge() | ChallengeDecided() | SourceLapsed() as event:
            return exhibit(event.kind, event.model_dump(exclude={"kind"}))
        case Post() | Redirect() | Snapshot() as note if note.text:
            return exhibit(note.kind, {"role": entry.role, "text": note.text})
    return None


def standing(debate: Debate) -> dict[str, object]:
    """Each claim's status and score now."""
    return {
        key: {"status": debate.status(key), "score": debate.scores.get(key, 0) / SCORE_UNIT}
        for key in debate.claims
    }


def _turn(role: str, turn: Turn, moves: Sequence[Move]) -> str:
    shown = [move.model_dump(exclude_defaults=True) | {"grounds": _grounds(move.grounds)} for move in moves]
    return exhibit("turn", {"role": role, "round": turn.round, "phase": turn.phase, "moves": shown})


def _grounds(grounds: Sequence[Ground]) -> list[dict[str, object]]:
    return [ground.model_dump(include={"evidence", "quote", "checked"}) for ground in grounds]
