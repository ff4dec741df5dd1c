"""Outside agents' identities. A token is 192 random bits, so a plain hash keeps it safe."""

import hashlib
import re
import secrets

from sqlmodel import Session, col, select

from bot.operations.transaction.call import Call
from bot.results.outside_agents import Agent
from bot.rules.identity import Actor, Identity, Workspace, agent_identity
from bot.rules.refusal import Refusal
from bot.rules.values import shorten
from storage.database import insert_new
from storage.tables.agents import TokenRow
from storage.tables.workspaces import WorkspaceRow

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,31}")
_TOKEN = re.compile(r"moot-[0-9a-f]{48}")
_LIVE = col(TokenRow.revoked_at).is_(None)


def issue(call: Call, name: str) -> tuple[TokenRow, str]:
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
    )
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
    return Agent(row.name, row.channel, Identity.model_validate(row.sponsor), row.created_at)


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _unauthorised() -> Refusal:
    message = "This token is unknown or revoked. An admin makes one with: admin token create NAME"
    return Refusal("bad_token", message)
