"""Copying what another program remembers into our store, with its keys migrated on the way."""

from synapse.memory.legacy.database import ForeignStore
from synapse.memory.legacy.heat import HeatCache
from synapse.memory.legacy.records import Records
from synapse.memory.rows import DecisionRow, Deletion, Row
from synapse.memory.store import Store
from synapse.memory.transfer import receive
from synapse.model.errors import InvalidInputError
from synapse.model.migration import Adoption
from synapse.notes.migration.keys import classify, settled_ids
from synapse.notes.migration.migrate import is_ours, located
from synapse.store.catalog.reader import Catalog
from synapse.system.paths import StrPath

_ADOPTED = "runes", "sigil_members"


def adopt(
    catalog: Catalog,
    store: Store,
    database: StrPath,
    text_column: str | None,
    heat_cache: StrPath | None,
) -> Adoption:
    """All of it arrives or none, under the rules of an import."""
    path = located(database)
    if is_ours(path, store):
        raise InvalidInputError(
            f"{path} is a store of Synapse", remedy="`memory merge` takes those"
        )
    cache = None if heat_cache is None else HeatCache(located(heat_cache))
    with ForeignStore.open(path, rehearsal=True) as foreign:
        if not (cache or any(map(foreign.columns, (*_ADOPTED, "sigils")))):
            raise InvalidInputError(f"{path} has no table of runes or sigils")
        keys = classify(
            catalog, [*foreign.stored_keys(_ADOPTED), *(cache.scores() if cache else ())]
        )
        records = Records(keys, settled_ids(keys))
        rows: list[Row] = [*records.runes(foreign, text_column), *records.sigils(foreign)]
    if cache:
        rows += records.heat(cache)
    with store.writing() as memory:
        counts = receive(memory.db, rows).tables
    del counts[Deletion.table], counts[DecisionRow.table]  # other programs keep none
    return Adoption(tuple(keys.values()), counts, dict(records.skipped))
