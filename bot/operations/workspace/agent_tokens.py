"""Outside agents' identities. A token is 192 random bits, so a plain hash keeps it safe."""

import hashlib
import re
import secrets
from collections.abc import Collection
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from bot.operations.transaction.call import Call
from bot.results.outside_agents import Agent
from bot.rules.identity import Actor, Identity, Workspace, agent_identity
from bot.rules.refusal import Refusal
from bot.rules.values import shorten
from storage.database import insert_new
from storage.tables.agents import TokenRow
from storage.tables.workspaces import WorkspaceRow

PUBLIC_FOR = timedelta(minutes=10)
"""How long a channel counts as public after the bot last found it so."""

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_TOKEN = re.compile(r"moot-[0-9a-f]{48}")
_LIVE = col(TokenRow.revoked_at).is_(None)


def issue(call: Call, name: str, *, records: bool) -> tuple[TokenRow, str]:
    if not _NAME.fullmatch(name):
        advice = "Use up to 32 letters, digits and hyphens, beginning with a letter."
        raise Refusal("bad_name", f"“{shorten(name, 40)}” cannot name an agent. {advice}", field="name")
    actor, token = call.actor, f"moot-{secrets.token_hex(24)}"
    row = TokenRow(
        workspace_id=call.workspace_id,
        name=name,
        sha256=_hashed(token),
        channel="" if actor.obstacle or actor.confined else actor.channel or "",
        sponsor=actor.identity.model_dump(mode="json"),
        created_at=call.now,
        records=records,
    )
    if records:
        row.public, row.public_at = sorted(actor.public or ()), call.now
    if not insert_new(call.session, row):
        message = f"{name} has a token already. Choose another name, or revoke that one first."
        raise Refusal("bad_name", message, hint=f"admin token revoke {name}", field="name")
    return row, token


def authenticate(session: Session, token: str) -> Actor:
    """The agent that a token stands for. It is in no channel, so it sees only topics where it has a seat."""
    query = select(TokenRow, WorkspaceRow).join(WorkspaceRow).where(_LIVE)
    if not _TOKEN.fullmatch(token) or not (
        found := session.exec(query.where(TokenRow.sha256 == _hashed(token))).first()
    ):
        raise _unauthorised()
    row, workspace = found
    return Actor(Workspace(workspace.platform, workspace.key), identity(row))


def as_reader(call: Call) -> tuple[Actor, bool]:
    """The acting agent as a member of the workspace who is in no channel, and so reads only public records.

    An MCP process cannot ask the platform, so it goes by the channels that the bot has noted. The flag says
    whether that note is recent. If it is not, no channel counts as public.
    """
    workspace, row = call.actor.workspace, named(call, own(call).name)
    if row is None or not row.records:
        advice = "An admin makes one that may with: admin token create NAME --records"
        raise Refusal("no_access", f"This token may not read the decision log. {advice}")
    nobody = Identity(key=call.actor.identity.key)
    if not workspace.traits.hosted:  # Every channel of the terminal is public.
        return Actor(workspace, nobody, public=None), True
    recent = row.public_at is not None and call.now - row.public_at <= PUBLIC_FOR
    return Actor(workspace, nobody, public=frozenset(row.public or () if recent else ())), recent


def readers(session: Session) -> list[tuple[int, Workspace, str]]:
    """The key, workspace and sponsor of every token that may read records."""
    query = select(TokenRow, WorkspaceRow).join(WorkspaceRow).where(_LIVE, col(TokenRow.records))
    return [(row.id, Workspace(at.platform, at.key), row.sponsor["key"]) for row, at in session.exec(query)]


def note_public(session: Session, token: int, channels: Collection[str], now: datetime) -> None:
    session.get_one(TokenRow, token).sqlmodel_update({"public": sorted(channels), "public_at": now})


def own(call: Call) -> Agent:
    """The agent that is acting."""
    row = named(call, call.actor.identity.name)
    if row is None or not identity(row).same(call.actor.identity):
        raise _unauthorised()
    return described(row)


def live(call: Call) -> list[TokenRow]:
    query = select(TokenRow).where(TokenRow.workspace_id == call.workspace_id, _LIVE)
    return list(call.session.exec(query.order_by(col(TokenRow.name))))


def named(call: Call, name: str) -> TokenRow | None:
    query = select(TokenRow).filter_by(workspace_id=call.workspace_id, name=name.casefold())
    return call.session.exec(query.where(_LIVE)).first()


def identity(row: TokenRow) -> Identity:
    return agent_identity(row.name, row.id)


def described(row: TokenRow) -> Agent:
    return Agent(row.name, row.channel, Identity.model_validate(row.sponsor), row.created_at, row.records)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _unauthorised() -> Refusal:
    message = "This token is unknown or revoked. An admin makes one with: admin token create NAME"
    return Refusal("bad_token", message)
