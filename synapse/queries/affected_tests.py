"""The tests that reach a change.

To miss a test is worse than to run one too many. So where the edges end, the search goes on by
guesses from names and conventions, and a test that is found only so is marked as not certain.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.languages import family
from synapse.languages.conventions import Conventions, conventions
from synapse.model.changes import SelectedTest
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.project import ProjectView
from synapse.queries.requests import possible_requesters
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot

_RUNNING = EdgeKind.CALLS, EdgeKind.ROUTES_TO, EdgeKind.REQUESTS


def tests_reaching(snapshot: Snapshot, changed: Iterable[int]) -> list[SelectedTest]:
    """The tests that use one of the numbered symbols, at any depth, in source order."""
    tests = walk.tagged(snapshot, "test")
    if not tests:
        return []
    changed = set(changed)
    guesser = _Guesser(snapshot, tests)
    certain = walk.dependants(snapshot, changed)
    found, frontier = set(certain), certain
    guessed = guesser.in_edited_modules(changed)
    while frontier:
        guessed |= guesser.users(frontier, found)
        frontier = walk.dependants(snapshot, guessed - found, found)
        found |= frontier
    symbols = snapshot.catalog.numbered(found & tests)
    rows = (SelectedTest(**asdict(s), certain=n in certain) for n, s in symbols.items())
    return sorted(rows, key=lambda test: (test.file, test.start_line, test.id))


class _Guesser:
    """Finds what may use a symbol although no edge says so."""

    def __init__(self, snapshot: Snapshot, tests: set[int]) -> None:
        self.catalog = snapshot.catalog
        self.project = ProjectView(snapshot)
        self.tests = tests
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
        spelled = {(s.name, family(self.project.languages[s.file])) for s in symbols.values()}
        names = {name for name, _ in spelled}
        for name, language, caller in selection.unbound_callers(self.catalog, names):
            if (name, family(language)) in spelled:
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
