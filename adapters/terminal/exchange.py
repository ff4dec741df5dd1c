"""`moot import`, `moot export` and `moot reconcile`: their flags and their output."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from adapters import app, settings
from adapters.formats import adr, archive, mdan, recognition
from adapters.formats.dialectic import writing as dialectic
from adapters.sources.decoding import decode
from adapters.terminal.chat import DEFAULT_CHANNEL, local_actor, local_channel, operator
from adapters.terminal.console import Console, print_json
from adapters.terminal.exits import INTERRUPTED, OK, explain, fail
from adapters.terminal.export_formats import Format
from adapters.terminal.output_files import save
from adapters.terminal.screen import Screen
from bot.cards.blocks import Card, heading
from bot.cards.exchange import amount, remarks
from bot.cards.rendering import document, reply_card
from bot.commands.grammar import Upload
from bot.operations.exchange import export_bundle, import_bundle
from bot.operations.exchange.reconcile import Destination, chat_workspaces, move_to_chat
from bot.operations.transaction.call import Call
from bot.operations.workspace.personas import keep_personas
from bot.results.base import Result
from bot.results.exchange import Imported, Reconciled
from bot.results.reports import LogExported
from bot.rules.arguing.evidence import check_size
from bot.rules.identity import Actor, Identity, Workspace
from bot.rules.refusal import Refusal
from bot.rules.values import counted, listed, shorten
from bot.runtime.context import Context
from bot.runtime.dispatcher import Dispatcher
from storage.vocabulary import Platform

_MANIFEST = "agent-manifest.csv"
_IDS = {
    Platform.SLACK: {
        "workspace": r"[TE][A-Z0-9]+",
        "channel": r"[CG][A-Z0-9]+",
        "conductor": r"[UW][A-Z0-9]+",
    },
    Platform.DISCORD: dict.fromkeys(("workspace", "channel", "conductor"), r"[0-9]+"),
}


@dataclass(frozen=True)
class Export:
    kind: Format
    to: Path
    ids: list[str]
    workspace: str
    channels: list[str]
    force: bool


@dataclass(frozen=True)
class Reconcile:
    ids: list[str]
    workspace: str
    channel: str
    conductor: str
    dry_run: bool
    new: bool


@dataclass(frozen=True)
class Outcome:
    """`doubts` have no place in the document, so with `--json` they go to stderr."""

    card: Card
    document: dict[str, Any]
    doubts: tuple[str, ...] = ()


def run(wants_json: bool, command: Callable[..., Awaitable[Outcome]], *arguments: Any) -> int:
    async def carry_out() -> Outcome:
        async with app.assembled(*settings.load()) as context:
            return await command(context, *arguments)

    try:
        outcome = asyncio.run(carry_out())
    except KeyboardInterrupt:
        return fail(
            Refusal("interrupted", "Stopped. It is safe to run it again."), INTERRUPTED, as_json=wants_json
        )
    except Exception as error:
        return fail(*explain(error), as_json=wants_json)
    if wants_json:
        print_json(outcome.document)
        Console(stderr=True).write("".join(f"{doubt}\n" for doubt in outcome.doubts))
    else:
        Screen(stderr=False).show(outcome.card)
    return OK


async def import_path(context: Context, path: Path, channel: str) -> Outcome:
    actor = local_actor(operator(), local_channel(channel) or DEFAULT_CHANNEL)
    if manifest := _manifest(path):
        personas = await context.sources.personas(manifest)
        loaded = await Dispatcher(context).transact(actor, lambda c: keep_personas(c, personas), write=True)
        listing = document(Imported(skipped=loaded.skipped)) | {"personas": list(loaded.loaded)}
        return Outcome(_card(loaded), listing)
    bundle = recognition.read(path, decode)
    result = await Dispatcher(context).transact(
        actor, lambda call: import_bundle.take_in(call, bundle, local_channel(channel)), write=True
    )
    return Outcome(_card(result), document(result), result.doubts)


async def export(context: Context, order: Export) -> Outcome:
    dispatcher, now = Dispatcher(context), context.clock.now()
    actor = await _exporter(context, order)
    skipped: tuple[str, ...] = ()
    if order.kind is Format.JSON:
        rows = await dispatcher.transact(actor, lambda call: export_bundle.archive(call, order.ids))
        topics, records = ([str(row["id"]) for row in part] for part in (rows.topics, rows.records))
        files: dict[Path, str | bytes] = {_one_file(order.to, "moot.json"): archive.write(rows, now)}
    elif order.kind in (Format.HTML, Format.CSV):
        shown = await dispatcher.transact(actor, lambda call: export_bundle.log(call, order.ids))
        topics, records = [], [each.record.id for each in shown]
        file = context.exporter.log(LogExported(shown, order.kind is Format.CSV, now.date()))
        files = {_one_file(order.to, file.name): file.content}
    else:
        bundle = await dispatcher.transact(actor, lambda call: export_bundle.bundle(call, order.ids))
        if order.kind is Format.DIALECTIC:
            fitting = [debate for debate in bundle.debates if not dialectic.obstacle(debate)]
            skipped = tuple(f"{d.id}: {why}." for d in bundle.debates if (why := dialectic.obstacle(d)))
            topics, records = [debate.id for debate in fitting], []
            files = {
                order.to / name: content for d in fitting for name, content in dialectic.folder(d).items()
            }
        else:
            decided = {filed.record.topic for filed in bundle.records}
            skipped = tuple(
                f"{debate.id}: it has no record." for debate in bundle.debates if debate.id not in decided
            )
            topics, records = [], [filed.record.id for filed in bundle.records]
            named = adr.folder(bundle) if order.kind is Format.MADR else mdan.folder(bundle, now)
            files = {order.to / name: content for name, content in named.items()}
    if not (topics or records):
        why = (
            " ".join(skipped[:3])
            or f"There is no {'debate' if order.kind is Format.DIALECTIC else 'record'} here."
        )
        raise Refusal("nothing_to_export", f"Nothing can be exported as {order.kind}. {why}", hint="list")
    save(files, force=order.force)
    where = next(iter(files)) if order.kind in (Format.JSON, Format.HTML, Format.CSV) else order.to
    summary = f"Exported {amount(len(topics), len(records))} to {where} ({counted(len(files), 'file')})."
    doubts = _past_import(where) if order.kind is Format.JSON else ()
    return Outcome(
        Card(summary, (*remarks("Skipped", skipped), *remarks("To check", doubts), heading(summary))),
        {"topics": topics, "records": records, "skipped": list(skipped), "files": list(map(str, files))},
        doubts,
    )


async def reconcile(context: Context, order: Reconcile) -> Outcome:
    workspace = await _chat_workspace(context, order.workspace, new=order.new)
    conductor = (
        Identity(key=_checked_id(workspace.platform, "conductor", order.conductor))
        if order.conductor
        else None
    )
    to = Destination(workspace, _checked_id(workspace.platform, "channel", order.channel), conductor)

    def move(call: Call) -> Reconciled:
        with call.session.begin_nested() as attempt:
            moved = move_to_chat(call, to, order.ids)
            if order.dry_run:
                attempt.rollback()
        return moved

    result = await Dispatcher(context).transact(local_actor(operator()), move, write=True)
    card, verb = _card(result), "Would move" if order.dry_run else "Moved"
    summary = f"{verb} {card.summary} to {to.channel} in {_written(workspace)}."
    return Outcome(Card(summary, (*card.blocks, heading(summary))), document(result))


def _card(result: Result) -> Card:
    return reply_card(result, roomy=True) or Card("", ())


def _manifest(path: Path) -> Upload | None:
    """The persona manifest that `path` is, or holds alone. A path that leads nowhere is refused."""
    try:
        path.stat()
        if path.is_dir() and not any(path.rglob("*.md")) and not any(path.rglob("*.json")):
            path /= _MANIFEST
        if path.suffix.lower() not in (".csv", ".tsv") or not path.is_file():
            return None
        check_size(path.name, path.stat().st_size)
        return Upload.of(path.name, path.read_bytes())
    except FileNotFoundError:
        raise Refusal("not_found", f"There is no file or folder {path}.") from None
    except OSError as error:
        raise Refusal("unreadable", f"{shorten(str(path), 200)} cannot be read: {error.strerror}.") from None


def _past_import(written: Path) -> tuple[str, ...]:
    if written.stat().st_size <= recognition.MAX_TOTAL_BYTES:
        return ()
    limit = f"{written} is larger than the {recognition.MAX_TOTAL_BYTES // 2**20} MB that an import takes."
    return (f"{limit} To bring it back, export it in parts by naming their ids, or use moot backup.",)


def _one_file(to: Path, name: str) -> Path:
    return to / name if to.is_dir() or not (to.suffix or to.exists()) else to


async def _exporter(context: Context, order: Export) -> Actor:
    """The actor whose view is exported.

    Only the platform knows which channels are private, so a chat's channels must be named one by one.
    """
    actor = local_actor(operator())
    if not order.workspace:
        channels = frozenset(map(local_channel, order.channels))
        return replace(actor, member_of=channels, public=frozenset()) if channels else actor
    workspace = await _chat_workspace(context, order.workspace, new=None)
    if not order.channels:
        message = (
            "Name each channel to export with --channel ID. Moot cannot tell from here which are private."
        )
        raise Refusal("missing_value", message)
    channels = frozenset(_checked_id(workspace.platform, "channel", typed) for typed in order.channels)
    # Nobody there has this id, so it holds no role in any sealed topic.
    return Actor(workspace, Identity(key="the operator"), member_of=channels, admin=True)


async def _chat_workspace(context: Context, typed: str, *, new: bool | None) -> Workspace:
    """`new` is whether an unknown workspace is accepted, and None if the command has no such flag."""
    known = await context.database.read(chat_workspaces)
    choices = (
        f"Moot knows {listed(list(map(_written, known)))}." if known else "Moot has not been used in any yet."
    )
    platform, _, key = typed.partition(":")
    if platform.lower() not in _IDS:
        raise Refusal("bad_value", f"--workspace takes slack:TEAM_ID or discord:SERVER_ID. {choices}")
    workspace = Workspace(
        Platform(platform.lower()), _checked_id(Platform(platform.lower()), "workspace", key)
    )
    if workspace not in known and not new:
        way_out = "" if new is None else " If the id is right, add --new."
        raise Refusal("not_found", f"There is no workspace {_written(workspace)}. {choices}{way_out}")
    return workspace


def _checked_id(platform: Platform, flag: str, typed: str) -> str:
    if not re.fullmatch(_IDS[platform][flag], typed):
        message = f"--{flag} takes an id from {platform.capitalize()}, and “{shorten(typed, 40)}” is not one."
        raise Refusal("bad_value", f"{message} docs/import-export.md says where to find it.")
    return typed


def _written(workspace: Workspace) -> str:
    return f"{workspace.platform}:{workspace.key}"
