"""Actions: their form, their owner's DM, and their lines on a record, in the inbox and at the review."""

from collections.abc import Sequence

from bot.cards import phrases
from bot.cards.blocks import (
    Blank,
    Block,
    Bold,
    Button,
    Card,
    Entering,
    Moment,
    Span,
    actions,
    named,
    small,
    text,
)
from bot.cards.questionnaire import Questionnaire
from bot.cards.rendering import Document, content, reply_card
from bot.commands.catalog.actions import AddAction, CloseAction
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.records import ShowRecord
from bot.results.actions import ActionChanged, Assigned
from bot.rules.records.actions import Action
from bot.rules.text.sentences import asking
from bot.rules.values import ERASED

GONE = Card(ERASED, (small(ERASED),))
"""What a DM becomes when its action is erased, or its reader may no longer read the record."""

_MOST_IN_INBOX = 10
_MARKS = {"open": "☐", "done": "☑", "dropped": "☒"}


def action_form(record: str) -> Questionnaire:
    blanks = [
        Blank("text", "What is to be done?", required=True),
        Blank("who", "Who does it?", Entering.PERSON, required=True),
        Blank("by", "By when?", hint="Such as Friday, 8 January or tomorrow 17:00."),
    ]
    intro = f"They get a DM and one reminder. Whoever can read {record} sees the action."
    return Questionnaire(AddAction, "Add an action", "Add it", blanks, intro, {"record": record})


def add_button(record: str, label: str = "Add an action") -> Button:
    return Button(label, OpenForm(name="action", about=record))


def action_line(action: Action) -> tuple[Span, ...]:
    state = _due(action) if action.is_open else (f" · {action.status}",)
    return f"{action.id} ", named(action.owner), f": {action.text}", *state


def owner_card(assigned: Assigned, *, reminder: bool) -> Card:
    action = assigned.action
    lead: list[Span] = ["Your action"]
    if reminder and action.is_open:
        lead = ["Reminder: your action is still open"]
    elif action.added_by and not action.added_by.same(action.owner):
        lead = [named(action.added_by), " has given you an action"]
    blocks = (small(*lead, " · ", _source(assigned)), *_own_blocks(assigned))
    return Card(f"{'Reminder' if reminder else 'An action for you'}: {action.text}", blocks)


def inbox_blocks(own: Sequence[Assigned], *, roomy: bool) -> list[Block]:
    blocks: list[Block] = []
    shown = own if roomy else own[:_MOST_IN_INBOX]
    for assigned in shown:
        blocks += [small("⚠️ Overdue · " if assigned.overdue else "", "Your action · ", _source(assigned))]
        blocks += _own_blocks(assigned)
    if len(shown) < len(own):
        blocks.append(small(f"{len(own) - len(shown):,} more of your actions are open, and due later."))
    return blocks


def action_document(assigned: Assigned) -> Document:
    return {"record": assigned.record, **assigned.action.model_dump(), "overdue": assigned.overdue}


def _source(assigned: Assigned) -> str:
    return f"{assigned.record} {asking(assigned.title, phrases.TITLE_CHARS)}"


def _own_blocks(assigned: Assigned) -> list[Block]:
    action = assigned.action
    close = CloseAction(record=assigned.record, action=action.id)
    if action.is_open:
        state = _due(action)
        ways = [
            Button("Done", close, primary=True),
            Button("Drop it", close.model_copy(update={"drop": True})),
        ]
    else:
        state = (f" · {action.status}",)
        ways = [Button("Undo", close.model_copy(update={"undo": True}))]
    told = text(f"{_MARKS[action.status]} ", Bold(action.text), *state)
    return [told, *actions(*ways, Button("The decision", ShowRecord(record=assigned.record)))]


def _due(action: Action) -> tuple[Span, ...]:
    if day := action.due_on:
        return (f" · by {day:%a} {day.day} {day:%b %Y}",)
    return (" · by ", Moment(action.due_at)) if action.due_at else ()


@reply_card.register
def _card(changed: ActionChanged, *, roomy: bool = False) -> Card:
    record, action = changed.assigned.record, changed.assigned.action
    news = f"{action.id} of {record} {changed.news}."
    more = actions(add_button(record, "Add another")) if action.is_open and not roomy else []
    return Card(news, (text(news, "\n", *action_line(action)), *more))


@content.register
def _document(changed: ActionChanged) -> Document:
    return action_document(changed.assigned)
