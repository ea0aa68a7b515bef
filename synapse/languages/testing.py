"""The seam between a language and its test runners: which tests are real, and how to run them.

An extractor tags a test by its own file alone. Whether a runner would collect it, and from which
folder, depends on configuration, so that is asked here, while a query runs. A language that has
runners lists them as `RUNNERS` in its `runners.py`.
"""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import cast

from synapse.languages.conventions import IndexedProject
from synapse.languages.paths import folders_above
from synapse.model.changes import Command
from synapse.model.records import Symbol

Words = tuple[str, ...]

_LONGEST_SELECTION = 6000  # characters; all of a line must stay under the 8,191 of Windows' shell


class Runner:
    """One runner, for the length of one query."""

    def __init__(self, project: IndexedProject) -> None:
        self.project = project

    def untagged_tests(self) -> Iterable[Symbol]:
        """The tests that only the project's configuration makes such."""
        return ()

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        """Those among `tests` that only look like one."""
        return ()

    def examples(self) -> Mapping[Symbol, Collection[str]]:
        """The symbols whose documentation is run as a test, each with the names that it uses."""
        return {}

    def runs(self, test: Symbol) -> bool:
        """Whether the project runs this test with this runner."""
        return True

    def commands(self, tests: Sequence[Symbol]) -> Iterable[Command]:
        """What runs tests that it `runs`, perhaps with a few others."""
        raise NotImplementedError

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        """What `--format` prints at the project's root, for a runner that has that."""
        return ()

    @staticmethod
    def lines(arguments: Words, way_to_root: str) -> list[Words]:
        """`arguments` for another folder, with a line for each time that the runner must start."""
        return [tuple(w if w.startswith("-") else _from(way_to_root, w) for w in arguments)]

    def nearest(self, path: str, *names: str) -> str | None:
        """The nearest folder above a file that holds one of these files."""
        for folder in folders_above(path):
            if any(self.project.exists(posixpath.join(folder, name)) for name in names):
                return folder
        return None


@cache
def runners(package: str) -> Mapping[str, type[Runner]]:
    """The runners of the languages of a package, by name."""
    module = f"synapse.languages.{package}.runners"
    return cast(dict[str, type[Runner]], import_module(module).RUNNERS) if find_spec(module) else {}


def command(folder: str, *argv: str) -> Command:
    """A command in a folder of the project, whose root is the empty string."""
    return Command(folder or ".", argv)


def batches(items: Mapping[str, Collection[str]]) -> Iterator[dict[str, list[str]]]:
    """Files, packages or classes with the names to run in each, in parts that fit a command line.

    One with more names than fit comes alone and with none: all of it is to run.
    """
    batch: dict[str, list[str]] = {}
    room = _LONGEST_SELECTION
    for item, names in sorted(items.items()):
        size = len(item) + 1 + sum(len(name) + 4 for name in names)
        if size > _LONGEST_SELECTION:
            yield {item: []}
            continue
        if size > room:
            yield batch
            batch, room = {}, _LONGEST_SELECTION
        batch[item] = sorted(names)
        room -= size
    if batch:
        yield batch


def names_in(batch: Mapping[str, Collection[str]]) -> list[str]:
    """The names of all the items of a batch, each once."""
    return sorted({name for names in batch.values() for name in names})


def path_argument(path: str, folder: str = "") -> str:
    """A path from a folder above it, that no runner takes for an option or a file of arguments."""
    relative = path.removeprefix(f"{folder}/") if folder else path
    return f"./{relative}" if relative.startswith(("-", "@")) else relative


def lines_by(option: str, default: str, arguments: Words, way_to_root: str) -> list[Words]:
    """`Runner.lines` for a runner that each start gives its place with an `option`."""
    lines = _split_before(arguments, option)
    if not way_to_root:
        return lines
    placed = (line if line[0] == option else (option, default, *line) for line in lines)
    return [(option, posixpath.join(way_to_root, line[1]), *line[2:]) for line in placed]


def _split_before(arguments: Words, option: str) -> list[Words]:
    """Arguments in parts, of which each but perhaps the first starts with `option`."""
    starts = [0, *(at for at, word in enumerate(arguments) if word == option and at)]
    return [arguments[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _from(way_to_root: str, path: str) -> str:
    return posixpath.join(way_to_root, path) if way_to_root else path
