"""The shape of a project: its communities, its flows, and paths through it."""

from collections import defaultdict
from itertools import islice
from typing import TYPE_CHECKING, get_args

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.model.errors import InvalidInputError
from synapse.model.ids import FUNCTION_KINDS
from synapse.model.records import INFERRED, Symbol
from synapse.model.structure import (
    Chain,
    Communities,
    Community,
    Flow,
    FlowKind,
    Flows,
    FlowStep,
    Link,
)
from synapse.queries import walk
from synapse.queries.lookup import Found
from synapse.queries.partition import Partition
from synapse.queries.walk import Visit
from synapse.store.catalog import network
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from networkx import MultiDiGraph

_HUBS = 3
_FLOW_KINDS = get_args(FlowKind)


def communities(snapshot: Snapshot, groups: Partition) -> Communities:
    """Each group with its members and its most used symbols, the largest first."""
    catalog = snapshot.catalog
    symbols = dict(catalog.symbols())
    used = network.in_degrees(catalog, symbols, walk.USES)
    members: dict[int, list[Symbol]] = defaultdict(list)
    for number in sorted(symbols, key=lambda n: (-used.get(n, 0), symbols[n].id)):
        symbol = symbols[number]
        members[groups.of(symbol.file, symbol.qualified_name)].append(symbol)
    found = [
        Community(
            group,
            groups.labels[group],
            len(inside),
            tuple(inside[:_HUBS]),
            tuple(sorted({symbol.file for symbol in inside})),
            tuple(sorted(symbol.id for symbol in inside)),
        )
        for group, inside in members.items()
    ]
    return Communities(tuple(sorted(found, key=lambda each: (-each.size, each.id))))


def flows(
    snapshot: Snapshot, through: Found | None, kind: str | None, depth: int, limit: int, steps: int
) -> Flows:
    """What entry points and tests reach: all of them, or those that lead `through` a symbol."""
    if min(depth, limit, steps) < 1:
        raise InvalidInputError("the depth, the limit and the steps must be at least 1")
    if kind is not None and kind not in _FLOW_KINDS:
        raise InvalidInputError(f"{kind!r} is no kind of flow; they are {', '.join(_FLOW_KINDS)}")
    numbers = walk.tagged(snapshot, "entry") | walk.tagged(snapshot, "test")
    if through:
        numbers &= walk.dependants(snapshot, walk.starts_of(snapshot, through))
    entries = [Found(*item) for item in snapshot.catalog.numbered(numbers).items()]
    entries = [entry for entry in entries if kind in (None, _flow_kind(entry.symbol))]
    entries.sort(
        key=lambda e: (
            _FLOW_KINDS.index(_flow_kind(e.symbol)),
            (e.symbol.file, e.symbol.start_line, e.symbol.id),
        )
    )
    found = tuple(_flow(snapshot, entry, min(depth, 10**6), steps) for entry in entries[:limit])
    return Flows(found, len(entries), len(found) < len(entries))


def path(snapshot: Snapshot, start: Found, end: Found) -> Chain:
    """A shortest path. Uses are preferred to looser edges, and the way asked for to its reverse."""
    for kinds in walk.USES, (*walk.DEPENDENCIES, EdgeKind.IMPORTS):
        for first, last in (start, end), (end, start):
            if links := _path(snapshot, first, last, list(kinds)):
                return Chain(links, reversed=first is not start)
    return Chain((), reversed=False)


def to_networkx(snapshot: Snapshot) -> "MultiDiGraph[str]":
    """Every symbol and edge. Nodes are keyed by id, and edges by their kind."""
    from networkx import MultiDiGraph

    graph: MultiDiGraph[str] = MultiDiGraph()
    for symbol in sorted((symbol for _, symbol in snapshot.catalog.symbols()), key=lambda s: s.id):
        fields = asdict(symbol) | {"tags": " ".join(symbol.tags)}  # file formats hold no tuples
        graph.add_node(fields.pop("id"), **fields)
    for edge in sorted(snapshot.catalog.edges()):
        graph.add_edge(
            edge.source, edge.target, edge.kind, kind=edge.kind, confidence=edge.confidence
        )
    return graph


def _flow_kind(entry: Symbol) -> FlowKind:
    if "test" in entry.tags:
        return "test"
    if entry.kind == "route":
        return "route"
    return "main" if entry.kind == "module" or entry.name.lower() == "main" else "command"


def _flow(snapshot: Snapshot, entry: Found, depth: int, most: int) -> Flow:
    levels = islice(walk.levels(snapshot, [entry.number], walk.CONTROL, inward=False), depth)
    visits = [visit for level in levels for visit in level]
    kept = _worth_a_step(visits, most)
    symbols = snapshot.catalog.numbered(visit.number for visit in kept)
    lines = walk.use_lines(snapshot.catalog, kept)
    children: dict[int, list[tuple[int, FlowStep]]] = defaultdict(list)
    for visit in sorted(kept, key=lambda v: (lines.get(v.number, 0), v.node.id), reverse=True):
        assert visit.previous and visit.edge
        step = FlowStep(
            **asdict(symbols[visit.number]),
            depth=visit.depth,
            parent=visit.previous.node.id,
            edge=EdgeKind(visit.edge.kind).name,
            inferred=visit.edge.confidence == INFERRED,
        )
        children[visit.previous.number].append((visit.number, step))
    steps, pending = [], children[entry.number]
    while pending:
        number, step = pending.pop()
        steps.append(step)
        pending += children[number]
    return Flow(entry.symbol, _flow_kind(entry.symbol), len(visits), tuple(steps))


def _worth_a_step(visits: list[Visit], most: int) -> list[Visit]:
    """The nearest functions with what leads to them. Types and variables fill what room is left."""
    kept: dict[int, Visit] = {}
    for visit in sorted(visits, key=lambda each: each.node.kind not in FUNCTION_KINDS):
        way = {}
        step: Visit | None = visit
        while step and step.depth > 0 and step.number not in kept:
            way[step.number], step = step, step.previous
        if len(kept) + len(way) <= most:
            kept |= way
    return list(kept.values())


def _path(snapshot: Snapshot, start: Found, end: Found, kinds: list[int]) -> tuple[Link, ...]:
    """It is sought backwards from the end, where `walk` follows base methods and constructions."""
    if start.number == end.number:
        return (Link(**asdict(start.symbol), edge=None, line=start.symbol.start_line),)
    ends = set(walk.starts_of(snapshot, end))
    goals = set(walk.starts_of(snapshot, start))
    # A module stands for all that it defines, which may include the other symbol.
    if len(goals) < len(ends):
        ends -= goals
    else:
        goals -= ends
    levels = walk.levels(snapshot, ends, kinds, inward=True)
    visit = next((v for level in levels for v in level if v.number in goals), None)
    way: list[Visit] = []
    while visit:
        way.append(visit)
        visit = visit.previous
    symbols = snapshot.catalog.numbered(n for v in way for n in (v.number, v.stand_in))
    lines = walk.use_lines(snapshot.catalog, way)
    links = []
    for visit in way:
        symbol = symbols[visit.number]
        edge = EdgeKind(visit.edge.kind).name if visit.edge else None
        line = lines.get(visit.number, symbol.start_line)
        inferred = bool(visit.edge and visit.edge.confidence == INFERRED)
        links.append(Link(**asdict(symbol), edge=edge, line=line, inferred=inferred))
        if between := symbols.get(visit.stand_in):
            links.append(Link(**asdict(between), edge="DISPATCH", line=between.start_line))
    return tuple(links)
