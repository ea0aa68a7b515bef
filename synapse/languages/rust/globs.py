"""The glob imports of one module, arranged so that a name is not sought in every one of them."""

from collections.abc import Sequence

from synapse.facts.expressions import Expr, Scope
from synapse.facts.language import World
from synapse.languages.rust import crates
from synapse.languages.rust import vocabulary as v


class Barrel:
    """What many globs lead to, in their order. It may be remembered for the whole project."""

    def __init__(self, world: World, holders: Sequence[Expr]) -> None:
        self._holders = holders
        self._open: list[int] = []  # the places of those that pass on the names of others
        self._plain: dict[str, int] = {}
        for place, holder in enumerate(holders):
            if type(holder) is Scope and not _passes_on(world, holder.key):
                self._plain.setdefault(holder.key, place)
            else:
                self._open.append(place)
        self._scopes = frozenset(self._plain)

    def holders_of(self, world: World, name: str, space: str) -> list[Expr]:
        """Those that may have `name`."""
        places = set(self._open)
        for spelling in space + name, v.IMPORTED + name:
            places.update(self._plain[s] for s in world.declaring(self._scopes, spelling))
        return [self._holders[place] for place in sorted(places)]


def _passes_on(world: World, scope: str) -> bool:
    """Whether a module shows its parent more than the names that it declares itself."""
    if len(crates.lineage(world, scope)) == 1:  # a crate's root also has its exported macros
        return True
    globs = world.declared(scope, v.GLOB)
    return bool(world.declared(scope, v.INCLUDE)) or any(v.is_public(g.value) for g in globs)
