"""One `moot debate` command: carry it out, then run its topic until it waits for a person."""

import asyncio
from dataclasses import replace
from datetime import timedelta

from rich.prompt import Confirm
from rich.status import Status as Spinner
from sqlmodel import Session as Transaction

from adapters.terminal.chat import TerminalChat
from adapters.terminal.console import Console
from adapters.terminal.files import with_files
from adapters.terminal.saving import save
from adapters.terminal.screen import Screen
from bot.cards import phrases
from bot.cards.blocks import Card, Typed, heading, small, text
from bot.cards.rendering import reply_card
from bot.cards.thread.ballots import option_lines
from bot.cards.thread.status import lineup
from bot.cards.thread.team_questions import team_question_blocks
from bot.commands.catalog.debating import Decide, Start, Status
from bot.commands.catalog.records import ReviewRecord
from bot.commands.grammar import Command, build
from bot.commands.parser import Spilled, spell
from bot.commands.words import from_arguments
from bot.operations.outcomes import review_date
from bot.operations.transaction.gate import FORGET
from bot.results.base import Result
from bot.results.debates import Done, Standing
from bot.results.reports import Exported, Reported
from bot.rules.course.agenda import Deadline, Job, agenda, awaited_people
from bot.rules.deciding import sign_off
from bot.rules.identity import Actor
from bot.rules.refusal import Refusal
from bot.rules.reports.report import Format
from bot.rules.topic.debate import PAUSE_PHASES, Debate
from bot.rules.topic.policy import Mode
from bot.rules.values import clean
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from bot.runtime.files import files_of, report_files
from bot.runtime.worker.loop import Worker
from bot.runtime.worker.scheduler import scheduled
from storage import tasks
from storage.tasks import Beat
from storage.vocabulary import Cause, Lane, Phase, Platform

_LONGEST_PAUSE_SECONDS = 600
_LOOK_SECONDS = 0.25


class Stalled(Exception):
    """The command was carried out, but its topic then stopped on a failure."""

    def __init__(self, debate: Debate, cause: str) -> None:
        super().__init__(cause)
        self.debate = debate


class Session:
    def __init__(self, context: Context, actor: Actor, screen: Screen) -> None:
        # Somebody is watching, and can retry a model that is down sooner than a timer would.
        self._context = replace(
            context, chats={Platform.LOCAL: TerminalChat(screen, actor.identity)}, model_retries=()
        )
        if context.meaning_search:
            # No other process will index the records, so a question waits until this one has.
            context.meaning_search.patience = None
            context.meaning_search.announce = screen.console.print
        self._dispatcher = Dispatcher(self._context)
        self._actor = actor
        self._screen = screen
        self.topic = ""
        self.saw_ruling = False

    async def parse(self, arguments: list[str], *, can_ask: bool) -> Command:
        """A script's doubtful line runs as it always has, with a warning. A person is asked first."""
        try:
            command = await self._dispatcher.parse(self._actor, from_arguments(arguments), argv=True)
        except Spilled as spilled:
            if spilled.as_released is None:
                raise
            command = spilled.as_released
            console = Console(stderr=True, soft_wrap=True)
            console.print(clean(f"{spilled.message}\nIt reads as: {spell(command)}"))
            if can_ask and not Confirm.ask("Go on?", console=self._screen.console, default=False):
                raise Refusal(spilled.code, "Nothing was changed.") from None
        return with_files(command)

    async def run(self, command: Command, *, quiet: bool = False) -> Result:
        """Carry out `command`. A change is followed live, and its result shows where the topic ended up."""
        await self._fire_deadlines()
        result = await self._dispatcher.dispatch(self._actor, command)
        opens = isinstance(command, Start) or (isinstance(command, ReviewRecord) and command.reopen)
        if opens and isinstance(result, Done) and result.debate:
            self._screen.show(Card("", (heading(f"{result.debate.id} · {result.debate.question}"),)))
        elif not quiet and (card := reply_card(result, roomy=True)):
            self._screen.show(card)
        if isinstance(result, Exported):
            return await self._save(result, quiet=quiet)
        if not isinstance(result, Done) or result.debate is None:
            return result
        self.topic = result.debate.id
        await self._follow(result.debate)
        debate = await self._look()
        self.saw_ruling = debate is not None and debate.ruling != result.debate.ruling
        for escalation in debate.escalations if debate else ():
            if (
                debate
                and escalation.cause is Cause.MODEL_FAILED
                and escalation not in result.debate.escalations
            ):
                raise Stalled(debate, escalation.detail)
        return replace(result, debate=debate)

    def show_next(self, debate: Debate) -> None:
        """Print what can be typed next. A command that is somebody else's to type comes with their `--as`."""
        me = self._actor.identity
        lines: dict[str, None] = {}
        seated = debate.holders()
        awaited = (
            me,
            *(seat.bindings[0].holder for seat in awaited_people(debate)),
            *sign_off.not_answered(debate),
            debate.conductor,
        )
        for commands_of, people in ((phrases.next_commands, awaited), (phrases.other_commands, seated)):
            for who in people:
                for command in commands_of(debate, who) if who.is_person else ():
                    shared = command.startswith("role join") or (
                        command.startswith("vote") and not debate.vote_result
                    )
                    lines[command if shared or who.same(me) else f"{command} --as {who.key}"] = None
        if lines and debate.ruling:
            lines |= dict.fromkeys([f"read {debate.id}", f"report {debate.id}"])
        if lines:
            # The setup card is not part of the thread, so nothing else has shown the options yet.
            unseen = debate.phase is Phase.SETUP and debate.course.framed and not debate.settled_fact
            options = option_lines(debate) if debate.mode is Mode.VOTE else lineup(debate)
            setup = [options, *team_question_blocks(debate)] if unseen else []
            typed = (small("  ", Typed(command)) for command in lines)
            self._screen.show(Card("", (*setup, text(*phrases.waiting(debate)), *typed)))

    async def ask_for_decision(self, debate: Debate) -> bool:
        """Put the ruling to the conductor. Return whether they decided."""
        console = self._screen.console
        while (
            answer := console.input("Accept this ruling? [a]ccept, [r]eject, [l]ater: ").strip().lower()[:1]
        ) in ("a", "r"):
            decision = (
                console.input("What is decided instead (an option, or your own words)? ")
                if answer == "r"
                else "accept"
            )
            reason = console.input("Why? ") if answer == "r" else ""
            try:
                await self.run(build(Decide, {"topic": debate.id, "decision": decision, "reason": reason}))
            except Refusal as refusal:
                console.print(refusal.message)
            else:
                return True
        return False

    async def _save(self, result: Exported, *, quiet: bool) -> Exported:
        """Write the result's files to the current folder. With `quiet`, for --json, add the map's source."""
        exporter = self._context.exporter
        paths = tuple(str(save(file)) for file in await files_of(exporter, result))
        if paths and not quiet:
            for path in paths:
                self._screen.console.print(f"Saved {path}", soft_wrap=True)
        if quiet and isinstance(result, Reported):
            [source] = await report_files(exporter, result.report, [Format.MERMAID])
            result = replace(result, mermaid=source.content.decode())
        return replace(result, paths=paths)

    async def _fire_deadlines(self) -> None:
        """No process waits for a terminal topic's deadlines, so each command first fires the overdue."""
        # A vote whose time is up must be counted too, or it would still take this command's vote.
        deadlines = Beat(
            [Platform.LOCAL], [Lane.DEADLINE, Lane.JOB], only_kinds=(*Deadline, Job.COUNT, FORGET)
        )
        now = self._context.clock.now()

        def overdue(session: Transaction) -> list[Beat]:
            reviews = review_date.due(session, Platform.LOCAL, now)
            beats = [Beat([Platform.LOCAL], [Lane.JOB], topic) for topic in reviews]
            return [deadlines, *beats] if tasks.any_due(session, deadlines, now) else beats

        for beat in await self._context.database.read(overdue):
            worker = Worker(self._context, beat)
            worker.start()
            await worker.idle()
            await worker.stop()

    async def _follow(self, debate: Debate) -> None:
        beat = Beat([Platform.LOCAL], topic_id=debate.key)
        worker = Worker(self._context, beat)
        async with scheduled(self._context, worker):
            with Progress(self._screen) as progress:
                while True:
                    idle = asyncio.create_task(worker.idle())
                    await asyncio.wait([idle], timeout=_LOOK_SECONDS)
                    rested = idle.done()
                    idle.cancel()
                    debate = await self._context.read(debate.key, lambda scope: scope.debate)
                    progress.show(debate)
                    if rested and not await self._more_to_come(debate, beat):
                        return
                    await asyncio.sleep(_LOOK_SECONDS if rested else 0)

    async def _more_to_come(self, debate: Debate, beat: Beat) -> bool:
        """Whether work is left that another process holds, or a short pause is running."""
        soon = self._context.clock.now() + timedelta(seconds=_LONGEST_PAUSE_SECONDS)
        working = replace(beat, lanes=[Lane.JOB, Lane.OUTBOX])
        if await self._context.database.read(lambda session: tasks.any_due(session, working, soon)):
            return True
        ends = (work.due_at for work in agenda(debate).values() if work.kind is Deadline.CONTINUE)
        return debate.phase in PAUSE_PHASES and any(end <= soon for end in ends)

    async def _look(self) -> Debate | None:
        """The topic as the actor may see it now. They may just have left a sealed one."""
        try:
            result = await self._dispatcher.dispatch(self._actor, Status(topic=self.topic))
        except Refusal:
            return None
        return result.debate if isinstance(result, Standing) else None


class Progress:
    """A spinner that names the stage. It waits for framing, when a model may show its own progress."""

    def __init__(self, screen: Screen) -> None:
        self._console = screen.console
        self._spinner: Spinner | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._spinner:
            self._spinner.stop()

    def show(self, debate: Debate) -> None:
        if self._spinner is None and debate.course.framed and self._console.is_terminal:
            self._spinner = self._console.status("")
            self._spinner.start()
        if self._spinner:
            self._spinner.update(f"{phrases.stage(debate)}…")
