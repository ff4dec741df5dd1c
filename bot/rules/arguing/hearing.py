"""Which remarks the sides and the judge hear, and the check of a remark's figures."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from bot.rules.text.figures import figures_in, unsourced_figures
from bot.rules.text.nearest import nearest
from bot.rules.text.passages import relevance, terms
from bot.rules.text.quotes import prepare
from bot.rules.text.sentences import opening, sentences
from bot.rules.topic.debate import Debate
from bot.rules.topic.remarks import Said, positions, remarks
from bot.rules.topic.roles import JUDGE
from storage.vocabulary import RoleKind

HEARD_CHARS = 8_000
"""The room for remarks in a prompt. It is apart from the room for evidence."""

_REMARK_CHARS = 1_200
_LEAST_TERMS = 4
_SENTENCES_CHECKED = 5
_SHARE_OF_REMARK, _SHARE_OF_PASSAGE = 0.7, 0.5
_ROUNDED = re.compile(
    r"(?:\b(?:about|around|roughly|nearly|almost|over|under|approx\w*\.?|than)|~)\s*[$€£]?\d", re.IGNORECASE
)


@dataclass(frozen=True)
class Mismatch:
    """A remark has `figures` where the nearly identical `passage` of the `evidence` has others."""

    figures: tuple[str, ...]
    evidence: str
    passage: str


def says_something(text: str) -> bool:
    """Whether a remark has substance. "+1" or "Redis for me" would only tell the judge how many agree."""
    return len(terms(text)) >= _LEAST_TERMS


def quotable(debate: Debate) -> dict[str, str]:
    """The text of each remark that a side may quote, by id."""
    return {said.id: said.text for said in by_colleagues(debate)}


def heard(debate: Debate, *, for_turn: bool = False, for_judge: bool = False) -> dict[str, str]:
    """The remarks to show a model, by id, in the order in which they were made.

    A turn gets only those from before its round began, so that every side writes from the same ones.
    """
    distinct: dict[tuple[str, ...], Said] = {}
    for said in by_colleagues(debate):
        too_new = for_turn and (said.edited_at or said.entry.at) > debate.course.since
        if not too_new and (not for_judge or (said.entry.judged and says_something(said.text))):
            distinct.setdefault(tuple(terms(said.text)), said)
    candidates = list(distinct.values())
    texts = {said.id: opening(said.text, _REMARK_CHARS)[: 2 * _REMARK_CHARS] for said in candidates}
    if sum(map(len, texts.values())) <= HEARD_CHARS:
        return texts
    room, kept = HEARD_CHARS, set()
    for key in _in_turns(candidates, debate.subject):
        if len(texts[key]) <= room:
            kept.add(key)
            room -= len(texts[key])
    return {key: text for key, text in texts.items() if key in kept}


def backers_words(debate: Debate, option: str) -> dict[str, str]:
    """What the backers of an option said in the conversation that the topic was made from, by remark."""
    earlier = {said.id for said in by_colleagues(debate) if said.earlier}
    backing = (p for p in positions(debate) if p.option == option and p.remark in earlier)
    return {position.remark: position.words for position in backing if says_something(position.words)}


def has_figures(text: str) -> bool:
    return any(map(str.isdigit, text))


def mismatch(text: str, sources: Mapping[str, str]) -> Mismatch | None:
    """Find a sentence that nearly repeats one of the evidence, but with another figure."""
    exact = (said for said in sentences(text) if has_figures(said) and not _ROUNDED.search(said))
    for sentence in islice(exact, _SENTENCES_CHECKED):
        if not (found := nearest(sentence, sources)):
            continue
        key, passage = found
        ours, theirs = _words(sentence), _words(passage)
        shared = len(ours & theirs)
        alike = shared >= max(_LEAST_TERMS, _SHARE_OF_REMARK * len(ours), _SHARE_OF_PASSAGE * len(theirs))
        figures = unsourced_figures(sentence, [passage])
        replaced = figures_in(passage)[1] - figures_in(sentence)[1]
        if alike and figures and replaced and not any(prepare(s).find(sentence) for s in sources.values()):
            return Mismatch(figures, key, passage)
    return None


def by_colleagues(debate: Debate) -> list[Said]:
    """The remarks that count as the team's own.

    A side's are left out, or it could quote itself as a witness. So are the judge's.
    """
    seats = [role for role in debate.roles if role.kind is RoleKind.SIDE or role.name == JUDGE]
    names = {seat.name for seat in seats}
    holders = {seat.holder.key for seat in seats if seat.holder}
    return [
        said
        for said in remarks(debate)
        if said.text and said.entry.role not in names and said.who.key not in holders
    ]


def _in_turns(candidates: list[Said], subject: str) -> list[str]:
    """Everybody's remark that is closest to the subject, then everybody's second closest, and so on."""
    scores = relevance(subject, [said.text for said in candidates])
    ranked = sorted(zip(scores, candidates, strict=True), key=lambda pair: (-pair[0], -pair[1].entry.seq))
    taken: Counter[str] = Counter()
    turn = {}
    for _, said in ranked:
        taken[said.who.key] += 1
        turn[said.id] = taken[said.who.key]
    return sorted(turn, key=turn.__getitem__)


def _words(text: str) -> set[str]:
    return {term for term in terms(text) if not has_figures(term)}
