"""Catching up with git: reading the commits that are new, and binding all to the live symbols."""

import shutil
from collections.abc import Collection, Sequence

from synapse.history.binding import bind
from synapse.history.reader import Reader
from synapse.memory import deltas, steps
from synapse.memory.store import Store
from synapse.model.errors import StorageError
from synapse.model.history import UNCOMMITTED, Coverage, Extent, Past, Reading
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import Repository, find_repository
from synapse.system.git.log import Commit, newest_commits
from synapse.system.git.revisions import resolve


def catch_up(snapshot: Snapshot, store: Store, run: Run, depth: int) -> Past:
    """The last `depth` commits and the work tree. What was read is stored, where that can be."""
    with store.reading() as memory:
        stored, adopted = deltas.readings(memory.db), deltas.adopted(memory.db)
    repository = find_repository(snapshot.root)
    if repository is None or shutil.which("git") is None:
        return Past(list(stored.values()), adopted, Coverage(0, "no-git"))
    try:
        readings, coverage = _read(repository, Reader(snapshot, run), store, stored, depth)
    finally:
        run.workers.trim()
    _bind(readings, store, stored)
    return Past(readings, adopted, coverage)


def _read(
    repository: Repository, reader: Reader, store: Store, stored: dict[str, Reading], depth: int
) -> tuple[list[Reading], Coverage]:
    head = resolve(store.root, "HEAD")
    commits = newest_commits(repository, store.root, head, depth) if head else []
    stamped = {name: reading for name, reading in stored.items() if reading.reader == reader.stamp}
    whole = [c for c in commits if not c.cut_off]  # where a shallow clone ends, all only seems new
    known = {c.id: r for c in whole if (r := stamped.get(c.id)) and r.parents == c.parents}
    for batch in reader.commits([commit for commit in whole[::-1] if commit.id not in known]):
        _save(store, batch)  # an interruption costs one batch
        known |= {reading.id: reading for reading in batch}
    # In a subfolder, the last commit that touched it holds the same files as HEAD.
    tip = commits[0].id if commits else head
    readings = [reader.work_tree(tip, stored.get(UNCOMMITTED))]
    readings += [known.get(c.id) or Reading(c.id, c.parents, c.time, "", "", "") for c in commits]
    return readings, Coverage(len(commits), _extent(commits), len(whole) - len(known))


def _bind(readings: Sequence[Reading], store: Store, stored: dict[str, Reading]) -> None:
    before = [_bindings(reading) for reading in readings]
    removed = {c.before for r in readings for c in r.changes if c.before and not c.after}
    with store.reading() as memory:
        successors = {i: later for i in removed if (later := steps.successor(memory.db, i))}
    bind(readings, successors)
    work_tree = stored.get(UNCOMMITTED)
    unsaved = [
        reading
        for reading, was in zip(readings, before, strict=True)
        if _bindings(reading) != was or (reading.id == UNCOMMITTED and reading is not work_tree)
    ]
    current = {reading.id for reading in readings}
    if unsaved or any(any(_bindings(r)) for r in stored.values() if r.id not in current):
        _save(store, unsaved, current)


def _save(store: Store, readings: Sequence[Reading], current: Collection[str] = ()) -> None:
    if not store.is_writable():
        return
    try:
        with store.writing() as memory, memory.transaction() as db:
            for reading in readings:
                deltas.save(db, reading)
            if current:
                deltas.set_aside(db, but=current)
    except StorageError as error:  # on a full disk, the answer is still owed
        store.notify(f"history will have to be read again: {error}")


def _bindings(reading: Reading) -> list[str | None]:
    return [change.symbol_id for change in reading.changes]


def _extent(commits: Sequence[Commit]) -> Extent:
    names = {commit.id for commit in commits}
    if any(parent not in names for commit in commits for parent in commit.parents):
        return "depth"
    if any(commit.cut_off for commit in commits):
        return "shallow"
    return "complete" if commits else "no-commits"
