"""Reading declared settings, and the arithmetic of paths in a project."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from synapse.facts.expressions import form_of
from synapse.facts.language import World
from synapse.languages.paths import join, upward
from synapse.languages.typescript.forms import PathMapping, Setting

Words = tuple[str, ...]


def settings(world: World, scope: str, key: str) -> list[Words]:
    """Each declaration of a setting."""
    found = (form_of(each.value, Setting) for each in world.declared(scope, key))
    return [setting.texts for setting in found if setting]


def words(world: World, scope: str, key: str) -> Words:
    """The texts of a setting; none if it is not set."""
    return next(iter(settings(world, scope, key)), ())


def mapped(world: World, scope: str, key: str, spec: str) -> PathMapping | None:
    """The entry of a table that fits `spec` best, with its `*` filled in.

    That is the one with the longest text before its star. Of two such, Node takes the longer
    pattern, and `paths` the first.
    """
    best, best_rank = None, (-1, 0)
    for declaration in world.declared(scope, key):
        if not (mapping := form_of(declaration.value, PathMapping)):
            continue
        if mapping.pattern == spec:
            return mapping
        before, star, after = mapping.pattern.partition("*")
        rest, rank = spec[len(before) :], (len(before), 0 if key == "paths" else len(after))
        if star and rank > best_rank and spec.startswith(before) and rest.endswith(after):
            targets = (target.replace("*", rest.removesuffix(after)) for target in mapping.targets)
            best, best_rank = PathMapping(spec, tuple(targets), mapping.conditions), rank
    return best


def manifests(world: World, folder: str) -> Iterator[str]:
    """Each `package.json` in or above a folder, the nearest first."""
    return filter(world.has_file, (join(above, "package.json") for above in upward(folder)))


def depends_on(world: World, folder: str, packages: Words) -> bool:
    """Whether the package of `folder`, or one around it, lists one of `packages`."""
    return any(
        words(world, manifest, f"needs {package}")
        for manifest in manifests(world, folder)
        for package in packages
    )


def matches(glob: str, path: str) -> bool:
    """`*` stays within a name, and `**` is any number of folders."""
    names, reached = path.split("/"), {0}
    for part in filter(None, glob.split("/")):
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return len(names) in reached


def first(paths: Iterable[str]) -> str:
    """The first that is not empty."""
    return next(filter(None, paths), "")
