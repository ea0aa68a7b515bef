"""What differs between a commit and the index, symbol by symbol, and what follows from it."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple, TypeVar

from msgspec.structs import asdict

from synapse.facts.packed import Packed, unpack_source
from synapse.lineage.fingerprint import Fingerprint, fingerprints, same_code
from synapse.lineage.matching import match
from synapse.model.changes import Changed, Changes, Partner, Renamed
from synapse.model.history import Past, Reading
from synapse.model.ids import file_of
from synapse.model.records import Symbol
from synapse.queries import runners, walk
from synapse.queries.affected_tests import tests_reaching
from synapse.queries.base import read_base
from synapse.queries.broken import losses
from synapse.queries.heat import cochange
from synapse.queries.requests import lost_routes
from synapse.scan.workers import Workers
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot
from synapse.system.git.repositories import Revision

S = TypeVar("S", bound=Symbol)
_LEAST_COUNT, _LEAST_SHARE = 2, 0.5  # of the commits that edited a symbol, for a usual partner


class _Side(NamedTuple):
    """The symbols of the differing files, by id."""

    symbols: dict[str, Symbol]
    prints: dict[str, Fingerprint]


def changes(
    snapshot: Snapshot,
    workers: Workers,
    revision: Revision,
    is_copy: Callable[[str, Container[str]], bool],
) -> Changes:
    """The index against `revision`, without the runes and the partners.

    `is_copy` tells lineage whether a new symbol's original still lives outside the given ids.
    """
    catalog, base = snapshot.catalog, read_base(snapshot, workers, revision)
    old, new = _sides(catalog, base.files)
    became = match(
        list(old.prints.values()),
        list(new.prints.values()),
        is_copy=lambda i: is_copy(i, new.symbols),
    )
    changed, renamed = [], []
    for before, after in ((old.symbols[a], new.symbols[b]) for a, b in became.items()):
        if (before.file, before.qualified_name) != (after.file, after.qualified_name):
            edited = not same_code(old.prints[before.id], new.prints[after.id])
            renamed.append(Renamed(**asdict(after), former_id=before.id, edited=edited))
        elif before.content_hash != after.content_hash:
            signature = before.signature if before.signature != after.signature else None
            changed.append(Changed(**asdict(after), former_signature=signature))
    added = [new.symbols[i] for i in new.symbols.keys() - became.values()]
    removed = [old.symbols[i] for i in old.symbols.keys() - became.keys()]

    lost = losses(snapshot, workers, base.files, became)
    unserved = lost_routes(catalog, workers, base.files, became)
    broken = {(b.file, b.line, b.target): b for b in (*lost.broken, *unserved.broken)}
    touched = {symbol.id for symbol in (*added, *changed, *renamed)} | lost.users | unserved.users
    touched |= _owners(base.files, {s.id for s in removed} | {s.former_id for s in renamed}, became)
    numbers = catalog.numbers(touched)
    tests = tests_reaching(snapshot, (numbers[symbol_id] for symbol_id in touched))
    return Changes(
        revision.commits.get(""),
        _in_order(added),
        _in_order(removed),
        _in_order(changed),
        _in_order(renamed),
        tuple(broken[place] for place in sorted(broken)),
        tuple(tests),
        len(walk.tagged(snapshot, "test")),
        runners.arguments(snapshot, tests),
        tuple(base.diagnostics),
        nested_commits={place: commit for place, commit in revision.commits.items() if place},
    )


def missed_partners(snapshot: Snapshot, past: Past, diff: Changes) -> tuple[Partner, ...]:
    """The untouched symbols that usually change with an edited one, the surest first."""
    touched = {symbol.id for symbol in (*diff.added, *diff.changed, *diff.renamed)}
    edited = {s.id: s for s in (*diff.changed, *(each for each in diff.renamed if each.edited))}
    commits: dict[str, list[Reading]] = {}
    for reading in past.readings:
        for symbol_id in edited.keys() & {change.symbol_id for change in reading.changes}:
            commits.setdefault(symbol_id, []).append(reading)
    rows = [
        Partner(**asdict(row), partner_of=symbol_id)
        for symbol_id, own in commits.items()
        for row in cochange(snapshot, Past(own, [], past.coverage), edited[symbol_id], None).symbols
        if row.id not in touched and row.count >= _LEAST_COUNT and row.confidence >= _LEAST_SHARE
    ]
    best: dict[str, Partner] = {}
    for row in sorted(rows, key=lambda row: (-row.confidence, -row.count, row.id, row.partner_of)):
        best.setdefault(row.id, row)
    return tuple(best.values())


def _sides(catalog: Catalog, base: Mapping[str, Packed | None]) -> tuple[_Side, _Side]:
    old, new = _Side({}, {}), _Side({}, {})
    for path, file in base.items():
        versions = [(new, catalog.outline(path), catalog.source(path))]
        versions += [(old, file.outline, unpack_source(file.source))] if file else []
        for side, outline, source in versions:
            side.symbols.update({definition.id: definition.symbol(path) for definition in outline})
            side.prints.update({taken.id: taken for taken in fingerprints(outline, source)})
    return old, new


def _owners(
    base: Mapping[str, Packed | None], gone: set[str], became: Mapping[str, str]
) -> set[str]:
    """The types that lost a member. They count as changed, since an override or an operator has no
    callers through which to find its tests."""
    owners: set[str] = set()
    for file in filter(None, (base[path] for path in set(map(file_of, gone)))):
        parents = (d.parent for d in file.outline if d.id in gone and d.parent > 0)
        owners.update(file.outline[parent].id for parent in parents)
    return {became[owner] for owner in owners if owner in became}


def _in_order(symbols: Iterable[S]) -> tuple[S, ...]:
    return tuple(sorted(symbols, key=lambda s: (s.file, s.start_line, -s.end_line, s.id)))
