"""Approvals and objections as labelled sentences, for a record's card and its exports."""

from bot.rules.deciding.sign_off import SignOff, Voice
from bot.rules.values import listed


def sign_off_lines(stood: SignOff | None) -> list[tuple[str, str]]:
    """The lines that a reader must not miss come first."""
    if stood is None:
        return []
    lines = []
    if stood.override and stood.override.who:
        without = listed([who.called for who in stood.not_approved])
        said = f"{stood.override.who.called} decided without the approval of {without}"
        lines.append(("Override", f"{said}: “{stood.override.text}”"))
    lines += [("Objection", _said(voice)) for voice in stood.objections]
    lines += [("Approval", _said(voice)) for voice in stood.approved]
    if stood.unanswered:
        lines.append(("Asked, and never answered", listed([who.called for who in stood.unanswered])))
    return lines + [("Also said", _said(voice)) for voice in stood.reasons]


def _said(voice: Voice) -> str:
    who = f"{voice.who.called} {voice.answer}" if voice.who else "a secret voter"
    return f"{who}: “{voice.text}”" if voice.text else who
