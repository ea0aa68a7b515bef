"""Resolving files against a catalog, and against versions of files that are not in it."""

from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from synapse.facts import lookups
from synapse.facts.file import Facts, Resolution
from synapse.facts.packed import Packed, unpack_body, unpack_declarations
from synapse.languages import language
from synapse.model.settings import Limits
from synapse.store.catalog import revisions
from synapse.store.catalog.reader import Catalog
from synapse.store.layers import Stack

if TYPE_CHECKING:
    from synapse.resolve import Project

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


class Kept(NamedTuple):
    """All that a worker has loaded and worked out, which holds for one revision of the catalog."""

    revision: bytes
    project: "Project"


class Resolver:
    """Resolves files in one `Context`. It starts with as much of `kept` as is still true."""

    def __init__(self, context: Context, kept: Kept | None) -> None:
        from synapse.resolve import Overlay, Project

        self.limits = context.limits
        self._catalog, self._overlay = Catalog(context.catalog), context.overlay
        self._kept = Kept(revisions.latest(self._catalog), _still_true(kept, self._catalog))
        self._project = self._kept.project
        if self._overlay:
            facts = {path: _declared_in(file) for path, file in self._overlay.items()}
            self._project = Project(Overlay(facts, self._catalog), language)
            self._share_files(self._kept.project, self._project)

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

    def close(self) -> Kept:
        """Release the catalog. Gives what is worth keeping for the next resolver."""
        from synapse.resolve import Project

        self._catalog.close()
        revision, project = self._kept
        if self._overlay:
            self._share_files(self._project, project)
        if len(project.files) > MOST_KEPT_FILES:
            latest = list(project.files.items())[-MOST_KEPT_FILES:]
            project = Project(self._catalog, language)
            project.files.update(latest)
        return Kept(revision, project)

    def _share_files(self, loaded: "Project", other: "Project") -> None:
        """What is outside the overlay declares the same with it as without."""
        other.files.update(item for item in loaded.files.items() if item[0] not in self._overlay)


def failed(reason: str) -> Resolution:
    """No edges. The file is tried again after any change."""
    return Resolution(lookups=lookups.pack(lookups.keys([lookups.ANY_CHANGE])), failure=reason)


def timed_out(limits: Limits) -> Resolution:
    """No edges. The file is tried again only when it changes, or every save would take as long."""
    limit = f"limits.resolve_seconds, which is {limits.resolve_seconds:g}"
    return Resolution(failure=f"resolving took over {limit}")


def _still_true(kept: Kept | None, catalog: Catalog) -> "Project":
    from synapse.resolve import Project

    change = revisions.since(catalog, kept.revision) if kept else None
    if kept is None or change is None:
        return Project(catalog, language)
    kept.project.source = catalog
    kept.project.forget(change.lookups, change.files)
    return kept.project


def _declared_in(file: Packed | None) -> Facts | None:
    if file is None or file.skipped:
        return None
    return Facts(file.outline, unpack_declarations(file.declarations))
