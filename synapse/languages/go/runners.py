"""How Go's tests are run."""

import posixpath
from collections.abc import Sequence

from synapse.languages.conventions import IndexedProject, Runner
from synapse.model.records import Symbol


def go_test(project: IndexedProject, tests: Sequence[Symbol]) -> tuple[str, ...]:
    """The packages, and one pattern for the names of all the tests."""
    packages = sorted({f"./{posixpath.dirname(test.file)}".rstrip("/") for test in tests})
    names = "|".join(sorted({test.name for test in tests}))
    return *packages, "-run", f"^({names})$"


RUNNERS: dict[str, Runner] = {"go": go_test}
