"""A module with many `import *`s, arranged so that a name is not sought in every one of them."""

from collections.abc import Iterable, Iterator, Sequence
from heapq import merge

from synapse.facts.expressions import STAR, Import, Scope, form_of
from synapse.facts.file import PRELUDE, Declaration
from synapse.facts.language import World
from synapse.facts.values import Value
from synapse.languages.python.finder import find_module
from synapse.languages.python.forms import StarImport

_FEW = 8


def stars_with(world: World, path: str, name: str) -> Iterable[Declaration]:
    """The star imports of a module that may bring `name`, in their order."""
    stars = world.declared(path, STAR)
    if len(stars) <= _FEW:
        return stars
    barrel = world.remember(("python:barrel", path), lambda: _Barrel(world, path, stars))
    homes = (barrel.places[home] for home in world.declaring(barrel.modules, name))
    return (stars[place] for place in merge(barrel.always, *homes))


class _Barrel:
    """For each module behind the stars, the `places` of those that lead to it.

    Some are `always` tried: a package, for its submodules, and the first way to a dependency.
    """

    def __init__(self, world: World, path: str, stars: Sequence[Declaration]) -> None:
        self.places: dict[str, list[int]] = {}
        self.always: list[int] = []
        outside: list[Value] = []
        for place, star in enumerate(stars):
            for module in _behind(world, star, path):
                if type(module) is Scope and not module.key.startswith(PRELUDE):
                    self.places.setdefault(module.key, []).append(place)
                    if module.key.rpartition("/")[2].startswith("__init__."):
                        self.always.append(place)
                elif module not in outside:
                    outside.append(module)
                    self.always.append(place)
        self.modules = frozenset(self.places)


def _behind(world: World, star: Declaration, barrel: str) -> Iterator[Value]:
    """The module that a star names, and those that this takes stars from."""
    pending, seen = [star], {barrel}
    for each in pending:
        form = form_of(each.value, StarImport)
        if form and type(form.module) is Import:
            module = find_module(world, form.module.origin, form.module.spec)
            if type(module) is not Scope:
                yield module
            elif module.key not in seen:
                seen.add(module.key)
                pending += world.declared(module.key, STAR)
                yield module
