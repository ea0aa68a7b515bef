"""Which symbols are tests, as the project's runners see it."""

from collections.abc import Iterable, Iterator

from synapse.languages import family
from synapse.languages.testing import Runner, runners
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.project import ProjectView
from synapse.store.snapshot import Snapshot


class Tests:
    """The runners of a project, for the length of one query."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.project = snapshot, ProjectView(snapshot)
        self._runners: dict[str, dict[str, Runner]] = {}

    def all(self) -> set[int]:
        """The numbers of all tests, those that only configuration makes such included."""
        untagged = (test for runner in self.runners() for test in runner.untagged_tests())
        return self.among({*walk.tagged(self.snapshot, "test"), *self.project.numbers(untagged)})

    def among(self, candidates: set[int]) -> set[int]:
        """Symbols that look like tests, without the helpers."""
        symbols = self.snapshot.catalog.numbered(candidates)
        helpers = {
            helper.id
            for _, runner, own in self.by_runner(symbols.values())
            for helper in runner.helpers(own)
        }
        return {number for number, symbol in symbols.items() if symbol.id not in helpers}

    def runners(self) -> Iterator[Runner]:
        """Those of all the languages that the project has."""
        for package in sorted(set(map(family, set(self.project.languages.values())))):
            yield from self._of(package).values()

    def by_runner(self, tests: Iterable[Symbol]) -> Iterator[tuple[str, Runner, list[Symbol]]]:
        """Each runner by its name, with the tests that are in its language."""
        packages: dict[str, list[Symbol]] = {}
        for test in tests:
            packages.setdefault(family(self.project.languages[test.file]), []).append(test)
        for package, own in sorted(packages.items()):
            for name, runner in self._of(package).items():
                yield name, runner, own

    def _of(self, package: str) -> dict[str, Runner]:
        if package not in self._runners:
            self._runners[package] = {n: kind(self.project) for n, kind in runners(package).items()}
        return self._runners[package]
