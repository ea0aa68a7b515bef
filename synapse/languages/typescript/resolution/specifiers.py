"""The order in which the meanings of a specifier are tried."""

import posixpath
import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from synapse.facts.expressions import OUTSIDE, Scope
from synapse.facts.language import World
from synapse.facts.values import Value, several
from synapse.languages.libraries import Libraries
from synapse.languages.paths import join, upward
from synapse.languages.typescript.names import ALIASES
from synapse.languages.typescript.resolution.files import Files
from synapse.languages.typescript.resolution.projects import Project, projects_of
from synapse.languages.typescript.resolution.settings import (
    Words,
    depends_on,
    first,
    manifests,
    mapped,
    words,
)
from synapse.languages.typescript.resolution.workspaces import find_manifest, split
from synapse.model.ids import module_id

LIBRARIES: Final = Libraries("typescript")

# What React Native's bundler tries before an ending, on each platform.
_PLATFORMS = (".ios", ""), (".android", ""), (".native", ""), (".web", ""), ("",)
_ENDING = re.compile(
    r"(?:(?:^|/)index)?(?:\.(?:ios|android|native|web))?(?:(?:\.d)?\.[cm]?[jt]sx?)?\Z"
)

# The aliases that a framework writes into a generated configuration, with the folders to try.
_NUXT_SOURCES = "app", "src", "."
_IMPLIED_ALIASES = {
    "$lib": ("@sveltejs/kit", ("src/lib",)),
    "~": ("nuxt", _NUXT_SOURCES),
    "@": ("nuxt", _NUXT_SOURCES),
    "~~": ("nuxt", (".",)),
    "@@": ("nuxt", (".",)),
    "#shared": ("nuxt", ("shared",)),
}


class _Importer(NamedTuple):
    """All that a specifier's meaning depends on. Files that agree in it share their answers."""

    folder: str
    projects: tuple[Project, ...]
    platforms: tuple[Words, ...]
    conditions: Words


def find_module(world: World, origin: str, spec: str) -> Value:
    """What `spec` means in the file `origin`. A relative path that leads nowhere is unknown."""
    folder, projects = posixpath.dirname(origin), projects_of(world, origin)
    importer = world.remember(
        ("js:importer", folder, projects), lambda: _importer(world, folder, projects)
    )
    return world.remember(("js:module", importer, spec), lambda: _find(world, importer, spec))


def module_stem(path: str) -> str:
    """What a file's path has in common with its twins' and with a relative specifier of it."""
    return _ENDING.sub("", path)


def _importer(world: World, folder: str, projects: tuple[Project, ...]) -> _Importer:
    suffixes = projects[0].option(world, "moduleSuffixes") if projects else ()
    conditions = projects[0].option(world, "customConditions") if projects else ()
    if depends_on(world, folder, ("react-native", "expo")):
        return _Importer(folder, projects, _PLATFORMS, (*conditions, "react-native"))
    return _Importer(folder, projects, (suffixes or ("",),), conditions)


def _find(world: World, importer: _Importer, spec: str) -> Value:
    spec = spec.partition("?")[0]
    if spec.startswith("node:"):
        return OUTSIDE
    is_relative = spec in (".", "..") or spec.startswith(("./", "../"))
    search = _relative if is_relative else _named
    twins = (search(Files(world, suffixes), importer, spec) for suffixes in importer.platforms)
    found = several(Scope(file, module_id(file)) for file in twins if file)
    if found or is_relative:
        return found
    stub = LIBRARIES.exactly(spec)
    return Scope(stub.path) if stub else OUTSIDE


def _relative(files: Files, importer: _Importer, spec: str) -> str:
    path, only_folder = join(importer.folder, spec), spec.endswith(("/", "."))
    if file := files.file_or_folder(path, only_folder):
        return file
    for project in importer.projects:  # `rootDirs` are merged into one folder
        roots = project.places(files.world, "rootDirs") or ()
        if own := max((root for root in roots if path.startswith(root + "/")), default=""):
            return first(files.file_or_folder(join(root, path[len(own) + 1 :])) for root in roots)
    return ""


def _named(files: Files, importer: _Importer, spec: str) -> str:
    aliased = first(map(files.file_or_folder, _aliased(files.world, importer, spec)))
    return aliased or _in_package(files, importer, spec)


def _aliased(world: World, importer: _Importer, spec: str) -> Iterator[str]:
    """Where the compiler's aliases lead, then the bundler's, then a framework's."""
    for project in importer.projects:
        yield from project.aliased(world, spec)
    for folder in upward(importer.folder):
        if mapping := mapped(world, ALIASES + folder, "paths", spec):
            yield from mapping.targets
    name, _, rest = spec.partition("/")
    if name in _IMPLIED_ALIASES:
        framework, sources = _IMPLIED_ALIASES[name]
        if depends_on(world, importer.folder, (framework,)):
            home = posixpath.dirname(first(manifests(world, importer.folder)))
            yield from (join(home, f"{source}/{rest}") for source in sources)


def _in_package(files: Files, importer: _Importer, spec: str) -> str:
    """By `imports` of the own package, or `exports` and `main` of a package of the workspace."""
    world = files.world
    if spec.startswith("#"):
        manifest = first(manifests(world, importer.folder))
        targets = _targets(world, importer, manifest, "imports", spec)
    else:
        name, rest = split(spec)
        if not (manifest := find_manifest(world, importer.folder, name)):
            return ""
        targets = _targets(world, importer, manifest, "exports", f"./{rest}" if rest else ".")
        if rest:
            targets += rest, f"src/{rest}"
        else:
            targets += *words(world, manifest, "main"), "index", "src/index"
    return first(files.source(posixpath.dirname(manifest), target) for target in targets)


def _targets(world: World, importer: _Importer, manifest: str, key: str, spec: str) -> list[str]:
    """The files that a table gives for `spec`. Those for another environment come last."""
    mapping = mapped(world, manifest, key, spec) if manifest else None
    if mapping is None:
        return []
    pairs = list(zip(mapping.targets, mapping.conditions, strict=True))
    pairs.sort(key=lambda pair: pair[1] not in ("", *importer.conditions))
    return [target for target, _ in pairs]
