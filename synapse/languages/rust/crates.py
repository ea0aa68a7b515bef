"""The tree of modules, and the crates that a file can name. A module is known by its scope."""

import posixpath
from collections.abc import Iterator

from synapse.facts.expressions import Positional
from synapse.facts.language import World
from synapse.languages.rust import configuration as cargo
from synapse.languages.rust.vocabulary import ENTRY, MANIFESTS, PARENTS, beside, file_of_scope


def module_file(world: World, item: Positional) -> str:
    """The file that a `mod` item means, or "" if it is missing."""
    return next(filter(world.has_file, item.words[1:]), "")


def lineage(world: World, scope: str) -> tuple[str, ...]:
    """The module that `scope` is or lies in, then each one around it, up to the crate's root."""
    return world.remember(("rust:lineage", scope), lambda: _lineage(world, scope))


def is_2015(world: World, scope: str) -> bool:
    def compute() -> bool:
        manifest = _manifest(world, scope)
        edition = _words(world, manifest, cargo.PACKAGE)[2:]
        if edition == (cargo.INHERITED,):
            edition = _words(world, _workspace(world, manifest), cargo.WORKSPACE)
        return edition == ("2015",)

    return world.remember(("rust:2015", scope), compute)


def library(world: World, scope: str, name: str) -> str:
    """The root file of the project's crate that code in `scope` knows as `name`, or ""."""
    manifest = _manifest(world, scope)
    return world.remember(("rust:crate", manifest, name), lambda: _library(world, manifest, name))


def _lineage(world: World, scope: str) -> tuple[str, ...]:
    modules: list[str] = []
    while scope and scope not in modules:
        outer, _, own = scope.rpartition("\0")
        if not outer or not own.startswith("{"):
            modules.append(scope)
        scope = outer or _parent(world, scope)
    return tuple(modules)


def _parent(world: World, file: str) -> str:
    root = _words(world, _manifest(world, file), cargo.PACKAGE)[1:2]
    if root == (file,):
        return ""
    for declaration in world.declared(PARENTS + file, ENTRY):
        item = declaration.value
        if type(item) is Positional and module_file(world, item) == file:
            return item.words[0]
    # A macro may declare the module. Within a library's folder, the layout then tells its parent.
    if not root or not file.startswith(posixpath.dirname(root[0]) + "/"):
        return ""
    if file.endswith("/main.rs") or file.startswith(beside(root[0], "bin") + "/"):
        return ""
    folder = posixpath.dirname(file.removesuffix("/mod.rs"))
    return next(filter(world.has_file, (f"{folder}/mod.rs", f"{folder}.rs", *root)), "")


def _library(world: World, manifest: str, name: str) -> str:
    own = _words(world, manifest, cargo.PACKAGE)
    if own[:1] == (name,) and world.has_file(own[1]):
        return own[1]
    workspace = _workspace(world, manifest)
    for key in world.declared_in(MANIFESTS + manifest):
        if not key.startswith(cargo.DEPENDENCY):
            continue
        alias = key.removeprefix(cargo.DEPENDENCY)
        home, renamed = _words(world, manifest, key)
        if home == cargo.INHERITED:
            home, renamed = _words(world, workspace, cargo.SHARED + alias) or ("", "")
        if not home:
            home, _ = _words(world, workspace, cargo.PATCH + (renamed or alias)) or ("", "")
        package = _words(world, home, cargo.PACKAGE) if home else ()
        if package and name == (alias if renamed else package[0]) and world.has_file(package[1]):
            return package[1]
    return ""


def _manifest(world: World, scope: str) -> str:
    file = file_of_scope(scope)
    return world.remember(
        ("rust:manifest", posixpath.dirname(file)),
        lambda: next(_manifests_above(world, file, cargo.PACKAGE), ""),
    )


def _workspace(world: World, manifest: str) -> str:
    return next(_manifests_above(world, manifest, cargo.WORKSPACE), manifest)


def _manifests_above(world: World, path: str, having: str) -> Iterator[str]:
    while path.strip("/"):
        path = posixpath.dirname(path)
        if _words(world, manifest := posixpath.join(path, "Cargo.toml"), having):
            yield manifest


def _words(world: World, manifest: str, name: str) -> tuple[str, ...]:
    values = (declaration.value for declaration in world.declared(MANIFESTS + manifest, name))
    return next((value.words for value in values if type(value) is Positional), ())
