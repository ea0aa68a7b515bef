"""What queries need to know of Swift."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from synapse.languages.conventions import Conventions, IndexedProject
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader

_AROUND_TESTS = ("setUp", "setUpWithError", "tearDown", "tearDownWithError", "init", "deinit")


class SwiftConventions(Conventions):
    """Operators and `deinit` run unnamed."""

    constructor_names = ("init",)

    def signature_reader(self) -> "SignatureReader":
        from synapse.languages.declarative.signatures import QuerySignatures

        return QuerySignatures("swift")

    def runs_unnamed(self, symbol: Symbol) -> bool:
        return symbol.name in ("deinit", "callAsFunction") or not symbol.name.isidentifier()

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        """What sets a suite up runs for each of its tests, and for those of its subclasses."""
        if symbol.name not in _AROUND_TESTS:
            return
        for suite in project.types_having([symbol]).get(symbol.id, ()):
            for each in project.symbols_in(suite.file):
                if "test" in each.tags and each.qualified_name.startswith(
                    suite.qualified_name + "."
                ):
                    yield each


CONVENTIONS = {"swift": SwiftConventions()}
