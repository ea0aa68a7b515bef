"""Resolving files against a catalog, and against versions of files that are not in it."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from synapse.facts import lookups
from synapse.facts.file import Facts, Resolution
from synapse.facts.packed import Packed, unpack_body, unpack_declarations
from synapse.languages import language
from synapse.model.settings import Limits
from synapse.store.catalog.reader import Catalog
from synapse.store.layers import Stack

if TYPE_CHECKING:
    from synapse.resolve.project import Names

# A worker keeps the declarations of so many files for the next save, which would else spend most
# of its time on loading them again.
MOST_KEPT_FILES = 1500


class Context(Struct, frozen=True, array_like=True, tag=1):
    """What the `Resolve` jobs after it are resolved against. `None` hides a catalog's file."""

    catalog: Stack
    overlay: dict[str, Packed | None] = {}
    limits: Limits = Limits()


class Resolve(Struct, frozen=True, array_like=True, tag=2):
    """A job: find the edges of one file."""

    path: str


class Loaded(NamedTuple):
    """The declarations of a file by scope, and the `version` of it that made them."""

    version: str
    scopes: "dict[str, Names]"


class Resolver:
    """Resolves files in one `Context`, and keeps the declarations that it has loaded.

    It starts with those of `kept` that are still true.
    """

    def __init__(self, context: Context, kept: dict[str, Loaded]) -> None:
        from synapse.resolve import Overlay, Project

        self._catalog, self._overlay = Catalog(context.catalog), context.overlay
        facts = {
            path: Facts(file.outline, unpack_declarations(file.declarations))
            if file and not file.skipped
            else None
            for path, file in context.overlay.items()
        }
        source = Overlay(facts, self._catalog) if facts else self._catalog
        self._project = Project(source, language)
        self.limits = context.limits
        self._versions = self._catalog.versions(kept)
        for path, (version, scopes) in kept.items():
            if self._versions.get(path) == version and path not in self._overlay:
                self._project.files[path] = scopes

    def resolve(self, path: str) -> Resolution:
        from synapse.resolve import resolve

        if file := self._overlay.get(path):
            name, body = file.language, unpack_body(file.body)
        else:
            name, body = self._catalog.body(path)
        try:
            return resolve(self._project, language(name), body)
        except Exception as error:  # a fault of ours must not cost the other files
            return failed(f"{type(error).__name__}: {error}")

    def close(self) -> dict[str, Loaded]:
        """Release the catalog. Gives what is worth keeping for the next resolver."""
        files = self._project.files
        paths = [path for path in files if path not in self._overlay][-MOST_KEPT_FILES:]
        versions = self._versions | self._catalog.versions(set(paths) - self._versions.keys())
        self._catalog.close()
        return {path: Loaded(versions[path], files[path]) for path in paths if path in versions}


def failed(reason: str) -> Resolution:
    """No edges. The file is tried again after any change."""
    return Resolution(lookups=lookups.pack([lookups.ANY_CHANGE]), failure=reason)


def timed_out(limits: Limits) -> Resolution:
    """No edges. The file is tried again only when it changes, or every save would take as long."""
    limit = f"limits.resolve_seconds, which is {limits.resolve_seconds:g}"
    return Resolution(failure=f"resolving took over {limit}")
