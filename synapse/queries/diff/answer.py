"""What differs between a commit and the index, symbol by symbol, and what follows from it."""

from collections.abc import Callable, Container, Iterator
from itertools import islice
from posixpath import dirname

from synapse.model.changes import Broken, Changes
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS, file_of
from synapse.model.records import BlindSpot, Diagnostic, Symbol
from synapse.queries.blind_spots.search import blind_spots
from synapse.queries.diff.affected_tests import Selector
from synapse.queries.diff.base import Base
from synapse.queries.diff.breakage import breakage
from synapse.queries.diff.commands import plan
from synapse.queries.diff.difference import Difference, difference, in_order
from synapse.queries.tests import Tests
from synapse.scan.workers import Workers
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot

_MOST_BLIND_SPOTS = 50
_DATA = "its keys are compared, but the code that reads them is not known"


def changes(
    snapshot: Snapshot, workers: Workers, base: Base, is_copy: Callable[[str, Container[str]], bool]
) -> Changes:
    """The index against `base`. `project/changes.py` adds what git, memory and the docs say.

    `is_copy` tells lineage whether a new symbol's original still lives outside the given ids.
    """
    catalog, diff = snapshot.catalog, difference(snapshot.catalog, base.files, is_copy)
    broken, users = breakage(snapshot, workers, diff)
    touched = {symbol.id for symbol in (*diff.added, *diff.changed, *diff.renamed, *broken)}
    touched |= users | _owners(catalog, diff)
    numbers, tests = catalog.numbers(touched), Tests(snapshot)
    selector = Selector(tests)
    selected = selector.reaching({numbers[symbol_id] for symbol_id in touched})
    to_run = plan(tests, selected)
    return Changes(
        None,
        diff.added,
        diff.removed,
        diff.changed,
        diff.renamed,
        broken,
        tuple(selected),
        selector.total,
        to_run.arguments,
        tuple(sorted([*base.diagnostics, *_data(diff), *to_run.diagnostics], key=lambda d: d.path)),
        blind_spots=tuple(sorted(set(islice(_unseen(snapshot, diff, broken), _MOST_BLIND_SPOTS)))),
        untested=in_order(selector.untested(diff.edited)),
        commands=tuple(to_run.commands),
    )


def _owners(catalog: Catalog, diff: Difference) -> set[str]:
    """The types that lost a member. They count as changed, since an override or an operator has no
    callers through which to find its tests."""
    gone = {symbol.id for symbol in diff.removed} | {symbol.former_id for symbol in diff.renamed}
    owners: set[str] = set()
    for file in filter(None, (diff.base[path] for path in set(map(file_of, gone)))):
        parents = (d.parent for d in file.outline if d.id in gone and d.parent > 0)
        owners.update(file.outline[parent].id for parent in parents)
    living = {diff.became[owner] for owner in owners if owner in diff.became}
    for method in (each for each in diff.removed if each.kind == "method"):
        # It may have been written apart from its type, though seldom in another folder.
        name = method.qualified_name.removesuffix(f".{method.name}").rpartition(".")[2]
        living.update(
            each.id
            for each in catalog.named(name).values()
            if each.kind in TYPE_KINDS and dirname(each.file) == dirname(method.file)
        )
    return living


def _data(diff: Difference) -> list[Diagnostic]:
    """The files of keys and values that differ."""
    symbols: tuple[Symbol, ...] = *diff.added, *diff.removed, *diff.changed, *diff.renamed
    paths = {symbol.file for symbol in symbols if symbol.kind == "key"}
    return [Diagnostic(path, "not-code", _DATA) for path in sorted(paths)]


def _unseen(
    snapshot: Snapshot, diff: Difference, broken: tuple[Broken, ...]
) -> Iterator[BlindSpot]:
    """Those of what is gone come first, then those of edited functions."""
    for old in (*diff.removed, *(diff.old[each.former_id] for each in diff.renamed)):
        users = {row.file for row in broken if row.target == old.id}
        namesakes = snapshot.catalog.named(old.name).values()
        # A file that names no module is served by the same name anywhere.
        lives = any(each.qualified_name == old.qualified_name for each in namesakes)
        spots = blind_spots(snapshot, old, users | set(diff.base))
        yield from (spot for spot in spots if not (lives and spot.reason == "unread-file"))
    functions = [symbol for symbol in diff.changed if symbol.kind in FUNCTION_KINDS]
    for symbol in functions:
        yield from blind_spots(snapshot, symbol) if symbol.former_signature else ()
    for symbol in functions:
        # A string still names a function whose body was edited, and mostly in order to mock it.
        unread = (spot for spot in blind_spots(snapshot, symbol) if spot.reason != "string")
        yield from {spot.file: spot for spot in reversed(list(unread))}.values()
