"""Which entries of a folder belong to the project, and why the others do not.

In order: `.synapseignore` decides; what git tracks belongs; git's ignore files decide. Installed
code and further worktrees are then left out too, unless a `!` pattern asks for them.
"""

import os
import re
from collections.abc import Mapping
from typing import Final, NamedTuple, Self

from synapse.model.decoding import decode
from synapse.scan.ignore import IgnoreFile
from synapse.system.git.layout import Repository, find_repository, repository_at, worktree_of
from synapse.system.git.tracked import Tracked

IGNORE_FILES: Final = (".gitignore", ".synapseignore")
_MARKS_OF_INSTALLED: Final = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
# Entries whose coming or going changes what is indexed in their folder.
MARKS: Final = (".git", *_MARKS_OF_INSTALLED)
_NAMES_OF_INSTALLED: Final = ("node_modules/", "__pycache__/", ".ipynb_checkpoints/")

Entries = Mapping[str, os.DirEntry[str]]


class _Place(NamedTuple):
    """Turns a path from the root into one from another folder, which is below or above the root."""

    below: str = ""
    above: str = ""

    def spell(self, path: str) -> str:
        return self.above + path[len(self.below) :]


class _Layer(NamedTuple):
    """An ignore file. `source` is what to call it."""

    source: str
    place: _Place
    patterns: IgnoreFile


class _Verdict(NamedTuple):
    source: str
    ignores: bool


class Rules(NamedTuple):
    """Those in force in one folder. Paths are from the root, and a folder's ends in `/`."""

    root: str
    ours: tuple[_Layer, ...] = ()  # the nearest first
    gits: tuple[_Layer, ...] = ()
    tracked: Tracked | None = None
    work_tree: _Place = _Place()
    ignored_by: _Verdict | None = None  # where the folder is entered for its tracked files alone

    @classmethod
    def around(cls, root: str) -> Self:
        """What a repository above `root` says of it. One that ignores the root has no say."""
        repository = find_repository(root)
        if repository is None or repository.work_tree == root:
            return cls(root)
        names = os.path.relpath(root, repository.work_tree).split(os.sep)
        rules = cls(root)._in_repository(repository, _Place(above="/".join(names) + "/"))
        for depth in range(len(names)):
            file = os.path.join(repository.work_tree, *names[:depth], ".gitignore")
            layers = rules._read(file, file, _Place(above="/".join(names[depth:]) + "/"))
            rules = rules._replace(gits=layers + rules.gits)
        verdict = _verdict(rules.gits, "", f"{names[-1]}/")
        return rules._replace(gits=()) if verdict and verdict.ignores else rules

    def within(self, folder: str, entries: Entries) -> Self:
        """The rules in `folder`, which is the root or an entry of the folder of these rules."""
        rules, place = self, _Place(below=folder)
        if ".git" in entries and (repository := repository_at(self._whole(folder))):
            rules = self._in_repository(repository, place)
        elif folder and (verdict := self._verdict(folder, _name(folder))) and verdict.ignores:
            rules = self._replace(ignored_by=verdict)
        for name in IGNORE_FILES:
            if name in entries and entries[name].is_file(follow_symlinks=False):
                layers = rules._read(entries[name].path, folder + name, place)
                if name == ".gitignore":
                    rules = rules._replace(gits=layers + rules.gits)
                else:
                    rules = rules._replace(ours=layers + rules.ours)
        return rules

    def against(self, path: str, name: str) -> str:
        """Why an entry is left out, as far as its path tells. Empty if it is not."""
        verdict = self._verdict(path, name)
        if name in _NAMES_OF_INSTALLED and (verdict is None or verdict.ignores):
            return "it is installed code"
        if verdict is None or not verdict.ignores:
            return ""
        if _verdict(self.ours, path, name) != verdict and self._is_tracked(path):
            return ""
        return f"{verdict.source} ignores it"

    def against_contents(self, folder: str, entries: Entries) -> str:
        """Why a folder is left out for what it holds. Empty if it is not."""
        if ".git" in entries and self._is_second_checkout(folder):
            asked, reason = _verdict(self.ours, folder, _name(folder)), "it is another worktree"
        elif not entries.keys().isdisjoint(_MARKS_OF_INSTALLED):
            asked, reason = self._verdict(folder, _name(folder)), "it is installed code"
        else:
            return ""
        return "" if asked and not asked.ignores else reason

    def _verdict(self, path: str, name: str) -> _Verdict | None:
        ours = _verdict(self.ours, path, name)
        if ours and ours.ignores:
            return ours
        return self.ignored_by or ours or _verdict(self.gits, path, name)

    def _is_tracked(self, path: str) -> bool:
        return bool(self.tracked and self.tracked.holds(self.work_tree.spell(path).rstrip("/")))

    def _is_second_checkout(self, folder: str) -> bool:
        """In a plain folder, a worktree may be the only checkout of a repository elsewhere."""
        shared = worktree_of(self._whole(folder))
        if shared is None:
            return False
        return self.tracked is not None or shared.startswith(os.path.join(self.root, ""))

    def _in_repository(self, repository: Repository, place: _Place) -> Self:
        """Git's rules begin afresh in each repository, and ours go on."""
        rules = self._replace(tracked=Tracked(repository), work_tree=place, ignored_by=None)
        excludes = os.path.join(repository.common, "info", "exclude")
        return rules._replace(gits=rules._read(excludes, excludes, place))

    def _read(self, file: str, source: str, place: _Place) -> tuple[_Layer, ...]:
        """The file as a layer, unless it has no pattern."""
        lines = [line for line in re.split("[\r\n]", _text(file)) if line and line[0] != "#"]
        if not lines:
            return ()
        ignore_case = bool(self.tracked and self.tracked.ignores_case())
        return (_Layer(source, place, IgnoreFile(lines, ignore_case)),)

    def _whole(self, folder: str) -> str:
        return os.path.normpath(os.path.join(self.root, folder))


def _verdict(layers: tuple[_Layer, ...], path: str, name: str) -> _Verdict | None:
    for source, place, patterns in layers:
        ignores = patterns.verdict(place.spell(path), name)
        if ignores is not None:
            return _Verdict(source, ignores)
    return None


def _name(folder: str) -> str:
    return folder[folder.rfind("/", 0, -1) + 1 :]


def _text(file: str) -> str:
    if not os.path.isfile(file):
        return ""
    try:
        with open(file, "rb") as opened:
            data = opened.read()
    except OSError:
        return ""
    # Every command reads these files, and loading the decoder would be most of its time.
    return data.decode() if data.isascii() else decode(data)
