"""What a `Cargo.toml` says about crates and the names by which they know one another."""

from collections.abc import Iterator
from typing import Any, Final

from synapse.facts.expressions import Special
from synapse.facts.file import Declaration
from synapse.languages.rust.forms import Dependency, Package, RustForm, Workspace
from synapse.languages.rust.vocabulary import MANIFESTS, beside

# The names in a manifest's scope. The last three are completed by the name of a crate.
PACKAGE: Final = "package"
WORKSPACE: Final = "workspace"
DEPENDENCY: Final = "dependency "
SHARED: Final = "shared "  # of `[workspace.dependencies]`
PATCH: Final = "patch "

_SECTIONS = "dependencies", "dev-dependencies", "build-dependencies"


def read_manifest(path: str, text: str) -> list[Declaration]:
    """The declarations of a `Cargo.toml`. Raises `ValueError` if it is malformed."""
    import tomli  # Cargo reads TOML 1.1, which `tomllib` does not before Python 3.15

    entries = _entries(path, tomli.loads(text))
    return [Declaration(MANIFESTS + path, name, Special(form)) for name, form in entries]


def _entries(path: str, manifest: dict[str, Any]) -> Iterator[tuple[str, RustForm]]:
    if package := _table(manifest, "package"):
        yield PACKAGE, _package(path, package, _table(manifest, "lib"))
    if "workspace" in manifest:
        workspace = _table(manifest, "workspace")
        yield WORKSPACE, Workspace(_text(_table(workspace, "package"), "edition"))
        yield from _dependencies(path, SHARED, _table(workspace, "dependencies"))
    targets, patches = _table(manifest, "target"), _table(manifest, "patch")
    for owner in manifest, *(_table(targets, target) for target in targets):
        for section in _SECTIONS:
            table = _table(owner, section) or _table(owner, _identifier(section))
            yield from _dependencies(path, DEPENDENCY, table)
    for registry in patches:
        yield from _dependencies(path, PATCH, _table(patches, registry))


def _package(path: str, package: dict[str, Any], library: dict[str, Any]) -> Package:
    inherits_edition = isinstance(package.get("edition"), dict)
    return Package(
        library=_identifier(_text(library, "name") or _text(package, "name")),
        root=beside(path, _text(library, "path") or "src/lib.rs"),
        edition="" if inherits_edition else _text(package, "edition") or "2015",
    )


def _dependencies(path: str, prefix: str, table: dict[str, Any]) -> Iterator[tuple[str, RustForm]]:
    for name, entry in table.items():
        details = entry if isinstance(entry, dict) else {}
        folder = _text(details, "path")
        dependency = Dependency(
            manifest=beside(path, folder, "Cargo.toml") if folder else "",
            package=_identifier(_text(details, "package")),
            inherited="workspace" in details,
        )
        yield prefix + _identifier(name), dependency


def _identifier(name: str) -> str:
    return name.replace("-", "_")


def _table(owner: dict[str, Any], key: str) -> dict[str, Any]:
    value = owner.get(key, {})
    if not isinstance(value, dict):
        raise ValueError(f"`{key}` must be a table")
    return value


def _text(owner: dict[str, Any], key: str) -> str:
    value = owner.get(key, "")
    if not isinstance(value, str):
        raise ValueError(f"`{key}` must be a string")
    return value
