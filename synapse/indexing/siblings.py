"""Starting the index of a new worktree from that of another, where most files are the same.

The sibling is only read. Its copy is never published as it is: it is the base of the first update.
"""

import os
import shutil
from contextlib import suppress

from synapse.model.errors import SynapseError
from synapse.model.settings import Settings
from synapse.store.compatibility import outdated
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import checksum, generated_files, read_state
from synapse.system.git.layout import find_repository, work_trees
from synapse.system.paths import db_folder, state_file


def best_sibling(root: str, settings: Settings, commit: str | None) -> Snapshot | None:
    """The index of the same folder in another worktree: at this commit, or else the newest."""
    ranked = []
    for other in _sibling_roots(root):
        with suppress(SynapseError, OSError):
            state = read_state(db_folder(other))
            if not outdated(state, settings):
                written = os.path.getmtime(state_file(other))
                ranked.append((state.last_commit_hash == commit, written, other))
    for _, _, other in sorted(ranked, reverse=True):
        with suppress(SynapseError, OSError):
            return newest(db_folder(other))
    return None


def copy_of(sibling: Snapshot, folder: str) -> Snapshot | None:
    """Copy a generation into `folder`, as its writer. `None` if it is damaged, or gone by now."""
    for name in generated_files(folder):
        os.unlink(os.path.join(folder, name))
    with suppress(SynapseError, SupersededError, FileNotFoundError):
        for file in sibling.state.files():
            _copy(file.name, sibling.folder, folder)
        if all(checksum(os.path.join(folder, f.name)) == f.checksum for f in sibling.state.files()):
            _copy_caches(sibling.folder, folder)
            return Snapshot(folder, sibling.state)
    return None


def _sibling_roots(root: str) -> list[str]:
    repository = find_repository(root)
    if repository is None:
        return []
    inside = os.path.relpath(root, repository.work_tree)
    roots = (os.path.realpath(os.path.join(tree, inside)) for tree in work_trees(repository))
    return [other for other in roots if other != root]


def _copy_caches(source: str, target: str) -> None:
    """Embeddings take minutes to make. Each cache is verified by whoever reads it."""
    for name in os.listdir(source):
        if name.endswith(".cache") and not os.path.lexists(os.path.join(target, name)):
            with suppress(FileNotFoundError):
                _copy(name, source, target)


def _copy(name: str, source: str, target: str) -> None:
    path = os.path.join(source, name)
    if os.path.islink(path) or not os.path.isfile(path):
        raise FileNotFoundError(path)
    shutil.copyfile(path, os.path.join(target, name))
