"""The tests that reach a change. To miss one is worse than to run one too many, so what the edges
do not tell is guessed from names and conventions."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.languages import family
from synapse.model.changes import SelectedTest
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot

_UNNAMED_IN_CALLS = re.compile(r"\.__\w+__\Z|\A<.* as .*>\.")  # operators, and Rust's traits
_FIXTURE = re.compile(r"^\s*@[\w.]*fixture\b", re.MULTILINE)


def tests_reaching(snapshot: Snapshot, changed: Iterable[int]) -> list[SelectedTest]:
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
    def __init__(self, snapshot: Snapshot, tests: set[int]) -> None:
        self.catalog, self.tests = snapshot.catalog, tests
        self.families = {
            p: family(name) for p, name in selection.languages_of(self.catalog).items()
        }
        self.test_files = {node.file for node in network.nodes(self.catalog, tests).values()}
        self.files: dict[str, dict[int, Symbol]] = {}
        self.modules: dict[int, str] = {}  # those whose top-level code was reached

    def in_edited_modules(self, changed: set[int]) -> set[int]:
        """An import or other top-level code may matter to all of its file; and if the file only
        passes names on, to all that imports it."""
        found: set[int] = set()
        for number, symbol in self.catalog.numbered(changed).items():
            if symbol.kind == "module":
                found.update(inside := self.in_file(symbol.file))
                if len(inside) == 1:
                    importers = network.sources(self.catalog, [number], [EdgeKind.IMPORTS])
                    for node in network.nodes(self.catalog, importers).values():
                        found.update(self.in_file(node.file))
        return found

    def users(self, frontier: set[int], found: set[int]) -> set[int]:
        """What may use the `frontier` with no edge to show it."""
        symbols = self.catalog.numbered(frontier)
        self.modules |= {n: s.file for n, s in symbols.items() if s.kind == "module"}
        plain = {n: s for n, s in symbols.items() if n not in self.tests}
        spelled = {(s.name, self.families[s.file]) for s in plain.values()}
        unbound = selection.unbound_callers(self.catalog, {name for name, _ in spelled})
        return {
            *(caller for name, each, caller in unbound if (name, family(each)) in spelled),
            *self.owners(plain),
            *self.members_that_test(plain),
            *(user for symbol in plain.values() for user in self.fixture_users(symbol)),
            *self.top_level_users(found),
        }

    def owners(self, symbols: dict[int, Symbol]) -> Iterator[int]:
        """What is never called by name runs when its owner is used: an operator, a property, a
        hook of a framework, a method that is looked up at run time, a decorated inner function."""
        called = network.in_degrees(self.catalog, symbols, [EdgeKind.CALLS])
        implicit = [
            number
            for number, symbol in symbols.items()
            if number not in called or _UNNAMED_IN_CALLS.search(symbol.qualified_name)
        ]
        return (edge.target for edge in self.catalog.edges_out_of(implicit, [EdgeKind.MEMBER_OF]))

    def members_that_test(self, symbols: dict[int, Symbol]) -> set[int]:
        return network.sources(self.catalog, symbols, [EdgeKind.MEMBER_OF]) & self.tests

    def fixture_users(self, symbol: Symbol) -> Iterator[int]:
        """pytest passes a fixture to the functions that have a parameter of its name."""
        folder, name = posixpath.split(symbol.file)
        shared = name == "conftest.py"
        if symbol.kind not in FUNCTION_KINDS or not (shared or symbol.file in self.test_files):
            return
        if self.families[symbol.file] != "python":
            return
        lines = self.catalog.source(symbol.file).decode().split("\n")
        head = "\n".join(lines[symbol.start_line - 1 : symbol.end_line]).partition("def ")[0]
        is_hook = re.match(r"pytest_|(setup|teardown)_?(module|function)", symbol.name.lower())
        if not (is_hook or _FIXTURE.search(head)):
            return
        alias = re.search(r"""\bname\s*=\s*["'](\w+)""", head)
        parameter = re.compile(rf"[(,]\s*{re.escape(alias[1] if alias else symbol.name)}\s*[,:)]")
        below = posixpath.join(folder, "")
        for path in self.families if shared else [symbol.file]:
            if path.startswith(below) and (path in self.test_files or path.endswith("conftest.py")):
                for number, user in self.in_file(path).items():
                    always = (is_hook or "autouse" in head) and number in self.tests
                    if always or parameter.search(user.signature):
                        yield number

    def top_level_users(self, found: set[int]) -> Iterator[int]:
        """A call outside any function belongs to the module. It matters to the variable, class or
        decorated function on its line; where there is none, to the whole file."""
        edges = self.catalog.edges_out_of(self.modules, walk.CONTROL)
        edges = [edge for edge in edges if edge.target in found]
        lines = network.site_lines(self.catalog, {edge.file for edge in edges})
        for edge in edges:
            symbols = self.in_file(self.modules[edge.source])
            for line in {lines[edge.file][site] for site in unpack_numbers(edge.sites)}:
                around = [n for n, s in symbols.items() if s.start_line <= line <= s.end_line]
                is_script = "entry" in symbols[edge.source].tags  # its call is under a main guard
                yield from around[1:] or (() if is_script else symbols)

    def in_file(self, path: str) -> dict[int, Symbol]:
        if path not in self.files:
            self.files[path] = self.catalog.in_file(path)
        return self.files[path]
