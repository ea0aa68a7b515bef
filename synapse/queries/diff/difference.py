"""The symbols of the differing files, paired between their old and new versions."""

from collections.abc import Callable, Container, Iterable, Mapping
from typing import NamedTuple, TypeVar

from msgspec.structs import asdict

from synapse.facts.packed import Packed, unpack_source
from synapse.lineage.fingerprint import Fingerprint, fingerprints, same_code
from synapse.lineage.matching import match
from synapse.model.changes import Changed, Renamed
from synapse.model.records import Symbol
from synapse.store.catalog.reader import Catalog

S = TypeVar("S", bound=Symbol)


class Difference(NamedTuple):
    """`base` has the old version of each differing file, and `old` their symbols. `became` maps
    the id of each that lives on to its id today."""

    base: Mapping[str, Packed | None]
    old: Mapping[str, Symbol]
    became: Mapping[str, str]
    added: tuple[Symbol, ...]
    removed: tuple[Symbol, ...]
    changed: tuple[Changed, ...]
    renamed: tuple[Renamed, ...]

    @property
    def edited(self) -> list[Symbol]:
        """Today's symbols whose text is new, in whole or in part."""
        return [*self.added, *self.changed, *(each for each in self.renamed if each.edited)]

    def today(self, old_id: str) -> str | None:
        """What an id from before the diff is now, if its symbol lives."""
        return self.became.get(old_id) if old_id in self.old else old_id


class _Side(NamedTuple):
    symbols: dict[str, Symbol]
    prints: dict[str, Fingerprint]


def difference(
    catalog: Catalog,
    base: Mapping[str, Packed | None],
    is_copy: Callable[[str, Container[str]], bool],
) -> Difference:
    """`is_copy` tells lineage whether a new symbol's original still lives outside the given ids."""
    old, new = _sides(catalog, base)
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
    added = in_order(new.symbols[i] for i in new.symbols.keys() - became.values())
    removed = in_order(old.symbols[i] for i in old.symbols.keys() - became.keys())
    return Difference(
        base, old.symbols, became, added, removed, in_order(changed), in_order(renamed)
    )


def in_order(symbols: Iterable[S]) -> tuple[S, ...]:
    """By file and line, each before those inside it."""
    return tuple(sorted(symbols, key=lambda s: (s.file, s.start_line, -s.end_line, s.id)))


def _sides(catalog: Catalog, base: Mapping[str, Packed | None]) -> tuple[_Side, _Side]:
    old, new = _Side({}, {}), _Side({}, {})
    for path, file in base.items():
        versions = [(new, catalog.outline(path), catalog.source(path))]
        versions += [(old, file.outline, unpack_source(file.source))] if file else []
        for side, outline, source in versions:
            side.symbols.update({definition.id: definition.symbol(path) for definition in outline})
            side.prints.update({taken.id: taken for taken in fingerprints(outline, source)})
    return old, new
