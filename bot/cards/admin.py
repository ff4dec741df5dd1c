"""The queue, wake-ups, the audit trail and erasure, as cards and as JSON."""

from bot.cards.blocks import (
    Block,
    Bold,
    Button,
    Card,
    Mention,
    Moment,
    Typed,
    actions,
    heading,
    named,
    small,
    text,
)
from bot.cards.rendering import Document, content, reply_card
from bot.commands.catalog.admin import Forget, ShowAudit, Workers
from bot.results.admin import AuditShown, Erasure, TaskLine, TaskStanding, WakeShown, Way, WorkShown
from bot.rules.identity import Identity
from bot.rules.values import counted
from storage.vocabulary import Lane

_LANES = {Lane.JOB: "job", Lane.DEADLINE: "deadline", Lane.OUTBOX: "post"}
_REMEDIES = {TaskStanding.FAILED: "retry", TaskStanding.STALE: "reclaim"}
_WAYS = {
    Way.DM: "by DM",
    Way.MODEL: "as a job for the model",
    Way.INBOX: "in its inbox",
    Way.NOBODY: "(the seat is empty)",
}


@reply_card.register
def _work_card(work: WorkShown, **_: bool) -> Card:
    blocks: list[Block] = [heading("Queued work")]
    for lane, counts in work.counts.items():
        held = " · ".join(f"{count:,} {standing}" for standing, count in counts.items() if count)
        blocks.append(text(Bold(f"{_LANES[lane].capitalize()}s"), f" {held or 'none'}"))
    blocks += map(_task_line, work.tasks)
    blocks += [small("Only the most pressing are listed.")] if work.more else []
    remedies = (
        Button(action.capitalize(), Workers(action=action))
        for standing, action in _REMEDIES.items()
        if any(counts[standing] for counts in work.counts.values())
    )
    return Card("Queued work", (*blocks, *actions(*remedies)))


def _task_line(task: TaskLine) -> Block:
    kind = task.kind or _LANES[task.lane]
    worker = f" on worker {task.worker}" if task.worker else ""
    what = f" {kind}: {task.standing}{worker}, {counted(task.attempts, 'attempt')}, due "
    return small(Bold(task.topic), what, Moment(task.due_at))


@reply_card.register
def _wake_card(wake: WakeShown, **_: bool) -> Card:
    lines = (
        text(
            Bold(each.role),
            " → ",
            named(each.who),
            f" {_WAYS[each.way]}",
            f" · pending: {', '.join(each.due)}" if each.due else "",
        )
        for each in wake.reached
    )
    title = f"Who a trigger in {wake.topic} would reach"
    return Card(title, (heading(title), *lines, small("This was a dry run. Nothing was sent.")))


@reply_card.register
def _audit_card(audit: AuditShown, **_: bool) -> Card:
    lines = [
        text(
            Moment(line.at),
            " ",
            Mention(Identity(key=line.actor)) if line.actor else "Moot",
            f": {line.action} · {line.subject}",
        )
        for line in audit.lines
    ]
    older = [Button("Older", ShowAudit(page=audit.page + 1))] if audit.more else []
    return Card("Audit trail", (*(lines or [text("The audit trail has nothing here.")]), *actions(*older)))


@reply_card.register
def _erasure_card(erasure: Erasure, **_: bool) -> Card:
    beyond = (text(Bold("Out of its reach:")), *(small(f"• {each}") for each in erasure.beyond))
    if erasure.done:
        later = "Moot's posts in chat follow shortly. Any that cannot be blanked are counted in "
        return Card("Erased", (text(f"Erased {erasure.what}. ", later, Typed("admin audit"), "."), *beyond))
    warning = f"This would erase {erasure.what}, with the copies and Moot's posts. It cannot be undone."
    confirm = Button("Erase for good", Forget(what=erasure.target, confirm=True))
    return Card("Erase?", (text(warning), *beyond, *actions(confirm)))


@content.register
def _erasure(erasure: Erasure) -> Document:
    return {"target": erasure.target, "erased": erasure.done, "beyond_reach": erasure.beyond}


@content.register
def _work(work: WorkShown) -> Document:
    return {"counts": work.counts, "tasks": work.tasks, "more": work.more}


@content.register
def _wake(wake: WakeShown) -> Document:
    return {"id": wake.topic, "reached": wake.reached, "sent": False}


@content.register
def _audit(audit: AuditShown) -> Document:
    return {"audit": audit.lines, "page": audit.page, "more": audit.more}
