"""What somebody's own words could be used as: their turn, an answer, or a link to evidence.

A button's id is too short for the words, so they are kept as the draft of the form that the button sends.
"""

import re
import secrets

from bot.cards.blocks import Button
from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import OpenForm, SendForm
from bot.operations import forms
from bot.operations.transaction import gate
from bot.operations.transaction.call import Call
from bot.rules.arguing.hearing import says_something
from bot.rules.arguing.thread_links import thread_link
from bot.rules.identity import Identity
from bot.rules.topic.debate import Debate
from bot.rules.values import shorten
from storage.vocabulary import Phase

_MOST_OFFERED = 3
_MOST_TOPICS = 20
_LINK = re.compile(r"https?://(?:[^\s<>()]|\([^\s<>()]*\))+", re.IGNORECASE)


def for_remark(call: Call, debate: Debate, remark: str, text: str) -> list[Button]:
    """Offer a seat's holder their remark as their turn, and anybody its links as evidence."""
    who, offered = call.actor.identity, []
    if _owes_turn(debate, who) and says_something(text):
        offered.append(_as_turn(call, debate, text, remark))
    known = {item.locator for item in debate.evidence.values()}
    found = dict.fromkeys(link.rstrip(".,;:!?*_'\"”") for link in _LINK.findall(text))
    links = [link for link in found if link not in known and not thread_link(link)]
    for number, link in enumerate(links[:_MOST_OFFERED]):
        form = OpenForm(topic=debate.id, name="evidence", about=f"~{number}~{remark}")
        label = f"Add {shorten(link.partition('://')[2], 40)} as evidence"
        offered.append(_sending(call, label, form, {"source": link}))
    return offered


def for_dm(call: Call, text: str) -> list[tuple[Debate, list[Button]]]:
    """Offer plain words in a DM as each turn and answer that their author owes."""
    who, mark = call.actor.identity, secrets.token_hex(3)
    seated = gate.open_topics(call).where(gate.holds_a_role(call.actor))
    found = []
    for scope in gate.read_topics(call, among=seated, most=_MOST_TOPICS):
        debate, offered = scope.debate, []
        for question in debate.questions_for(who)[-_MOST_OFFERED:]:
            form = OpenForm(topic=debate.id, name="answer", about=f"{question.id}~{mark}")
            offered.append(_sending(call, f"Use this as my answer to {question.id}", form, {"text": text}))
        if _owes_turn(debate, who) and says_something(text):
            offered.append(_as_turn(call, debate, text, mark))
        if offered:
            found.append((debate, offered))
        if len(found) == _MOST_OFFERED:
            break
    return found


def _owes_turn(debate: Debate, who: Identity) -> bool:
    return any(who.same(side.holder) for side in debate.awaited_sides)


def _as_turn(call: Call, debate: Debate, text: str, mark: str) -> Button:
    """A button that sends the text as a turn. If the turn needs more, it opens the form, filled in."""
    form = OpenForm(topic=debate.id, name="argue", about=f"{debate.course.round}~{mark}")
    label = "Use this as my turn"
    sending = _sending(call, label, form, {"text": text})
    points = debate.points_owed(debate.speaking_role(call.actor.identity))
    return Button(label, form, primary=True) if points or debate.phase is Phase.CONCESSIONS else sending


def _sending(call: Call, label: str, form: OpenForm, typed: dict[str, str]) -> Button:
    forms.keep_draft(call, encode(form), typed)
    return Button(label, SendForm(**form.model_dump()), primary=True)
