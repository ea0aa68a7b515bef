"""What the migrator reports."""

from typing import Final, Literal

from msgspec import Struct

from synapse.model.notes import TableCounts

Outcome = Literal["migrate", "already_current", "ambiguous", "orphaned"]

# The tables that hold symbol keys, in any program's store, each with its key column.
KEY_COLUMNS: Final = {
    "runes": "symbol_stable_id",
    "sigil_members": "symbol_stable_id",
    "access_log": "symbol_stable_id",
    "proposed_tagged_with": "symbol_stable_id",
    "delta_symbols": "symbol_id",
    "investigation_log": "symbol_id",
}


class StoredKey(Struct, frozen=True):
    """A key as a store has it, and the sorted ids of the live symbols that it could mean."""

    key: str
    outcome: Outcome
    candidates: tuple[str, ...]


class MergedRow(Struct, frozen=True):
    """A row under `key` that met one under `into`. `dropped` has its values that gave way."""

    table: str
    key: str
    into: str
    dropped: dict[str, str]


class MigratedStore(Struct, frozen=True):
    """`rewritten` counts the rows of each table or map; a dry run counts those that would be."""

    path: str
    rewritten: dict[str, int]
    merged: tuple[MergedRow, ...] = ()
    backup: str | None = None


class Migration(Struct, frozen=True):
    """What `migrate` did to each store, or would do."""

    applied: bool
    keys: tuple[StoredKey, ...]
    stores: tuple[MigratedStore, ...]


class Adoption(Struct, frozen=True):
    """`skipped` counts the rows that had no text, no key or no score."""

    keys: tuple[StoredKey, ...]
    tables: dict[str, TableCounts]
    skipped: dict[str, int]
