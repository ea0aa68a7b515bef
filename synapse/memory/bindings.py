"""The columns that tie a rune or a sigil member to its symbol."""

import os
import sqlite3
import time
from collections.abc import Iterable
from typing import NamedTuple

from synapse.lineage.fingerprint import (
    ID_SCHEME,
    Anchor,
    Fingerprint,
    decode_anchor,
    encode_anchor,
    same_code,
)
from synapse.memory.tables import AMONG, BOUND, Row, array, select
from synapse.model.errors import InvalidInputError
from synapse.model.notes import RuneStatus


class Binding(NamedTuple):
    """A row of one of the `BOUND` tables, under the current id scheme."""

    table: str
    row: Row

    @property
    def symbol(self) -> str:
        return str(self.row["symbol_stable_id"])

    @property
    def is_orphaned(self) -> bool:
        return bool(self.row["status"] == "orphaned")

    def anchor(self) -> Anchor | None:
        """What the user confirmed. An adopted row has none until its symbol is found."""
        return readable(self.row["anchor"])

    def seen(self) -> Anchor | None:
        """The symbol as it was last seen."""
        return readable(self.row["seen"]) or self.anchor()

    def attach(self, db: sqlite3.Connection, live: Anchor) -> None:
        """Bind it to a live symbol, leaving its anchor as it is."""
        if not (anchor := self.anchor()):
            self._update(db, anchored(live))
            return
        was, now = anchor.fingerprint, live.fingerprint
        seen = None if (was.id, was.code, was.members) == (now.id, now.code, now.members) else live
        columns = {"symbol_stable_id": now.id, "status": status(was, now), "hints": "[]"}
        self._update(db, columns | {"seen": seen and encode_anchor(seen)})

    def orphan(self, db: sqlite3.Connection, hints: Iterable[str] = ()) -> None:
        self._update(db, {"status": "orphaned", "hints": array(hints)})

    def unsettle(self, db: sqlite3.Connection) -> None:
        """Have its symbol sought from its fingerprint."""
        self._update(db, {"settled": 0})

    def _update(self, db: sqlite3.Connection, columns: Row) -> None:
        columns = {c: v for c, v in ({"settled": 1} | columns).items() if self.row[c] != v}
        if columns:
            assignments = ", ".join(f"{column} = ?" for column in columns)
            statement = f"UPDATE {self.table} SET {assignments} WHERE id = ?"
            db.execute(statement, (*columns.values(), self.row["id"]))
            self.row.update(columns)


def where(db: sqlite3.Connection, condition: str, *values: object) -> list[Binding]:
    condition = f"WHERE {condition} AND id_scheme = {ID_SCHEME}"
    return [Binding(table, row) for table in BOUND for row in select(db, table, condition, *values)]


def attached_to(db: sqlite3.Connection, ids: Iterable[str]) -> list[Binding]:
    return where(db, f"symbol_stable_id {AMONG} AND settled AND status != 'orphaned'", array(ids))


def anchored(anchor: Anchor) -> Row:
    """The columns of a binding that the user has just made or confirmed."""
    columns = unsettled(anchor.fingerprint.id, ID_SCHEME)
    return columns | {"settled": 1, "anchor": encode_anchor(anchor)}


def unsettled(key: str, scheme: int) -> Row:
    """The columns of a binding that has only a key. One of another scheme awaits the migrator."""
    current = scheme == ID_SCHEME
    return {
        "symbol_stable_id": key,
        "id_scheme": scheme,
        "status": "current" if current else "orphaned",
        "settled": int(not current),
        "seen": None,
        "anchor_id": key,
        "anchor_scheme": scheme,
        "anchor": None,
        "hints": "[]",
    }


def status(confirmed: Fingerprint, live: Fingerprint) -> RuneStatus:
    return "current" if same_code(confirmed, live) else "stale"


def readable(stored: object) -> Anchor | None:
    """A damaged fingerprint must not cost the rune, nor hold up the others."""
    try:
        return decode_anchor(stored) if isinstance(stored, str) else None
    except InvalidInputError:
        return None


def new_id() -> str:
    return os.urandom(6).hex()


def now() -> str:
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    return time.strftime(f"%Y-%m-%dT%H:%M:%S.{nanoseconds // 10**6:03}Z", time.gmtime(seconds))
