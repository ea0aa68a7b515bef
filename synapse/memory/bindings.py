"""Finding and changing the ties of runes and sigil members to their symbols."""

import sqlite3
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import asdict, replace

from synapse.lineage.fingerprint import (
    ID_SCHEME,
    Anchor,
    Fingerprint,
    decode_anchor,
    encode_anchor,
    renewed,
    same_code,
)
from synapse.memory.rows import BOUND, Binding
from synapse.memory.tables import AMONG, array, column_values, put, select
from synapse.model.errors import InvalidInputError
from synapse.model.notes import RuneStatus
from synapse.system.git.layout import Checkout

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


def with_ids(db: sqlite3.Connection, row_ids: Iterable[str]) -> list[Binding]:
    """The rows that have these ids of their own."""
    return _where(db, f"id {AMONG}", array(row_ids))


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
        doubted=False,
    )


def same_anchor(one: Anchor, other: Anchor) -> bool:
    """Whether two anchors are of the same code under the same id, in whichever format."""
    a, b = one.fingerprint, other.fingerprint
    return (a.id, a.code, a.members) == (b.id, b.code, b.members) and same_code(a, b)


def standing_as(binding: B, other: Binding) -> B:
    """The row with the anchor and the binding of another version of it."""
    fields = set(Binding.__struct_fields__) - {"id", "updated", "shared"}
    return replace(binding, **{name: getattr(other, name) for name in fields})


def for_others(binding: B) -> B:
    """The row as a teammate should get it: if it is current, anchored where it is now."""
    if binding.status != "current" or not binding.seen:
        return binding
    return replace(binding, anchor_id=binding.symbol, anchor=binding.seen, seen=None)


def attach(
    db: sqlite3.Connection, binding: Binding, live: Anchor, checkout: Checkout, doubted: bool
) -> None:
    """Put a row on a live symbol, leaving its anchor as it is."""
    renew(db, binding, live.fingerprint)
    anchor = confirmed(binding)
    moved = binding if anchor else anchored(binding, live)
    was, now = (anchor or live).fingerprint, live.fingerprint
    if now.id == was.id != binding.symbol:  # how it got back to its own id does not matter
        doubted = False
    moved = replace(
        moved,
        symbol=now.id,
        status="stale" if doubted else status(was, now),
        seen=None if same_anchor(anchor or live, live) else encode_anchor(live),
        seen_at=str(checkout),
        doubted=doubted,
        settled=True,
        hints=(),
    )
    _update(db, binding, moved)


def renew(db: sqlite3.Connection, binding: Binding, version: Fingerprint) -> None:
    """Add to an earlier release's anchor what it lacks, if this version still has its code."""
    if (anchor := confirmed(binding)) and (new := renewed(anchor, version)) is not anchor:
        _update(db, binding, replace(binding, anchor=encode_anchor(new)))


def reread(db: sqlite3.Connection, binding: Binding, live: Anchor) -> None:
    """Put a row on its symbol as new rules read the same bytes. Nobody has edited its code."""
    was_current = binding.status == "current"
    attach(db, binding, live, Checkout.parse(binding.seen_at), binding.doubted)
    if was_current and binding.status != "current":
        _update(db, binding, anchored(binding, live))
        put(db, binding)


def orphan(
    db: sqlite3.Connection,
    binding: Binding,
    hints: Iterable[str] = (),
    seen_at: Checkout | None = None,
) -> None:
    """Note that a row's symbol is gone, and the checkout that last had it if that is known."""
    lost = replace(binding, status="orphaned", settled=True, hints=tuple(hints))
    _update(db, binding, replace(lost, seen_at=str(seen_at or "") or binding.seen_at))


def unsettle(db: sqlite3.Connection, binding: Binding, seen_at: Checkout | None = None) -> None:
    """Have a row's symbol sought, from the checkout on which it was last there if that is known."""
    seen_last = str(seen_at or "") or binding.seen_at
    _update(db, binding, replace(binding, settled=False, seen_at=seen_last))


def unsettle_all(db: sqlite3.Connection) -> None:
    """`unsettle` every row of the current id scheme."""
    for binding in _where(db, "settled"):
        unsettle(db, binding)


def seek_shared_afresh(db: sqlite3.Connection) -> None:
    """Have the shared rows that were lost, or followed on little, sought from their anchors."""
    for binding in _where(db, "shared AND (status = 'orphaned' OR doubted AND seen NOT NULL)"):
        afresh = keyed(binding, binding.anchor_id, ID_SCHEME)
        _update(db, binding, replace(afresh, anchor=binding.anchor, seen_at=""))


def status(anchor: Fingerprint, live: Fingerprint) -> RuneStatus:
    """The status of a row with this anchor on this symbol."""
    return "current" if same_code(anchor, live) else "stale"


@lru_cache(maxsize=64)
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
