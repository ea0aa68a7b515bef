"""An index of the project as it was in a commit, made in a temporary folder.

It starts as a copy of today's index, so only the files that differ from the commit are parsed.
"""

import os
import shutil
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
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
    with closing(indexed_along(project, [revision], progress)) as snapshots:
        yield next(snapshots)


def indexed_along(
    project: Project, revisions: Iterable[Revision], progress: OnProgress = None
) -> Generator[Snapshot, None, None]:
    """The index of each revision in turn. Each is an update of the one before, and ends that."""
    with TemporaryDirectory(prefix="synapse-") as folder:
        root, held = os.path.realpath(folder), dict[str, str]()
        with suppress(OSError):  # what is missing or torn is built anew
            shutil.copytree(db_folder(project.root), db_folder(root))
        run = Run(project.workers, progress, graph_later=True)
        for revision in revisions:
            try:
                held = _check_out(project.root, revision, root, held)
            except OSError as error:
                raise StorageError(f"cannot write the commit's files to {root}: {error}") from error
            with publishing(Generations(root), run) as outcome:
                pass
            with ExitStack() as opened:
                for snapshot in filter(None, (outcome.before, outcome.after)):
                    opened.callback(snapshot.catalog.close)
                yield outcome.after


def _check_out(
    own_root: str, revision: Revision, root: str, held: dict[str, str]
) -> dict[str, str]:
    """Put a revision's files in place of those that `root` has `held`. Gives their blobs."""
    settings, repositories = load_settings(own_root), revision.repositories
    classify, limit = Classifier(settings.extensions), settings.limits.file_bytes
    blobs = repositories.committed_files(revision.commits)
    for path, _ in held.items() - blobs.items():
        os.unlink(os.path.join(root, path))
    kept = dict(held.items() & blobs.items())
    sizes = repositories.blob_sizes(blob for path, blob in blobs.items() if path not in kept)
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
            target = os.path.join(root, path)
            shutil.rmtree(target, ignore_errors=True)  # what is left of a folder of that name
            os.makedirs(os.path.dirname(target), exist_ok=True)
            with open(target, "wb") as file:
                file.write(contents.get(blobs[path], b""))
    for name in SETTINGS_FILE, ".synapseignore":
        with suppress(FileNotFoundError):
            shutil.copyfile(os.path.join(own_root, name), os.path.join(root, name))
    return kept | {path: blobs[path] for path in paths}
