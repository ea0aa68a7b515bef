"""The tests that reach a change.

To miss a test is worse than to run one too many. So where the edges end, the search goes on by
guesses from names and conventions, and a test that is found only so is marked as not certain.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.languages import platform
from synapse.languages.conventions import Conventions, conventions
from synapse.model.changes import SelectedTest
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.project import ProjectView
from synapse.queries.requests import possible_requesters
from synapse.queries.tests import Tests
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot

_RUNNING = EdgeKind.CALLS, EdgeKind.ROUTES_TO, EdgeKind.REQUESTS


class Selector:
    """Searches from code to tests. `total` counts all tests, examples in documentation included."""

    def __init__(self, tests: Tests) -> None:
        self.snapshot, self.project = tests.snapshot, tests.project
        self.tests = tests.all()
        examples = {
            s: names for runner in tests.runners() for s, names in runner.examples().items()
        }
        self.examples = dict(zip(self.project.numbers(examples), examples.values(), strict=True))
        self.total = len(self.tests) + len(self.examples)

    def reaching(self, changed: set[int]) -> list[SelectedTest]:
        """The tests that use one of the numbered symbols, at any depth, in source order."""
        if not self.total:
            return []
        certain = walk.dependants(self.snapshot, changed, inferred=False)
        found: set[int] = set().union(*self._search(changed, ()))
        symbols = self.snapshot.catalog.numbered(found & self.tests | self._examples_of(found))
        rows = (SelectedTest(**asdict(s), certain=n in certain) for n, s in symbols.items())
        return sorted(rows, key=lambda test: (test.file, test.start_line, test.id))

    def untested(self, edited: Iterable[Symbol]) -> Iterator[Symbol]:
        """The functions outside test files from which not even a guess leads to a test."""
        tested, barren = self.tests | self.examples.keys(), set[int]()
        beside_tests = {s.file for s in self.snapshot.catalog.numbered(self.tests).values()}
        for symbol in edited:
            (number,) = self.project.numbers([symbol])
            if symbol.kind not in FUNCTION_KINDS or number in self.tests:
                continue
            seen: set[int] = set()
            for wave in self._search({number}, barren) if self.total else ():
                seen |= wave
                if not tested.isdisjoint(wave) or self._examples_of(wave):
                    tested.add(number)
                    break
            else:
                barren |= seen
                if not (symbol.file in beside_tests and "test" in symbol.file.lower()):
                    yield symbol

    def _search(self, changed: set[int], known: Collection[int]) -> Iterator[set[int]]:
        """All that may use `changed`, in waves, so that a search for any one test can end early."""
        guesser, found = _Guesser(self.project, self.snapshot, self.tests), set(known)
        starts = changed | guesser.in_edited_modules(changed)
        while starts := starts - found:
            reached = set(starts)
            yield starts
            for wave in walk.waves(self.snapshot, starts, found):
                reached |= wave
                yield wave
            found |= reached
            starts = guesser.users(reached, found - set(known))

    def _examples_of(self, found: set[int]) -> set[int]:
        """The examples of these symbols, and those that name one with what it is a member of."""
        if not self.examples:
            return set()
        symbols = self.snapshot.catalog.numbered(found).values()
        spellings = {frozenset(re.findall(r"\w+", symbol.qualified_name)) for symbol in symbols}
        return {
            number
            for number, names in self.examples.items()
            if number in found or any(spelling.issubset(names) for spelling in spellings)
        }


class _Guesser:
    """Finds what may use a symbol although no edge says so."""

    def __init__(self, project: ProjectView, snapshot: Snapshot, tests: set[int]) -> None:
        self.catalog, self.project, self.tests = snapshot.catalog, project, tests
        self.reached_modules: dict[int, Symbol] = {}

    def in_edited_modules(self, changed: set[int]) -> set[int]:
        """An import or other top-level code may matter to all of its file. If the file defines
        nothing and only passes names on, it matters to the files that import it."""
        found: set[int] = set()
        for number, symbol in self.catalog.numbered(changed).items():
            if symbol.kind != "module":
                continue
            inside = self.project.numbered_in(symbol.file)
            found.update(inside)
            if len(inside) == 1:
                importers = network.sources(self.catalog, [number], [EdgeKind.IMPORTS])
                for node in network.nodes(self.catalog, importers).values():
                    found.update(self.project.numbered_in(node.file))
        return found

    def users(self, frontier: set[int], found: set[int]) -> set[int]:
        """The guesses for the newly reached `frontier`. `found` is all that was reached so far."""
        symbols = self.catalog.numbered(frontier)
        self.reached_modules |= {n: s for n, s in symbols.items() if s.kind == "module"}
        code = {number: symbol for number, symbol in symbols.items() if number not in self.tests}
        return {
            *self.unbound_callers(code),
            *self.requesters(code),
            *self.owners(code),
            *self.tests_inside(code),
            *self.framework_users(code),
            *self.top_level_users(found),
        }

    def unbound_callers(self, symbols: dict[int, Symbol]) -> Iterator[int]:
        """The functions with a call that could not be bound and has one of these names."""
        spelled = {(s.name, platform(self.project.languages[s.file])) for s in symbols.values()}
        names = {name for name, _ in spelled}
        for name, language, caller in selection.unbound_callers(self.catalog, names):
            if (name, platform(language)) in spelled:
                yield caller

    def requesters(self, symbols: dict[int, Symbol]) -> list[int]:
        """What makes a request that has no edge, and may be for one of these routes."""
        routes = {symbol.id for symbol in symbols.values() if symbol.kind == "route"}
        ids = possible_requesters(self.catalog, self.project, routes) if routes else set()
        return [number for each, number in self.catalog.numbers(ids).items() if each in ids]

    def owners(self, symbols: dict[int, Symbol]) -> Iterator[int]:
        """What is never called by name runs when its owner is used: an operator, a property, a
        hook of a framework, a method that is looked up at run time, a decorated inner function."""
        called = network.in_degrees(self.catalog, symbols, _RUNNING)
        implicit = [
            number
            for number, symbol in symbols.items()
            if number not in called or self.conventions_of(symbol).runs_unnamed(symbol)
        ]
        return (edge.target for edge in self.catalog.edges_out_of(implicit, [EdgeKind.MEMBER_OF]))

    def tests_inside(self, symbols: dict[int, Symbol]) -> set[int]:
        """A test depends on the class or suite that holds it."""
        return network.sources(self.catalog, symbols, [EdgeKind.MEMBER_OF]) & self.tests

    def framework_users(self, symbols: dict[int, Symbol]) -> Iterator[int]:
        for symbol in symbols.values():
            users = self.conventions_of(symbol).implicit_users(self.project, symbol)
            yield from self.project.numbers(users)

    def top_level_users(self, found: set[int]) -> Iterator[int]:
        """A call outside any function belongs to the module. It matters to the variable, class or
        decorated function on its line; where there is none, to the whole file."""
        edges = self.catalog.edges_out_of(self.reached_modules, walk.CONTROL)
        edges = [edge for edge in edges if edge.target in found]
        lines = network.site_lines(self.catalog, {edge.file for edge in edges})
        for edge in edges:
            module = self.reached_modules[edge.source]
            symbols = self.project.numbered_in(module.file)
            for line in {lines[edge.file][site] for site in unpack_numbers(edge.sites)}:
                on_line = [
                    number
                    for number, symbol in symbols.items()
                    if number != edge.source and symbol.start_line <= line <= symbol.end_line
                ]
                if on_line:
                    yield from on_line
                elif "entry" not in module.tags:  # a script's call runs only when it is the main
                    yield from symbols

    def conventions_of(self, symbol: Symbol) -> Conventions:
        return conventions(self.project.languages[symbol.file])
