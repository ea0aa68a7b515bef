"""Walking a project under its rules. Symbolic links are reported, never followed."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Final

from synapse.scan.rules import Rules
from synapse.system.files import is_real_folder
from synapse.system.spelling import composed

if TYPE_CHECKING:
    from synapse.system.git.repositories import Repositories

NEVER_ENTERED: Final = frozenset({".git", ".hg", ".svn", ".synapse", ".runes"})
_MOST_EXAMPLES = 3


def walk(
    root: str,
    only: Collection[str] = (),
    entered: Callable[[str], None] = lambda _: None,
    left_out: Callable[[str, str], None] = lambda _path, _reason: None,
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The path and entry of all that belongs to the project, but for folders that could be listed.

    With `only`, just those paths and what is below them. `entered` is told of each folder, and
    `left_out` of each path that does not belong, with the reason.
    """
    below = tuple(f"{path}/" for path in only)
    on_the_way = {path[: at + 1] for path in below for at, c in enumerate(path) if c == "/"}
    pending: list[tuple[str, os.DirEntry[str] | None, Rules]] = [("", None, Rules.around(root))]
    while pending:
        folder, own_entry, rules = pending.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                entries = {composed(entry.name): entry for entry in listing}
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            if own_entry is None:
                raise
            yield folder[:-1], own_entry
            continue
        if folder and (reason := rules.against_contents(folder, entries)):
            left_out(folder, reason)
            continue
        entered(folder[:-1])
        rules = rules.within(folder, entries)
        everything = not only or folder.startswith(below)
        for name, entry in entries.items():
            if name in NEVER_ENTERED or not (everything or f"{folder}{name}/" in on_the_way):
                continue
            slash = "/" if is_real_folder(entry) else ""
            path = f"{folder}{name}{slash}"
            if reason := rules.against(path, name + slash):
                left_out(path, reason)
            elif slash:
                pending.append((path, entry, rules))
            else:
                yield path, entry


def repositories(root: str) -> "Repositories":
    """The repository that holds `root`, and the submodules and clones that are indexed in it."""
    from synapse.system.git.repositories import Repositories

    folders: list[str] = []
    deque(walk(root, entered=folders.append), maxlen=0)
    return Repositories(root, folders)


def why_left_out(root: str, folder: str) -> str:
    """Why nothing in `folder` is indexed, if that is for a rule."""
    reasons: dict[str, str] = {}
    deque(walk(root, [f"{folder}/.git"], left_out=reasons.__setitem__), maxlen=0)
    return next((f"{path} is left out, since {reason}" for path, reason in reasons.items()), "")


def why_empty(root: str, is_source: Callable[[str], object]) -> str:
    """Why a project has no file to index."""
    reasons: dict[str, str] = {}
    deque(walk(root, left_out=reasons.__setitem__), maxlen=0)
    hidden = (path for path in sorted(reasons) if path.endswith("/") or is_source(path))
    examples = [f"{path} ({reasons[path]})" for path in islice(hidden, _MOST_EXAMPLES)]
    if not examples:
        return "it holds no file in a language that Synapse reads"
    more = ", and more" if next(hidden, None) else ""
    return f"all that may be source is left out: {', '.join(examples)}{more}"
