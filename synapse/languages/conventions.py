"""The seam between a language and the queries: what its habits add to the edges.

The edges do not say that `Cart()` runs `__init__`, or that a test is handed a fixture. A language
says such things in its own `conventions.py`, and how its tests are run in its `runners.py`. Neither
may import a grammar or a walker: a query has to answer in milliseconds.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Literal, Protocol, cast

from synapse.languages import ENTRIES
from synapse.model.records import Symbol

if TYPE_CHECKING:
    from synapse.languages.signatures import SignatureReader


class IndexedProject(Protocol):
    """The index, as a language may ask about it while a query runs."""

    @property
    def paths(self) -> Collection[str]:
        """The files that are indexed."""

    @property
    def test_files(self) -> Collection[str]:
        """The files that hold a test."""

    def source(self, path: str) -> str:
        """The text of a file as it was indexed."""

    def exists(self, path: str) -> bool:
        """Whether the project has a file, be it indexed or not."""

    def text(self, path: str) -> str:
        """The text of any file of the project; empty if there is none."""

    def imported_by(self, path: str) -> Collection[str]:
        """The files that a file imports."""

    def symbols_in(self, path: str) -> Collection[Symbol]:
        """The symbols of a file in source order, its module first."""

    def types_having(self, members: Sequence[Symbol]) -> Mapping[str, Sequence[Symbol]]:
        """By the id of each member of a type: that type, and those that inherit from it."""

    def ancestors(self, of_type: Symbol) -> Collection[Symbol]:
        """A type, and the types of the project that it inherits from."""


class Conventions:
    """The defaults suit a language with no such habits; each overrides what differs."""

    constructor_names: tuple[str, ...] = ()
    """The methods that run when their type is constructed. The first takes the arguments."""

    constructors_take_type_name = False
    """Whether a method that is named as its type is a constructor."""

    folder_module = ""
    """The stem of the file that stands for its folder, and whose name therefore says nothing."""

    override_parameters: Literal["same", "at-least", "at-most"] = "same"
    """What an override must take, beside the method that it overrides."""

    implements_unsaid = False
    """Whether a type implements an interface by its methods alone, and so perhaps by chance."""

    def checks_arguments(self, project: IndexedProject, path: str) -> bool:
        """Whether a call in this file fails if it has too few or too many arguments."""
        return True

    def signature_reader(self) -> "SignatureReader | None":
        """What reads parameters and arguments, in a worker. Without one, no call is judged."""
        return None

    def defaults_elsewhere(self, project: IndexedProject, function: Symbol) -> int:
        """How many of a function's last parameters get defaults from another declaration."""
        return 0

    def top_level_name(self, qualified_name: str) -> str:
        """The name of the top-level symbol to which a symbol belongs."""
        return qualified_name.partition(".")[0]

    def runs_unnamed(self, symbol: Symbol) -> bool:
        """Whether syntax can run a method without spelling its name, as with an operator."""
        return False

    def implicit_users(self, project: IndexedProject, symbol: Symbol) -> Iterable[Symbol]:
        """The symbols for which a test framework runs `symbol`, with no call in the source."""
        return ()


def tests_in(project: IndexedProject, path: str, group: str = "") -> list[Symbol]:
    """The tests of a file, or those whose qualified names start with `group`."""
    tests = (each for each in project.symbols_in(path) if "test" in each.tags)
    return [test for test in tests if test.qualified_name.startswith(group)]


@cache
def conventions(language: str) -> Conventions:
    """Those of a language, by its name in `ENTRIES`."""
    module = import_module(f"synapse.languages.{ENTRIES[language].package}.conventions")
    return cast(Conventions, module.CONVENTIONS[language])
