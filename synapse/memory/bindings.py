"""Finding and changing the ties of runes and sigil members to their symbols."""

import sqlite3
from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import asdict, replace

from synapse.lineage.fingerprint import (
    ID_SCHEME,
    Anchor,
    Fingerprint,
    decode_anchor,
    encode_anchor,
    same_code,
)
from synapse.memory.rows import BOUND, Binding
from synapse.memory.tables import AMONG, array, column_values, select
from synapse.model.errors import InvalidInputError
from synapse.model.notes import RuneStatus

B = TypeVar("B", bound=Binding)


def every(db: sqlite3.Connection) -> list[Binding]:
    """All runes by symbol, then all members, under whichever id scheme."""
    return [row for kind in BOUND for row in select(db, kind, "ORDER BY symbol_stable_id, id")]


def attached_to(db: sqlite3.Connection, ids: Iterable[str]) -> list[Binding]:
    """The settled rows that are on these symbols."""
    return _where(db, f"symbol_stable_id {AMONG} AND settled AND status != 'orphaned'", array(ids))


def anchored_on(db: sqlite3.Connection, ids: Iterable[str]) -> list[Binding]:
    """The rows that were written or confirmed on these ids, wherever they are now."""
    return _where(db, f"anchor_id {AMONG}", array(ids))


def orphans(db: sqlite3.Connection) -> list[Binding]:
    """The settled rows whose symbols are gone."""
    return _where(db, "status = 'orphaned' AND settled")


def unsettled(db: sqlite3.Connection) -> list[Binding]:
    """The rows whose symbols have yet to be sought."""
    return _where(db, "NOT settled")


def confirmed(binding: Binding) -> Anchor | None:
    """The symbol as the user confirmed it. An adopted row has none until its symbol is found."""
    return readable(binding.anchor)


def last_seen(binding: Binding) -> Anchor | None:
    """The symbol as it was last seen."""
    return readable(binding.seen) or confirmed(binding)


def anchored(binding: B, anchor: Anchor) -> B:
    """The row as it is once the user has put or confirmed it on a live symbol."""
    on_symbol = keyed(binding, anchor.fingerprint.id, ID_SCHEME)
    return replace(on_symbol, settled=True, anchor=encode_anchor(anchor))


def keyed(binding: B, key: str, scheme: int) -> B:
    """The row with only a key to go by. One of an older scheme is an orphan until it migrates."""
    awaits_migration = scheme != ID_SCHEME
    return replace(
        binding,
        symbol=key,
        id_scheme=scheme,
        status="orphaned" if awaits_migration else "current",
        settled=awaits_migration,
        seen=None,
        anchor_id=key,
        anchor_scheme=scheme,
        anchor=None,
        hints=(),
    )


def attach(db: sqlite3.Connection, binding: Binding, live: Anchor) -> None:
    """Put a row on a live symbol, leaving its anchor as it is."""
    if not (anchor := confirmed(binding)):
        _update(db, binding, anchored(binding, live))
        return
    was, now = anchor.fingerprint, live.fingerprint
    at_anchor = (was.id, was.code, was.members) == (now.id, now.code, now.members)
    seen = None if at_anchor else encode_anchor(live)
    moved = replace(binding, symbol=now.id, status=status(was, now), seen=seen)
    _update(db, binding, replace(moved, settled=True, hints=()))


def orphan(db: sqlite3.Connection, binding: Binding, hints: Iterable[str] = ()) -> None:
    """Note that a row's symbol is gone."""
    _update(db, binding, replace(binding, status="orphaned", settled=True, hints=tuple(hints)))


def unsettle(db: sqlite3.Connection, binding: Binding) -> None:
    """Have a row's symbol sought from its fingerprint."""
    _update(db, binding, replace(binding, settled=False))


def unsettle_all(db: sqlite3.Connection) -> None:
    """`unsettle` every row of the current id scheme."""
    for binding in _where(db, "settled"):
        unsettle(db, binding)


def status(anchor: Fingerprint, live: Fingerprint) -> RuneStatus:
    """The status of a row with this anchor on this symbol."""
    return "current" if same_code(anchor, live) else "stale"


def readable(stored: object) -> Anchor | None:
    """A stored fingerprint, unless it is damaged, which must not cost the rune."""
    try:
        return decode_anchor(stored) if isinstance(stored, str) else None
    except InvalidInputError:
        return None


def _where(db: sqlite3.Connection, condition: str, *values: object) -> list[Binding]:
    condition = f"WHERE {condition} AND id_scheme = {ID_SCHEME}"
    return [row for kind in BOUND for row in select(db, kind, condition, *values)]


def _update(db: sqlite3.Connection, binding: Binding, changed: Binding) -> None:
    """Make both the table and `binding` say what `changed` says. Writes only what differs."""
    before = column_values(binding)
    columns = {name: new for name, new in column_values(changed).items() if before[name] != new}
    if not columns:
        return
    assignments = ", ".join(f"{name} = ?" for name in columns)
    statement = f"UPDATE {binding.table} SET {assignments} WHERE id = ?"
    db.execute(statement, (*columns.values(), binding.id))
    for name, value in asdict(changed).items():
        setattr(binding, name, value)
