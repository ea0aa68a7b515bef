"""Tests, as the arguments that make each runner run them."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from synapse.facts.file import EdgeKind
from synapse.languages import family
from synapse.model.records import Symbol
from synapse.queries.dispatch import closure, dispatch
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot


def arguments(snapshot: Snapshot, tests: Sequence[Symbol]) -> dict[str, tuple[str, ...]]:
    """A runner with nothing to run is left out: with no arguments it would run everything."""
    languages = selection.languages_of(snapshot.catalog)
    by_family: dict[str, list[Symbol]] = defaultdict(list)
    for test in tests:
        by_family[family(languages[test.file])].append(test)
    found: dict[str, tuple[str, ...]] = {}
    if python := tuple(sorted(set(_pytest(snapshot, by_family["python"])))):
        found["pytest"] = python
    if go := by_family["go"]:
        packages = sorted({f"./{posixpath.dirname(test.file)}".rstrip("/") for test in go})
        found["go"] = *packages, "-run", f"^({'|'.join(sorted({test.name for test in go}))})$"
    if rust := by_family["rust"]:
        names = sorted({test.qualified_name.replace(".", "::") for test in rust})
        found["cargo"] = "--workspace", "--", *names
    if scripts := sorted({_no_option(test.file) for test in by_family["typescript"]}):
        found["vitest"] = tuple(scripts)
        found["jest"] = "--runTestsByPath", *scripts
    return found


def _pytest(snapshot: Snapshot, tests: list[Symbol]) -> Iterator[str]:
    """A method runs in its class and in those that inherit it. A mixin is not collected itself."""
    catalog, heirs = snapshot.catalog, dispatch(snapshot).heirs
    numbers = catalog.numbers(test.id for test in tests)
    edges = catalog.edges_out_of((numbers[test.id] for test in tests), [EdgeKind.MEMBER_OF])
    classes = {edge.source: closure([edge.target], heirs) for edge in edges}
    nodes = network.nodes(catalog, set().union(*classes.values()))
    cases = {number for number, node in nodes.items() if _is_collected(snapshot, number, node)}
    for test in tests:
        if numbers[test.id] not in classes:
            yield f"{_no_option(test.file)}::{test.name}"
        for number in classes.get(numbers[test.id], set()) & cases:
            owner = nodes[number]
            yield "::".join([_no_option(owner.file), *owner.qualified_name.split("."), test.name])


def _is_collected(snapshot: Snapshot, number: int, node: network.Node) -> bool:
    """pytest takes the classes that are named `Test…`, and those that derive from a `TestCase`."""
    if node.qualified_name.rpartition(".")[2].startswith("Test"):
        return True
    catalog, line, frontier = snapshot.catalog, {number}, {number}
    while frontier:
        frontier = {e.target for e in catalog.edges_out_of(frontier, [EdgeKind.EXTENDS])} - line
        line |= frontier
    return any("TestCase" in s.signature.partition("(")[2] for s in catalog.numbered(line).values())


def _no_option(path: str) -> str:
    return f"./{path}" if path[0] in "-@" else path
