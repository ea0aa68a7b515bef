"""What a `Cargo.toml` says about crates and the names by which they know one another."""

from typing import Any, Final

from synapse.facts.expressions import Positional
from synapse.facts.file import Declaration
from synapse.languages.rust.vocabulary import MANIFESTS, beside

# The names in a manifest's scope. The last three are completed by the name of a crate.
PACKAGE: Final = "package"  # the library's name and root file, the edition
WORKSPACE: Final = "workspace"  # the edition
DEPENDENCY: Final = "dependency "  # its manifest or nothing, the package's name if it is renamed
SHARED: Final = "shared "  # as a dependency
PATCH: Final = "patch "  # as a dependency

INHERITED: Final = "\0"  # for an edition or a manifest: ask the workspace

_SECTIONS = "dependencies", "dev-dependencies", "build-dependencies"


def read_manifest(path: str, text: str) -> list[Declaration]:
    import tomllib

    manifest = tomllib.loads(text)
    declarations = []

    def declare(name: str, *words: str) -> None:
        declarations.append(Declaration(MANIFESTS + path, name, Positional("", words)))

    def declare_each(prefix: str, dependencies: dict[str, Any]) -> None:
        for name, entry in dependencies.items():
            details = entry if isinstance(entry, dict) else {}
            folder = _text(details, "path")
            home = beside(path, folder, "Cargo.toml") if folder else ""
            renamed = _identifier(_text(details, "package"))
            declare(
                prefix + _identifier(name), INHERITED if "workspace" in details else home, renamed
            )

    if package := _table(manifest, "package"):
        library = _table(manifest, "lib")
        inherits = isinstance(package.get("edition"), dict)
        declare(
            PACKAGE,
            _identifier(_text(library, "name") or _text(package, "name")),
            beside(path, _text(library, "path") or "src/lib.rs"),
            INHERITED if inherits else _text(package, "edition") or "2015",
        )
    if "workspace" in manifest:
        workspace = _table(manifest, "workspace")
        declare(WORKSPACE, _text(_table(workspace, "package"), "edition"))
        declare_each(SHARED, _table(workspace, "dependencies"))
    targets, patches = _table(manifest, "target"), _table(manifest, "patch")
    for owner in manifest, *(_table(targets, target) for target in targets):
        for section in _SECTIONS:
            declare_each(DEPENDENCY, _table(owner, section) or _table(owner, _identifier(section)))
    for registry in patches:
        declare_each(PATCH, _table(patches, registry))
    return declarations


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
