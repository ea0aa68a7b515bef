"""The projects or modules of a build, and which of them a file can see.

A project is known by the folder of its build file, and holds the sources below it that no other
does. Where a build file says more than can be read without running it, the project is *open*: it
prefers what it is seen to depend on, and may use anything.
"""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Final, NamedTuple

from synapse.facts.expressions import OUTSIDE, Special, form_of
from synapse.facts.file import Declaration
from synapse.facts.language import World
from synapse.languages.nominal.forms import BuildFile
from synapse.languages.paths import upward

_FOLDERS: Final = "nominal:folder:"  # the build files in a folder, by language
_NAMES: Final = "nominal:project:"  # the folders of the projects that have a name


class Sight(NamedTuple):
    """What the files of one project can see."""

    projects: dict[str, int]  # each with its distance
    borrowed: tuple[str, ...]  # patterns for the sources that they take from elsewhere
    is_open: bool


def declarations(language: str, path: str, build: BuildFile) -> list[Declaration]:
    """What the build file at `path` declares."""
    folder = posixpath.dirname(path)
    named = [Declaration(f"{_NAMES}{language}:{name}", folder, OUTSIDE) for name in build.names]
    return [Declaration(_FOLDERS + folder, language, Special(build)), *named]


def project_of(world: World, language: str, path: str) -> str | None:
    """The project that holds a file, if one does."""

    def compute() -> str | None:
        holders = (f for f in upward(folder) if any(b.names for b in _builds(world, language, f)))
        return next(holders, None)

    folder = posixpath.dirname(path)
    return world.remember(("nominal:project", language, folder), compute)


def distance(world: World, language: str, origin: str, path: str) -> int | None:
    """How many references lead from the file `origin` to the file `path`; `None` if it is unseen.

    What is seen only for lack of knowledge is further away than all else.
    """
    ours, theirs = project_of(world, language, origin), project_of(world, language, path)
    if ours == theirs:
        return 0
    if ours is None:
        return 1
    sight = world.remember(("nominal:sight", language, ours), lambda: _sight(world, language, ours))
    if theirs in sight.projects:
        return sight.projects[theirs]
    if any(fnmatchcase(path, pattern) for pattern in sight.borrowed):
        return 0
    return len(sight.projects) if sight.is_open or theirs is None else None


def _sight(world: World, language: str, project: str) -> Sight:
    projects, order = {project: 0}, [project]
    borrowed: list[str] = []
    is_open = False
    for folder in order:
        for build in _applying(world, language, folder):
            homes = [world.declared_in(f"{_NAMES}{language}:{name}") for name in build.uses_names]
            is_open |= build.is_open or (build.names_are_local and not all(homes))
            borrowed += build.borrowed
            for used in *build.uses_folders, *(each for home in homes for each in home):
                if used not in projects:
                    projects[used] = len(projects)
                    order.append(used)
    return Sight(projects, tuple(borrowed), is_open)


def _applying(world: World, language: str, project: str) -> Iterator[BuildFile]:
    """The build files of a project, and those above it that speak for all below them."""
    for folder in upward(project):
        for build in _builds(world, language, folder):
            if folder == project or build.applies_below:
                yield build


def _builds(world: World, language: str, folder: str) -> list[BuildFile]:
    found = (form_of(d.value, BuildFile) for d in world.declared(_FOLDERS + folder, language))
    return [build for build in found if build]
