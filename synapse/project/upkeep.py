"""The steps that bring `memory.db` along after a publish. `Index._update` puts them in order."""

import os

from synapse.languages import Classifier
from synapse.model.errors import StorageError
from synapse.model.records import Report
from synapse.model.settings import load_settings
from synapse.project.parts import Project
from synapse.scan.discovery import why_empty
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import find_repository
from synapse.system.paths import memory_file, shared_folder


def migrate(project: Project, after: Snapshot) -> None:
    """Take in what older id schemes left in `.synapse/`."""
    if project.store.exists():
        from synapse.notes.migration.migrate import migrate_by_itself

        migrate_by_itself(after.catalog, project.store)
    else:
        project.store.tell_if_moved()


def rekey(project: Project, before: Snapshot | None, after: Snapshot) -> None:
    """Move runes and heat to their symbols' new ids.

    Indexing goes on whatever is wrong with the store, since any later command makes up for this.
    """
    from synapse.memory.schema import ForeignStoreError
    from synapse.notes.rekey.follow import after_publish

    try:
        after_publish(project.store, project.workers, before, after)
    except ForeignStoreError:
        pass
    except StorageError as error:
        project.store.notify(str(error))


def explain_if_empty(project: Project, report: Report) -> None:
    """Say why an index holds no file, once for as long as the reason stays the same."""
    reason = ""
    if report.files.total == 0:
        reason = why_empty(project.root, Classifier(load_settings(project.root).extensions))
        if reason != project.why_empty:
            project.store.notify(f"the index of {project.root} is empty: {reason}")
    project.why_empty = reason


def may_have_memory(root: str) -> bool:
    """Whether `memory.db`, its copy or `.runes/` may exist. It loads none of `memory/`."""
    if os.path.lexists(memory_file(root)) or os.path.lexists(shared_folder(root)):
        return True
    repository = find_repository(root)
    return repository is not None and os.path.lexists(os.path.join(repository.common, "synapse"))
