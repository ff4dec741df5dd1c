"""`record add`: its form, and its answer as a card and as JSON."""

from bot.cards.blocks import Blank, Bold, Button, Card, Entering, Typed, actions, small, text
from bot.cards.questionnaire import Questionnaire
from bot.cards.rendering import Document, content, reply_card
from bot.commands.catalog.records import AddRecord, ShowRecord
from bot.results.answers import RecordAdded


def record_form(*, everyone: bool = False) -> Questionnaire:
    blanks = [
        Blank("decision", "What was decided?", Entering.PARAGRAPH, required=True),
        Blank("reason", "Why?", Entering.PARAGRAPH, hint="This is what people will ask for later."),
        Blank("option", "What was rejected?", Entering.PARAGRAPH, hint="One option a line."),
        Blank("date", "When?", hint="Such as yesterday, 3 March or 2026-03-03. Default: today."),
    ]
    readers = "The whole workspace" if everyone else "Whoever can read this channel"
    intro = f"{readers} can find the record. It cannot be edited, only superseded."
    return Questionnaire(AddRecord, "Record a decision", "Record it", blanks, intro, {"everyone": everyone})


@reply_card.register
def _card(added: RecordAdded, *, roomy: bool = False) -> Card:
    record = added.record
    readers = "The whole workspace" if added.public else "Only this channel"
    blocks = [text("Recorded as ", Bold(record.id), f": {record.question}")]
    if record.decided_at and record.decided_at != record.logged_at:  # Show how the typed day was read.
        blocks.append(text(f"Decided on {record.decided_at:%A %Y-%m-%d}"))
    if roomy:
        return Card(record.id, (*blocks, small("Read it: ", Typed(f"record show {record.id}"))))
    show = actions(Button("Open", ShowRecord(record=record.id)))
    return Card(f"Recorded as {record.id}", (*blocks, small(f"{readers} can find it."), *show))


@content.register
def _document(added: RecordAdded) -> Document:
    record = added.record
    return {
        "id": record.id,
        "title": record.question,
        "status": record.decision.status,
        "date": record.decided_at and record.decided_at.date(),
        "decision": record.decision.text,
    }
