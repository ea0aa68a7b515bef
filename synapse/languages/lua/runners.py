"""How Lua's tests are run."""

from collections.abc import Iterator, Sequence

from synapse.languages.testing import Runner, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol


class Busted(Runner):
    """It is given whole files, in the folder that has its settings, or else `spec/`."""

    def runs(self, test: Symbol) -> bool:
        return test.signature.startswith(("it(", "test(", "spec("))

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        homes: dict[str, dict[str, tuple[()]]] = {}
        for test in tests:
            home = self.nearest(test.file, ".busted")
            if home is None:
                home = f"/{test.file}".rpartition("/spec/")[0].removeprefix("/")
            homes.setdefault(home, {})[path_argument(test.file, home)] = ()
        for home, files in sorted(homes.items()):
            for batch in batches(files):
                yield command(home, "busted", *batch)


RUNNERS = {"busted": Busted}
