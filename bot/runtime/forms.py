"""Showing a form page by page, and keeping what was typed until its command succeeds."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace

from bot.cards.blocks import Button, Card, Entering, Form, actions, quote, small, text
from bot.cards.conversations import draft_form
from bot.cards.forms import questionnaire
from bot.cards.questionnaire import Questionnaire
from bot.cards.replies import refusal_card
from bot.commands.button_ids import encode
from bot.commands.catalog.buttons import EVERYONE, OpenForm, SendForm
from bot.commands.grammar import Command, TopicCommand, Upload, build
from bot.commands.meanings import FOR_EVERYONE
from bot.operations import dispatch, forms
from bot.results.conversations import DraftFormWanted
from bot.results.debates import FormWanted
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.values import clean
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.reply import Reply

Run = Callable[[Actor, Command, str], Awaitable[Reply]]


class Forms:
    """`run` carries out a finished form's command. `page` is how many blanks the platform shows at once."""

    def __init__(self, dispatcher: Dispatcher, run: Run, page: int) -> None:
        self._dispatcher = dispatcher
        self._run = run
        self._page = page

    async def _questionnaire(self, actor: Actor, opening: OpenForm) -> Questionnaire:
        wanted = await self._dispatcher.dispatch(actor, _page_of(opening, 0))
        if isinstance(wanted, DraftFormWanted):
            return draft_form(wanted)
        assert isinstance(wanted, FormWanted)  # noqa: S101
        return questionnaire(wanted).on_pages_of(self._page)

    async def open(self, actor: Actor, opening: OpenForm) -> Reply:
        """One page of a form, filled with whatever the actor typed into it before."""
        try:
            asked = await self._questionnaire(actor, opening)
        except Refusal as refusal:
            if refusal.field != EVERYONE:
                raise
            widened = Button(FOR_EVERYONE, OpenForm(name=opening.name, about=EVERYONE), primary=True)
            return Reply(refusal_card(Refusal(refusal.code, refusal.cause), widened), refusal=refusal)
        kept = await self._kept(actor, opening)
        blanks = asked.blanks[opening.page * self._page :][: self._page] or asked.blanks[: self._page]
        more = asked.blanks[-1] is not blanks[-1]
        filled = tuple(replace(blank, value=kept.get(blank.name, blank.value)) for blank in blanks)
        form = Form(encode(opening), asked.title, "Next" if more else asked.submit, filled, asked.intro)
        return Reply(Card(asked.title, (*actions(Button(asked.title, opening, primary=True)),)), form)

    async def submit(
        self,
        actor: Actor,
        opening: OpenForm,
        values: Mapping[str, str],
        event: str,
        uploads: Sequence[Upload],
    ) -> Reply:
        """Keep one page's values. After the last page, run the form's command with all of them."""
        if await self._dispatcher.transact(actor, lambda call: dispatch.has_happened(call, event)):
            return Reply()
        typed = await self._kept(actor, opening) | {name: clean(value) for name, value in values.items()}
        await self._keep(actor, opening, typed)
        try:
            asked = await self._questionnaire(actor, opening)
        except Refusal as refusal:
            # The form cannot be opened again, so the only way to keep the text is to hand it back.
            # Were it stored too, it would fill the next round's form.
            await self._keep(actor, opening, {})
            card, written = refusal_card(refusal), [quote(value) for value in typed.values() if value.strip()]
            return Reply(replace(card, blocks=(*card.blocks, *written)), refusal=refusal)
        later = asked.blanks[(opening.page + 1) * self._page :]
        if later and not isinstance(opening, SendForm):
            return _between_pages(
                opening, [blank.label for blank in later], any(blank.required for blank in later)
            )
        try:
            entered = asked.values(typed) | (
                {"topic": opening.topic} if issubclass(asked.command, TopicCommand) else {}
            )
            reply = await self._run(
                actor, build(asked.command, entered | ({"uploads": uploads} if uploads else {})), event
            )
        except Refusal as error:
            refused = asked.reworded(error)
            card = refusal_card(refused, Button("Back to the form", _page_of(opening, 0), primary=True))
            files = (
                " Attach the files again."
                if any(b.entering is Entering.FILES for b in asked.blanks) and uploads
                else ""
            )
            return Reply(
                replace(card, blocks=(*card.blocks, small(f"What you typed is kept.{files}"))),
                refusal=refused,
            )
        await self._keep(actor, opening, {})
        return reply

    async def _kept(self, actor: Actor, opening: OpenForm) -> dict[str, str]:
        return await self._dispatcher.transact(
            actor, lambda call: forms.kept_draft(call, encode(_page_of(opening, 0)))
        )

    async def _keep(self, actor: Actor, opening: OpenForm, typed: dict[str, str]) -> None:
        key = encode(_page_of(opening, 0))
        await self._dispatcher.transact(actor, lambda call: forms.keep_draft(call, key, typed), write=True)


def _page_of(opening: OpenForm, page: int) -> OpenForm:
    return OpenForm(topic=opening.topic, name=opening.name, about=opening.about, page=page)


def _between_pages(opening: OpenForm, labels: list[str], required: bool) -> Reply:
    go_on = Button("Continue", _page_of(opening, opening.page + 1), primary=required)
    send = (
        [] if required else [Button("Send now", SendForm(**_page_of(opening, 0).model_dump()), primary=True)]
    )
    news = f"Not sent yet. {'Still needed' if required else 'You can also add'}: {' · '.join(labels)}"
    return Reply(Card("Not sent yet", (text(news), *actions(*send, go_on))))
