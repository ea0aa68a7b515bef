"""Which `tsconfig.json` a file is compiled under, and what that one says with its bases."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from synapse.facts.language import World
from synapse.languages.paths import join, upward
from synapse.languages.typescript.resolution.settings import (
    Words,
    first,
    mapped,
    matches,
    settings,
    words,
)
from synapse.languages.typescript.resolution.workspaces import find_manifest, split

_OWN_FOLDER = "${configDir}"  # that of the extending file, wherever it is written
_MOST_CONFIGURATIONS = 32


class Project(NamedTuple):
    """A configuration file. `chain` has it and its bases, in the order in which options win."""

    chain: Words
    included: Words  # globs from the root
    excluded: Words

    def includes(self, path: str) -> bool:
        """Whether the file is one of its own."""
        is_listed = any(matches(glob, path) for glob in self.included)
        return is_listed and not any(matches(glob, path) for glob in self.excluded)

    def option(self, world: World, key: str) -> Words:
        """The value that wins."""
        return next((found for path in self.chain for found in settings(world, path, key)), ())

    def places(self, world: World, key: str) -> Words | None:
        """An option that names paths, as paths from the root; `None` if it is not set."""
        for path in self.chain:
            for values in settings(world, path, key):
                return tuple(self._place(posixpath.dirname(path), value) for value in values)
        return None

    def aliased(self, world: World, spec: str) -> list[str]:
        """Where `paths` and `baseUrl` lead."""
        base = self.places(world, "baseUrl") or ()
        found: list[str] = []
        holder = first(path for path in self.chain if world.declared(path, "paths"))
        if holder and (mapping := mapped(world, holder, "paths", spec)):
            start = base[0] if base else posixpath.dirname(holder)
            found += (self._place(start, target) for target in mapping.targets)
        return found + [join(folder, spec) for folder in base]

    def _place(self, folder: str, value: str) -> str:
        start = posixpath.dirname(self.chain[0]) if _OWN_FOLDER in value else folder
        return join(start, value.replace(_OWN_FOLDER, "."))


def project_at(world: World, path: str) -> Project:
    """The project that a configuration file describes."""

    def read() -> Project:
        bare = Project(_chain(world, path), (), ())
        files, included = bare.places(world, "files"), bare.places(world, "include")
        if files is None and included is None:
            included = (posixpath.dirname(path),)
        globs = [f"{each}/**" for each in (*(files or ()), *(included or ()))]
        excluded = [f"{each}/**" for each in bare.places(world, "exclude") or ()]
        return Project(bare.chain, tuple(globs), tuple(excluded))

    return world.remember(("js:project", path), read)


def projects_of(world: World, path: str) -> tuple[Project, ...]:
    """The project that includes a file. If none does: the nearest, and those beside that."""
    folder = posixpath.dirname(path)
    above = world.remember(("js:configurations", folder), lambda: _above(world, folder))
    for configuration in above:
        for candidate in _referred(world, configuration, path, configuration == above[0]):
            if (project := project_at(world, candidate)).includes(path):
                return (project,)
    if not above:
        return ()
    beside = [each for each in _references(world, above[0]) if _are_beside(each, above[0])]
    return tuple(project_at(world, each) for each in (above[0], *beside))


def _above(world: World, folder: str) -> Words:
    paths = (
        join(each, name) for each in upward(folder) for name in ("tsconfig.json", "jsconfig.json")
    )
    return tuple(filter(world.has_file, paths))


def _referred(world: World, configuration: str, path: str, anywhere: bool) -> Iterator[str]:
    """A configuration and those that it refers to: first those above `path`, which are few."""
    pending, around = [configuration], set(upward(posixpath.dirname(path)))
    for each in pending:
        referred = [other for other in _references(world, each) if other not in pending]
        yield from (other for other in referred if _are_beside(other, each))  # the more special
        yield each
        pending += (other for other in referred if posixpath.dirname(other) in around)
        if anywhere and each == configuration:
            pending += (other for other in referred if posixpath.dirname(other) not in around)


def _are_beside(one: str, other: str) -> bool:
    return posixpath.dirname(one) == posixpath.dirname(other)


def _references(world: World, configuration: str) -> list[str]:
    folder = posixpath.dirname(configuration)
    paths = (join(folder, each) for each in words(world, configuration, "references"))
    return [path if path.endswith(".json") else join(path, "tsconfig.json") for path in paths]


def _chain(world: World, path: str) -> Words:
    chain: list[str] = []
    pending = [path]
    while pending and len(chain) < _MOST_CONFIGURATIONS:
        if (path := pending.pop()) not in chain:
            chain.append(path)
            bases = (_base(world, path, spec) for spec in words(world, path, "extends"))
            pending += filter(None, bases)
    return tuple(chain)


def _base(world: World, configuration: str, spec: str) -> str:
    """The file that `"extends": spec` means."""
    folder = posixpath.dirname(configuration)
    base = join(folder, spec)
    if not spec.startswith("."):
        name, rest = split(spec)
        if not (manifest := find_manifest(world, folder, name)):
            return ""
        exported = mapped(world, manifest, "exports", f"./{rest}" if rest else ".")
        base = join(
            posixpath.dirname(manifest), first(exported.targets if exported else ()) or rest
        )
    return first(filter(world.has_file, (base, base + ".json", join(base, "tsconfig.json"))))
