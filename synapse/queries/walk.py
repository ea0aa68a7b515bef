"""Breadth-first search over the edges, with a few batched reads for each level."""

from collections.abc import Collection, Iterable, Iterator
from typing import Final, NamedTuple

from synapse.facts.file import EdgeKind
from synapse.facts.packed import unpack_numbers
from synapse.model.records import INFERRED
from synapse.queries.dispatch import dispatch
from synapse.queries.lookup import Found
from synapse.store.catalog import network
from synapse.store.catalog.network import Node
from synapse.store.catalog.reader import Catalog, StoredEdge
from synapse.store.snapshot import Snapshot

# How surely a change at one end of an edge matters at the other.
WEIGHTS: Final[dict[int, float]] = {
    EdgeKind.CALLS: 1.0,
    EdgeKind.ROUTES_TO: 1.0,
    EdgeKind.REQUESTS: 1.0,
    EdgeKind.INVOKES_COMMAND: 1.0,
    EdgeKind.OVERRIDES: 0.9,
    EdgeKind.EXTENDS: 0.9,
    EdgeKind.IMPLEMENTS: 0.9,
    EdgeKind.REFERENCES: 0.7,
    EdgeKind.IMPORTS: 0.5,
    EdgeKind.MEMBER_OF: 0.5,
    EdgeKind.DATA_FLOWS: 0.4,
    EdgeKind.LINKS_TO: 0.3,
}
# The edges along which control passes, or may: a reference can be a callback.
CONTROL: Final = (
    EdgeKind.CALLS,
    EdgeKind.REFERENCES,
    EdgeKind.ROUTES_TO,
    EdgeKind.REQUESTS,
    EdgeKind.INVOKES_COMMAND,
)
USES: Final = (*CONTROL, EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS)
DEPENDENCIES: Final = (*USES, EdgeKind.OVERRIDES, EdgeKind.DATA_FLOWS, EdgeKind.LINKS_TO)
_WEIGHT_OF_DISPATCH = 0.8  # a call of a base method runs any one override only at times


class Visit(NamedTuple):
    """How a symbol was best reached. A start has no `edge`; one that was reached by way of a base
    method or a constructed type has that as its `stand_in`."""

    number: int
    node: Node
    depth: int = 0
    previous: "Visit | None" = None
    edge: StoredEdge | None = None
    stand_in: int = 0
    relevance: float = 1.0
    confidence: float = 1.0
    inferred: bool = False  # some edge on the way


class _Step(NamedTuple):
    start: int
    end: int
    edge: StoredEdge
    stand_in: int = 0


def starts_of(snapshot: Snapshot, found: Found) -> list[int]:
    """The symbol itself, or for a module all that its file defines."""
    if found.symbol.kind == "module":
        return list(snapshot.catalog.in_file(found.symbol.file))
    return [found.number]


def levels(
    snapshot: Snapshot, starts: Iterable[int], kinds: Collection[int], *, inward: bool
) -> Iterator[list[Visit]]:
    """The symbols at depth 1, 2 and so on: the most relevant first, then by id."""
    catalog = snapshot.catalog
    steps_from = _inward if inward else _outward
    frontier = {n: Visit(n, node) for n, node in network.nodes(catalog, starts).items()}
    seen = set(frontier)
    while steps := [step for step in steps_from(snapshot, frontier, kinds) if step.end not in seen]:
        best = _best_steps(frontier, steps)
        level = [
            _arrive(frontier[best[number].start], best[number], node)
            for number, node in network.nodes(catalog, best).items()
        ]
        level.sort(key=lambda visit: (-visit.relevance, visit.node.id))
        seen.update(best)
        frontier = {visit.number: visit for visit in level}
        yield level


def dependants(snapshot: Snapshot, starts: Collection[int], *, inferred: bool = True) -> set[int]:
    """`starts` and all that uses them at any depth."""
    return set(starts).union(*waves(snapshot, starts, inferred=inferred))


def waves(
    snapshot: Snapshot,
    starts: Collection[int],
    known: Collection[int] = (),
    *,
    inferred: bool = True,
) -> Iterator[set[int]]:
    """What `dependants` adds to `starts`, the nearest first, but not through what is `known`.

    Calls that are `inferred` count.
    """
    catalog, table = snapshot.catalog, dispatch(snapshot)
    above = 0 if inferred else INFERRED
    found, frontier = set(starts), set(starts)
    asked: set[int] = set()
    while frontier:
        stand_ins = {s for n in table.stand_ins.keys() & frontier for s in table.stand_ins[n]}
        indirect = catalog.edges_into(stand_ins - asked - found, CONTROL)
        asked |= stand_ins
        users = network.sources(catalog, frontier, USES, above)
        users.update(e.source for e in indirect if e.confidence > above and not table.is_static(e))
        frontier = {number for number in users - found if number not in known}
        found |= frontier
        yield frontier


def tagged(snapshot: Snapshot, tag: str) -> set[int]:
    """The numbers of the symbols with a tag. The set is shared, and must not be changed."""
    return snapshot.cached(("tagged", tag), lambda: network.tagged(snapshot.catalog, tag))


def use_lines(catalog: Catalog, visits: Iterable[Visit]) -> dict[int, int]:
    """The first line of the edge that reached each of `visits`, where it has one."""
    edges = {visit.number: visit.edge for visit in visits if visit.edge and visit.edge.sites}
    lines = network.site_lines(catalog, {edge.file for edge in edges.values()})
    return {
        number: min(written)
        for number, edge in edges.items()
        if (written := [n for site in unpack_numbers(edge.sites) if (n := lines[edge.file][site])])
    }


def _best_steps(frontier: dict[int, Visit], steps: list[_Step]) -> dict[int, _Step]:
    """The most relevant step to each end. Ties never go by numbers, which differ between indexes
    of the same sources."""

    def rank(step: _Step) -> tuple[float, str, int, int]:
        before = frontier[step.start]
        first_site = min(unpack_numbers(step.edge.sites), default=0)
        return -_relevance(before, step), before.node.id, step.edge.kind, first_site

    best: dict[int, _Step] = {}
    for step in steps:
        if step.end not in best or rank(step) < rank(best[step.end]):
            best[step.end] = step
    return best


def _relevance(before: Visit, step: _Step) -> float:
    weight = WEIGHTS[step.edge.kind] * step.edge.confidence
    if step.stand_in:
        weight *= _WEIGHT_OF_DISPATCH
    return before.relevance * weight


def _arrive(before: Visit, step: _Step, node: Node) -> Visit:
    return Visit(
        step.end,
        node,
        depth=before.depth + 1,
        previous=before,
        edge=step.edge,
        stand_in=step.stand_in,
        relevance=_relevance(before, step),
        confidence=before.confidence * step.edge.confidence,
        inferred=before.inferred or step.edge.confidence == INFERRED,
    )


def _inward(snapshot: Snapshot, frontier: dict[int, Visit], kinds: Collection[int]) -> list[_Step]:
    """The users of the frontier, and the callers of its stand-ins."""
    table = dispatch(snapshot)
    behind: dict[int, list[int]] = {}
    for number in table.stand_ins.keys() & frontier:
        for stand_in in table.stand_ins[number]:
            behind.setdefault(stand_in, []).append(number)
    steps = []
    for edge in snapshot.catalog.edges_into(frontier.keys() | behind.keys(), kinds):
        if edge.target in frontier:
            steps.append(_Step(edge.target, edge.source, edge))
        elif edge.kind in CONTROL and not table.is_static(edge):
            steps += [
                _Step(method, edge.source, edge, edge.target)
                for method in behind[edge.target]
                # To name a type, as an annotation does, is not to construct it.
                if edge.kind != EdgeKind.REFERENCES or method not in table.constructors
            ]
    return steps


def _outward(snapshot: Snapshot, frontier: dict[int, Visit], kinds: Collection[int]) -> list[_Step]:
    """A called method leads on to its overrides, and a constructed type to its constructor."""
    table = dispatch(snapshot)
    steps = [_Step(e.source, e.target, e) for e in snapshot.catalog.edges_out_of(frontier, kinds)]
    for number in table.runs.keys() & frontier:
        edge = frontier[number].edge
        if edge and edge.kind == EdgeKind.CALLS and not table.is_static(edge):
            for method in table.runs[number]:
                kind = EdgeKind.CALLS if method in table.constructors else EdgeKind.OVERRIDES
                steps.append(_Step(number, method, StoredEdge(kind, number, method, 0, 1.0, b"")))
    return steps
