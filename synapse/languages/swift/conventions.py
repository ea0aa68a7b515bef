"""What queries need to know of Swift."""

from collections.abc import Iterable

from synapse.languages.conventions import IndexedProject, tests_in
from synapse.languages.declarative.conventions import QueryConventions
from synapse.model.records import Symbol

_AROUND_TESTS = ("setUp", "setUpWithError", "tearDown", "tearDownWithError", "init", "deinit")


class SwiftConventions(QueryConventions):
    """Operators and `deinit` run unnamed."""

    constructor_names = ("init",)

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.name in ("deinit", "callAsFunction") or not symbol.name.isidentifier()

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        """What sets a suite up runs for each of its tests, and for those of its subclasses."""
        if symbol.name not in _AROUND_TESTS:
            return
        for suite in project.types_having([symbol]).get(symbol.id, ()):
            yield from tests_in(project, suite.file, f"{suite.qualified_name}.")


CONVENTIONS = {"swift": SwiftConventions("swift")}
