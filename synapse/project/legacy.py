"""Taking in stores whose ids follow an older scheme."""

from synapse.model.migration import Adoption, Migration
from synapse.notes.migration import adopt as adoption
from synapse.notes.migration import migrate as migration
from synapse.project.parts import Project
from synapse.store.snapshot import Snapshot
from synapse.system.paths import StrPath


def migrate(
    project: Project, apply: bool, memory_db: StrPath | None, heat_cache: StrPath | None
) -> Migration:
    """`Index.migrate`."""

    def query(snapshot: Snapshot) -> Migration:
        return migration.migrate(snapshot.catalog, project.store, apply, memory_db, heat_cache)

    return project.read(query)


def adopt(
    project: Project, database: StrPath, text_column: str | None, heat_cache: StrPath | None
) -> Adoption:
    """`Index.adopt`."""

    def query(snapshot: Snapshot) -> Adoption:
        done = adoption.adopt(snapshot.catalog, project.store, database, text_column, heat_cache)
        with project.notebook.reading(snapshot):  # anchors the arrivals to the code as it is now
            return done

    return project.read(query)
