"""What is on a debate's ballot, and counting one vote a person. The kinds of ballot are in `ballots/`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from bot.rules.deciding.ballots import KINDS
from bot.rules.deciding.ballots.single import ABSTAIN, BallotKind, Cast, Names
from bot.rules.identity import Identity
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.topic.roles import NUMBER_EMOJI
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import Ruling, Synthesis, VoteOpened
from bot.rules.values import counted, listed, shorten

ACCEPT, REJECT = "accept", "reject"
VERDICT_EMOJI = {ACCEPT: "👍", REJECT: "👎", ABSTAIN: "🤷"}
SECRET = ""
"""What stands for a secret vote in `Debate.votes`."""

_VARIANTS = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f\u200d♀♂]")
_SYNONYMS = dict.fromkeys((ACCEPT, "yes", "+1", "approve"), ACCEPT)
_SYNONYMS |= dict.fromkeys((REJECT, "no", "-1", "object"), REJECT)


def kind_of(debate: Debate) -> BallotKind:
    return KINDS[debate.plan.ballot]


def choices(debate: Debate, ballot: object) -> dict[str, str]:
    """The emoji for each choice on a ballot, if it is one."""
    if isinstance(ballot, Synthesis) or (isinstance(ballot, Ruling) and ballot.winner):
        return VERDICT_EMOJI
    if not isinstance(ballot, Ruling | VoteOpened):
        return {}
    numbers = {side.name: emoji for side, emoji in zip(debate.sides, NUMBER_EMOJI, strict=False)}
    return numbers | {ABSTAIN: VERDICT_EMOJI[ABSTAIN]}


def offered(debate: Debate) -> dict[str, str]:
    """The `choices` on the debate's present ballot."""
    return choices(debate, debate.ballot and debate.ballot.body)


def reactions(debate: Debate) -> dict[str, str]:
    """The choices that a reaction can stand for. A secret vote has none, since all can see who reacts."""
    return offered(debate) if kind_of(debate).by_reaction and not debate.plan.secret else {}


def names(options: Names) -> dict[str, str]:
    """What each choice is called, given the options by role."""
    return {choice: choice for choice in VERDICT_EMOJI} | dict(options)


def told(debate: Debate, vote: str) -> str:
    """One person's vote, in words."""
    return kind_of(debate).told(vote, names(debate.options))


def reacted(emoji: str, offered: Mapping[str, str]) -> str | None:
    """The choice that a reaction stands for, whatever its skin tone or gender."""
    plain = _VARIANTS.sub("", emoji)
    return next((choice for choice, mark in offered.items() if _VARIANTS.sub("", mark) == plain), None)


def verdict(text: str) -> str | None:
    """Accept or reject, if the text is a word or an emoji for one of them."""
    choice = _SYNONYMS.get(text.casefold()) or reacted(text, VERDICT_EMOJI)
    return None if choice == ABSTAIN else choice


def typed(text: str, debate: Debate, offered: Mapping[str, str]) -> str:
    """The vote that `text` stands for, as it is stored."""

    def pick(words: str) -> str:
        side, marked = debate.chosen_side(words), reacted(words, offered)
        if side and ACCEPT in offered:
            return ACCEPT if debate.ruling and side.name == debate.ruling.winner else REJECT
        choice = side.name if side else marked or (verdict(words) if ACCEPT in offered else None)
        if choice and choice != ABSTAIN:
            return choice
        options = [f"{n} ({shorten(side.option, 40)})" for n, side in enumerate(debate.sides, 1)]
        valid = listed(list(offered) if ACCEPT in offered else [*options, ABSTAIN], "or")
        message = f"“{shorten(words, 40)}” is not on the ballot. Vote {valid}.{kind_of(debate).how_to_type}"
        raise Refusal("bad_value", message, field="choice")

    if text.casefold() in offered:  # Buttons send the choice's own name.
        debate.chosen_side(text)  # This refuses a name that is also another option's text.
        return text.casefold()
    return ABSTAIN if reacted(text, offered) == ABSTAIN else kind_of(debate).read(text, pick)


def may_vote(debate: Debate, person: str) -> bool:
    """Anybody who can react in the channel may vote. In a sealed topic, only those who still have a seat."""
    return not debate.sealed or bool(debate.roles_of(Identity(key=person)))


def standing(kind: BallotKind, casts: Iterable[Cast]) -> dict[str, str]:
    """Each person's one vote."""
    by_person = defaultdict(list)
    for cast in sorted(casts, key=lambda cast: (cast.at, cast.change)):
        by_person[cast.person].append(cast)
    return {person: kind.standing(own) for person, own in by_person.items()}


def count(debate: Debate, casts: Iterable[Cast]) -> Tally:
    """The full count, even of a secret vote. Only closing the vote may show it."""
    cast = standing(kind_of(debate), (cast for cast in casts if may_vote(debate, cast.person)))
    return kind_of(debate).count(cast.values(), offered(debate))


def shown(debate: Debate, casts: Iterable[Cast]) -> tuple[Tally, dict[str, str]]:
    """The tally and each person's vote, as far as they may be known. A closed vote's tally is fixed."""
    kind, valid = kind_of(debate), [cast for cast in casts if may_vote(debate, cast.person)]
    known = {cast.person: SECRET for cast in valid if cast.secret}
    known |= standing(kind, (cast for cast in valid if not cast.secret))
    if closed := debate.vote_result:
        return closed.tally.model_copy(update={"verified": closed.reconciled}), known
    if debate.plan.secret:
        return Tally(counts={}, kind=kind.name, voters=len(known), hidden=True), known
    return kind.count(known.values(), offered(debate)), known


def places(tally: Tally) -> list[list[str]]:
    """The choices from first to last, with ties sharing a place. Empty until somebody has taken a side."""
    if tally.hidden or tally.turnout == tally.counts.get(ABSTAIN, 0):
        return []
    return KINDS[tally.kind].places(tally)


def leaders(tally: Tally) -> list[str]:
    return next(iter(places(tally)), [])


def leader(tally: Tally) -> str | None:
    """The choice that is ahead of every other, abstentions aside."""
    best = leaders(tally)
    return best[0] if len(best) == 1 else None


def winner(tally: Tally, ruling: Ruling | None) -> str | None:
    """The role of the option that the vote is for. Accepting a ruling is a vote for its winner."""
    choice = leader(tally)
    if choice in VERDICT_EMOJI:
        return ruling.winner if ruling and choice == ACCEPT else None
    return choice


def passed(tally: Tally) -> bool:
    return leader(tally) not in (None, REJECT)


def decides_alone(tally: Tally, quorum: int) -> bool:
    """Whether a workspace's quorum is met, and more than half of those who took a side agree."""
    choice = leader(tally)
    if not (quorum and choice and passed(tally) and tally.turnout >= quorum):
        return False
    return 2 * KINDS[tally.kind].backing(tally, choice) > tally.turnout - tally.counts[ABSTAIN]


def summary(tally: Tally, labels: Names, separator: str) -> str:
    """The tally on one line, as every card and export gives it."""
    if tally.hidden:
        return f"secret, {counted(tally.turnout, 'vote')} cast"
    results = (f"{labels[choice]} {result}" for choice, result in KINDS[tally.kind].results(tally))
    return separator.join(results) + caveat(tally)


def caveat(tally: Tally) -> str:
    """What must follow the counts wherever they are shown."""
    return " (could not be verified)" if tally.verified is False else ""


def explained(tally: Tally, options: Names) -> str:
    """How the result came about, in a sentence, where the numbers do not say."""
    return KINDS[tally.kind].explained(tally, names(options)) if places(tally) else ""
