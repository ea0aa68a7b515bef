"""Where a call may arrive other than at its declared target: overrides and constructors."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.model.ids import file_of
from synapse.store.catalog import network
from synapse.store.catalog.reader import Catalog, StoredEdge
from synapse.store.snapshot import Snapshot

_TO_BASE = re.compile(rb"(?:\bsuper(?:\([^()]*\))?\s*\.|\bbase\s*\.)\s*\Z")


def dispatch(snapshot: Snapshot) -> "Dispatch":
    return snapshot.cached(Dispatch, lambda: Dispatch(snapshot.catalog))


class Dispatch:
    """`stand_ins` has, for a method, the symbols whose callers may run it; `runs` is its inverse.

    They are the methods that it overrides, or for a constructor the types that it constructs.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._to_base: dict[tuple[int, int], bool] = {}
        bases: dict[int, list[int]] = defaultdict(list)
        heirs: dict[int, list[int]] = defaultdict(list)
        for kind, source, target in network.pairs(catalog, (EdgeKind.OVERRIDES, EdgeKind.EXTENDS)):
            if kind == EdgeKind.OVERRIDES:
                bases[source].append(target)
            else:
                heirs[target].append(source)
        self.heirs: Mapping[int, list[int]] = dict(heirs)
        self.stand_ins = {method: closure([method], bases) - {method} for method in list(bases)}
        constructors = network.constructors(catalog)
        self.constructors = {method for method, _ in constructors}
        # An heir inherits a constructor unless it has one that overrides it, or one of its own.
        constructed = {owner for _, owner in constructors}
        inheriting = {t: [h for h in below if h not in constructed] for t, below in heirs.items()}
        for method, owner in constructors:
            self.stand_ins[method] = closure([owner], inheriting)
        self.runs: dict[int, list[int]] = {}
        for method, stand_ins in self.stand_ins.items():
            for stand_in in stand_ins:
                self.runs.setdefault(stand_in, []).append(method)

    def is_static(self, edge: StoredEdge) -> bool:
        """Whether an override calls its base by `super`, which reaches no other override."""
        if edge.target not in self.stand_ins.get(edge.source, ()):
            return False
        key = edge.source, edge.target
        if key not in self._to_base:
            path = file_of(self._catalog.ids([edge.source])[edge.source])
            source = self._catalog.source(path)
            offsets = unpack_numbers(self._catalog.part(path, "offsets"))
            starts = (offsets[site] for site in unpack_numbers(edge.sites))
            self._to_base[key] = all(_TO_BASE.search(source, max(at - 120, 0), at) for at in starts)
        return self._to_base[key]


def closure(starts: Iterable[int], following: Mapping[int, Iterable[int]]) -> set[int]:
    """`starts` and all that follows them."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(following.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found
