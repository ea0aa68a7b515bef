"""Resolving files against a catalog, and against versions of files that are not in it."""

from msgspec import Struct

from synapse.facts import lookups
from synapse.facts.file import Facts, Resolution
from synapse.facts.packed import Packed, unpack_body, unpack_declarations
from synapse.languages import language
from synapse.store.catalog.reader import Catalog
from synapse.store.layers import Stack


class Context(Struct, frozen=True, array_like=True, tag=1):
    """What the `Resolve` jobs after it are resolved against. `None` hides a catalog's file."""

    catalog: Stack
    overlay: dict[str, Packed | None] = {}


class Resolve(Struct, frozen=True, array_like=True, tag=2):
    """A job: find the edges of one file."""

    path: str


class Resolver:
    """Resolves files in one `Context`, and keeps the declarations that it has loaded."""

    def __init__(self, context: Context) -> None:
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

    def close(self) -> None:
        self._catalog.close()


def failed(reason: str) -> Resolution:
    """No edges. The file is tried again after any change."""
    return Resolution(lookups=lookups.pack([lookups.ANY_CHANGE]), failure=reason)
