"""What only git knows about which files belong to a work tree.

An answer is kept until the file that it came from changes, so a save asks git nothing.
"""

import os
from bisect import bisect_left
from functools import lru_cache

from synapse.model.errors import SynapseError
from synapse.system.git.layout import Repository


class Tracked:
    """The paths in a repository's index, from the top of its work tree. They are read on demand.

    Where git is missing or refuses the repository, there are none.
    """

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._paths: list[str] | None = None

    def holds(self, path: str) -> bool:
        """Whether `path` is tracked, or something below it is."""
        return self._first_from(path) == path or self._first_from(f"{path}/").startswith(f"{path}/")

    def ignores_case(self) -> bool:
        """`core.ignoreCase`, which git sets where the file system does."""
        config = os.path.join(self._repository.common, "config")
        try:
            return _ignores_case(self._repository.work_tree, _stamp(config))
        except SynapseError:
            return False

    def _first_from(self, path: str) -> str:
        if self._paths is None:
            index = os.path.join(self._repository.own, "index")
            try:
                self._paths = _listing(self._repository.work_tree, _stamp(index))
            except SynapseError:
                self._paths = []
        place = bisect_left(self._paths, path)
        return self._paths[place] if place < len(self._paths) else ""


@lru_cache(maxsize=16)
def _listing(work_tree: str, _index_stamp: object) -> list[str]:
    from synapse.system.git.command import git

    return sorted(os.fsdecode(git(work_tree, "ls-files", "-z")).split("\0"))


@lru_cache(maxsize=256)
def _ignores_case(work_tree: str, _config_stamp: object) -> bool:
    from synapse.system.git.command import ask

    return ask(work_tree, "config", "--type=bool", "core.ignoreCase") == "true"


def _stamp(file: str) -> object:
    """Git replaces such a file whenever it writes it."""
    try:
        info = os.stat(file)
    except OSError:
        return None
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns
