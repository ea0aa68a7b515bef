"""Ways between commits, and which commits hold which files."""

from collections.abc import Collection
from typing import NamedTuple

from synapse.system.git.command import ask, git


class Way(NamedTuple):
    """From one commit `back` to where its line and another's part, and `on` to that other.

    Each commit is a parent or a child of the one before it. `back` begins with the first commit,
    and `on` with the last of `back`.
    """

    back: list[str]
    on: list[str]


def way(root: str, start: str, end: str) -> Way | None:
    """There is none between unrelated commits, nor beyond the end of a shallow clone."""
    base = start if start == end else ask(root, "merge-base", "--end-of-options", start, end)
    return Way(_line(root, start, base), _line(root, end, base)[::-1]) if base else None


def commit_named(root: str, name: str) -> str | None:
    """The commit that a hash or a branch stands for, if this repository still has it."""
    return ask(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


def writers(root: str, head: str, folder: str) -> dict[str, list[str]]:
    """For each file of a folder, the commits that wrote it, each after its parent; newest first."""
    found: dict[str, list[str]] = {}
    commits: list[str] = []
    for line in _log(root, "--format=%x00%P %H", head, "--", folder):
        if line.startswith("\0"):
            commits = line[1:].split()
        else:
            found.setdefault(line, []).extend(commits)
    return found


def ever_committed(root: str, folder: str, paths: Collection[str]) -> set[str]:
    """Those files of a folder that any branch or tag has had. A stash does not count."""
    tips = "--branches", "--tags", "--remotes", *(["HEAD"] if commit_named(root, "HEAD") else [])
    found: set[str] = set()
    for period in ["--since=30.days"], []:  # the whole of a long history takes seconds
        if not found.issuperset(paths):
            found.update(_log(root, "--format=", "--full-history", *period, *tips, "--", folder))
    return found.intersection(paths)


def committed_in(root: str, commit: str, folder: str) -> set[str]:
    """The files directly in a folder of one commit."""
    listing = git(root, "ls-tree", "-z", "--name-only", commit, "--", f"{folder}/")
    return set(listing.decode("utf-8", "replace").split("\0"))


def is_ignored(root: str, path: str) -> bool:
    """Whether `git add` would pass over a file."""
    return ask(root, "check-ignore", "--quiet", "--", path) is not None


def _line(root: str, tip: str, base: str) -> list[str]:
    """From `tip` down to its ancestor `base`, by first parents wherever they lead there."""
    if tip == base:
        return [tip]
    listing = git(root, "rev-list", "--parents", "--ancestry-path", f"{base}..{tip}", "--")
    parents = {commit: rest for commit, *rest in map(str.split, listing.decode().splitlines())}
    line = [tip]
    while line[-1] != base:
        leading_there = (p for p in parents.get(line[-1], ()) if p == base or p in parents)
        line.append(next(leading_there, base))
    return line


def _log(root: str, *arguments: str) -> list[str]:
    plain = "--name-only", "--no-renames", "--relative", "--root", "--no-show-signature"
    printed = git(root, "log", *plain, *arguments, settings={"log.follow": "false"})
    return list(filter(None, printed.decode("utf-8", "replace").split("\n")))
