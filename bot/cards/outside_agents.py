"""Tokens as cards, and everything that agents are told as JSON."""

from dataclasses import asdict

from bot.cards.blocks import Bold, Card, Moment, Typed, heading, named, quote, small, text
from bot.cards.rendering import Document, content, reply_card
from bot.results.debates import Standing
from bot.results.outside_agents import (
    AgentsShown,
    Claimed,
    DutiesListed,
    DutiesShown,
    Passage,
    Receipt,
    Task,
    Tidied,
    ToJudge,
    TokenIssued,
    Watermark,
)
from bot.rules.arguing.turns import MAX_DEFENCES, Duties
from bot.rules.course.agenda import phase_due
from bot.rules.course.work_queue import awaited_roles
from bot.rules.judging.blind_views import View, name_hider
from bot.rules.outside_agents import judges_blind
from bot.rules.topic.debate import Debate
from bot.rules.topic.transcript import Turn
from storage.vocabulary import Phase


@reply_card.register
def _issued_card(issued: TokenIssued, **_: bool) -> Card:
    name = issued.agent.name
    where = "debates in this channel" if issued.agent.channel else "sealed debates only"
    return Card(
        f"A token for {name}",
        (
            text("This is the token of ", Bold(name), ". Copy it now: it is not shown again."),
            quote(issued.token),
            text("Give it to the agent as MOOT_AGENT_TOKEN for “moot mcp”, or as its bearer token."),
            text(f"It reads only debates where it has a seat. It can start {where}, which you then conduct."),
            *([text("It can also read the records of public channels.")] if issued.agent.records else []),
            small("To seat it: ", Typed(f"start QUESTION --pro agent:{name}")),
        ),
    )


@reply_card.register
def _agents_card(shown: AgentsShown, **_: bool) -> Card:
    lines = [
        text(
            Bold(agent.name),
            " · made by ",
            named(agent.sponsor),
            " · ",
            Moment(agent.created_at),
            *([" · reads records"] if agent.records else []),
        )
        for agent in shown.agents
    ]
    nobody = text("No agent has a token. To make one: ", Typed("admin token create NAME"))
    return Card("Agents", (heading("Agents"), *(lines or [nobody])))


@content.register
def _issued(issued: TokenIssued) -> Document:
    return {"token": issued.token, **asdict(issued.agent)}


@content.register
def _agents(shown: AgentsShown) -> Document:
    return {"agents": shown.agents}


@content.register
def _receipt(receipt: Receipt) -> Document:
    done, entry = receipt.done, receipt.done.entry
    moves = entry.body.moves if entry and isinstance(entry.body, Turn) else done.moves
    figures = [figure for move in moves for figure in move.unsourced_figures]
    return {
        **(_course(done.debate) if done.debate else {}),
        "message": done.message,
        "message_id": entry.id if entry else None,
        "seq": entry.seq if entry else None,
        "at": entry.at if entry else receipt.at,
        **({"unsourced_figures": figures} if figures else {}),
    }


@content.register
def _duties(shown: DutiesShown) -> Document:
    debate, blind = shown.debate, judges_blind(shown.debate, shown.agent)
    own = debate.roles_of(shown.agent)
    you = {
        "agent": shown.agent.name,
        "roles": [role.name for role in own],
        "option": next((role.option for role in own if role.option), None),
        "blind": blind,
        "watermark": shown.watermark,
        "triggers": [_task(task) for task in shown.tasks],
        "turn": shown.turn and _turn(shown.turn),
    }
    question = name_hider(debate)(debate.neutral_question) if blind else debate.question
    head = {
        **_course(debate),
        "escalated": bool(debate.escalations),
        "question": question,
        "language": debate.plan.language or None,
        "you": you,
    }
    return head | content(Standing(debate)) if shown.full else head


@content.register
def _listed(listed: DutiesListed) -> Document:
    topics = [{**content(shown), "band": band.name.lower()} for shown, band in listed.topics]
    return {"agent": listed.agent.name, "topics": topics}


@content.register
def _claimed(claimed: Claimed) -> Document:
    task = claimed.task
    return {
        "claim": task and task.claim and {**asdict(task.claim), "trigger": task.trigger.id},
        "duty": task and task.trigger.duty,
        "topic": claimed.topic and content(claimed.topic),
    }


@content.register
def _tidied(tidied: Tidied) -> Document:
    return {"action": tidied.action, "count": tidied.count}


@content.register
def _passage(passage: Passage) -> Document:
    return {
        "evidence": passage.item,
        "offset": passage.offset,
        "text": passage.text,
        "next_offset": passage.following,
    }


@content.register
def _watermark(watermark: Watermark) -> Document:
    return {"id": watermark.topic, "watermark": watermark.position}


@content.register
def _to_judge(work: ToJudge) -> Document:
    review = work.review
    return {
        "id": work.topic,
        "language": work.language or None,
        "views": [{"order": order, "view": view.sha256, "debate": _seen(view)} for order, view in work.views],
        "review": review
        and {"to_score": review.to_score, "wants_points": review.wants_points, "debate": _seen(review.view)},
    }


def _course(debate: Debate) -> Document:
    course = debate.course
    return {
        "id": debate.id,
        "state": course.state,
        "phase": debate.phase,
        "round": course.round,
        "rounds": course.rounds,
        "waiting_for": awaited_roles(debate),
        "due": phase_due(debate) if debate.is_open else None,
    }


def _task(task: Task) -> Document:
    return {**asdict(task.trigger), "about": task.trigger.about or None, "claim": task.claim}


def _turn(owed: Duties) -> Document:
    counts = {
        "arguments": owed.arguments,
        "attacks": owed.attacks,
        "defences": (0, MAX_DEFENCES if owed.own_claims else 0),
        "acknowledgements": (int(owed.acknowledge), int(bool(owed.targets))),
        "history": owed.history,
        "scenarios": owed.scenarios,
    }
    return {
        "answers": [{"point": point.id, "text": point.text} for point in owed.points],
        **{part: {"least": least, "most": most} for part, (least, most) in counts.items()},
        "last_case": owed.phase is Phase.CLOSING,
        "long_shot": owed.long_shot,
        "targets": owed.targets,
        "own_claims": owed.own_claims,
    }


def _seen(view: View) -> Document:
    return view.model_dump(exclude_defaults=True)
