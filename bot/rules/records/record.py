"""The record that keeps a decision. `Record` is a storage format: a new field needs a default."""

import re
from collections.abc import Collection
from datetime import date, datetime

from pydantic import Field

from bot.rules.arguing.evidence import Document
from bot.rules.deciding.decisions import Decision
from bot.rules.deciding.sign_off import SignOff
from bot.rules.identity import Identity
from bot.rules.records.actions import Action
from bot.rules.records.attack_stats import Clash
from bot.rules.records.gist import in_brief
from bot.rules.reports.weighing import Fate
from bot.rules.text.sentences import asking
from bot.rules.topic.debate import Spend
from bot.rules.topic.moves import Move
from bot.rules.topic.policy import MAX_TEXT_CHARS, Mode
from bot.rules.topic.positions import Position
from bot.rules.topic.remarks import Cited
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import Evidence, Precedent, Ruling, Synthesis
from bot.rules.values import Value, shorten
from storage.vocabulary import RecordStatus

_TITLE_CHARS, _SUMMARY_CHARS = 80, 300
_UNSHAKEN = (Fate.STOOD, Fate.UNTESTED)
NOT_IN_FORCE = (
    RecordStatus.PROPOSED,
    RecordStatus.REJECTED,
    RecordStatus.DEPRECATED,
    RecordStatus.SUPERSEDED,
)


class Participant(Value):
    role: str
    who: Identity


class Statement(Value):
    role: str
    text: str


class Standing(Value):
    """What became of a claim, as the report told it when the decision was made.

    Attributes:
        attacks, defences: The ids of the replies to it, which a ruling may mention.
        conceded_by: Those of `defences` that give it up.
        objections: The attacks that brought it down or left it in doubt.
        concessions: Its own side giving it up, or another side granting it.
    """

    claim: str
    role: str
    fate: Fate
    attacks: tuple[str, ...] = ()
    defences: tuple[str, ...] = ()
    conceded_by: tuple[str, ...] = ()
    objections: tuple[Statement, ...] = ()
    concessions: tuple[Statement, ...] = ()


class Origin(Value):
    """The file that a record was imported from. `status` and `number` are as its author wrote them."""

    format: str
    name: str
    sha256: str
    text: str
    status: str = ""
    number: str = ""


class Record(Value):
    """A decision. An imported one may have no debate behind it, and no date.

    `logged_at` is set if it was only written down, by `record add`. Then `decision.by` is who wrote it down.
    `actions` change, so they are stored apart. They are filled in for a record that is shown or exported.
    """

    id: str
    topic: str | None = None
    question: str
    decided_at: datetime | None = None
    review_on: date | None = None
    decision: Decision
    mode: Mode = Mode.DEBATE
    ruling: Ruling | None = None
    synthesis: Synthesis | None = None
    vote: Tally | None = None
    sign_off: SignOff | None = None
    options: dict[str, str] = Field(default_factory=dict)
    participants: tuple[Participant, ...] = ()
    conductor_argued: bool = False
    rounds: int = 0
    claims: tuple[Move, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    dissents: tuple[Statement, ...] = ()
    deferred: tuple[Statement, ...] = ()
    spend: Spend | None = None
    link: str | None = None
    clashes: tuple[Clash, ...] = ()
    context: str = ""
    consequences: str = ""
    origin: Origin | None = None
    neutral_question: str = ""
    contention: tuple[str, ...] = ()
    convergence: tuple[str, ...] = ()
    standings: tuple[Standing, ...] = ()
    positions: tuple[Position, ...] = ()
    remarks: tuple[Cited, ...] = ()
    logged_at: datetime | None = None
    actions: tuple[Action, ...] = ()

    @property
    def claims_kept(self) -> tuple[Move, ...]:
        """The claims that their own side did not concede."""
        conceded = {standing.claim for standing in self.standings if standing.conceded_by}
        return tuple(claim for claim in self.claims if claim.id not in conceded)

    @property
    def followed_ruling(self) -> Ruling | None:
        """The ruling, if it named a winner and that is what was decided."""
        ruling = self.ruling
        return ruling if ruling and ruling.is_followed_by(self.decision.option) else None


class LinkedRecord(Record):
    """A record exported alone, with the ids of those that it supersedes and is superseded by."""

    supersedes: tuple[str, ...] = ()
    superseded_by: tuple[str, ...] = ()


def precedent_number(item: Evidence) -> int | None:
    """The record's number if this evidence is an earlier record, or else None."""
    named = re.fullmatch(r"DR-([0-9]{3,9})", item.locator)
    return int(named[1]) if named else None


def as_text(record: Record) -> str:
    """The record as a document that a debate can quote. It names no participant: the judge reads it."""
    day = [f"Decided on: {record.decided_at.date()}"] if record.decided_at else []
    told = (f"{label}: {text}" for label, text in account(record))
    return "\n\n".join([f"{record.id}: {record.question}", *day, f"Status: {record.decision.status}", *told])


def as_evidence(record: Record) -> Document:
    question = asking(record.question, _SUMMARY_CHARS)
    decision = in_brief(record.decision.text, imported=bool(record.origin))
    whole = shorten(record.decision.text, MAX_TEXT_CHARS)
    in_full = "" if whole == decision else whole
    if record.decision.status in NOT_IN_FORCE:  # A rejected ADR's "decision" is what was turned down.
        decision = f"({record.decision.status}) {decision}"
    precedent = Precedent(record=record.id, question=question, decision=decision, in_full=in_full)
    return Document(
        f"{record.id} {asking(question, _TITLE_CHARS)}", record.id, as_text(record), precedent=precedent
    )


def account(record: Record) -> list[tuple[str, str]]:
    """What was decided and why, as labelled passages. For an imported document, its original text."""
    decision, ruling = record.decision, record.ruling
    if record.origin and record.origin.text and not (record.topic or record.participants):
        return [("As written", record.origin.text)]
    parts = [("Context", record.context), *(("Option", option) for option in record.options.values())]
    parts += [("Decision", decision.text), ("Reason", decision.reason), ("Consequences", record.consequences)]
    if ruling:
        parts.append(("The judge ruled for", record.options.get(ruling.winner or "", "")))
        why = "The judge's reason" if ruling.winner else "What kept it open"
        parts += [(why, reason.text) for reason in ruling.reasons]
        parts.append(("The cheapest way to settle it", ruling.cheapest_step))
        parts += [("Condition", condition) for condition in ruling.conditions]
        parts += [("Strongest dissent", ruling.dissent), ("It would be reversed by", ruling.reversal)]
    if record.synthesis:
        parts.append((f"Synthesis ({record.synthesis.grade})", record.synthesis.text))
    parts += [("Dissent", said.text) for said in record.dissents]
    if stood := record.sign_off:
        parts += [("Objection", voice.text) for voice in stood.objections]
        parts += [("Also said", voice.text) for voice in stood.reasons]
    return [(label, text) for label, text in parts if text]


def without_remarks(record: Record, keys: Collection[str]) -> Record:
    """Take out erased remarks and what was read from them. An option that somebody chose stays, wordless."""
    standing = tuple(
        position.model_copy(update={"words": ""}) if position.remark in keys else position
        for position in record.positions
        if not (position.read and position.remark in keys)
    )
    kept = tuple(remark for remark in record.remarks if remark.id not in keys)
    return record.model_copy(update={"positions": standing, "remarks": kept})


def expected_gains(record: Record) -> list[str]:
    """What follows from the chosen option's claims that stood or were never tested."""
    claims = {claim.id: claim for claim in record.claims}
    chosen = record.decision.option
    gains = []
    for standing in record.standings:
        claim = claims.get(standing.claim)
        if claim and claim.implication and standing.role == chosen and standing.fate in _UNSHAKEN:
            # A claim that speaks only of a rival says what would follow from choosing the rival.
            named = {role for role, option in record.options.items() if _names(claim.text, option)}
            if not named or chosen in named:
                gains.append(claim.implication)
    return list(dict.fromkeys(gains))


def _names(text: str, option: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(option)}(?!\w)", text, re.IGNORECASE))
