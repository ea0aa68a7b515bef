"""How the tests of C# are run: by `dotnet test` on the project that holds them."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from synapse.languages.paths import folders_above
from synapse.languages.testing import Runner, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol

_FIXTURE_WITH_ARGUMENTS = re.compile(r"\bTestFixture(?:Source)?[(<]")


class DotnetTest(Runner):
    """A filter takes the tests whose full name holds a class and a method."""

    def runs(self, test: Symbol) -> bool:
        return self._project_file(test.file) is not None

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        owners = self.project.types_having(tests)
        projects: dict[str, dict[str, tuple[()]]] = {}
        for test in tests:
            for owner in owners.get(test.id, ()):
                if path := self._project_file(owner.file):
                    projects.setdefault(path, {})[self._condition(owner, test)] = ()
        for path, conditions in sorted(projects.items()):
            folder = posixpath.dirname(path)
            for batch in batches(conditions):
                selection = "--filter", "|".join(batch)
                yield command(folder, "dotnet", "test", path_argument(path, folder), *selection)

    def _condition(self, owner: Symbol, test: Symbol) -> str:
        """NUnit puts a fixture's arguments between the two names, as in `Sized(3).Grows`."""
        if _FIXTURE_WITH_ARGUMENTS.search(self.project.source(owner.file)):
            return f"(FullyQualifiedName~{owner.name}&FullyQualifiedName~.{test.name})"
        return f"FullyQualifiedName~{owner.name}.{test.name}"

    @cached_property
    def _project_files(self) -> dict[str, str]:
        """By their folders."""
        paths = sorted(path for path in self.project.paths if path.endswith(".csproj"))
        return {posixpath.dirname(path): path for path in paths}

    def _project_file(self, path: str) -> str | None:
        return next(filter(None, map(self._project_files.get, folders_above(path))), None)


RUNNERS = {"dotnet": DotnetTest}
