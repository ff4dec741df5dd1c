"""Results about debates, as JSON."""

from typing import assert_never

from bot.cards.actions import action_document
from bot.cards.help import spelling
from bot.cards.rendering import Document, content
from bot.commands.grammar import COMMANDS, parameters, usage
from bot.results.debates import (
    DebateResult,
    Done,
    Ending,
    FormWanted,
    HelpShown,
    HomeShown,
    InboxShown,
    InFull,
    Mail,
    Menu,
    Page,
    Repeated,
    Roster,
    SettingsShown,
    Standing,
    WorkQueue,
)
from bot.rules.course.agenda import phase_due
from bot.rules.course.work_queue import awaited_roles
from bot.rules.deciding import sign_off, votes
from bot.rules.identity import Identity
from bot.rules.judging.rulings import confidence_word
from bot.rules.refusal import Refusal
from bot.rules.reports.weighing import weigh
from bot.rules.topic.debate import Debate
from bot.rules.topic.remarks import positions
from bot.rules.topic.roles import CONDUCTOR, Role
from bot.rules.topic.tally import Tally
from bot.rules.topic.transcript import SCORE_UNIT, Entry, Ruling


def error_document(refusal: Refusal) -> Document:
    return {"error": {"code": refusal.code, "message": refusal.message, "hint": refusal.hint or None}}


@content.register
def _content(result: DebateResult) -> Document:
    match result:
        case Done():
            added = {"entry": _entry(result.entry)} if result.entry else {}
            checked = {"moves": result.moves} if result.moves else {}
            return {
                **(_topic(result.debate) if result.debate else {}),
                "message": result.message,
                **added,
                **checked,
            }
        case Standing() | Menu():
            return _topic(result.debate)
        case Ending():
            return {
                **_topic(result.debate),
                "message": "Nothing has changed. Decide, or end with --abandon --reason.",
            }
        case Page():
            return {
                "id": result.debate.id,
                "messages": [_entry(e) for e in result.entries],
                "after": result.after,
            }
        case InFull():
            return _entry(result.entry)
        case WorkQueue():
            return {
                "topics": [{**_brief(q.debate), "band": q.band.name.lower()} for q in result.topics],
                "more": result.more,
            }
        case InboxShown():
            signals = [
                {
                    "id": s.id,
                    "topic": m.debate.id,
                    "kind": s.kind,
                    "priority": s.priority,
                    "role": s.role or None,
                    "from": s.sender,
                    "text": s.text,
                }
                for m in result.mail
                for s in m.signals
            ]
            topics = [_mail(mail, result.reader) for mail in result.mail]
            return {
                "signals": signals,
                "topics": topics,
                "acknowledged": result.acknowledged,
                "actions": list(map(action_document, result.actions)),
            }
        case Roster():
            return {
                "id": result.debate.id,
                "roles": [_role(r) for r in result.debate.roles],
                "retired": result.retired,
            }
        case SettingsShown():
            return {"settings": result.settings}
        case HelpShown():
            return {"commands": _commands()}
        case Repeated() | FormWanted() | HomeShown():
            return {}
        case _:
            assert_never(result)


def _brief(debate: Debate) -> Document:
    return {
        "id": debate.id,
        "name": debate.alias,
        "question": debate.question,
        "state": debate.course.state,
        "phase": debate.phase,
        "mode": debate.mode,
        "sealed": debate.sealed,
        "priority": None if debate.lane is None else f"P{debate.lane}",
        "waiting_for": awaited_roles(debate),
        "due": phase_due(debate) if debate.is_open else None,
        "deadline": debate.plan.by,
    }


def _topic(debate: Debate) -> Document:
    weighing = weigh(debate)
    findings = {key: weighing.findings[claim.id] for claim in weighing.claims for key in claim.ids}
    claims = [
        {
            **claim.move.model_dump(exclude={"kind", "target", "how"}),
            "role": claim.role,
            "round": claim.round,
            "status": debate.status(key),
            "fate": findings[key].fate,
            "why": findings[key].why,
            "history": [{"round": at, "status": status} for at, status in debate.ledger[key]],
            "score": debate.scores.get(key, 0) / SCORE_UNIT,
        }
        for key, claim in debate.claims.items()
    ]
    options = debate.options
    return {
        **_brief(debate),
        "revision": debate.course.revision,
        "round": debate.course.round,
        "rounds": debate.course.rounds,
        "options": list(options.values()),
        "roles": [_role(role) for role in debate.roles],
        "evidence": list(debate.evidence.values()),
        "discredited": sorted(debate.discredited),
        "open_challenges": [raised.model_dump(exclude={"kind"}) for raised in debate.open_challenges],
        "settled_fact": debate.settled_fact and debate.settled_fact.model_dump(exclude={"kind"}),
        "synthesis": debate.synthesis and debate.synthesis.model_dump(exclude={"kind"}),
        "totals": {role: total / SCORE_UNIT for role, total in debate.totals.items()},
        "claims": claims,
        "positions": positions(debate),
        "points": [point for side in debate.sides for point in debate.points_owed(side.name)],
        "open_questions": [question.model_dump(exclude={"kind"}) for question in debate.open_questions],
        "escalations": [
            {"number": e.number, "cause": e.cause, "role": e.role or None} for e in debate.escalations
        ],
        "ruling": ruling_document(debate.ruling, options),
        **vote_documents(debate.tally, debate.ruling, options),
        "secret": debate.plan.secret,
        "awaiting": sign_off.awaited(debate),
        "record": debate.resolution.record if debate.resolution else None,
        "spend": debate.spend,
    }


def vote_documents(tally: Tally | None, ruling: Ruling | None, options: dict[str, str]) -> Document:
    """The keys that describe the vote of a topic or a record."""
    if tally is None:
        return {"vote": None, "vote_verified": None, "ballot": None}
    names = votes.names(options)
    return {
        "vote": {**tally.counts, "winner": options.get(votes.winner(tally, ruling) or "")},
        "vote_verified": tally.verified,
        "ballot": {
            "kind": tally.kind,
            "turnout": tally.turnout,
            "places": [[names[choice] for choice in tied] for tied in votes.places(tally)],
            "explanation": votes.explained(tally, options),
        },
    }


def ruling_document(ruling: Ruling | None, options: dict[str, str]) -> Document | None:
    if ruling is None:
        return None
    level = None if ruling.confidence is None else confidence_word(ruling.confidence)
    return {
        **ruling.model_dump(exclude={"kind"}),
        "option": options.get(ruling.winner or ""),
        "confidence_level": level,
    }


def _role(role: Role) -> Document:
    return {
        "name": role.name,
        "kind": role.kind,
        "option": role.option or None,
        "holders": [b.holder for b in role.bindings],
    }


def _entry(entry: Entry) -> Document:
    head = {
        "id": entry.id,
        "seq": entry.seq,
        "at": entry.at,
        "role": entry.role or None,
        "author": entry.author,
    }
    return {
        **head,
        "kind": entry.body.kind,
        "judged": entry.judged,
        "body": entry.body.model_dump(exclude={"kind"}),
    }


def _mail(mail: Mail, reader: Identity) -> Document:
    conducts = any(role.name == CONDUCTOR for role in mail.debate.roles_of(reader))
    asked = [
        {"number": e.number, "cause": e.cause, "detail": e.detail}
        for e in mail.debate.escalations
        if conducts
    ]
    return {**_brief(mail.debate), "escalations": asked}


def _commands() -> list[Document]:
    return [
        {
            "name": c.words,
            "usage": usage(c),
            "help": c.help_line(),
            "parameters": {spelling(p): p.arg.help for p in parameters(c)},
        }
        for c in COMMANDS.values()
        if c.typed
    ]
