"""How the tests of shell scripts are run."""

from collections.abc import Iterator, Sequence

from synapse.languages.testing import Runner, batches, command, path_argument
from synapse.model.changes import Command
from synapse.model.records import Symbol


class Bats(Runner):
    """It is given whole files."""

    def runs(self, test: Symbol) -> bool:
        return test.file.endswith(".bats")

    def commands(self, tests: Sequence[Symbol]) -> Iterator[Command]:
        for batch in batches({path_argument(test.file): () for test in tests}):
            yield command("", "bats", *batch)


RUNNERS = {"bats": Bats}
