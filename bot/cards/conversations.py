"""A conversation's draft: its private card, and its forms."""

from dataclasses import replace

from bot.cards.add_record import record_form
from bot.cards.blocks import Blank, Block, Bold, Button, Card, Entering, actions, joined, named, small, text
from bot.cards.questionnaire import Questionnaire, choice
from bot.cards.rendering import Document, content, reply_card
from bot.cards.thread.positions import position_line
from bot.commands.catalog.buttons import OpenForm
from bot.commands.catalog.conversations import EditDraft, RecordFromDraft, StartFromDraft
from bot.commands.grammar import Command
from bot.results.conversations import DraftFormWanted, DraftShown
from bot.rules.arguing.conversations import Draft
from bot.rules.identity import Identity
from bot.rules.topic.policy import Mode
from bot.rules.values import counted, listed, shorten

READING = Card("Reading the conversation", (small("Reading the conversation. Only you will see the draft."),))

_STARTS = {Mode.DEBATE: "Debate it", Mode.VOTE: "Vote now"}
_DEPTHS = (("quick", "Quick: 1 round"), ("standard", "Standard: 3 rounds"), ("deep", "Deep: 5 rounds"))
_MOST_NAMED, _MOST_FILES, _MOST_CHOICES = 20, 5, 25
_TYPED_CHARS = 2_000


@reply_card.register
def _card(shown: DraftShown, *, roomy: bool = False) -> Card:
    draft = shown.draft
    blocks: list[Block] = [text(Bold(draft.question or "A decision from this conversation"))]
    if draft.positions:
        blocks.append(text("The options, and who stands where as Moot reads it:"))
    for number, option in enumerate(draft.options, 1):
        backers = (position_line(p, full=True) for p in draft.positions if p.option == option)
        blocks.append(text(*joined([[Bold(f"{number}. {option}")], *backers], "\n")))
    placed = {position.who.key for position in draft.positions}
    if others := [who for who in draft.people if who.key not in placed]:
        blocks.append(_people("No position read: " if placed else "In it: ", others))
    for title, points in (("Agreed", draft.agreed), ("Open", draft.open)):
        if points:
            blocks.append(text(Bold(f"{title}:"), *(f"\n• {point}" for point in points)))
    if draft.settled_on:
        blocks.append(text(Bold("It reads as decided: "), draft.settled_on, f"\n{draft.reason}".rstrip()))
    blocks += [text("⚠️ ", note) for note in draft.notes]
    blocks += [small(_taken(draft)), *actions(*_buttons(shown.key, draft))]
    return Card("Your draft", tuple(blocks))


@content.register
def _document(shown: DraftShown) -> Document:
    return shown.draft.model_dump(include={"question", "options", "positions", "agreed", "open"})


def draft_form(wanted: DraftFormWanted) -> Questionnaire:
    draft, fixed = wanted.draft, {"key": wanted.key}
    if wanted.use == "record":
        return replace(_record_form(draft), fixed=fixed)
    hint = "A line each."
    if draft.positions:
        hint += " Rewording one takes its people's lines out, since they did not choose the new words."
    blanks = [
        Blank("question", "What is to be decided?", Entering.PARAGRAPH, True, value=draft.question),
        Blank(
            "option",
            "Options",
            Entering.PARAGRAPH,
            wanted.use == Mode.VOTE,
            hint=hint,
            value="\n".join(draft.options),
        ),
    ]
    if wanted.use != "edit":
        label = _STARTS[Mode(wanted.use)]
        return Questionnaire(
            StartFromDraft, label, label, blanks, _taken(draft), fixed | {"mode": wanted.use}
        )
    if draft.positions:
        lines = [(p.who.key, f"{p.who.called}: {p.option}") for p in draft.positions[:_MOST_CHOICES]]
        blanks.append(choice("leave_out", "Take out a misread line", lines, required=False))
    blanks.append(choice("depth", "Depth of a debate", _DEPTHS, draft.depth or "", required=False))
    return Questionnaire(EditDraft, "Edit the draft", "Save", blanks, fixed=fixed)


def _record_form(draft: Draft) -> Questionnaire:
    form = record_form()
    rejected = "\n".join(option for option in draft.options if option != draft.settled_on)
    values = {"decision": draft.settled_on, "option": rejected}
    if draft.settled_on:
        values["reason"] = draft.reason
    elif draft.chosen and not draft.question:
        values["decision"] = shorten(draft.chosen.text, _TYPED_CHARS)
    blanks = [replace(blank, value=values.get(blank.name, "")) for blank in form.blanks]
    if draft.options and not draft.settled_on:
        # One of the options is picked or another is typed, so that the chosen one is not also rejected.
        picked = choice("picked", "What was decided?", [(str(n), o) for n, o in enumerate(draft.options, 1)])
        typed = Blank("decision", "Or something else", Entering.PARAGRAPH)
        blanks = [
            replace(picked, required=False),
            typed,
            *(b for b in blanks if b.name in ("reason", "date")),
        ]
    return replace(form, command=RecordFromDraft, blanks=blanks)


def _buttons(key: str, draft: Draft) -> list[Button]:
    """A button acts at once if the card shows all that it needs. Otherwise it asks for the rest."""

    def form(use: str) -> OpenForm:
        return OpenForm(name="draft", about=f"{key}~{use}")

    uses: dict[str, Command] = {}
    for mode, label in _STARTS.items():
        ready = draft.question and (draft.options or mode is Mode.DEBATE)
        uses[label] = StartFromDraft(key=key, mode=mode) if ready else form(mode)
    uses["Record it"] = RecordFromDraft(key=key) if draft.settled_on else form("record")
    first = "Record it" if draft.to_record or draft.settled_on else "Debate it"
    buttons = [Button(first, uses.pop(first), primary=True), *(Button(*use) for use in uses.items())]
    buttons.append(Button("Edit", form("edit")))
    if draft.settled_on:
        buttons.append(Button("Edit the record", form("record")))
    return buttons


def _people(lead: str, people: list[Identity]) -> Block:
    more = f" and {len(people) - _MOST_NAMED:,} more" if people[_MOST_NAMED:] else ""
    return text(lead, *joined(([named(who)] for who in people[:_MOST_NAMED]), ", "), more)


def _taken(draft: Draft) -> str:
    taken = [counted(draft.message_count + bool(draft.pasted), "message")]
    taken += draft.files if len(draft.files) <= _MOST_FILES else [counted(len(draft.files), "file")]
    read = " The quotes are people's own words. The rest is how an AI read them."
    return (
        f"Only you see this draft, from {listed(taken)}.{read if draft.positions else ''} "
        "A debate or a vote keeps the messages under their authors' names, and tells them once."
    )
