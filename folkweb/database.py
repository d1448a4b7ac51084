"""What the apps share in their use of the database: one-row tables, and bulk work past the ORM's speed."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any, Self

from django.db import connection, models


class Singleton(models.Model):
    """A table with one row, which stands at its defaults until first saved."""

    class Meta:
        abstract = True

    @classmethod
    def load(cls) -> Self:
        return next(iter(cls._default_manager.all()), None) or cls(pk=1)


def on_postgresql() -> bool:
    return connection.vendor == "postgresql"


def fetch(sql: str, parameters: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return list(cursor.fetchall()) if cursor.description else []


def execute_many(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)


def execute_values(sql: str, rows: Sequence[Sequence[Any]]) -> None:
    """Run a statement that says `VALUES ?`: row by row suits SQLite, and all at once suits PostgreSQL."""
    if not rows:
        return
    row = f"({','.join(['%s'] * len(rows[0]))})"
    if on_postgresql():
        fetch(sql.replace("VALUES ?", f"VALUES {','.join([row] * len(rows))}"), list(chain(*rows)))
    else:
        execute_many(sql.replace("VALUES ?", f"VALUES {row}"), rows)


def insert_rows(table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Insert values that are already in the database's form."""
    target = f"{table} ({', '.join(columns)})"
    if not on_postgresql():
        execute_values(f"INSERT INTO {target} VALUES ?", rows)
    elif rows:
        copying = f"COPY {target} FROM STDIN"
        with connection.wrap_database_errors, connection.cursor() as cursor, cursor.copy(copying) as copy:
            for row in rows:
                copy.write_row(row)


def reserve_ids(table: str, count: int) -> list[int]:
    """Ids for rows that the current transaction is about to insert."""
    if not count:
        return []
    if on_postgresql():
        sql = "SELECT nextval(pg_get_serial_sequence(%s, 'id')) FROM generate_series(1, %s)"
        return [number for (number,) in fetch(sql, [table, count])]
    [(last,)] = fetch("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = %s", [table])
    return list(range(last + 1, last + 1 + count))


def integers(values: Iterable[int]) -> str:
    """SQL for the right side of IN. Unlike parameters, it has no limit on length."""
    return f"({','.join(f'{value:d}' for value in values) or 'NULL'})"


def join_pairs(table: str, columns: tuple[str, str], pairs: Collection[tuple[int, int]]) -> str:
    """SQL for FROM: the rows of a table that hold one of these pairs, found through its index."""
    values = ",".join(f"({first:d},{second:d})" for first, second in pairs) or "(0,0)"
    return (
        f"(VALUES {values}) AS wanted CROSS JOIN {table}"
        f" WHERE {table}.{columns[0]} = wanted.column1 AND {table}.{columns[1]} = wanted.column2"
    )
