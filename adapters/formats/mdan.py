"""MDAN's decision records, in and out, and its context graph, out."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

from adapters.formats.adr.vocabulary import status_meant
from adapters.formats.files import File, Malformed, as_json, whole_json
from bot.cards import report_phrases
from bot.cards.sign_off_lines import sign_off_lines
from bot.cards.thread.names import Names
from bot.rules.deciding.decisions import Decision
from bot.rules.exchange import Bundle, Edge, Filed
from bot.rules.identity import Identity
from bot.rules.records.record import Participant, Record, Statement
from bot.rules.text import dates
from bot.rules.topic.debate import Debate
from bot.rules.topic.policy import MAX_QUESTION_CHARS, Mode
from bot.rules.topic.roles import JUDGE, JUDGE_MARKER, SIDE_MARKERS, SIDE_NAMES, VOICE_NAMES
from bot.rules.values import shorten
from storage.vocabulary import IdentityKind, Phase, RecordStatus, Relation

_ROLES = {"pro": "proponent", "con": "opponent", JUDGE: "arbitrator"}
_ICONS = {"pro": SIDE_MARKERS[0], "con": SIDE_MARKERS[1], JUDGE: JUDGE_MARKER}
_TYPES = {
    Phase.OPENING: "proposition",
    Phase.REBUTTAL: "rebuttal",
    Phase.POSITIONS: "position",
    Phase.CONCESSIONS: "concession",
}
_RELATIONS = {Relation.DERIVED_FROM: "derived_from", Relation.IMPACTS: "impacts"}
_NAME_CHARS = 100


def recognises(content: Any) -> bool:
    return isinstance(content, dict) and len({"topic", "decision", "rationale", "rounds"} & set(content)) > 1


def is_graph(content: Any) -> bool:
    return isinstance(content, dict) and {"version", "nodes", "edges"} <= set(content)


def read(file: File, content: dict[str, Any]) -> Bundle:
    topic, decision = _words(content.get("topic")), _words(content.get("decision"))
    if not (topic and decision):
        raise Malformed(f"it has no {'decision' if topic else 'topic'}")
    stated = _words(content.get("date"))
    decided_at = dates.parse_moment(stated)
    rounds = content.get("rounds")
    numbers = (
        {str(each.get("round")) for each in rounds if isinstance(each, dict)}
        if isinstance(rounds, list)
        else ()
    )
    status = _status(_words(content.get("status")))
    confidence, dissent = _words(content.get("confidence")), _words(content.get("dissent"))
    record = Record(
        id=file.name,
        question=shorten(topic, MAX_QUESTION_CHARS),
        decided_at=decided_at,
        mode=Mode.CONSENSUS if content.get("mode") == Mode.CONSENSUS else Mode.DEBATE,
        decision=Decision(text=decision, option=None, status=status, reason=_words(content.get("rationale"))),
        participants=tuple(_participants(content.get("participants"))),
        rounds=len(numbers),
        dissents=(Statement(role="dissent", text=dissent),) if dissent else (),
        context=f"Decided in MDAN, with a stated confidence of {confidence}." if confidence else "",
        origin=file.origin("mdan", number=shorten(_words(content.get("id")), _NAME_CHARS)),
    )
    doubt = f"{file.name}: its date, “{shorten(stated, 40)}”, cannot be told, so it has none."
    filed = Filed(record, record.decision.status)
    return Bundle(records=(filed,), doubts=(doubt,) if stated and not decided_at else ())


def folder(bundle: Bundle, now: datetime) -> dict[str, str]:
    debates = {debate.id: debate for debate in bundle.debates}
    files = {
        _path(filed.record): as_json(_decision(filed, debates.get(filed.record.topic or "")))
        for filed in bundle.records
    }
    return files | {"context-graph.json": as_json(_graph(bundle, now))} if files else {}


def _status(stated: str) -> RecordStatus:
    if stated in tuple(RecordStatus):
        return RecordStatus(stated)
    return status_meant(stated)


def _words(value: Any) -> str:
    """MDAN's records are written by a model, which may give a list or an object where text belongs."""
    if isinstance(value, dict | list):
        return "\n".join(filter(None, map(_words, value.values() if isinstance(value, dict) else value)))
    return "" if value is None else str(value).strip()


def _participants(given: Any) -> Iterator[Participant]:
    roles = {theirs: ours for ours, theirs in _ROLES.items()}
    for role, holders in (given if isinstance(given, dict) else {"participant": given}).items():
        for holder in holders if isinstance(holders, list) else [holders]:
            named = holder if isinstance(holder, dict) else {"name": holder}
            key, name = (shorten(_words(named.get(part)), _NAME_CHARS) for part in ("name", "displayName"))
            if key or name:
                who = Identity(kind=IdentityKind.AGENT, key=key or name, name=name)
                yield Participant(role=roles.get(role, "participant"), who=who)


def _path(record: Record) -> str:
    return f"decisions/{record.id}.json"


def _decision(filed: Filed, debate: Debate | None) -> dict[str, Any]:
    record, ruling = filed.record, filed.record.ruling
    reasons, prose = [record.decision.reason], Names.of_record(record).spelled_out
    if followed := record.followed_ruling:
        reasons += [prose(reason.text) for reason in followed.reasons]
    elif left_open := report_phrases.left_open(ruling, record.options):
        reasons += [report_phrases.result(ruling, record.options), *map(prose, left_open)]
    dissents = [ruling.dissent if ruling else "", *(dissent.text for dissent in record.dissents)]
    stood = [f"{label}: {words}" for label, words in sign_off_lines(record.sign_off)]
    written = {
        "id": record.id,
        "topic": record.question,
        "mode": "consensus" if record.mode is Mode.CONSENSUS else "debate",
        "participants": {
            _ROLES.get(p.role, p.role): {
                "name": p.who.key,
                "displayName": p.who.called,
                "icon": _ICONS.get(p.role, "💬"),
            }
            for p in record.participants
            if p.role in _ROLES or p.role in (*SIDE_NAMES, *VOICE_NAMES)
        },
        "rounds": list(_rounds(debate)) if debate else [],
        "decision": record.decision.text,
        "rationale": " ".join(filter(None, reasons)),
        "confidence": ruling.confidence if ruling else None,
        "dissent": prose(" ".join(filter(None, dissents))) or None,
        "date": record.decided_at.isoformat() if record.decided_at else None,
        **({"sign_off": stood} if stood else {}),
    }
    if record.origin and record.origin.format == "mdan":
        with suppress(Malformed):
            original = whole_json(record.origin.text)
            written |= original if recognises(original) else {}
    place = {"registered_in_graph": True, "graph_node_id": record.id.lower()}
    if record.actions:
        written["actions"] = [action.in_words() for action in record.actions]
    return written | {"id": record.id, "status": filed.status} | place


def _rounds(debate: Debate) -> Iterator[dict[str, Any]]:
    prose = Names.of_all(debate).spelled_out  # MDAN's rounds have no ids to refer to.

    def spoken(number: int, who: Identity | None, role: str, kind: str, texts: list[str]) -> dict[str, Any]:
        speaker, content = who.key if who else role, prose("\n\n".join(texts))
        role = _ROLES.get(role, "participant")
        return {"round": number, "speaker": speaker, "role": role, "type": kind, "content": content}

    for entry, turn in debate.turns:
        texts = [move.text for move in turn.moves]
        yield spoken(turn.round, entry.author, entry.role, _TYPES.get(turn.phase, "counter"), texts)
    if debate.ballot and (ruling := debate.ruling):
        left_open = report_phrases.left_open(ruling, debate.options)
        if reasons := left_open or [reason.text for reason in ruling.reasons]:
            yield spoken(debate.last_round, debate.ballot.author, JUDGE, "synthesis", reasons)
    if debate.ballot and debate.synthesis:
        yield spoken(debate.last_round, debate.ballot.author, JUDGE, "synthesis", [debate.synthesis.text])


def _graph(bundle: Bundle, now: datetime) -> dict[str, Any]:
    nodes: dict[str, Any] = {}
    edges = []
    artifacts: dict[Edge, str] = {}

    def node(key: str, kind: str, path: str, at: str, **metadata: str) -> str:
        made = {"created_at": at, "created_by": {"workflow": "debate", "agent": "moot"}}
        nodes.setdefault(key, {"id": key, "type": kind, "path": path, **made, "metadata": metadata})
        return key

    for filed in bundle.records:
        record = filed.record
        at = (record.decided_at or now).isoformat()
        key = node(
            record.id.lower(), "decision", _path(record), at, topic=record.question, status=filed.status
        )
        if record.topic:
            debate = node(
                record.topic.lower(), "debate", record.link or _path(record), at, topic=record.question
            )
            edges.append({"source": debate, "target": key, "relation": "input_to", "created_at": at})
        for edge in filed.edges:
            target = edge.target.lower()
            if not target:
                target = artifacts.setdefault(edge, f"artifact-{len(artifacts) + 1}")
                node(target, "artifact", edge.locator, at, title=edge.title)
            relation = _RELATIONS.get(edge.relation, "references")
            edges.append({"source": key, "target": target, "relation": relation, "created_at": at})
    return {"version": "1.0.0", "nodes": nodes, "edges": edges}
