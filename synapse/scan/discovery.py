"""Walking a project under its ignore rules. Symbolic links are reported, never followed."""

import os
from collections.abc import Callable, Collection, Iterator
from typing import Final

from synapse.model.decoding import decode
from synapse.scan.ignore import IgnoreFile
from synapse.system.git.layout import find_repository

IGNORE_FILES: Final = (".gitignore", ".synapseignore")
NEVER_ENTERED: Final = frozenset({".git", ".hg", ".svn", ".synapse"})

# Installed or generated, and never source. A `!` pattern in any ignore file overrides these.
_INSTALLED = IgnoreFile("node_modules/\n__pycache__/")
MARKS_OF_INSTALLED: Final = ("pyvenv.cfg", "CACHEDIR.TAG")

# An ignore file, what to cut from the front of a project path, and what to put there instead.
_Layer = tuple[IgnoreFile, int, str]


def walk(
    root: str, only: Collection[str] = (), entered: Callable[[str], None] = lambda _: None
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The path and entry of all that is not ignored, but for the folders that could be listed.

    With `only`, just those paths and what is below them. `entered` is told of each folder.
    """
    below = tuple(f"{path}/" for path in only)
    on_the_way = {path[: at + 1] for path in below for at, c in enumerate(path) if c == "/"}
    pending: list[tuple[str, os.DirEntry[str] | None, list[_Layer], bool]] = [
        ("", None, _outer_layers(root), False)
    ]
    while pending:
        folder, own_entry, layers, wanted = pending.pop()
        try:
            with os.scandir(os.path.join(root, folder)) as listing:
                entries = {entry.name: entry for entry in listing}
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            if own_entry is None:
                raise
            yield folder[:-1], own_entry
            continue
        if folder and not wanted and not entries.keys().isdisjoint(MARKS_OF_INSTALLED):
            continue
        entered(folder[:-1])
        for name in IGNORE_FILES:
            if name in entries and entries[name].is_file(follow_symlinks=False):
                layers = [(_read(entries[name].path), len(folder), ""), *layers]
        everything = not only or folder.startswith(below)
        for name, entry in entries.items():
            path = folder + name
            if name in NEVER_ENTERED or not (everything or f"{path}/" in on_the_way):
                continue
            if not entry.is_dir(follow_symlinks=False):
                if not (layers and _verdict(layers, path, name)):
                    yield path, entry
                continue
            ignored = _verdict(layers, f"{path}/", f"{name}/")
            if ignored is False or not (ignored or _INSTALLED.verdict("", f"{name}/")):
                pending.append((f"{path}/", entry, layers, ignored is False))


def _verdict(layers: list[_Layer], path: str, name: str) -> bool | None:
    for patterns, cut, prefix in layers:
        verdict = patterns.verdict(prefix + path[cut:], name)
        if verdict is not None:
            return verdict
    return None


def _outer_layers(root: str) -> list[_Layer]:
    """The repository's excludes and the ignore files above the root, the nearest first."""
    repository = find_repository(root)
    if repository is None:
        return []
    files, folder, prefix = [], root, ""
    while folder != repository.work_tree:
        folder, name = os.path.split(folder)
        prefix = f"{name}/{prefix}"
        files.append((os.path.join(folder, ".gitignore"), prefix))
    files.append((os.path.join(repository.common, "info", "exclude"), prefix))
    layers = [(_read(path), 0, prefix) for path, prefix in files if os.path.isfile(path)]
    # A root that its repository ignores was asked for all the same, and is no part of it.
    inside = os.path.basename(root) + "/"
    return [] if prefix and _verdict(layers, "", inside) else layers


def _read(path: str) -> IgnoreFile:
    try:
        with open(path, "rb") as file:
            return IgnoreFile(decode(file.read()))
    except OSError:
        return IgnoreFile("")
