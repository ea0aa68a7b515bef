"""How Scala's tests are run: by sbt, or else as Java's are."""

from collections.abc import Iterator, Sequence

from synapse.languages.java import runners as java
from synapse.languages.testing import batches, command
from synapse.model.changes import Command
from synapse.model.records import Symbol


class Sbt(java.BuildTool):
    """It runs whole suites, since each framework picks single tests in a way of its own."""

    def runs(self, test: Symbol) -> bool:
        return (
            self.module_of(test.file) is None and self.nearest(test.file, "build.sbt") is not None
        )

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        builds: dict[str, dict[str, tuple[()]]] = {}
        for file, suite, _ in self.classes(tests):
            builds.setdefault(self.nearest(file, "build.sbt") or "", {})[suite] = ()
        for folder, suites in sorted(builds.items()):
            for batch in batches(suites):
                yield command(folder, "sbt", f"testOnly {' '.join(batch)}")


RUNNERS = {"sbt": Sbt, **java.RUNNERS}
