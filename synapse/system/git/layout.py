"""Where a repository keeps things, read without starting git."""

import os
import re

from msgspec import Struct


class Repository(Struct, frozen=True):
    """`own` and `common` differ in a linked worktree only."""

    work_tree: str
    own: str
    common: str


def find_repository(folder: str) -> Repository | None:
    """The repository whose work tree holds `folder`."""
    while True:
        own = os.path.join(folder, ".git")
        if (pointer := _first_line(own)).startswith("gitdir:"):
            own = os.path.normpath(os.path.join(folder, pointer.removeprefix("gitdir:").strip()))
        if os.path.isfile(os.path.join(own, "HEAD")):
            common = os.path.join(own, _first_line(os.path.join(own, "commondir")))
            return Repository(folder, own, os.path.normpath(common))
        folder, name = os.path.split(folder)
        if not name:
            return None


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


def _first_line(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except OSError:
        return ""
