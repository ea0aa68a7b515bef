"""Where a repository keeps things, read without starting git but for a branch with no file."""

import os
import re
from typing import NamedTuple

from msgspec import Struct


class Repository(Struct, frozen=True):
    """`own` and `common` differ in a linked worktree only."""

    work_tree: str
    own: str
    common: str


class Checkout(NamedTuple):
    """A commit and the full name of the branch that is on it. Either is empty if there is none."""

    commit: str = ""
    branch: str = ""

    def __str__(self) -> str:
        return f"{self.commit} {self.branch}".rstrip()

    @classmethod
    def parse(cls, text: str) -> "Checkout":
        """The inverse of `str`."""
        commit, _, branch = text.partition(" ")
        return cls(commit, branch)


def find_repository(folder: str) -> Repository | None:
    """The repository whose work tree holds `folder`."""
    while (repository := repository_at(folder)) is None:
        folder, name = os.path.split(folder)
        if not name:
            return None
    return repository


def repository_at(folder: str) -> Repository | None:
    """The repository whose work tree begins at `folder`."""
    own = _own_folder(folder)
    if not os.path.isfile(os.path.join(own, "HEAD")):
        return None
    common = os.path.join(own, _first_line(os.path.join(own, "commondir")))
    return Repository(folder, own, os.path.normpath(common))


def worktree_of(folder: str) -> str | None:
    """If `git worktree add` made `folder`, the git folder that it shares, which may have moved."""
    if repository := repository_at(folder):
        return repository.common if repository.common != repository.own else None
    common, name = os.path.split(os.path.dirname(_own_folder(folder)))
    is_link = os.path.isfile(os.path.join(folder, ".git"))
    return common if is_link and name == "worktrees" else None


def work_trees(repository: Repository) -> list[str]:
    """The main work tree, unless the repository is bare, and those that `git worktree add` made."""
    linked = os.path.join(repository.common, "worktrees")
    names = os.listdir(linked) if os.path.isdir(linked) else []
    owns = [os.path.join(linked, name) for name in names]
    pointers = [os.path.join(own, _first_line(os.path.join(own, "gitdir"))) for own in owns]
    places = map(os.path.split, [repository.common, *pointers])
    return [folder for folder, name in places if name == ".git"]


def is_removed(common: str, own: str) -> bool:
    """Whether a linked worktree is gone, given its `own` folder as a path from the `common` one."""
    folder = os.path.join(common, own)
    pointer = _first_line(os.path.join(folder, "gitdir"))
    return own != "." and not (pointer and os.path.lexists(os.path.join(folder, pointer)))


def shallow_ends(folder: str) -> set[str]:
    """The commits whose parents a shallow clone lacks."""
    repository = find_repository(folder)
    if not (repository and os.path.isfile(path := os.path.join(repository.common, "shallow"))):
        return set()
    with open(path, "rb") as file:
        return set(file.read().decode("ascii", "replace").split())


def checked_out(folder: str) -> Checkout:
    """What the work tree that holds `folder` is on."""
    if not (repository := find_repository(folder)):
        return Checkout()
    head = _first_line(os.path.join(repository.own, "HEAD"))
    # With a reftable, the file names a branch that cannot exist.
    is_branch = head.startswith("ref: refs/") and not head.endswith("/.invalid")
    branch = head.removeprefix("ref: ").encode("utf-8", "replace").decode() if is_branch else ""
    return Checkout(head_commit(folder) or "", branch)


def head_commit(folder: str) -> str | None:
    """The commit that is checked out, if there is one."""
    repository = find_repository(folder)
    if repository is None:
        return None
    head = _first_line(os.path.join(repository.own, "HEAD"))
    if head.startswith("ref: refs/"):
        head = _first_line(os.path.join(repository.common, head.removeprefix("ref: ")))
    if _COMMIT.fullmatch(head):
        return head
    from synapse.system.git.command import GitError, ask

    try:  # the branch is packed, in a reftable, or unborn
        return ask(folder, "rev-parse", "--verify", "--quiet", "HEAD") or None
    except GitError:
        return None


_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def _own_folder(work_tree: str) -> str:
    own = os.path.join(work_tree, ".git")
    if (pointer := _first_line(own)).startswith("gitdir:"):
        own = os.path.join(work_tree, pointer.removeprefix("gitdir:").strip())
    return os.path.normpath(own)


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return ""
