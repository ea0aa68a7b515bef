"""How Swift's tests are run. Those of an Xcode project get no command, which needs a scheme."""

import re
from collections.abc import Iterator, Sequence

from synapse.languages.testing import Runner, batches, command
from synapse.model.changes import Command
from synapse.model.records import Symbol


class SwiftTest(Runner):
    """One filter serves XCTest and Swift Testing: both spell a test `Module.Suite/name`."""

    def runs(self, test: Symbol) -> bool:
        return self.nearest(test.file, "Package.swift") is not None

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        packages: dict[str, dict[str, Sequence[str]]] = {}
        for test in tests:
            name = "[./]".join(map(re.escape, test.qualified_name.split(".")))
            package = self.nearest(test.file, "Package.swift") or ""
            packages.setdefault(package, {})[rf"[./]{name}\b"] = ()
        for package, patterns in sorted(packages.items()):
            for batch in batches(patterns):
                yield command(package, "swift", "test", "--filter", "|".join(batch))


RUNNERS = {"swift": SwiftTest}
