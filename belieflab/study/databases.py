"""Opening, copying and refilling a stored study, on SQLite or Postgres, without oTree.

Everything here goes by the tables that a database really has, so it needs no list of them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    create_engine,
)
from sqlalchemy.engine import Connection
from sqlalchemy.engine.url import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.pool import NullPool

from belieflab.errors import InputError
from belieflab.progress import counter

SQLITE = "sqlite:///"
PORTABLE_TYPES = {bool: Boolean(create_constraint=False), int: Integer(), float: Float()}
ROWS_AT_ONCE = 2000
OTREE_FIELDS = {"id_in_group", "id_in_subsession", "round_number", "_payoff", "_role"}


def url_of(file: Path) -> str:
    return f"{SQLITE}{file.resolve()}"


@contextmanager
def opened(url: str) -> Iterator[Connection]:
    if url.startswith(SQLITE):
        name = url.removeprefix(SQLITE)
        address = URL("sqlite", database=name)  # parsing it would cut a folder's name at a ?
        engine = create_engine(address, poolclass=NullPool, connect_args={"timeout": 30})
    else:
        name = "Postgres"
        engine = create_engine(url, poolclass=NullPool, executemany_mode="values")
    try:
        with engine.connect() as connection:
            yield connection
    except DBAPIError as error:
        raise InputError(f"{name}: {str(error.orig).strip()}.") from None


def tables_of(connection: Connection) -> MetaData:
    stored = MetaData()
    stored.reflect(connection, only=lambda name, _: not name.startswith("sqlite_"))
    return stored


def own_fields(table: Table) -> list[Column]:
    """The columns that an app's author gave one of its models."""
    return [
        column
        for column in table.columns
        if not (column.primary_key or column.foreign_keys or column.name in OTREE_FIELDS)
    ]


def people_count(connection: Connection) -> int:
    """How many have opened a link, outside demo sessions."""
    if not connection.dialect.has_table(connection, "otree_participant"):
        return 0
    return connection.scalar(
        "SELECT count(*) FROM otree_participant p JOIN otree_session s ON s.id = p.session_id "
        "WHERE p.visited AND NOT s.is_demo"
    )


def copy_to_file(source: Connection, file: Path) -> None:
    """Write the database as it is at one moment to a new SQLite file. Nobody waits for this."""
    if source.dialect.name == "sqlite":
        source.execute("VACUUM INTO ?", str(file))
        return
    with source.begin(), opened(url_of(file)) as target, target.begin():
        source.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        copies = MetaData()
        for table in tables_of(source).sorted_tables:
            copy = _portable(table, copies)
            copy.create(target)
            _copy_rows(source, table, target, copy, {})


def refill(target: Connection, source: Connection, declared: MetaData) -> None:
    """Replace all that `target` holds by what `source` holds, in one transaction.

    `declared` gives the defaults of columns that the code has gained since.
    """
    old, stored = tables_of(source), tables_of(target)
    with target.begin():
        for table in reversed(stored.sorted_tables):
            if table.name in old.tables or table.foreign_keys:
                target.execute(table.delete())
        for table in old.sorted_tables:
            own = _make_room(target, table, stored)
            _copy_rows(source, table, target, own, _gained_defaults(table, declared))
            if target.dialect.name == "postgresql" and "id" in own.c:
                _skip_used_ids(target, own)


def in_use(connection: Connection) -> bool:
    """Whether another program, such as a running server, has this database open."""
    if connection.dialect.name == "postgresql":
        others = connection.scalar(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() "
            "AND backend_type = 'client backend' AND pid != pg_backend_pid()"
        )
        return bool(others)
    try:  # only a lone connection may leave WAL mode; the server enters it again
        connection.execute("PRAGMA busy_timeout = 0")
        return connection.scalar("PRAGMA journal_mode = DELETE") != "delete"
    except DBAPIError:
        return True


def _gained_defaults(table: Table, declared: MetaData) -> dict[str, Any]:
    columns = declared.tables[table.name].columns if table.name in declared.tables else ()
    return {
        column.name: column.default.arg
        for column in columns
        if column.name not in table.c and column.default and column.default.is_scalar
    }


def _skip_used_ids(postgres: Connection, table: Table) -> None:
    name = postgres.dialect.identifier_preparer.quote(table.name)
    postgres.execute(
        f"SELECT setval(s, greatest(nextval(s), (SELECT max(id) FROM {name}))) "
        "FROM pg_get_serial_sequence(%s, 'id') s",
        name,
    )


def _make_room(target: Connection, table: Table, stored: MetaData) -> Table:
    """The target's own table of this name, with all of `table`'s columns."""
    if table.name not in stored.tables:
        _portable(table, stored).create(target)
    own, quote = stored.tables[table.name], target.dialect.identifier_preparer.quote
    for column in table.columns:
        if column.name not in own.c:
            kind = _portable_type(column)
            own.append_column(Column(column.name, kind))
            declaration = f"{quote(column.name)} {kind.compile(target.dialect)}"
            target.execute(f"ALTER TABLE {quote(own.name)} ADD {declaration}")
    return own


def _portable(table: Table, metadata: MetaData) -> Table:
    columns = (
        Column(
            column.name,
            _portable_type(column),
            *(ForeignKey(key.target_fullname, ondelete="CASCADE") for key in column.foreign_keys),
            primary_key=column.primary_key,
        )
        for column in table.columns
    )
    return Table(table.name, metadata, *columns)


def _portable_type(column: Column) -> Any:
    return PORTABLE_TYPES.get(column.type.python_type, Text())


def _copy_rows(
    source: Connection, table: Table, target: Connection, copy: Table, defaults: dict[str, Any]
) -> None:
    query = table.select().order_by(*table.primary_key.columns)
    rows = source.execution_options(stream_results=True).execute(query)
    with counter("Copying", "rows") as copied:
        while batch := rows.fetchmany(ROWS_AT_ONCE):
            target.execute(copy.insert(), [defaults | dict(row) for row in batch])
            copied.update(len(batch))
