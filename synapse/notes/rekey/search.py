"""Finding a symbol from its fingerprint alone, with no knowledge of what else has changed.

That is all that an imported or a restored rune has. Any live symbol may have been there all along,
so the rules are stricter than those of a step.
"""

import sqlite3
from collections.abc import Iterable

from msgspec.structs import replace

from synapse.lineage.fingerprint import Anchor, Fingerprint, signature_hash
from synapse.lineage.likeness import Profile, identical, rank
from synapse.lineage.matching import match_each
from synapse.memory import bindings
from synapse.memory.rows import Binding
from synapse.model.ids import SymbolId, file_of
from synapse.notes.rekey.graph import LiveGraph


def settle(db: sqlite3.Connection, unsettled: list[Binding], live: LiveGraph) -> None:
    """Put each row on its symbol, or orphan it."""
    unsettled = sorted(unsettled, key=lambda binding: binding.symbol)
    sought: list[tuple[Binding, Anchor]] = []
    for binding in unsettled:
        if last := bindings.last_seen(binding):  # the migrator may have given it another id
            last = replace(last, fingerprint=replace(last.fingerprint, id=binding.symbol))
            if not _attach_in_place(db, binding, (last, bindings.confirmed(binding)), live):
                sought.append((binding, last))
        elif live.definition(binding.symbol):
            bindings.attach(db, binding, live.anchor(binding.symbol))
        else:
            bindings.orphan(db, binding)
    pool = _pool([last.fingerprint for _, last in sought], live)
    for orphaned in False, True:
        group = [(b, last) for b, last in sought if b.is_orphaned == orphaned and not b.settled]
        lost = [last.fingerprint for _, last in group]
        found = match_each(lost, list(pool.values()), cautious=orphaned)
        for (binding, last), successor in zip(group, found, strict=True):
            if successor and _is_credible(last, pool[successor], live):
                bindings.attach(db, binding, live.anchor(successor))
            elif successor and not orphaned and _is_plain(binding.symbol, live):
                bindings.attach(db, binding, live.anchor(binding.symbol))
            else:
                bindings.orphan(db, binding, filter(None, [successor]))


def candidates(binding: Binding, live: LiveGraph) -> tuple[str, ...]:
    """The live symbols that an orphan most resembles, best first."""
    hints = [hint for hint in binding.hints if live.definition(hint)]
    if not (last := bindings.last_seen(binding)):
        return tuple(hints)
    lost = Profile(last.fingerprint)
    others = live.fingerprints([*hints, *live.namesakes(lost.name)])
    return tuple(rank(lost, [*live.profiles(lost.file).values(), *map(Profile, others.values())]))


def _attach_in_place(
    db: sqlite3.Connection, binding: Binding, versions: Iterable[Anchor | None], live: LiveGraph
) -> bool:
    for version in filter(None, versions):
        was = version.fingerprint
        there = live.profiles(file_of(was.id)).get(was.id)
        if there and identical(Profile(was), there):
            bindings.attach(db, binding, Anchor(there.fingerprint, version.lookalikes))
            return True
    return False


def _pool(lost: list[Fingerprint], live: LiveGraph) -> dict[str, Fingerprint]:
    """Their own files; and for those whose id is gone, all that has their name or signature."""
    ids = {i for path in {file_of(f.id) for f in lost} for i in live.definitions(path)}
    if homeless := [f for f in lost if not live.definition(f.id)]:
        names, signatures = {f.name for f in homeless}, {f.signature for f in homeless}
        ids.update(
            symbol.id
            for _, symbol in live.catalog.symbols()
            if symbol.name in names or signature_hash(symbol.signature, symbol.name) in signatures
        )
    return live.fingerprints(ids)


def _is_credible(last: Anchor, found: Fingerprint, live: LiveGraph) -> bool:
    old, new = Profile(last.fingerprint), Profile(found)
    if old.id == new.id:
        return True
    same = identical(old, new)
    if new.id in last.lookalikes:  # only a swap puts its code under that id
        return same and live.definition(old.id) is not None
    if old.file != new.file:
        return same or (
            old.file not in live.digests() and _qualified_name(old.id) == _qualified_name(new.id)
        )
    return same or all(map(live.definition, last.lookalikes))


def _is_plain(symbol_id: str, live: LiveGraph) -> bool:
    """Whether an id is live, and no namesake could have taken it over by its ordinal."""
    own = live.definition(symbol_id)
    outline = live.outline(file_of(symbol_id))
    return own is not None and sum(d.qualified_name == own.qualified_name for d in outline) == 1


def _qualified_name(symbol_id: str) -> str:
    return SymbolId.parse(symbol_id).qualified_name
