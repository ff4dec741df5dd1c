"""Alembic's entry point. The caller supplies a connection that is already in a transaction."""

from typing import Literal

from alembic import context
from sqlalchemy import Enum, TypeDecorator

from storage.search import is_declared
from storage.tables.base import Row


def plain_types(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration names SQLAlchemy's own types, so that it stays valid whatever SQLModel does."""
    if kind == "type" and isinstance(item, Enum):
        return f"sa.String({item.length})"
    return f"sa.{item.impl_instance!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Row.metadata,
    include_name=is_declared,
    render_as_batch=True,
    render_item=plain_types,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
