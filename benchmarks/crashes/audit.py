"""Comparing what people were told with what the database holds and Slack shows at the end."""

import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from sqlmodel import Session, SQLModel, col, select

from benchmarks.crashes.faults import FlakySlack, Json
from benchmarks.crashes.people import Act, Kind, Party, is_from_outbox, key_of
from bot.rules.course.post_subjects import About
from storage.tables.content import MessageRow, RecordRow, TopicRow
from storage.tables.topics import EscalationRow, ReactionRow, SignalRow
from storage.tables.work import PostRow, TaskRow
from storage.vocabulary import Cause, State, TaskState
from tests.standins.slack.workspace import BOT

_REPORT_FILES = 2


@dataclass
class Findings:
    """Each list names what went wrong, and should be empty."""

    ended: int = 0
    posts: int = 0
    secret_ballots: int = 0
    signed_off: int = 0
    confirmed: Counter[Kind] = field(default_factory=Counter)
    unconfirmed: int = 0
    lost: list[tuple[Kind, str]] = field(default_factory=list)
    duplicates: list[str] = field(default_factory=list)
    traces: list[str] = field(default_factory=list)
    unapproved: list[str] = field(default_factory=list)
    other: list[str] = field(default_factory=list)

    def faults(self) -> list[str]:
        return [
            *(f"Lost, of the {kind}: {what}" for kind, what in self.lost),
            *(f"Twice: {what}" for what in self.duplicates),
            *(f"Not secret: {what}" for what in self.traces),
            *(f"Decided without its approval: {what}" for what in self.unapproved),
            *(f"Wrong: {what}" for what in self.other),
        ]


def traces_in_tables(session: Session, party: Party) -> list[str]:
    """What is left of who chose what in a secret vote that has just closed."""
    votes = select(ReactionRow.person).join(TopicRow).where(TopicRow.alias == party.name)
    found = [f"{who}'s vote is kept" for who in session.exec(votes) if who != party.people["approver"]]
    for table in SQLModel.metadata.sorted_tables:
        rows = repr(session.connection().execute(table.select()).all()).lower()
        found += [f"{name} is in the table {table.name}" for name in party.voters if name in rows]
    return found


def traces_in_files(folder: Path, parties: list[Party]) -> list[str]:
    """Secret voters in the logs, and in SQLite's files with their freed pages."""
    names = [name for party in parties if party.secret for name in party.voters]
    files = {path.name: path.read_bytes().lower() for path in folder.iterdir() if path.is_file()}
    return [f"{name} is in {file}" for file in files for name in names if name.encode() in files[file]]


def audit(session: Session, slack: FlakySlack, parties: list[Party]) -> Findings:
    by_moot = [post for post in (*slack.messages, *slack.file_posts) if post["user"] == BOT]
    findings = Findings(posts=len(by_moot), duplicates=_duplicates(by_moot))
    for party in parties:
        topic = session.exec(select(TopicRow).filter_by(alias=party.name)).first()
        confirmed = [act for act in party.acts if act.confirmed]
        findings.confirmed.update(act.kind for act in confirmed)
        findings.unconfirmed += len(party.acts) - len(confirmed)
        if topic:
            _Debate(session, slack, party, topic).check(findings)
        else:
            findings.lost += [(act.kind, f"{party.name}: {act.mark}") for act in confirmed]
    there = {(message["channel"], message["ts"]) for message in slack.messages}
    posts = session.exec(select(PostRow))
    findings.other += [f"{p.subject} is not on Slack" for p in posts if (p.channel, p.message) not in there]
    findings.other += _dropped(session)
    undone = session.exec(select(TaskRow).where(col(TaskRow.state) == TaskState.FAILED))
    findings.other += [f"{task.kind} of topic {task.topic_id} failed" for task in undone]
    troubles = session.exec(select(EscalationRow).where(EscalationRow.cause != Cause.FAILED_VOTE))
    findings.other += [f"escalated as {row.cause}: {row.detail}" for row in troubles]
    return findings


class _Debate:
    def __init__(self, session: Session, slack: FlakySlack, party: Party, topic: TopicRow) -> None:
        self.slack, self.party, self.topic = slack, party, topic
        self.entries = session.exec(select(MessageRow).filter_by(topic_id=topic.id)).all()
        self.signals = session.exec(select(SignalRow).filter_by(topic_id=topic.id)).all()
        self.record = session.exec(select(RecordRow).filter_by(topic_id=topic.id)).first()
        self.kinds = Counter(entry.kind for entry in self.entries)

    def check(self, findings: Findings) -> None:
        party = self.party
        if self.topic.state is State.RESOLVED and self.record and not party.step:
            findings.ended += 1
        else:
            shown = self.slack.words[card["ts"]] if (card := party.card()) else ""
            findings.other.append(f"{party.name} still waits for “{party.step}”. Its card says: {shown}")
        for act in party.acts:
            if act.confirmed and act.mark != "vote" and not self._kept(act):
                findings.lost.append((act.kind, f"{party.name}: {act.mark}"))
            if self._stored(act) > 1:
                findings.duplicates.append(f"{party.name}: {act.mark} is stored more than once")
        if not self.record:
            return
        counted = Counter(self.record.body["vote"]["counts"])
        votes = Kind.SECRET_VOTE if party.secret else Kind.VOTE
        findings.lost += [(votes, f"{party.name}: {vote}") for vote in (party.votes - counted).elements()]
        findings.other += [f"{party.name}: nobody voted {vote}" for vote in counted - party.votes]
        due = {"turn": 2 * party.rounds, "review": party.rounds, "ruling": 1, "vote_closed": 1, "resolved": 1}
        findings.other += [
            f"{party.name} has {self.kinds[kind]} × {kind}"
            for kind, n in due.items()
            if self.kinds[kind] != n
        ]
        self._check_posts(findings, due["turn"])
        self._check_sign_off(findings)

    def _check_sign_off(self, findings: Findings) -> None:
        party, stood = self.party, self.record.body.get("sign_off") or {}
        findings.secret_ballots += party.secret
        nameless = [voice["text"] for voice in stood.get("reasons", ()) if not voice["who"]]
        if sorted(nameless) != sorted(party.reasons):
            findings.other.append(f"{party.name}'s secret reasons are {nameless}, not {party.reasons}")
        if not party.has_approver:
            return
        findings.signed_off += 1
        decided = max(entry.seq for entry in self.entries if entry.kind == "resolved")
        recorded = [voice["who"]["key"] for voice in stood.get("approved", ())]
        if recorded != [party.people["approver"]] or not any(seq < decided for seq in self._approvals()):
            findings.unapproved.append(party.name)

    def _approvals(self) -> list[int]:
        """Their places in the transcript. Only an approver's vote to accept is kept there."""
        return [e.seq for e in self.entries if e.kind == "vote_note" and e.body["choice"] == "accept"]

    def _check_posts(self, findings: Findings, turns_due: int) -> None:
        party = self.party
        for place in [party.thread(), party.dms("arguer")] if party.sealed else [party.thread()]:
            shown = self._shown(place, "Ruling:") and self._shown(place, "Vote closed")
            turns = sum(self._shown(place, f"· {phase}") for phase in ("opening", "rebuttal", "closing"))
            if not shown or turns < turns_due:
                findings.other.append(f"{party.name} lacks a turn or its result in {place[0]['channel']}")
        if party.sealed and self._shown(self.slack.places[party.channel, None], party.name):
            findings.other.append(f"{party.name} is sealed, and shows in its channel")
        if not self.record.body["vote"]["verified"]:
            findings.other.append(f"{party.name}'s tally is not verified")

    def _kept(self, act: Act) -> bool:
        """Whether it is both stored and shown."""
        party = self.party
        match act.mark:
            case "start":
                return party.card() is not None
            case "Start":
                return "began" in self.kinds
            case "Close vote":
                return "vote_closed" in self.kinds
            case "propose":
                return "proposed" in self.kinds
            case "approve":
                return bool(self._approvals() and self._shown(party.thread(), "approved"))
            case "decide":
                return self.record is not None
            case "report":
                posts = (post for post in self.slack.file_posts if post.get("thread_ts") == self.topic.thread)
                names = {file["name"] for post in posts for file in post["files"]}
                return len(names) == _REPORT_FILES and bool(self._shown(party.thread(), "Report on"))
        if act.kind in (Kind.REMARK, Kind.UNHEARD):  # Moot does not post these again.
            return bool(self._stored(act))
        place = party.dms("conductor") if act.kind is Kind.SIGNAL else party.thread()
        return bool(self._stored(act) and self._shown(place, act.mark))

    def _stored(self, act: Act) -> int:
        """How many rows by people hold its mark. Personas may quote it."""
        if act.kind is Kind.APPROVAL:
            return len(self._approvals())
        if not act.mark.startswith(self.party.name):
            return 0
        own = [e.folded for e in self.entries if e.author and e.author["key"] in self.party.people.values()]
        return sum(act.mark in text for text in (*own, *(signal.text for signal in self.signals)))

    def _shown(self, messages: list[Json], words: str) -> int:
        return sum(words in self.slack.words[message["ts"]] for message in messages)


def _dropped(session: Session) -> list[str]:
    """Every message that was queued for a thread or a DM has a post there."""
    posted = {(post.topic_id, post.subject, post.recipient) for post in session.exec(select(PostRow))}
    queued = session.exec(select(TaskRow).where(col(TaskRow.kind).startswith(About.MESSAGE)))
    missing = {(task.topic_id, task.kind, task.payload["to"]) for task in queued} - posted
    return [f"{kind} of topic {topic} never reached {to or 'its thread'}" for topic, kind, to in missing]


def _duplicates(posts: list[Json]) -> list[str]:
    """A post repeats another in the same place by its key or by what it shows, and a file by its name."""
    seen, found = set(), []
    for post in posts:
        if "files" in post:
            # A report that is asked for again is the same one, since nothing is said in between.
            marks = [file["name"] for file in post["files"]]
        else:
            marks = [key_of(post), *([json.dumps(post["blocks"])] if is_from_outbox(post) else [])]
        here = {(post["channel"], _thread(post), mark) for mark in marks}
        if here & seen:
            found.append(post["text"] or " and ".join(marks))
        seen |= here
    return found


def _thread(post: Json) -> str | None:
    return None if post.get("thread_ts") == post["ts"] else post.get("thread_ts")
