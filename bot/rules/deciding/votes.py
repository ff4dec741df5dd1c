"""Ballots, and counting one vote a person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Ruling, Synthesis, Tally, VoteOpened
from bot.rules.values import listed, shorten

ACCEPT, REJECT, ABSTAIN = "accept", "reject", "abstain"
VERDICT_EMOJI = {ACCEPT: "👍", REJECT: "👎", ABSTAIN: "🤷"}
NUMBER_EMOJI = ("1️⃣", "2️⃣", "3️⃣", "4️⃣")

_VARIANTS = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f\u200d♀♂]")
_SYNONYMS = {"yes": ACCEPT, "+1": ACCEPT, "no": REJECT, "-1": REJECT}


@dataclass(frozen=True)
class Cast:
    """A reaction that is in place. It is not `ordered` if Moot found it later instead of seeing it made."""

    person: str
    choice: str
    at: datetime
    change: int
    ordered: bool


def choices(debate: Debate, ballot: object) -> dict[str, str]:
    """The emoji for each choice on a ballot, if it is one."""
    if isinstance(ballot, Synthesis) or (isinstance(ballot, Ruling) and ballot.winner):
        return VERDICT_EMOJI
    if not isinstance(ballot, Ruling | VoteOpened):
        return {}
    numbers = {side.name: emoji for side, emoji in zip(debate.sides, NUMBER_EMOJI, strict=False)}
    return numbers | {ABSTAIN: VERDICT_EMOJI[ABSTAIN]}


def reacted(emoji: str, offered: Mapping[str, str]) -> str | None:
    """The choice that a reaction stands for, whatever its skin tone or gender."""
    plain = _VARIANTS.sub("", emoji)
    return next((choice for choice, mark in offered.items() if _VARIANTS.sub("", mark) == plain), None)


def typed(text: str, debate: Debate, offered: Mapping[str, str]) -> str:
    word, side = text.casefold(), debate.chosen_side(text)
    if choice := (word if word in offered else reacted(text, offered)):
        return choice
    if side:
        winner = debate.ruling.winner if debate.ruling else None
        return side.name if winner is None else ACCEPT if side.name == winner else REJECT
    if ACCEPT in offered and word in _SYNONYMS:
        return _SYNONYMS[word]
    names = [f"{n} ({side.option})" for n, side in enumerate(debate.sides, 1)]
    valid = listed(list(offered) if ACCEPT in offered else [*names, ABSTAIN], "or")
    raise Refusal("bad_value", f"“{shorten(text, 40)}” is not on the ballot. Vote {valid}.", field="choice")


def may_vote(debate: Debate, person: str) -> bool:
    """Anybody who can react in the channel may vote. In a sealed topic, only those who still have a seat."""
    return not debate.sealed or bool(debate.roles_of(Identity(key=person)))


def tally(debate: Debate, casts: Iterable[Cast]) -> Tally | None:
    """The count on the debate's ballot. Once the vote is closed it is fixed, and `casts` are not read."""
    if debate.ballot is None:
        return None
    if closed := debate.vote_result:
        return Tally(counts=closed.tally.counts, verified=closed.reconciled)
    valid = (cast for cast in casts if may_vote(debate, cast.person))
    return count(valid, choices(debate, debate.ballot.body))


def count(casts: Iterable[Cast], offered: Iterable[str]) -> Tally:
    """Count each person's latest reaction. With conflicting ones in an unknown order, they abstain."""
    by_person = defaultdict(list)
    for cast in casts:
        by_person[cast.person].append(cast)
    counts = dict.fromkeys(offered, 0)
    for own in by_person.values():
        latest = max(own, key=lambda cast: (cast.at, cast.change))
        unclear = not latest.ordered and any(cast.choice != latest.choice for cast in own)
        counts[ABSTAIN if unclear else latest.choice] += 1
    return Tally(counts=counts)


def caveat(tally: Tally) -> str:
    """What must follow the counts wherever they are shown."""
    return " (could not be verified)" if tally.verified is False else ""


def leader(tally: Tally) -> str | None:
    """The choice with more votes than any other, abstentions aside."""
    votes = {choice: n for choice, n in tally.counts.items() if choice != ABSTAIN}
    best = [choice for choice, n in votes.items() if n and n == max(votes.values())]
    return best[0] if len(best) == 1 else None


def passed(tally: Tally) -> bool:
    return leader(tally) not in (None, REJECT)


def decides_alone(tally: Tally, quorum: int) -> bool:
    """Whether a workspace's quorum is met, and more than half of those who took a side agree."""
    choice, turnout = leader(tally), sum(tally.counts.values())
    if not (quorum and choice and passed(tally) and turnout >= quorum):
        return False
    return 2 * tally.counts[choice] > turnout - tally.counts[ABSTAIN]
