"""What a chat adapter calls. Typed text, buttons and forms all end in one dispatch."""

import logging
from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum, auto
from typing import Any

from bot.cards.blocks import Button, Card, Entering, Form, actions, quote, small, text
from bot.cards.forms import questionnaire
from bot.cards.questionnaire import Questionnaire
from bot.cards.rendering import reply_card
from bot.cards.replies import refusal_card
from bot.commands.button_ids import decode, encode
from bot.commands.catalog.buttons import Home, OpenForm, SendForm
from bot.commands.catalog.debating import Decide, End, Help, ListTopics, Start
from bot.commands.grammar import COMMANDS, Command, TopicCommand, Upload, build
from bot.commands.parser import asks, identify
from bot.commands.words import Word, from_text
from bot.operations import dispatch, forms
from bot.operations.deciding import votes
from bot.ports.chat import ChatError, Posted, Reaction
from bot.results.debates import FormWanted, WorkQueue
from bot.rules.identity import Actor, Workspace
from bot.rules.refusal import Refusal
from bot.rules.topic.debate import Debate
from bot.rules.values import clean
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.failures import moot_failed, platform_failed
from bot.runtime.files import files_of
from bot.runtime.worker.recount import catch_up
from storage.vocabulary import Platform

log = logging.getLogger(__name__)

_CONVERSATION = "conversation"


class Via(Enum):
    SLASH = auto()
    DM = auto()
    MENTION = auto()


@dataclass(frozen=True)
class Reply:
    """What to show the actor, and nobody else. With neither card nor form, show nothing.

    Attributes:
        form: To be opened if the platform can at this moment. If it cannot, `card` has a button for it.
        refusal: Set if the answer is no. `card` says so too.
    """

    card: Card | None = None
    form: Form | None = None
    refusal: Refusal | None = None


class ChatEntry:
    """One platform's way in. No method raises: a failure is a reply.

    Args:
        context: The runtime.
        page: How many blanks fit in one of the platform's forms. Longer forms come in pages.
    """

    def __init__(self, context: Context, page: int = 100) -> None:
        self._context = context
        self._dispatcher = Dispatcher(context)
        self._page = page

    async def typed(
        self, actor: Actor, line: str, *, event: str, via: Via = Via.SLASH, uploads: Sequence[Upload] = ()
    ) -> Reply:
        """Text after `/debate`, in the DM, or after a mention. People in it are written `<@id|name>`."""
        return await _guarded(self._typed(actor, line, event, via, uploads))

    async def filled(self, actor: Actor, words: str, values: Mapping[str, Any], *, event: str) -> Reply:
        """A command whose parameters the platform has collected, by their names."""

        async def run() -> Reply:
            return await self._run(actor, build(COMMANDS[words], values), event)

        return await _guarded(run())

    async def press(self, actor: Actor, action: str, *, event: str) -> Reply:
        async def run() -> Reply:
            command = build(*decode(action))
            if isinstance(command, SendForm):
                return await self._submit(actor, command, {}, event, ())
            try:
                return await self._run(actor, command, event)
            except Refusal as refusal:
                if refusal.field != "defer" or not isinstance(command, Decide | End):
                    raise
                defer = Button(
                    "Defer them and go on", command.model_copy(update={"defer": True}), primary=True
                )
                return Reply(refusal_card(refusal, defer), refusal=refusal)

        return await _guarded(run())

    async def submit(
        self,
        actor: Actor,
        action: str,
        values: Mapping[str, str],
        *,
        event: str,
        uploads: Sequence[Upload] = (),
    ) -> Reply:
        """A form's values by blank name, "" for those left empty. If it is refused, they are kept."""

        async def run() -> Reply:
            return await self._submit(
                actor, OpenForm.model_validate(decode(action)[1]), values, event, uploads
            )

        return await _guarded(run())

    async def debate_this(self, actor: Actor, conversation: str, *, note: str = "") -> Reply:
        """The start form, with an existing conversation as evidence. `note` says how much of it was taken."""

        async def run() -> Reply:
            opening = OpenForm(name="start", about=_CONVERSATION)
            await self._keep(actor, opening, {_CONVERSATION: conversation})
            reply = await self._open(actor, opening)
            intro = note or "This conversation will be the first piece of evidence."
            return replace(reply, form=reply.form and replace(reply.form, intro=intro))

        return await _guarded(run())

    async def home(self, actor: Actor) -> Reply:
        return await _guarded(self._run(actor, Home(), None))

    async def topics(self, actor: Actor) -> list[Debate]:
        """The open debates that the actor may see, for suggesting values as they type."""
        result = await self._dispatcher.dispatch(actor, ListTopics())
        return [queued.debate for queued in result.topics] if isinstance(result, WorkQueue) else []

    async def react(
        self,
        workspace: Workspace | None,
        posted: Posted,
        reaction: Reaction,
        *,
        added: bool,
        at: datetime | None = None,
    ) -> None:
        """A person's reaction on any message. `at` is the platform's time for it, if it gives one."""
        context = self._context
        if topic := await context.database.read(
            lambda session: votes.ballot_topic(session, workspace, posted)
        ):
            await context.write(
                topic, lambda scope: votes.react(scope, posted, reaction, at or scope.now, added=added)
            )

    async def connected(self, platform: Platform) -> None:
        """Call after every connection, to catch up on what was missed."""
        await catch_up(self._context, platform)

    async def workspaces_of(self, platform: Platform, person: str) -> list[Workspace]:
        """The workspaces that a DM may be about, the likeliest first."""
        return await self._context.database.read(
            lambda session: dispatch.workspaces_of(session, platform, person)
        )

    async def _typed(self, actor: Actor, line: str, event: str, via: Via, uploads: Sequence[Upload]) -> Reply:
        words = from_text(clean(line))
        if via is not Via.SLASH and words and words[0].text.casefold() == "/debate":
            words = words[1:]
        named = identify(words)
        if via is Via.MENTION and named and named.secret:
            warning = "Everybody can read a mention, so that was not sent. Delete it; use the button or a DM."
            raise Refusal("not_private", warning, hint=f"help {named.words}")
        if not words and uploads:
            words = [Word("evidence", "evidence")]
        if not words:
            return await self._run(actor, OpenForm(name="start") if via is Via.SLASH else Help(), event)
        command = await self._dispatcher.parse(actor, words, uploads=tuple(uploads))
        if via is Via.MENTION and isinstance(command, Start) and command.sealed:
            raise Refusal(
                "not_private", "Everybody can read a mention, so nothing was started. Delete it; use a DM."
            )
        implied = via is not Via.SLASH and isinstance(command, Start) and named is not Start
        if implied and (actor.thread or not asks(words)):  # "@Moot thanks!" must not start a debate.
            raise Refusal(
                "unknown_command", "That is not a command. To debate it, put “start” in front.", hint="help"
            )
        return await self._run(actor, command, event)

    async def _run(self, actor: Actor, command: Command, event: str | None) -> Reply:
        if isinstance(command, OpenForm):
            return await self._open(actor, command)
        result = await self._dispatcher.dispatch(actor, command, event)
        files = await files_of(self._context.exporter, result)
        card = reply_card(result)
        return Reply(card and card.with_files(files))

    async def _questionnaire(self, actor: Actor, opening: OpenForm) -> Questionnaire:
        wanted = await self._dispatcher.dispatch(actor, _page_of(opening, 0))
        assert isinstance(wanted, FormWanted)  # noqa: S101
        return questionnaire(wanted)

    async def _open(self, actor: Actor, opening: OpenForm) -> Reply:
        asked, kept = await self._questionnaire(actor, opening), await self._kept(actor, opening)
        blanks = asked.blanks[opening.page * self._page :][: self._page] or asked.blanks[: self._page]
        more = asked.blanks[-1] is not blanks[-1]
        filled = tuple(replace(blank, value=kept.get(blank.name, blank.value)) for blank in blanks)
        form = Form(encode(opening), asked.title, "Next" if more else asked.submit, filled, asked.intro)
        return Reply(Card(asked.title, (*actions(Button(asked.title, opening, primary=True)),)), form)

    async def _submit(
        self,
        actor: Actor,
        opening: OpenForm,
        values: Mapping[str, str],
        event: str,
        uploads: Sequence[Upload],
    ) -> Reply:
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
        if _CONVERSATION in typed:
            uploads = [Upload.of("Conversation", typed[_CONVERSATION].encode()), *uploads]
        entered = asked.values(typed) | (
            {"topic": opening.topic} if issubclass(asked.command, TopicCommand) else {}
        )
        try:
            reply = await self._run(
                actor, build(asked.command, entered | ({"uploads": uploads} if uploads else {})), event
            )
        except Refusal as refusal:
            card = refusal_card(refusal, Button("Back to the form", _page_of(opening, 0), primary=True))
            files = (
                " Attach the files again."
                if any(b.entering is Entering.FILES for b in asked.blanks) and uploads
                else ""
            )
            return Reply(
                replace(card, blocks=(*card.blocks, small(f"What you typed is kept.{files}"))),
                refusal=refusal,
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


async def _guarded(replying: Awaitable[Reply]) -> Reply:
    try:
        return await replying
    except Refusal as error:
        refusal = error
    except ChatError as error:
        refusal = platform_failed(error)
    except Exception:
        log.exception("A command failed")
        refusal = moot_failed()
    return Reply(refusal_card(refusal), refusal=refusal)
