"""Where a call may arrive other than at its declared target: overrides and constructors."""

from collections.abc import Iterable, Mapping

from synapse.facts.file import EdgeKind
from synapse.languages.conventions import conventions
from synapse.store.catalog import network
from synapse.store.catalog.reader import Catalog, StoredEdge
from synapse.store.snapshot import Snapshot


def dispatch(snapshot: Snapshot) -> "Dispatch":
    """The table of a generation, which is made once."""
    return snapshot.cached(Dispatch, lambda: Dispatch(snapshot.catalog))


class Dispatch:
    """Which methods a call may run, although its edge leads elsewhere.

    A *stand-in* of a method is a symbol whose callers may run that method: a method that it
    overrides, or for a constructor a type that it constructs. `stand_ins` has them for each method,
    and `runs` is its inverse. `bases` and `heirs` are the direct ones of each type.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._static = network.static_calls(catalog)
        self.bases: dict[int, list[int]] = {}
        self.heirs: dict[int, list[int]] = {}
        overridden: dict[int, list[int]] = {}
        for kind, source, target in network.pairs(catalog, (EdgeKind.OVERRIDES, EdgeKind.EXTENDS)):
            if kind == EdgeKind.OVERRIDES:
                overridden.setdefault(source, []).append(target)
            else:
                self.bases.setdefault(source, []).append(target)
                self.heirs.setdefault(target, []).append(source)
        self.stand_ins = {method: closure([method], overridden) - {method} for method in overridden}

        constructors = _constructors(catalog)
        self.constructors = {constructor.method for constructor in constructors}
        # An heir inherits a constructor unless it has one of its own.
        with_own = {constructor.owner for constructor in constructors}
        inheriting = {
            base: [heir for heir in heirs if heir not in with_own]
            for base, heirs in self.heirs.items()
        }
        for method, owner in constructors:
            self.stand_ins[method] = closure([owner], inheriting)

        self.runs: dict[int, list[int]] = {}
        for method, stand_ins in self.stand_ins.items():
            for stand_in in stand_ins:
                self.runs.setdefault(stand_in, []).append(method)

    def is_static(self, edge: StoredEdge) -> bool:
        """Whether a call names the type whose method it runs, and so reaches no override."""
        return (edge.source, edge.target) in self._static


def closure(starts: Iterable[int], following: Mapping[int, Iterable[int]]) -> set[int]:
    """`starts` and all that follows them."""
    found = set(starts)
    pending = list(found)
    while pending:
        new = set(following.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def _constructors(catalog: Catalog) -> list[network.Constructor]:
    present = {language: conventions(language) for language in network.languages(catalog)}
    named = [(language, name) for language, c in present.items() for name in c.constructor_names]
    named_as_type = [language for language, c in present.items() if c.constructors_take_type_name]
    return network.constructors(catalog, named, named_as_type)
