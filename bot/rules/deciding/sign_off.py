"""Named voters and approvers: who has still to answer, who approves a decision, and who objects to it."""

from collections.abc import Iterator

from bot.rules.deciding import votes
from bot.rules.deciding.ballots.single import ABSTAIN
from bot.rules.deciding.votes import ACCEPT, REJECT
from bot.rules.identity import Identity
from bot.rules.topic.debate import VOTE_PHASES, Debate
from bot.rules.topic.transcript import Entry, Proposed, VoteNote
from bot.rules.values import Value
from storage.vocabulary import RoleKind

MOST_ASKED_WHY = 20
"""Past this many rejections, only named voters and approvers get a DM that asks why.

Each DM uses up look-ups on the platform, whose rate limit commands need too.
"""


class Voice(Value):
    """One person's answer. `answer` is their vote in words, and `text` their reason, as they wrote it.

    `who` is None if the reason came with a secret vote.
    """

    who: Identity | None
    answer: str = ""
    text: str = ""


class SignOff(Value):
    """Where people stood on a decision. It is part of the record, so a new field needs a default.

    Attributes:
        approved: The approvers who approved it.
        objections: The approvers who answered otherwise, and everybody who said no and gave a reason.
        reasons: The reasons given with other votes, and with secret ones.
        unanswered: The voters and approvers who were asked and never answered.
        not_approved: The approvers without whom it was decided, by `override`.
    """

    approved: tuple[Voice, ...] = ()
    objections: tuple[Voice, ...] = ()
    reasons: tuple[Voice, ...] = ()
    unanswered: tuple[Identity, ...] = ()
    not_approved: tuple[Identity, ...] = ()
    override: Voice | None = None


def approvers(debate: Debate) -> list[Identity]:
    return debate.holders(RoleKind.APPROVER)


def voters(debate: Debate) -> list[Identity]:
    """Those named as voters, and not also as approvers."""
    return [who for who in debate.holders(RoleKind.VOTER) if not is_approver(debate, who.key)]


def named(debate: Debate) -> list[Identity]:
    return [*approvers(debate), *voters(debate)]


def is_approver(debate: Debate, person: str) -> bool:
    return any(who.key == person for who in approvers(debate))


def not_voted(debate: Debate) -> list[Identity]:
    """The named people who have no vote on the ballot. On a secret one, an approver's must be in the open."""
    if debate.vote_result and debate.plan.secret:
        return list(debate.vote_result.missing)
    missing = [who for who in approvers(debate) if not debate.votes.get(who.key)]
    return missing + [who for who in voters(debate) if who.key not in debate.votes]


def proposal(debate: Debate) -> tuple[Entry, Proposed] | None:
    """The decision that the approvers were last asked about, unless the debate has gone on since."""
    latest = list(debate.said(Proposed))[-1:]
    if not (latest and debate.is_open):
        return None
    since = debate.ballot.seq if debate.ballot else 0
    entry, proposed = latest[0]
    return latest[0] if entry.seq > since and proposed.sitting == debate.course.sitting else None


def not_answered(debate: Debate) -> list[Identity]:
    """The approvers who have said neither yes nor no since the present proposal was put to them."""
    if not (pending := proposal(debate)):
        return []
    entry, proposed = pending
    answered = {said.author.key for said, _ in debate.said(VoteNote) if said.author and said.seq > entry.seq}
    return [who for who in undecided(debate, proposed) if who.key not in answered]


def awaited(debate: Debate) -> list[Identity]:
    """Everybody from whom a vote or an approval is due now."""
    due = {who.key: who for who in not_answered(debate)}
    if debate.phase in VOTE_PHASES:
        due |= {who.key: who for who in not_voted(debate)}
    return list(due.values())


def not_approving(debate: Debate, decided: Proposed) -> list[Identity]:
    """The approvers whose latest answer is not for this decision."""
    return [
        who
        for who in approvers(debate)
        if not any(supports(debate, note, decided) for note in notes(debate, who.key, decided)[-1:])
    ]


def undecided(debate: Debate, decided: Proposed) -> list[Identity]:
    """The approvers who have said neither yes nor no to this very decision, and so can be asked."""

    def said_no(note: VoteNote) -> bool:
        return note.choice == REJECT and (is_on_ballot(debate, decided) or not on_ballot(debate, note))

    missing = not_approving(debate, decided)
    return [who for who in missing if not any(map(said_no, notes(debate, who.key, decided)[-1:]))]


def objecting(debate: Debate) -> list[Identity]:
    """The approvers who have said no to the present proposal or, if there is none, to the ballot."""
    if pending := proposal(debate):
        may_be_asked = undecided(debate, pending[1])
        return [who for who in not_approving(debate, pending[1]) if who not in may_be_asked]
    last = {who.key: note.choice for who in approvers(debate) for note in notes(debate, who.key)}
    return [who for who in approvers(debate) if last.get(who.key) == REJECT]


def answer_of(debate: Debate, who: Identity, decided: Proposed | None = None) -> str:
    """Somebody's latest answer with their reason, as words that follow their name."""
    own = notes(debate, who.key, decided)
    if not own:
        return "has not answered"
    return told(debate, own[-1]) + (f": “{own[-1].text}”" if own[-1].text else "")


def notes(debate: Debate, person: str, decided: Proposed | None = None) -> list[VoteNote]:
    """What somebody has said on the present ballot, and on proposals of `decided`, oldest first."""
    about = {debate.ballot.seq} if debate.ballot else set()
    about |= {entry.seq for entry, proposed in debate.said(Proposed) if proposed.same(decided)}
    said = debate.said(VoteNote)
    return [note for entry, note in said if entry.author and entry.author.key == person and note.on in about]


def supports(debate: Debate, note: VoteNote, decided: Proposed) -> bool:
    """Whether one of the `notes` is a vote for the decision."""
    if not on_ballot(debate, note):
        return note.choice == ACCEPT
    if note.choice == ACCEPT:
        return is_on_ballot(debate, decided)
    return decided.role in {note.prefers, *votes.kind_of(debate).favours(note.choice)} - {""}


def is_on_ballot(debate: Debate, decided: Proposed) -> bool:
    """Whether a vote to accept is a vote for this decision."""
    if debate.synthesis:
        return debate.synthesis.text == decided.text
    return debate.ruling is not None and debate.ruling.is_followed_by(decided.role)


def on_ballot(debate: Debate, note: VoteNote) -> bool:
    """Whether a note goes with a vote, and is not the answer to a proposal."""
    return all(entry.seq != note.on for entry, _ in debate.said(Proposed))


def told(debate: Debate, note: VoteNote) -> str:
    """A note's answer, as words that follow its author's name."""
    if not on_ballot(debate, note):
        return "approved" if note.choice == ACCEPT else "did not approve"
    if note.choice in ("", ABSTAIN):
        return "abstained" if note.choice else "withdrew their vote"
    if note.choice not in (ACCEPT, REJECT):
        return f"voted for {votes.told(debate, note.choice)}"
    instead = f", and prefers {debate.options[note.prefers]}" if note.prefers else ""
    return f"voted to {note.choice}{instead}"


def sign_off(debate: Debate, decided: Proposed, override: Voice | None) -> SignOff | None:
    """Where people stand on a decision, or None if nobody was named and nobody gave a reason."""
    approved, objections, reasons, heard = list[Voice](), list[Voice](), list[Voice](), set[str]()
    for who, note, text in _last_words(debate, decided):
        voice, agrees = Voice(who=who, answer=told(debate, note), text=text), supports(debate, note, decided)
        heard.add(who.key)
        if is_approver(debate, who.key):
            (approved if agrees else objections).append(voice)
        elif text and (agrees or not _opposes(debate, note, decided)):
            reasons.append(voice)
        elif text or note.prefers:
            objections.append(voice)
    missing = not_approving(debate, decided)
    for who, voice in _objections_to_other_proposals(debate, decided):
        heard.add(who.key)
        (objections if any(map(who.same, missing)) else reasons).append(voice)
    secret = debate.vote_result.reasons if debate.vote_result else ()
    silent = not_voted(debate) if debate.ballot else approvers(debate)
    found = SignOff(
        approved=approved,
        objections=objections,
        reasons=[*reasons, *(Voice(who=None, text=text) for text in secret)],
        unanswered=[who for who in silent if who.key not in heard],
        not_approved=missing,
        override=override,
    )
    return None if found == SignOff() else found


def _objections_to_other_proposals(debate: Debate, decided: Proposed) -> Iterator[tuple[Identity, Voice]]:
    """Each no to an earlier proposal, so that rewording a decision cannot keep it off the record."""
    for entry, proposed in debate.said(Proposed):
        if proposed.same(decided):
            continue
        said = [(e.author, note) for e, note in debate.said(VoteNote) if e.author and note.on == entry.seq]
        for who in {author.key: author for author, _ in said}.values():
            own = [note for author, note in said if who.same(author)]
            if own[-1].choice == REJECT:
                why = next((note.text for note in reversed(own) if note.choice == REJECT and note.text), "")
                yield who, Voice(who=who, answer="did not approve an earlier proposal", text=why)


def _opposes(debate: Debate, note: VoteNote, decided: Proposed) -> bool:
    """Whether a vote that does not support the decision counts as an objection to it.

    Only a no does: a reason given for another option need say nothing against this one. And a no to a
    ruling that the decision does not follow either counts only if it names another option.
    """
    return note.choice == REJECT and (bool(note.prefers) or is_on_ballot(debate, decided))


def _last_words(debate: Debate, decided: Proposed) -> Iterator[tuple[Identity, VoteNote, str]]:
    """Each person's latest note, with the last reason that they gave for that side of the question."""
    authors = {entry.author.key: entry.author for entry, _ in debate.said(VoteNote) if entry.author}
    for key, who in authors.items():
        own = notes(debate, key, decided)
        if not (own and own[-1].choice):
            continue
        if not is_approver(debate, key) and debate.votes.get(key) != own[-1].choice:
            continue  # They have changed their vote since, so the reason no longer holds.
        agrees = supports(debate, own[-1], decided)
        said = [note.text for note in own if note.text and supports(debate, note, decided) == agrees]
        yield who, own[-1], said[-1] if said else ""
