"""Which module behind `export * from …` declares a name.

Searching all that a barrel passes on would make each of its users depend on all those modules. So
the search goes the other way where it can: from the symbols of that name up to the barrel.
"""

from synapse.facts.expressions import STAR, Import, Scope
from synapse.facts.language import World
from synapse.facts.values import options
from synapse.languages.typescript import names as n
from synapse.languages.typescript.resolution.specifiers import find_module, module_stem
from synapse.model.ids import file_of

_MOST_NAMESAKES = 32


def exporters(world: World, key: str, name: str) -> list[Scope]:
    """The nearest module behind `key` that declares `name`, with its twins for other platforms."""
    found = _climbing(world, key, name)
    found = found or [each for each in behind(world, key) if world.declared(each, name)]
    return [Scope(each) for each in found if module_stem(each) == module_stem(found[0])]


def behind(world: World, key: str) -> list[str]:
    """`key`, and the modules that it passes on with `export *`, nearest first."""

    def search() -> list[str]:
        keys, seen = [key], {key}
        for each in keys:
            for star in world.declared(each, STAR):
                if type(star.value) is not Import:
                    continue
                for module in options(find_module(world, star.value.origin, star.value.spec)):
                    if type(module) is Scope and module.key not in seen:
                        seen.add(module.key)
                        keys.append(module.key)
        return keys

    return world.remember(("js:barrel", key), search)


def _climbing(world: World, key: str, name: str) -> list[str]:
    """The nearest modules that declare `name`, among those that relative stars lead to."""
    files = dict.fromkeys(map(file_of, world.symbols_named(name.removeprefix(n.TYPE))))
    if len(files) > _MOST_NAMESAKES:
        return []
    level = [(file, file) for file in files if world.declared(file, name)]  # a module, and the home
    seen = set(level)
    while level:
        above = [(barrel, home) for module, home in level for barrel in _passing_on(world, module)]
        if homes := [home for barrel, home in above if barrel == key]:
            return list(dict.fromkeys(homes))
        # A barrel's own declaration hides the one that it would pass on.
        above = [(each, each if world.declared(each, name) else home) for each, home in above]
        level = [each for each in dict.fromkeys(above) if each not in seen]
        seen.update(level)
    return []


def _passing_on(world: World, module: str) -> list[str]:
    stars = (each.value for each in world.declared(n.PASSED_ON + module_stem(module), STAR))
    return [
        star.origin
        for star in stars
        if type(star) is Import
        for found in options(find_module(world, star.origin, star.spec))
        if type(found) is Scope and found.key == module
    ]
