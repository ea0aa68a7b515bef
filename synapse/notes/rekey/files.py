"""How the files differ from what the last rekey saw."""

import sqlite3
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from synapse.facts.file import Definition
from synapse.memory import seen
from synapse.memory.seen import SeenFile
from synapse.notes.rekey.graph import LiveGraph
from synapse.notes.rekey.situation import Situation

# Errors that have stood this long are no half-typed save, but code that the grammar cannot read.
LONGEST_HOLD_SECONDS = 24 * 3600
# Writing costs more than looking at a few files again.
_MOST_UNRECORDED = 8


class Version(NamedTuple):
    """A file at one time. Its text is read only when it is needed."""

    outline: list[Definition]
    source: Callable[[], bytes]


class Change(NamedTuple):
    """A file before and after. `old` is `None` if only its ids are known, from `was`.

    In a rereading the bytes are the same, and only the rules of extraction have changed.
    """

    was: SeenFile
    old: Version | None
    new: Version
    is_rereading: bool


class Differences(NamedTuple):
    """`held` files have new errors. In `quiet` ones nothing changed that a rekey cares about."""

    changed: dict[str, Change]
    held: dict[str, Change]
    quiet: list[str]

    def need_writing(self) -> bool:
        """Whether the store must be told of them."""
        newly_held = any(change.was.held_since is None for change in self.held.values())
        return bool(self.changed) or newly_held or len(self.quiet) > _MOST_UNRECORDED


def differences(
    db: sqlite3.Connection,
    digests: dict[str, str],
    live: LiveGraph,
    before: LiveGraph | None,
    situation: Situation,
) -> Differences:
    """Sort the files whose `digests`, as they were last seen, are not the live ones."""
    paths = differing(digests, live.digests())
    if situation.has_new_rules:
        paths = sorted({*paths, *_read_otherwise(db, live)})
    known, found = seen.files(db, paths), Differences({}, {}, [])
    # A file that moves takes its errors along.
    carried = max((f.errors for f in known.values() if f.path not in live.digests()), default=0)
    for path in paths:
        was, kept = known.get(path, SeenFile(path)), seen.outline(db, path)
        old = None if was.ids else Version([], bytes)
        if kept is not None:
            old = Version(kept, partial(seen.source, db, path))
        elif before and seen.pack_ids(before.definitions(path)) == was.ids:
            old = _version(before, path)
        is_rereading = was.digest == live.digests().get(path)
        change, errors = Change(was, old, _version(live, path), is_rereading), live.errors(path)
        overdue = was.held_since and time.time() - was.held_since > LONGEST_HOLD_SECONDS
        if errors > (was.errors if was.digest else carried) and not (overdue or is_rereading):
            found.held[path] = change
        elif (errors, was.held_since) == (was.errors, None) and _is_quiet(change, kept is not None):
            found.quiet.append(path)
        else:
            found.changed[path] = change
    if situation.is_checkout:  # nobody is typing in a file that is as it was committed
        for path in situation.committed(found.held):
            found.changed[path] = found.held.pop(path)
    return found


def differing(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """The files that came, went or changed, given the digest of each before and after."""
    return [] if old == new else sorted({path for path, _ in old.items() ^ new.items()})


def edited(old: list[Definition], new: list[Definition]) -> set[str]:
    """The ids that came, went, or have another text."""
    was, now = ({(d.id, d.content_hash) for d in outline} for outline in (old, new))
    return {symbol_id for symbol_id, _ in was ^ now}


def remember(db: sqlite3.Connection, found: Differences, live: LiveGraph) -> None:
    """Make the live files the ones that were seen, except those that are held."""
    paths = {*found.changed, *found.quiet}
    seen.record(db, map(live.seen_file, paths & live.digests().keys()))
    seen.forget(db, paths - live.digests().keys())
    for path, change in found.held.items():
        was, old = change.was, change.old
        if was.held_since is None:
            # Without its digest, the file is looked at again even if it is put back as it was.
            no_digest = "?" if was.digest else ""
            seen.record(db, [was._replace(digest=no_digest, held_since=int(time.time()))])
            if old:
                seen.keep(db, path, old.outline, old.source())
    kept, watched = seen.kept(db) - found.changed.keys(), seen.watched(db)
    seen.discard(db, (kept - watched).union(found.changed) - found.held.keys())
    for path in (watched - kept - found.held.keys()) & live.digests().keys():
        seen.keep(db, path, live.outline(path), live.catalog.source(path))


def _read_otherwise(db: sqlite3.Connection, live: LiveGraph) -> set[str]:
    """The files that have runes, or other ids than they had."""
    known = seen.files(db, live.digests())
    other_ids = {
        f.path for f in live.seen_files() if f.path in known and known[f.path].ids != f.ids
    }
    return other_ids | (seen.kept(db) & known.keys())


def _version(graph: LiveGraph, path: str) -> Version:
    return Version(graph.outline(path), partial(graph.catalog.source, path))


def _is_quiet(change: Change, watched: bool) -> bool:
    """Whether a rekey has nothing to do in a file, which has runes if it is `watched`."""
    if seen.pack_ids(d.id for d in change.new.outline) != change.was.ids:
        return False
    if not change.old:
        return True
    # One edited symbol matters only to the runes on it, but two may have been swapped.
    return len(edited(change.old.outline, change.new.outline)) <= (0 if watched else 1)
