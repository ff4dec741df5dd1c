"""Index the evidence. Moot fills in the folded text of older documents when it starts."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

INDEX = "search_document_folded"


def upgrade() -> None:
    op.add_column("document", sa.Column("folded", sa.String(), nullable=False, server_default=""))
    op.add_column("document", sa.Column("folded_version", sa.Integer(), nullable=False, server_default="0"))
    op.create_index(op.f("ix_document_folded_version"), "document", ["folded_version"])
    _create_citations()
    if op.get_bind().dialect.name == "sqlite":
        _mirror()
        return
    op.execute(
        f"""DO $$ BEGIN
            CREATE INDEX {INDEX} ON document USING gin (folded gin_trgm_ops);
        EXCEPTION WHEN undefined_object
            THEN RAISE WARNING 'Search in evidence has no index, because pg_trgm is not available.';
        END $$"""
    )


def _create_citations() -> None:
    citation = op.create_table(
        "citation",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("topic_id", sa.Integer(), nullable=False),
        sa.Column("sha256", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["topic_id"], ["topic.id"], name=op.f("fk_citation_topic_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_citation")),
    )
    for column in ("topic_id", "sha256"):
        op.create_index(op.f(f"ix_citation_{column}"), "citation", [column])
    message = sa.table("message", sa.column("topic_id"), sa.column("kind"), sa.column("body", sa.JSON()))
    added = sa.select(message.c.topic_id, message.c.body).where(message.c.kind == "evidence")
    rows = [
        {"topic_id": topic, "sha256": item["sha256"]}
        for topic, body in op.get_bind().execute(added)
        for item in body["items"]
        if not re.fullmatch(r"DR-[0-9]{3,9}", item["locator"])
    ]
    op.bulk_insert(citation, rows)


def _mirror() -> None:
    op.execute(
        f"CREATE VIRTUAL TABLE {INDEX} USING fts5(folded, content=document, content_rowid=id,"
        " tokenize='trigram case_sensitive 1', detail=none, columnsize=0)"
    )
    op.execute(f"INSERT INTO {INDEX}({INDEX}) VALUES ('rebuild')")  # noqa: S608
    add = f"INSERT INTO {INDEX}(rowid, folded) VALUES (new.id, new.folded);"  # noqa: S608
    drop = f"INSERT INTO {INDEX}({INDEX}, rowid, folded) VALUES ('delete', old.id, old.folded);"  # noqa: S608
    for name, event, steps in (
        ("insert", "INSERT", add),
        ("delete", "DELETE", drop),
        ("update", "UPDATE OF folded", drop + add),
    ):
        op.execute(f"CREATE TRIGGER {INDEX}_{name} AFTER {event} ON document BEGIN {steps} END")
