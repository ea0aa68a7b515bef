"""What queries need to know of shell scripts."""

import re
from collections.abc import Iterable

from synapse.languages.conventions import Conventions, IndexedProject, tests_in
from synapse.model.records import Symbol

_AROUND_TESTS = re.compile(r"(?:oneTime)?(?:set_?up|tear_?down)(?:_\w+)?", re.IGNORECASE)


class ShellConventions(Conventions):
    """A function takes any arguments. A set-up runs for the tests of the files that load it."""

    def checks_arguments(self, project: IndexedProject, path: str) -> bool:
        return False

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        if _AROUND_TESTS.fullmatch(symbol.name):
            for path in project.test_files:
                if path == symbol.file or symbol.file in project.imported_by(path):
                    yield from tests_in(project, path)


CONVENTIONS = {"shell": ShellConventions()}
