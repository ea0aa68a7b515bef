"""The rows of a store of ours that were keyed under an older id scheme."""

import sqlite3
from collections.abc import Mapping

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.memory.tables import BOUND, array
from synapse.model.migration import KEY_COLUMNS, StoredKey

_KEYED = {
    **{table: KEY_COLUMNS[table] for table in (*BOUND, "access_log", "delta_symbols")},
    "adopted_heat": "symbol_id",
}


def older_keys(db: sqlite3.Connection) -> set[str]:
    query = "SELECT DISTINCT {1} FROM {0} WHERE id_scheme < ? AND typeof({1}) = 'text'"
    found = (db.execute(query.format(*keyed), (ID_SCHEME,)) for keyed in _KEYED.items())
    return {key for rows in found for (key,) in rows}


def current_keys(db: sqlite3.Connection) -> set[str]:
    """Those of runes and sigil members. Lineage looks after them, and the migrator never does."""
    query = "SELECT symbol_stable_id FROM {} WHERE id_scheme = ?"
    return {key for table in BOUND for (key,) in db.execute(query.format(table), (ID_SCHEME,))}


def older_rows(db: sqlite3.Connection, ids: Mapping[str, str]) -> dict[str, int]:
    """How many of each table have a key of `ids`."""
    query = "SELECT {1}, count(*) FROM {0} WHERE id_scheme < ? GROUP BY 1"
    return {
        keyed[0]: sum(n for key, n in db.execute(query.format(*keyed), (ID_SCHEME,)) if key in ids)
        for keyed in _KEYED.items()
    }


def rewrite(db: sqlite3.Connection, ids: Mapping[str, str], keys: Mapping[str, StoredKey]) -> None:
    """Bring the rows with a key of `ids` into the current scheme. The others learn candidates."""
    for table, column in _KEYED.items():
        older = f"WHERE {column} = ? AND id_scheme < {ID_SCHEME}"
        unsettled = ", settled = 0, hints = '[]'" * (table in BOUND)
        db.executemany(
            f"UPDATE {table} SET {column} = ?, id_scheme = {ID_SCHEME}{unsettled} {older}",
            ((symbol_id, key) for key, symbol_id in ids.items()),
        )
        if table in BOUND:
            db.executemany(
                f"UPDATE {table} SET hints = ?1 {older} AND hints != ?1",
                ((array(k.candidates), k.key) for k in keys.values() if k.outcome == "ambiguous"),
            )
