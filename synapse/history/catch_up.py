"""Catching up with git: reading the commits that are new, and binding all to the live symbols."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from synapse.history.binding import bind
from synapse.history.budget import Budget
from synapse.history.reader import Reader, blank_reading
from synapse.history.versions import Versions
from synapse.history.work_tree import read_work_tree
from synapse.memory import deltas, steps
from synapse.memory.store import Store
from synapse.model.errors import StorageError
from synapse.model.history import UNCOMMITTED, Coverage, Extent, Past, Reading, reading_id
from synapse.scan.discovery import repositories
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot
from synapse.system import programs
from synapse.system.git.command import GitError
from synapse.system.git.log import Commit, newest_commits
from synapse.system.git.revisions import resolve

_WORST_FIRST: tuple[Extent, ...] = "depth", "shallow", "complete", "no-commits"


class _Chain(NamedTuple):
    """The history of one repository. `tip` holds the same files as its `HEAD`."""

    tip: str | None
    readings: list[Reading]
    coverage: Coverage


def catch_up(snapshot: Snapshot, store: Store, run: Run, depth: int, budget: Budget) -> Past:
    """The last `depth` commits of each repository, newest first, and the work tree.

    What was read is stored, where that can be.
    """
    with store.reading() as memory:
        stored, adopted = deltas.readings(memory.db), deltas.adopted(memory.db)
    found = repositories(snapshot.root)
    if not found.places or programs.find("git", scripts=False) is None:
        return Past(list(stored.values()), adopted, Coverage(0, "no-git"))
    versions = Versions(snapshot, found, run.workers)
    reader, chains = Reader(versions, run, budget), {}
    try:
        for place in found.places:
            try:
                chains[place] = _read(reader, place, store, stored, depth)
            except GitError as error:
                if not place:
                    raise
                store.notify(f"the history of {place} is left out: {error}")
        tips = {place: chain.tip for place, chain in chains.items()}
        readings = [read_work_tree(versions, tips, stored.get(UNCOMMITTED), budget)]
    finally:
        run.workers.trim()
    readings += (reading for chain in chains.values() for reading in chain.readings)
    _bind(readings, store, stored)
    coverage = _together([chain.coverage for chain in chains.values()])
    if not readings[0].reader:  # the work tree was put off, as a large commit is
        coverage = replace(coverage, pending=coverage.pending + 1)
    return Past(readings, adopted, coverage)


def _read(
    reader: Reader, place: str, store: Store, stored: dict[str, Reading], depth: int
) -> _Chain:
    folder = reader.repositories.folder(place)
    head = resolve(folder, "HEAD")
    commits = newest_commits(folder, head, depth) if head else []
    whole = [c for c in commits if not c.cut_off]  # where a shallow clone ends, all only seems new
    known, renamed = {}, []
    for commit in whole:
        reading = stored.get(reading_id(commit.id, place))
        if reading and reader.is_current(reading, place, commit):
            known[reading.id] = reading
            if reading.author != commit.author:  # `.mailmap` has changed
                reading.author = commit.author
                renamed.append(reading)
    if renamed:
        _save(store, renamed)
    unread = [commit for commit in whole if reading_id(commit.id, place) not in known]
    lacking_elsewhere = reader.lacking
    for batch in reader.commits(place, unread):
        _save(store, batch)  # an interruption costs one batch
        known |= {reading.id: reading for reading in batch}
    readings = [known.get(reading_id(c.id, place)) or blank_reading(place, c) for c in commits]
    # In a subfolder, the last commit that touched it holds the same files as HEAD.
    tip = commits[0].id if commits else head
    lacking = reader.lacking - lacking_elsewhere
    pending = len(whole) - len(known) - lacking
    return _Chain(tip, readings, Coverage(len(commits), _extent(commits), lacking, pending))


def _together(parts: Sequence[Coverage]) -> Coverage:
    extents = {part.extent for part in parts}
    extent: Extent = next((each for each in _WORST_FIRST if each in extents), "no-git")
    return Coverage(
        commits=sum(part.commits for part in parts),
        extent=extent,
        unread=sum(part.unread for part in parts),
        pending=sum(part.pending for part in parts),
    )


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
