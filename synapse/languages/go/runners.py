"""How Go's tests are run: in their own module, and with the tags that their files ask for."""

import platform
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from synapse.languages.conventions import IndexedProject
from synapse.languages.go.builds import tags_to_build
from synapse.languages.testing import Runner, Words, batches, command, lines_by, names_in
from synapse.model.changes import Command
from synapse.model.records import Symbol

_NEVER_BUILT = re.compile(r"(?:^|/)(?:testdata/|[_.])")
_PACKAGE_CLAUSE = re.compile(r"^package\s", re.MULTILINE)
_CPUS = {"x86_64": "amd64", "aarch64": "arm64"}


class GoTest(Runner):
    """A test for another platform cannot run here, and gets no command."""

    def __init__(self, project: IndexedProject) -> None:
        super().__init__(project)
        self._tags = cache(self._find_tags)

    def helpers(self, tests: Sequence[Symbol]) -> Iterable[Symbol]:
        """`go test` runs no benchmark unless it is asked to."""
        return (t for t in tests if t.name.startswith("Benchmark") or _NEVER_BUILT.search(t.file))

    def runs(self, test: Symbol) -> bool:
        return self._tags(test.file) is not None

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        for (module, tags), packages in self._groups(tests).items():
            for batch in batches(packages):
                yield command(module, "go", "test", *_selection(tags, batch))

    def arguments(self, tests: Sequence[Symbol]) -> Words:
        groups = self._groups(list(filter(self.runs, tests)))
        words: list[str] = []
        for (module, tags), packages in groups.items():
            if module or len(groups) > 1:
                words += "-C", f"./{module}".rstrip("/")
            fitting = list(batches(packages))
            whole = {package: list[str]() for package in sorted(packages)}
            words += _selection(tags, fitting[0] if len(fitting) == 1 else whole)
        return tuple(words)

    @staticmethod
    def lines(arguments: Words, way_to_root: str) -> list[Words]:
        return lines_by("-C", ".", arguments, way_to_root)

    def _groups(self, tests: Sequence[Symbol]) -> dict[tuple[str, Words], dict[str, set[str]]]:
        """The names to run in each package, by module and tags."""
        groups: dict[tuple[str, Words], dict[str, set[str]]] = {}
        for test in tests:
            module = self.nearest(test.file, "go.mod") or ""
            folder = posixpath.dirname(test.file).removeprefix(module).strip("/")
            packages = groups.setdefault((module, self._tags(test.file) or ()), {})
            packages.setdefault(f"./{folder}".rstrip("/"), set()).add(test.name)
        return dict(sorted(groups.items()))

    def _find_tags(self, path: str) -> Words | None:
        preamble = _PACKAGE_CLAUSE.split(self.project.source(path), 1)[0]
        cpu = platform.machine().lower()
        return tags_to_build(path, preamble, platform.system().lower(), _CPUS.get(cpu, cpu))


def _selection(tags: Words, batch: dict[str, list[str]]) -> Words:
    words = ["-tags", ",".join(tags), *batch] if tags else [*batch]
    if names := names_in(batch):
        words += "-run", f"^({'|'.join(names)})$"
    return tuple(words)


RUNNERS = {"go": GoTest}
