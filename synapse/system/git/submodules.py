"""Submodules that a commit has and the work tree has no more. Git keeps their objects."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from synapse.system.git import files
from synapse.system.git.ancestry import commit_named
from synapse.system.git.command import ask
from synapse.system.git.layout import find_repository, repository_at


class Removed(NamedTuple):
    """It was at `path`, on `commit`. `store` is its git folder, or `None` if that is gone too."""

    path: str
    commit: str
    store: str | None


def removed_submodules(root: str, commit: str) -> Iterator[Removed]:
    """Those below `root`. One that is merely not checked out leaves an empty folder."""
    repository = find_repository(root)
    assert repository is not None
    source = "--no-includes", "--blob", f"{commit}:.gitmodules"
    listing = ask(root, "config", "-z", *source, "--get-regexp", r"^submodule\..*\.path$") or ""
    for entry in listing.split("\0")[:-1]:
        key, _, from_top = entry.partition("\n")
        name = key.removeprefix("submodule.").removesuffix(".path")
        folder = os.path.normpath(os.path.join(repository.work_tree, from_top))
        if not _is_below(folder, root) or repository_at(folder):
            continue
        path = os.path.relpath(folder, root).replace(os.sep, "/")
        if os.path.isdir(folder) and files.is_submodule(root, path):
            continue
        if recorded := files.submodule_commit(root, commit, path):
            yield Removed(path, recorded, _store(repository.own, name, recorded))


def _store(own: str, name: str, commit: str) -> str | None:
    modules = os.path.join(own, "modules")
    store = os.path.normpath(os.path.join(modules, name))
    if _is_below(store, modules) and os.path.isfile(os.path.join(store, "HEAD")):
        return store if commit_named(store, commit) else None
    return None


def _is_below(path: str, folder: str) -> bool:
    return path.startswith(os.path.join(folder, ""))
