"""Rekeying stores that were written under older id schemes, ours or another program's."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from synapse.memory import schema
from synapse.memory.legacy import own as own_rows
from synapse.memory.legacy.database import ForeignStore
from synapse.memory.legacy.heat import HeatCache
from synapse.memory.store import Store
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.migration import MigratedStore, Migration, StoredKey
from synapse.notes.migration.keys import classify, rewrites, settled_ids
from synapse.store.catalog.reader import Catalog
from synapse.system.paths import StrPath, immutable_uri, refuse_link

_HEAT_CACHE = "heat_cache.json"


def migrate(
    catalog: Catalog,
    store: Store,
    apply: bool,
    memory_db: StrPath | None,
    cache: StrPath | None,
) -> Migration:
    """With no file named, those in `.synapse/`. Nothing is written until all is worked out."""
    if apply and store.read_only:
        raise StorageError("cannot migrate: the index was opened read-only")
    database, heat_cache = _inputs(store, memory_db, cache)
    ours = database if database and is_ours(database, store) else None
    with ExitStack() as stack:
        foreign: list[ForeignStore | HeatCache] = [HeatCache(heat_cache)] if heat_cache else []
        if database and not ours:
            foreign.insert(0, stack.enter_context(ForeignStore.open(database, rehearsal=not apply)))
        keys = classify(catalog, (key for each in foreign for key in each.stored_keys()))
        reports = [each.rewrite(rewrites(keys)) for each in foreign]
        changed = []
        for number, report in enumerate(reports):
            if apply and any(report.rewritten.values()):
                reports[number] = replace(report, backup=foreign[number].back_up())
                changed.append(foreign[number])
        if ours:
            with _opened(ours, store, apply) as db:
                own_keys, report = migrate_own(catalog, db, str(ours), apply)
                keys = _unmoved(catalog, own_rows.current_keys(db)) | keys | own_keys
            reports.insert(0, report)
        for each in changed:
            each.save()
    return Migration(apply, tuple(keys[key] for key in sorted(keys)), tuple(reports))


def migrate_by_itself(catalog: Catalog, store: Store) -> None:
    """Migrate our store after a rebuild. If it is faulty, its next use says so."""
    with suppress(StorageError), store.writing() as memory:
        _, report = migrate_own(catalog, memory.db, store.path, apply=True)
        if report.backup:
            store.notify(f"migrated {store.path} to the current ids; its backup is {report.backup}")


def migrate_own(
    catalog: Catalog, db: sqlite3.Connection, path: str, apply: bool
) -> tuple[dict[str, StoredKey], MigratedStore]:
    """Migrate the older rows of a store of ours. Gives their keys' outcomes, and a report."""
    keys = classify(catalog, own_rows.older_keys(db))
    ids, backup = settled_ids(keys), None
    rewritten = own_rows.older_rows(db, ids)
    if apply and keys:
        backup = schema.backup(path) if ids else None
        with schema.transaction(db):
            own_rows.rewrite(db, ids, keys)
    return keys, MigratedStore(path, rewritten, backup=backup)


def is_ours(database: Path, store: Store) -> bool:
    """Whether Synapse made a database. One too damaged to tell is ours if it is at our path."""
    uri = immutable_uri(str(database))
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as db:
        return schema.is_ours(db)
    return os.fspath(database) == store.path


def located(file: StrPath) -> Path:
    """The real path of a file that must exist, so that no link is replaced in its stead."""
    if not os.path.isfile(file):
        raise InvalidInputError(f"there is no file {os.fspath(file)!r}")
    return Path(os.path.realpath(file))


def _inputs(
    store: Store, memory_db: StrPath | None, cache: StrPath | None
) -> tuple[Path | None, Path | None]:
    """The database and the heat cache that were named, or else those in `.synapse/`."""
    if memory_db is None and cache is None:
        return _at_home(Path(store.path)), _at_home(Path(store.home, _HEAT_CACHE))
    return (
        None if memory_db is None else located(memory_db),
        None if cache is None else located(cache),
    )


def _at_home(path: Path) -> Path | None:
    refuse_link(str(path))
    return located(path) if path.exists() else None


@contextmanager
def _opened(path: Path, store: Store, apply: bool) -> Iterator[sqlite3.Connection]:
    if os.fspath(path) == store.path:
        with store.writing() if apply else Store(store.root, read_only=True).reading() as memory:
            yield memory.db
        return
    try:
        with closing(schema.connect(str(path), writable=apply)) as db:
            if not schema.is_current(db, str(path)) and apply:
                schema.upgrade(db, str(path))
            yield db
    except sqlite3.Error as error:
        raise InvalidInputError(f"cannot use {path}: {error}", remedy="it is unchanged") from error


def _unmoved(catalog: Catalog, ids: set[str]) -> dict[str, StoredKey]:
    """An id of the current scheme means itself or nothing."""
    live = catalog.numbers(ids)
    return {
        i: StoredKey(i, "already_current", (i,)) if i in live else StoredKey(i, "orphaned", ())
        for i in ids
    }
