"""The tree of modules, and the crates that a file can name. A module is known by its scope."""

import posixpath
from collections.abc import Iterator

from synapse.facts.expressions import F, form_of
from synapse.facts.language import World
from synapse.languages.paths import folders_above
from synapse.languages.rust import configuration as cargo
from synapse.languages.rust.forms import Dependency, ModuleFile, Package, Workspace
from synapse.languages.rust.vocabulary import ENTRY, MANIFESTS, PARENTS, beside, file_of_scope


def module_file(world: World, item: ModuleFile) -> str:
    """The file that a `mod` item means, or "" if it is missing."""
    return next(filter(world.has_file, item.candidates), "")


def lineage(world: World, scope: str) -> tuple[str, ...]:
    """The module that `scope` is or lies in, then each one around it, up to the crate's root."""
    return world.remember(("rust:lineage", scope), lambda: _lineage(world, scope))


def is_2015(world: World, scope: str) -> bool:
    """Whether `scope` is in a crate of the first edition, whose imports start at its root."""

    def compute() -> bool:
        manifest = _manifest(world, scope)
        package = _package(world, manifest)
        if package is None or package.edition:
            return package is not None and package.edition == "2015"
        workspace = _entry(world, _workspace(world, manifest), cargo.WORKSPACE, Workspace)
        return workspace is not None and workspace.edition == "2015"

    return world.remember(("rust:2015", scope), compute)


def library(world: World, scope: str, name: str) -> str:
    """The root file of the project's crate that code in `scope` knows as `name`, or ""."""
    manifest = _manifest(world, scope)
    return world.remember(("rust:crate", manifest, name), lambda: _library(world, manifest, name))


def is_dependency(world: World, scope: str, name: str) -> bool:
    """Whether the manifest of `scope` lists a crate of this name."""
    return bool(world.declared(MANIFESTS + _manifest(world, scope), cargo.DEPENDENCY + name))


def _lineage(world: World, scope: str) -> tuple[str, ...]:
    modules: list[str] = []
    while scope and scope not in modules:
        outer, _, own = scope.rpartition("\0")
        is_block = outer and own.startswith("{")
        if not is_block:
            modules.append(scope)
        scope = outer or _parent(world, scope)
    return tuple(modules)


def _parent(world: World, file: str) -> str:
    package = _package(world, _manifest(world, file))
    if package and package.root == file:
        return ""
    for declaration in world.declared(PARENTS + file, ENTRY):
        item = form_of(declaration.value, ModuleFile)
        if item and module_file(world, item) == file:
            return item.scope
    # A macro may declare the module. Within a library's folder, the layout then tells its parent.
    if not package or not file.startswith(posixpath.dirname(package.root) + "/"):
        return ""
    if file.endswith("/main.rs") or file.startswith(beside(package.root, "bin") + "/"):
        return ""
    folder = posixpath.dirname(file.removesuffix("/mod.rs"))
    return next(filter(world.has_file, (f"{folder}/mod.rs", f"{folder}.rs", package.root)), "")


def _library(world: World, manifest: str, name: str) -> str:
    own = _package(world, manifest)
    if own and own.library == name and world.has_file(own.root):
        return own.root
    for key in world.declared_in(MANIFESTS + manifest):
        if not key.startswith(cargo.DEPENDENCY):
            continue
        alias = key.removeprefix(cargo.DEPENDENCY)
        dependency = _dependency(world, manifest, alias)
        package = _package(world, dependency.manifest) if dependency.manifest else None
        if package is None:
            continue
        known_as = alias if dependency.package else package.library
        if name == known_as and world.has_file(package.root):
            return package.root
    return ""


def _dependency(world: World, manifest: str, alias: str) -> Dependency:
    """A dependency, with what the workspace shares or patches filled in."""
    workspace = _workspace(world, manifest)
    found = _entry(world, manifest, cargo.DEPENDENCY + alias, Dependency) or Dependency()
    if found.inherited:
        found = _entry(world, workspace, cargo.SHARED + alias, Dependency) or Dependency()
    if found.manifest:
        return found
    patch = _entry(world, workspace, cargo.PATCH + (found.package or alias), Dependency)
    return Dependency(patch.manifest, found.package) if patch else found


def _manifest(world: World, scope: str) -> str:
    file = file_of_scope(scope)
    return world.remember(
        ("rust:manifest", posixpath.dirname(file)),
        lambda: next(_manifests_above(world, file, cargo.PACKAGE), ""),
    )


def _workspace(world: World, manifest: str) -> str:
    return next(_manifests_above(world, manifest, cargo.WORKSPACE), manifest)


def _manifests_above(world: World, path: str, having: str) -> Iterator[str]:
    for folder in folders_above(path):
        manifest = posixpath.join(folder, "Cargo.toml")
        if world.declared(MANIFESTS + manifest, having):
            yield manifest


def _package(world: World, manifest: str) -> Package | None:
    return _entry(world, manifest, cargo.PACKAGE, Package)


def _entry(world: World, manifest: str, name: str, kind: type[F]) -> F | None:
    declarations = world.declared(MANIFESTS + manifest, name)
    return form_of(declarations[0].value, kind) if declarations else None
