"""A workspace's own personas, which are cast ahead of the built-in ones."""

from sqlalchemy import delete
from sqlmodel import Session, col, select

from bot.commands.catalog.admin import LoadPersonas
from bot.operations.transaction import permissions
from bot.operations.transaction.call import Call, lock_workspace, operation, workspace_id
from bot.results.base import Result
from bot.results.debates import Cast
from bot.rules.refusal import Refusal
from bot.rules.topic.personas import ADVOCATES, ARBITER, MAX_PERSONAS, Manifest, Persona
from storage.tables.workspaces import PersonaRow


def advocates(session: Session, workspace: int) -> list[Persona]:
    """Everybody who can take a side. A workspace's persona replaces a built-in one with its key."""
    own = _own(session, workspace)
    return [*own.values(), *(persona for persona in ADVOCATES if persona.key not in own)]


def keep_personas(call: Call, manifest: Manifest) -> Cast:
    """Add the manifest's personas, replacing those with the same key."""
    workspace = workspace_id(call.session, call.actor.workspace, create=True)
    lock_workspace(call.session, workspace)
    loaded = {persona.key: persona for persona in manifest.personas if persona.key != ARBITER.key}
    reserved = ["“arbiter” is the judge's key."] if len(loaded) < len(manifest.personas) else []
    if len(_own(call.session, workspace) | loaded) > MAX_PERSONAS:
        raise Refusal(
            "too_many_personas",
            f"A workspace holds at most {MAX_PERSONAS} personas.",
            hint="admin personas --reset",
        )
    call.session.exec(
        delete(PersonaRow).filter_by(workspace_id=workspace).where(col(PersonaRow.key).in_(loaded))
    )
    call.session.add_all(
        PersonaRow(workspace_id=workspace, key=key, body=persona.model_dump())
        for key, persona in loaded.items()
    )
    call.audit("load personas", str(len(loaded)))
    return Cast(tuple(advocates(call.session, workspace)), tuple(loaded), (*manifest.skipped, *reserved))


@operation(LoadPersonas, writes=lambda command: bool(command.uploads or command.reset))
def load_personas(call: Call, command: LoadPersonas, manifest: Manifest | None) -> Result:
    if command.source:
        raise Refusal(
            "missing_value", "Attach the manifest to the command, in Moot's DM. Moot does not open paths."
        )
    if manifest or command.reset:
        permissions.require_admin(call, "change its personas")
    if command.reset:
        call.session.exec(delete(PersonaRow).filter_by(workspace_id=call.workspace_id))
        call.audit("reset personas", "")
    if manifest:
        return keep_personas(call, manifest)
    return Cast(tuple(advocates(call.session, call.workspace_id)))


def _own(session: Session, workspace: int) -> dict[str, Persona]:
    rows = session.exec(select(PersonaRow).filter_by(workspace_id=workspace).order_by(col(PersonaRow.id)))
    return {row.key: Persona.model_validate(row.body) for row in rows}
