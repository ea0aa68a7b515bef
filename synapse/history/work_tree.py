"""Reading what is not committed yet into changes of symbols, as if it were one more commit."""

import os
import time

from msgspec.structs import replace

from synapse.history.budget import Budget
from synapse.history.changes import Sides, changes_of
from synapse.history.versions import SKIPPED, Versions, stamp_of
from synapse.model.history import UNCOMMITTED, Reading, reading_id
from synapse.model.ids import file_of
from synapse.scan.survey import survey
from synapse.system.git.repositories import Commits

_Committed = dict[str, str | None]  # the blob of each path, or `None` where the file is new


def read_work_tree(
    versions: Versions, heads: Commits, known: Reading | None, budget: Budget
) -> Reading:
    """What leads from `heads` to the index. `known` is given back if it still holds.

    If that is too much for the budget, the reading is blank, and so is its `reader`.
    """
    repositories, indexed = versions.repositories, versions.indexed_files
    differing = repositories.work_tree_differences(heads, versions.may_have_symbols)
    before: _Committed = {f.path: f.before for f in differing if f.path in indexed or not f.exists}
    before |= _lagging(versions, heads)
    saved_at = {f.path: _saved_at(versions.root, f.path) for f in differing if f.path in before}
    digests = {path: indexed[path].digest for path in before if path in indexed}
    tips = {place: reading_id(head, place) for place, head in heads.items() if head}
    parents, stamp = tuple(tips.values()), stamp_of(versions.stamp, before, saved_at, digests)
    if known and (known.parents, known.reader) == (parents, stamp):
        return known

    now = int(time.time())
    blank = Reading(UNCOMMITTED, parents, now, author="", subject="", reader="")
    sides = _sides(versions, before, budget)
    if sides is None:
        return blank
    changes = changes_of([sides], now)
    for change in changes:
        saved = saved_at.get(file_of(change.after)) if change.after else None
        change.edited = change.edited and saved is not None
        change.time = saved or now
        if change.before and (place := repositories.place_of(file_of(change.before))) in tips:
            change.parent = parents.index(tips[place])
    return replace(blank, reader=stamp, changes=changes)


def _lagging(versions: Versions, heads: Commits) -> _Committed:
    """Where the index lags behind a commit or a checkout, ids must lead to it all the same."""
    repositories = versions.repositories
    behind = survey(versions.root, versions.settings, versions.indexed_files)
    paths = {*behind.removed, *(source.path for source in behind.changed)}
    paths = {path for path in paths if repositories.place_of(path) in heads}
    committed = repositories.committed_files(heads) if paths else {}
    return {path: committed.get(path) for path in filter(versions.may_have_symbols, paths)}


def _sides(versions: Versions, before: _Committed, budget: Budget) -> dict[str, Sides] | None:
    """Each file as committed and as indexed; or `None` if that is too much to parse."""
    sizes = versions.repositories.blob_sizes(filter(None, before.values()))
    blobs = {(path, blob) for path, blob in before.items() if blob and blob in sizes}
    if budget.is_too_much(versions.cost(blobs, sizes)):
        return None
    committed = dict(versions.of_blobs(blobs, sizes))
    return {
        path: (
            committed.get((path, blob), SKIPPED) if blob else None,
            versions.as_indexed(path) if path in versions.indexed_files else None,
        )
        for path, blob in before.items()
    }


def _saved_at(root: str, path: str) -> int:
    try:
        return int(os.lstat(os.path.join(root, path)).st_mtime)
    except OSError:
        return 0
