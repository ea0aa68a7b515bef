"""Bringing the index up to date: deciding what there is to do, and doing it as the one writer."""

import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import apsw
from msgspec.structs import replace

from synapse.model.errors import NotIndexedError, StorageError
from synapse.model.records import EdgeCounts, FileCounts, Report, SymbolCounts
from synapse.model.settings import Settings, load_settings
from synapse.scan.run import Run
from synapse.scan.survey import Survey, affected, survey
from synapse.scan.workers import default_jobs
from synapse.store.compatibility import outdated
from synapse.store.delta import Delta, is_shift
from synapse.store.generations import Generations
from synapse.store.graph import engine
from synapse.store.search.words import SEARCH_RULES
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import (
    DamagedError,
    OtherVersionError,
    State,
    read_state,
    strays,
)
from synapse.system.git.layout import head_commit
from synapse.system.paths import db_folder


class _Plan(NamedTuple):
    """What an update has to do. `seen` is the state that this was decided on."""

    seen: State | None
    before: Snapshot | None
    why_full: str  # empty where `before` can be built upon
    changes: Survey


class Outcome(NamedTuple):
    """What an update came to. `delta` is `None` if there was nothing to write."""

    plan: _Plan
    after: Snapshot
    delta: Delta | None
    began: float

    @property
    def before(self) -> Snapshot | None:
        """The generation that was replaced, if it could be read."""
        return self.plan.before

    @property
    def changed(self) -> bool:
        """Whether `after` is a new generation."""
        return self.delta is not None

    def report(self) -> Report:
        """The counts for the user, and the time until now."""
        return _report(self.plan, self.after.state, self.delta, self.began)


@contextmanager
def publishing(
    generations: Generations, run: Run, paths: Collection[str] = (), *, full: bool = False
) -> Iterator[Outcome]:
    """Look at `paths`, or at the whole project, and publish what has changed.

    If anything was published, the writer's lock is held until the `with` ends.
    """
    try:
        with ExitStack() as held:
            outcome = _publish(generations, run, list(paths), full, held)
            generations.held = outcome.after
            yield outcome
    except (OSError, apsw.Error, sqlite3.Error) as error:
        raise StorageError(
            f"cannot update the index of {generations.root}: {error}",
            remedy="the last published index is untouched",
        ) from error
    finally:
        run.workers.trim()


def _publish(
    generations: Generations, run: Run, only: list[str], full: bool, held: ExitStack
) -> Outcome:
    root, began = generations.root, time.perf_counter()
    settings, folder, commit = load_settings(root), db_folder(root), head_commit(root)
    run.step("scanning")
    plan = _plan(root, settings, run, generations.held, full, only)
    if plan.before and _is_current(plan):
        state = plan.before.state
        if state.last_commit_hash == commit and not strays(folder, state):
            return Outcome(plan, plan.before, None, began)

    if plan.changes.changed and not run.executor:
        run.workers.warm(1)
    if not _is_current(plan) and not run.graph_later:
        engine.load_soon(settings.engine)

    from synapse.indexing.build import build
    from synapse.store.publish import sweep, switch, writing

    held.enter_context(writing(folder, (lambda: run.step("waiting")) if run.wait else None))
    if _state(folder) != plan.seen:  # another writer came first
        plan = _plan(root, settings, run, plan.before, full, only)
    delta = None
    if plan.before and _is_current(plan):
        state = replace(plan.before.state, last_commit_hash=commit)
    else:
        base = None if plan.why_full else plan.before
        state, delta = build(folder, settings, run, base, plan.changes, commit)
    switch(folder, state)
    after = Snapshot(folder, state, plan.before)
    sweep(folder, state)
    return Outcome(plan, after, delta, began)


def _plan(
    root: str, settings: Settings, run: Run, held: Snapshot | None, full: bool, only: list[str]
) -> _Plan:
    folder = db_folder(root)
    while True:
        seen, before = _state(folder), None
        try:
            before = newest(folder, held)
            why_full = outdated(before.state, settings)
            before.verify_all()
        except SupersededError:
            continue
        except OtherVersionError as error:
            why_full = error.reason
        except NotIndexedError:
            why_full = "there was no index"
        except DamagedError as error:
            before, why_full = None, f"{error.name} was damaged"
        break
    why_full = why_full or ("a full reindex was asked for" if full else "")
    if before and not why_full:
        only = affected(root, only, before.catalog.has_file)
        return _Plan(seen, before, "", survey(root, settings, before.catalog.files(only), only))
    if not run.executor:
        run.workers.warm(min(run.jobs or default_jobs(), 2))
    return _Plan(seen, before, why_full, survey(root, settings, {}))


def _state(folder: str) -> State | None:
    try:
        return read_state(folder)
    except (NotIndexedError, DamagedError):
        return None


def _is_current(plan: _Plan) -> bool:
    searchable = plan.before is not None and plan.before.state.search_rules == SEARCH_RULES
    return searchable and not plan.why_full and not plan.changes


def _report(plan: _Plan, state: State, delta: Delta | None, began: float) -> Report:
    totals, changes = state.totals, plan.changes
    parsed = sum(source.refusal is None for source in changes.changed)
    files = FileCounts(totals.files, parsed, totals.skipped)
    symbols, edges = SymbolCounts(totals.symbols), EdgeCounts(totals.edges)
    seconds = round(time.perf_counter() - began, 3)
    if delta is None:
        return Report("unchanged", "no file changed", files, symbols, edges, seconds)
    if plan.why_full:
        symbols, edges = replace(symbols, added=symbols.total), replace(edges, added=edges.total)
        return Report("full", plan.why_full, files, symbols, edges, seconds)
    shifted = sum(is_shift(old, new) for old, new in delta.updated.values())
    symbols = SymbolCounts(
        totals.symbols,
        added=len(delta.added),
        removed=len(delta.removed),
        changed=len(delta.updated) - shifted,
        shifted=shifted,
    )
    edges = EdgeCounts(totals.edges, len(delta.edges_added), len(delta.edges_removed))
    return Report("incremental", _reason(changes), files, symbols, edges, seconds)


def _reason(changes: Survey) -> str:
    count = len(changes.changed) + len(changes.removed)
    if count == 0:
        return "the search rules changed"
    return "1 file changed" if count == 1 else f"{count} files changed"
