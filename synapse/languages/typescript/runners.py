"""How tests in TypeScript and JavaScript are run: by whole files."""

from collections.abc import Sequence

from synapse.languages.conventions import IndexedProject, Runner, path_argument
from synapse.model.records import Symbol


def vitest(project: IndexedProject, tests: Sequence[Symbol]) -> tuple[str, ...]:
    """The files of the tests."""
    return tuple(sorted({path_argument(test.file) for test in tests}))


def jest(project: IndexedProject, tests: Sequence[Symbol]) -> tuple[str, ...]:
    """The files of the tests, which Jest would take for patterns without the flag."""
    return "--runTestsByPath", *vitest(project, tests)


RUNNERS: dict[str, Runner] = {"vitest": vitest, "jest": jest}
