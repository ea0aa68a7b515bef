"""An index of the project as it was in a commit, made in a temporary folder.

It starts as a copy of today's index, so only the files that differ from the commit are parsed.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from tempfile import TemporaryDirectory

from synapse.indexing.update import publishing
from synapse.languages import Classifier
from synapse.model.errors import StorageError
from synapse.model.records import OnProgress
from synapse.model.settings import SETTINGS_FILE, load_settings
from synapse.project.parts import Project
from synapse.scan.run import Run
from synapse.store.generations import Generations
from synapse.store.snapshot import Snapshot
from synapse.system.git.repositories import Revision
from synapse.system.paths import HOME, db_folder

_LARGEST_OTHER = 500_000  # bytes of a file that is no source: a template or a build file may matter
_BLOBS_AT_ONCE = 2000
_NEVER_WRITTEN = frozenset({"..", ".git", ".gitignore", HOME})  # all that is committed counts


@contextmanager
def indexed_at(project: Project, revision: Revision, progress: OnProgress) -> Iterator[Snapshot]:
    """The index of `revision`, under today's settings."""
    with TemporaryDirectory(prefix="synapse-") as folder:
        root = os.path.realpath(folder)
        try:
            _check_out(project.root, revision, root)
        except OSError as error:
            raise StorageError(f"cannot write the commit's files to {root}: {error}") from error
        with suppress(OSError):  # what is missing or torn is built anew
            shutil.copytree(db_folder(project.root), db_folder(root))
        run = Run(project.workers, progress, graph_later=True)
        with publishing(Generations(root), run) as outcome:
            snapshot = outcome.after
        with closing(snapshot.catalog):
            yield snapshot
        if outcome.before:
            outcome.before.catalog.close()


def _check_out(own_root: str, revision: Revision, root: str) -> None:
    settings, repositories = load_settings(own_root), revision.repositories
    classify, limit = Classifier(settings.extensions), settings.limits.file_bytes
    blobs = repositories.committed_files(revision.commits)
    sizes = repositories.blob_sizes(blobs.values())
    paths = [
        path
        for path, blob in blobs.items()
        if blob in sizes
        and sizes[blob] <= (limit if classify(path) else _LARGEST_OTHER)
        and _NEVER_WRITTEN.isdisjoint(path.replace(os.sep, "/").split("/"))
    ]
    for at in range(0, len(paths), _BLOBS_AT_ONCE):
        some = paths[at : at + _BLOBS_AT_ONCE]
        contents = repositories.read_blobs({blobs[path] for path in some}, limit)
        for path in some:
            os.makedirs(os.path.join(root, os.path.dirname(path)), exist_ok=True)
            with open(os.path.join(root, path), "wb") as file:
                file.write(contents.get(blobs[path], b""))
    for name in SETTINGS_FILE, ".synapseignore":
        with suppress(FileNotFoundError):
            shutil.copyfile(os.path.join(own_root, name), os.path.join(root, name))
