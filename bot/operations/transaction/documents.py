"""Storing the texts of evidence, each with the form in which it is searched."""

from sqlmodel import Session, select

from bot.rules.text.finding import FOLDED_VERSION, folded
from storage.database import Database, insert_new
from storage.tables.workspaces import DocumentRow

_BATCH = 20
_OLD = select(DocumentRow).where(DocumentRow.folded_version < FOLDED_VERSION)


def keep(session: Session, workspace_id: int, sha256: str, text: str) -> None:
    """Store a text, unless the workspace has it already."""
    row = DocumentRow(
        workspace_id=workspace_id,
        sha256=sha256,
        text=text,
        folded=folded(text),
        folded_version=FOLDED_VERSION,
    )
    insert_new(session, row)


async def refold(database: Database) -> None:
    """Make searchable what an older Moot stored. It may be interrupted, or run by several at once."""

    def fold_some(session: Session) -> None:
        for row in session.exec(_OLD.limit(_BATCH).with_for_update(key_share=True)).all():
            row.folded, row.folded_version = folded(row.text), FOLDED_VERSION

    while await database.read(lambda session: session.exec(_OLD.limit(1)).first() is not None):
        await database.write(fold_some)
