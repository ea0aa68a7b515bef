"""How Rust's tests are run."""

from collections.abc import Sequence

from synapse.languages.conventions import IndexedProject, Runner
from synapse.model.records import Symbol


def cargo_test(project: IndexedProject, tests: Sequence[Symbol]) -> tuple[str, ...]:
    """A filter for each test. Cargo runs those whose path holds one of the filters."""
    names = sorted({test.qualified_name.replace(".", "::") for test in tests})
    return "--workspace", "--", *names


RUNNERS: dict[str, Runner] = {"cargo": cargo_test}
