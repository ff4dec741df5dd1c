"""Forms as modals, and what comes back from them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import discord
from discord import ui

from adapters.discord.markdown import cut, label, literal, width
from adapters.discord.messages import MAX_TEXT, custom_id
from bot.cards.blocks import Blank, Entering, Form
from bot.rules.identity import MENTION

MAX_ROWS = 5
"""Inputs and pieces of text count alike."""

_TITLE_CHARS = 45
_LINE_CHARS = 100
_MAX_CHOICES = 25
_MAX_UPLOADS = 10


def modal(form: Form, server: str) -> ui.Modal:
    """The intro and long hints go in a row of their own. A full form has only 100 characters for each."""
    made = ui.Modal(title=label(form.title, _TITLE_CHARS), custom_id=custom_id(server, form.action))
    roomy = len(form.blanks) < MAX_ROWS
    above = [blank for blank in form.blanks if roomy and width(blank.hint) > _LINE_CHARS]
    if roomy and (preface := _preface(form.intro, above)):
        made.add_item(ui.TextDisplay(preface))
    intro = "" if roomy else form.intro
    for blank in form.blanks:
        hint = blank.hint
        if not hint:
            hint, intro = intro, ""
        description = label(hint, _LINE_CHARS) if hint.strip() else None
        made.add_item(
            ui.Label(text=label(blank.label, _TITLE_CHARS), description=description, component=_input(blank))
        )
    made.stop()  # Or discord.py would keep it. Its id is enough to take the answers, even after a restart.
    return made


def entered(rows: Sequence[Mapping[str, Any]]) -> tuple[dict[str, str], list[str]]:
    """The values by blank name, with people as `<@id>`, and the ids of the uploaded files."""
    values: dict[str, str] = {}
    files: list[str] = []
    for field in _inputs(rows):
        chosen = field.get("values") or []
        if field["type"] == discord.ComponentType.file_upload.value:
            files += chosen
        elif field["type"] == discord.ComponentType.user_select.value:
            values[field["custom_id"]] = ",".join(f"<@{person}>" for person in chosen)
        else:
            values[field["custom_id"]] = field.get("value") or ",".join(chosen)
    return values, files


def _inputs(rows: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    return (row["component"] for row in rows if "component" in row)


def _preface(intro: str, blanks: Sequence[Blank]) -> str:
    notes = [literal(intro.strip())] if intro.strip() else []
    notes += [f"**{literal(label(b.label, _TITLE_CHARS))}**\n{literal(b.hint.strip())}" for b in blanks]
    # What a short note leaves unused goes to the longer ones.
    room = MAX_TEXT - 2 * len(notes)
    for done, at in enumerate(sorted(range(len(notes)), key=lambda at: width(notes[at]))):
        notes[at] = cut(notes[at], room // (len(notes) - done))
        room -= width(notes[at])
    return "\n\n".join(notes)


def _input(blank: Blank) -> ui.Item[ui.Modal]:
    name, required = blank.name, blank.required
    if blank.entering is Entering.FILES:
        return ui.FileUpload(
            custom_id=name, required=required, min_values=int(required), max_values=_MAX_UPLOADS
        )
    if blank.entering is Entering.PERSON:
        named = (mention["key"] for mention in MENTION.finditer(blank.value))
        chosen = [discord.Object(int(key)) for key in named if key.isdecimal()]
        most = _MAX_CHOICES if blank.several else 1
        return ui.UserSelect(
            custom_id=name,
            required=required,
            min_values=int(required),
            max_values=most,
            default_values=chosen,
        )
    if blank.entering is Entering.CHOICE and blank.choices:
        picked = blank.value.split(",") if blank.several else [blank.value]
        options = [
            discord.SelectOption(label=label(words, _LINE_CHARS), value=value, default=value in picked)
            for value, words in blank.choices[:_MAX_CHOICES]
        ]
        most = len(options) if blank.several else 1
        return ui.Select(
            custom_id=name, required=required, min_values=int(required), max_values=most, options=options
        )
    long = blank.entering is Entering.PARAGRAPH
    return ui.TextInput(
        custom_id=name,
        required=required,
        style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
        default=cut(blank.value if long else blank.value.replace("\n", " "), MAX_TEXT) or None,
    )
