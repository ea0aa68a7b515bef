"""Bringing the index up to date: carrying out a plan as the one writer, and reporting on it."""

import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import apsw
from msgspec.structs import replace

from synapse.indexing import siblings
from synapse.indexing.plan import Plan, Task, full_plan, make_plan, published_state
from synapse.model.errors import StorageError
from synapse.model.records import EdgeCounts, FileCounts, Report, SymbolCounts
from synapse.model.settings import load_settings
from synapse.scan.run import Run
from synapse.store.delta import Delta, is_shift
from synapse.store.generations import Generations
from synapse.store.snapshot import Snapshot
from synapse.store.state import State, strays
from synapse.system.git.layout import head_commit
from synapse.system.paths import db_folder


class Outcome(NamedTuple):
    """What an update came to. `delta` is `None` if there was nothing to write."""

    plan: Plan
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

    @property
    def may_have_lost_ids(self) -> bool:
        """Whether a symbol of `before` may be gone. A full index does not tell."""
        return bool(self.plan.why_full or (self.delta and self.delta.removed))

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
            outcome.after.surveyed_at = time.monotonic()
            outcome.after.walked = outcome.plan.changes.walked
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
    folder = db_folder(root)
    task = Task(root, load_settings(root), head_commit(root), only, full)
    run.step("scanning")
    plan = make_plan(task, run, generations.held)
    if plan.before and not plan.needs_building:
        state = plan.before.state
        if state.last_commit_hash == task.commit and not strays(folder, state):
            return Outcome(plan, plan.before, None, began)
    _warm_up(task, run, plan)

    from synapse.indexing.build import build
    from synapse.store.publish import sweep, switch, writing

    held.enter_context(writing(folder, (lambda: run.step("waiting")) if run.wait else None))
    if published_state(folder) != plan.seen:  # another writer came first
        plan = make_plan(task, run, plan.before)
    base = None if plan.why_full else plan.before
    if plan.sibling and not (base := siblings.copy_of(plan.sibling, folder)):
        plan = full_plan(task, run, plan)
    if base and not plan.needs_building:
        state, delta = replace(base.state, last_commit_hash=task.commit), None
    else:
        state, delta = build(folder, task.settings, run, base, plan.changes, task.commit)
    switch(folder, state)
    after = Snapshot(folder, state, plan.before)
    sweep(folder, state)
    return Outcome(plan, after, delta, began)


def _warm_up(task: Task, run: Run, plan: Plan) -> None:
    """Start what is slow to start, before the rest of the writer is even imported."""
    if plan.changes.changed and not run.executor:
        run.workers.warm(1)
    if (plan.changes or plan.why_full) and not run.graph_later:
        from synapse.store.graph.engine import load_soon

        load_soon(task.settings.engine)


def _report(plan: Plan, state: State, delta: Delta | None, began: float) -> Report:
    totals, changes = state.totals, plan.changes
    parsed = sum(source.refusal is None for source in changes.changed)
    files = FileCounts(totals.files, parsed, totals.skipped)
    symbols, edges = SymbolCounts(totals.symbols), EdgeCounts(totals.edges)
    seconds = round(time.perf_counter() - began, 3)
    if delta is None or plan.changes_nothing:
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
    return Report("incremental", _reason(plan), files, symbols, edges, seconds)


def _reason(plan: Plan) -> str:
    count = len(plan.changes.changed) + len(plan.changes.removed)
    files = "1 file" if count == 1 else f"{count} files"
    if plan.sibling:
        return f"started from the index of {plan.sibling.root}, and {files} differed"
    return f"{files} changed" if count else "the search rules changed"
