"""The rows of a store of ours that were keyed under an older id scheme."""

import sqlite3
from collections.abc import Mapping

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.rows import BOUND
from synapse.memory.tables import array
from synapse.model.migration import KEY_COLUMNS, StoredKey

_BOUND = [kind.table for kind in BOUND]
_KEYED = {
    **{table: KEY_COLUMNS[table] for table in (*_BOUND, "access_log", "delta_symbols")},
    "adopted_heat": "symbol_id",
}


def older_keys(db: sqlite3.Connection) -> set[str]:
    """The keys that were written under an older scheme."""
    keys: set[str] = set()
    for table, column in _KEYED.items():
        older = f"id_scheme < {ID_SCHEME} AND typeof({column}) = 'text'"
        keys.update(key for (key,) in db.execute(f"SELECT {column} FROM {table} WHERE {older}"))
    return keys


def current_keys(db: sqlite3.Connection) -> set[str]:
    """Those of runes and sigil members. Lineage looks after them, and the migrator never does."""
    query = "SELECT symbol_stable_id FROM {} WHERE id_scheme = ?"
    return {key for table in _BOUND for (key,) in db.execute(query.format(table), (ID_SCHEME,))}


def older_rows(db: sqlite3.Connection, ids: Mapping[str, str]) -> dict[str, int]:
    """How many of each table have a key of `ids`."""
    counts = {}
    for table, column in _KEYED.items():
        query = f"SELECT {column}, count(*) FROM {table} WHERE id_scheme < ? GROUP BY {column}"
        counts[table] = sum(count for key, count in db.execute(query, (ID_SCHEME,)) if key in ids)
    return counts


def rewrite(db: sqlite3.Connection, ids: Mapping[str, str], keys: Mapping[str, StoredKey]) -> None:
    """Bring the rows with a key of `ids` into the current scheme. The others learn candidates."""
    for table, column in _KEYED.items():
        older = f"WHERE {column} = ? AND id_scheme < {ID_SCHEME}"
        unsettled = ", settled = 0, hints = '[]'" if table in _BOUND else ""
        db.executemany(
            f"UPDATE {table} SET {column} = ?, id_scheme = {ID_SCHEME}{unsettled} {older}",
            ((symbol_id, key) for key, symbol_id in ids.items()),
        )
        if table in _BOUND:
            db.executemany(
                f"UPDATE {table} SET hints = ?1 {older} AND hints != ?1",
                ((array(k.candidates), k.key) for k in keys.values() if k.outcome == "ambiguous"),
            )
