"""Index the text.

SQLite drops a table's triggers when it rebuilds the table, so a migration that does must make them again.
"""

from alembic import op

revision = "0003"
down_revision = "0002"

LITERAL = ("topic", "message", "record")
TERMS = ("subject", "terms")


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        for table in LITERAL:
            _mirror(table, "folded", "trigram case_sensitive 1")
        for column in TERMS:
            _mirror("record", column, "ascii")
        return
    for column in TERMS:
        vector = f"array_to_tsvector(string_to_array({column}, ' '))"
        op.execute(f"CREATE INDEX search_record_{column} ON record USING gin ({vector})")
    trigrams = " ".join(
        f"CREATE INDEX search_{table}_folded ON {table} USING gin (folded gin_trgm_ops);" for table in LITERAL
    )
    # A database's owner may add pg_trgm. Where it cannot be had, literal search finds the same, but scans.
    op.execute(
        f"""DO $$ BEGIN
            CREATE EXTENSION IF NOT EXISTS pg_trgm; {trigrams}
        EXCEPTION WHEN insufficient_privilege OR undefined_file OR undefined_object OR feature_not_supported
            THEN RAISE WARNING 'Literal search has no index, because pg_trgm is not available.';
        END $$"""
    )


def _mirror(table: str, column: str, tokenizer: str) -> None:
    index = f"search_{table}_{column}"
    op.execute(
        f"CREATE VIRTUAL TABLE {index} USING fts5({column}, content={table}, content_rowid=id,"
        f" tokenize='{tokenizer}', detail=none, columnsize=0)"
    )
    op.execute(f"INSERT INTO {index}({index}) VALUES ('rebuild')")  # noqa: S608
    add = f"INSERT INTO {index}(rowid, {column}) VALUES (new.id, new.{column});"  # noqa: S608
    drop = f"INSERT INTO {index}({index}, rowid, {column}) VALUES ('delete', old.id, old.{column});"  # noqa: S608
    for name, event, steps in (
        ("insert", "INSERT", add),
        ("delete", "DELETE", drop),
        ("update", f"UPDATE OF {column}", drop + add),
    ):
        op.execute(f"CREATE TRIGGER {index}_{name} AFTER {event} ON {table} BEGIN {steps} END")
