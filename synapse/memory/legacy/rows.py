"""Rewriting the keys of a table whose other columns and constraints are not known beforehand."""

import sqlite3
from collections.abc import Mapping, Sequence
from typing import Any, Final

from synapse.model.migration import MergedRow

# What programs call the column with a note's text, the likeliest first.
TEXT_COLUMNS: Final = ("text", "content", "body", "note", "description", "comment", "message")
_UNIQUE = sqlite3.SQLITE_CONSTRAINT_UNIQUE, sqlite3.SQLITE_CONSTRAINT_PRIMARYKEY

_Row = dict[str, Any]


def quoted(name: str) -> str:
    """A table's or a column's name, fit to stand in SQL."""
    return '"' + name.replace('"', '""') + '"'


def columns(db: sqlite3.Connection, table: str) -> list[str]:
    """The names of a table's columns, in lower case. A view has none."""
    query = (
        "SELECT lower(c.name) FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND lower(t.name) = ? ORDER BY c.cid"
    )
    return [name for (name,) in db.execute(query, (table,))]


def rewrite_table(
    db: sqlite3.Connection, table: str, column: str, ids: Mapping[str, str]
) -> tuple[int, list[MergedRow]]:
    """Gives how many rows had a key of `ids`, which the temporary table `synapse_ids` holds too."""
    outdated = f"{column} COLLATE BINARY IN (SELECT key FROM synapse_ids)"
    (count,) = db.execute(f"SELECT count(*) FROM {table} WHERE {outdated}").fetchone()
    if not count:
        return 0, []
    # Naming a conflict clause overrides the table's own, which might be REPLACE.
    db.execute(
        f"UPDATE OR IGNORE {table} SET {column} ="
        f" (SELECT id FROM synapse_ids WHERE key = {table}.{column}) WHERE {outdated}"
    )
    rows = _Table(db, table, column)
    return count, [rows.merge(row, ids[row[column]]) for row in rows.where(outdated)]


class _Table:
    def __init__(self, db: sqlite3.Connection, name: str, column: str) -> None:
        self._db, self._name, self._column = db, name, column
        query = "SELECT lower(name) FROM pragma_table_info(?) WHERE pk ORDER BY pk"
        self._primary = [key for (key,) in db.execute(query, (name,))]
        try:
            db.execute(f"SELECT _rowid_ FROM {name} LIMIT 0")
            self._identity = ["_rowid_"]
        except sqlite3.OperationalError:
            self._identity = self._primary
        self._columns = columns(db, name)
        self._same_row = " AND ".join(f"{quoted(key)} = ?" for key in self._identity)

    def where(self, condition: str, values: Sequence[object] = ()) -> list[_Row]:
        """The rows that meet a condition, by the names of their columns."""
        names = [*self._identity, *self._columns]
        query = f"SELECT {', '.join(map(quoted, names))} FROM {self._name} WHERE {condition}"
        return [dict(zip(names, row, strict=True)) for row in self._db.execute(query, values)]

    def merge(self, row: _Row, into: str) -> MergedRow:
        """Fold a row that could not take the key `into` into the row that stands in its way."""
        try:
            self._update(row, {self._column: into})
        except sqlite3.IntegrityError as error:
            if error.sqlite_errorcode not in _UNIQUE or not (kept := self._rival(row, into)):
                raise
        else:
            raise sqlite3.IntegrityError(f"a trigger on {self._name} keeps its keys from changing")
        changes, dropped = {}, {}
        for name in self._columns:
            if name == self._column or row[name] is None:
                continue
            value = kept[name] if name in self._primary else _met(name, kept[name], row[name])
            if value != kept[name]:
                changes[name] = value
            elif value != row[name]:
                dropped[name] = str(row[name])
        self._repoint(row, kept | changes)
        self._db.execute(f"DELETE FROM {self._name} WHERE {self._same_row}", self._key(row))
        if changes:
            self._update(kept, changes)
        return MergedRow(self._name, row[self._column], into, dropped)

    def _rival(self, row: _Row, into: str) -> _Row | None:
        wanted = row | {self._column: into}
        indexes = 'SELECT name FROM pragma_index_list(?) WHERE "unique"'
        parts = "SELECT lower(name), coll FROM pragma_index_xinfo(?) WHERE key"
        for (index,) in self._db.execute(indexes, (self._name,)).fetchall():
            # Of an index on expressions, the plain columns must do to single out a row.
            plain = {c: by for c, by in self._db.execute(parts, (index,)) if c in wanted}
            compared = {self._column: "BINARY"} | plain
            terms = [f"{quoted(c)} = ? COLLATE {quoted(by)}" for c, by in compared.items()]
            rivals = self.where(" AND ".join(terms), [wanted[c] for c in compared])
            if len(rivals) == 1:
                return rivals.pop()
        return None

    def _repoint(self, row: _Row, kept: _Row) -> None:
        """Rows that refer to the one that goes would otherwise be left dangling."""
        references = (
            'SELECT t.name, k."from", lower(k."to") FROM sqlite_master t,'
            " pragma_foreign_key_list(t.name) k WHERE t.type = 'table' AND lower(k.\"table\") = ?"
            " GROUP BY t.name, k.id HAVING count(*) = 1"
        )
        for table, source, target in self._db.execute(references, (self._name,)).fetchall():
            key = target or next(iter(self._primary), None)
            if key in row and row[key] != kept[key]:
                table, source = quoted(table), quoted(source)
                update = f"UPDATE OR IGNORE {table} SET {source} = ? WHERE {source} = ?"
                self._db.execute(update, (kept[key], row[key]))

    def _update(self, row: _Row, changes: _Row) -> None:
        assignments = ", ".join(f"{quoted(name)} = ?" for name in changes)
        self._db.execute(
            f"UPDATE OR ABORT {self._name} SET {assignments} WHERE {self._same_row}",
            [*changes.values(), *self._key(row)],
        )

    def _key(self, row: _Row) -> list[object]:
        return [row[key] for key in self._identity]


def _met(column: str, kept: Any, other: Any) -> Any:
    """The value of a column where two rows meet."""
    if kept is None:
        return other
    if isinstance(kept, int | float) and isinstance(other, int | float):
        if "baseline" in column:
            return max(kept, other)
        if column == "heat" or column.endswith("score"):
            return kept + other
    if column in TEXT_COLUMNS and isinstance(kept, str) and isinstance(other, str):
        return kept if other in (kept, "") else f"{kept}\n\n{other}".removeprefix("\n\n")
    return kept
