"""What a change to a symbol could break."""

from collections.abc import Sequence
from itertools import islice
from typing import Final, get_args

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.model.errors import InvalidInputError
from synapse.model.questions import Direction, Impact, ImpactRow, Risk
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.calls import unbound_towards, unresolved_sites
from synapse.queries.lookup import Found
from synapse.queries.partition import Partition
from synapse.queries.walk import Visit
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot

# A risk holds from this many direct dependants, dependants in all, or other communities.
RISKS: Final[tuple[tuple[Risk, int, int, int], ...]] = (
    ("CRITICAL", 50, 200, 8),
    ("HIGH", 15, 50, 4),
    ("MEDIUM", 4, 10, 2),
)
_EDGES = [kind.name for kind in EdgeKind]


def impact(
    snapshot: Snapshot,
    communities: Partition,
    found: Found,
    depth: int,
    direction: Direction,
    budget: int,
) -> Impact:
    if depth < 1 or budget < 1:
        raise InvalidInputError("the depth and the budget must be at least 1")
    if direction not in get_args(Direction):
        raise InvalidInputError(f"the direction is {direction!r}; it must be in, out or both")
    catalog, starts = snapshot.catalog, walk.starts_of(snapshot, found)
    kinds = [*walk.DEPENDENCIES, *[EdgeKind.IMPORTS] * (found.symbol.kind == "module")]

    def search(inward: bool) -> list[list[Visit]]:
        return list(islice(walk.levels(snapshot, starts, kinds, inward=inward), min(depth, 10**6)))

    inward = search(True)  # the risk is always that to the dependants
    levels = _merged(inward * (direction != "out"), search(False) if direction != "in" else [])
    reached = [len(level) for level in levels]
    kept = [v for level, n in zip(levels, shares(reached, budget), strict=True) for v in level[:n]]

    home = {communities.of(found.symbol.file, found.symbol.qualified_name)}

    def crossed(visits: list[Visit]) -> set[int]:
        return {communities.of(v.node.file, v.node.qualified_name) for v in visits} - home

    labels = [communities.labels[c] for c in crossed([v for level in levels for v in level])]
    at_risk = [v for level in inward for v in level if _is_product(v)]
    leading = walk.dependants(snapshot, starts)
    tests = leading & walk.tagged(snapshot, "test")
    entries = leading & walk.tagged(snapshot, "entry")
    unbound = unbound_towards(catalog, found) if direction != "out" else []
    unbound += catalog.unbound_in(found.number) if direction != "in" else []
    sites = unresolved_sites(catalog, list(dict.fromkeys(unbound)))
    return Impact(
        found.symbol,
        _rows(catalog, kept),
        tuple(reached),
        len(kept) < sum(reached),
        *_risk(sum(v.depth == 1 for v in at_risk), len(at_risk), len(crossed(at_risk))),
        community_crossings=len(labels),
        communities=tuple(sorted(labels)),
        flows=_first(catalog, entries, budget),
        flow_count=len(entries),
        tests=_first(catalog, tests, budget),
        test_count=len(tests),
        unresolved=len(sites),
        unresolved_sites=sites[:budget],
    )


def shares(sizes: Sequence[int], budget: int) -> list[int]:
    """How many to keep at each depth: a fifth of the budget at the first, the rest evenly at the
    others. What a depth leaves unused goes to the others, the nearest first."""
    if not sizes:
        return []
    first = max(budget // 5, 1)
    deeper = (budget - first) // max(len(sizes) - 1, 1)
    kept = [min(size, deeper if place else first) for place, size in enumerate(sizes)]
    for place, size in enumerate(sizes):
        kept[place] += min(size - kept[place], budget - sum(kept))
    return kept


def _merged(inward: list[list[Visit]], outward: list[list[Visit]]) -> list[list[Visit]]:
    """Both searches level by level, each symbol where it is nearest."""
    if not (inward and outward):
        return inward or outward
    seen: dict[int, Visit] = {}
    visits = [visit for level in inward + outward for visit in level]
    levels: list[list[Visit]] = [[] for _ in range(max(len(inward), len(outward)))]
    for visit in sorted(visits, key=lambda v: (v.depth, -v.relevance, v.node.id)):
        if seen.setdefault(visit.number, visit) is visit:
            levels[visit.depth - 1].append(visit)
    return levels


def _is_product(visit: Visit) -> bool:
    """Tests and docs do not ship, and what feeds a function does not depend on it."""
    feeds = visit.edge is not None and visit.edge.kind == EdgeKind.DATA_FLOWS
    return not (feeds or "test" in visit.node.tags or visit.node.kind == "section")


def _risk(direct: int, total: int, crossings: int) -> tuple[Risk, str]:
    figures = direct, total, crossings
    met = (risk for risk, *least in RISKS if any(map(int.__ge__, figures, least)))
    reason = (
        f"dependants beside tests: {direct} direct, {total} in all; other communities: {crossings}"
    )
    return next(met, "LOW"), reason


def _rows(catalog: Catalog, visits: list[Visit]) -> tuple[ImpactRow, ...]:
    symbols = catalog.numbered(visit.number for visit in visits)
    lines = walk.use_lines(catalog, [v for v in visits if _is_inward(v)])
    ways = [_way(visit) for visit in visits]
    stand_ins = catalog.ids({step for way in ways for step in way if isinstance(step, int)})
    return tuple(
        ImpactRow(
            **asdict(symbols[visit.number]),
            edge=_EDGES[visit.edge.kind],
            direction="in" if _is_inward(visit) else "out",
            depth=visit.depth,
            via=tuple(stand_ins[step] if isinstance(step, int) else step for step in way),
            line=lines.get(visit.number, symbols[visit.number].start_line),
            confidence=round(visit.confidence, 3),
        )
        for visit, way in zip(visits, ways, strict=True)
        if visit.edge
    )


def _is_inward(visit: Visit) -> bool:
    return visit.edge is not None and visit.edge.source == visit.number


def _way(visit: Visit) -> list[str | int]:
    """The ids before a symbol, and the numbers of the stand-ins between them."""
    way: list[str | int] = []
    while visit.previous:
        way += [visit.stand_in] if visit.stand_in else []
        visit = visit.previous
        way.append(visit.node.id)
    return way[::-1]


def _first(catalog: Catalog, numbers: set[int], most: int) -> tuple[Symbol, ...]:
    if len(numbers) > most:
        ids = catalog.ids(numbers)
        numbers = set(sorted(ids, key=ids.__getitem__)[:most])
    symbols = catalog.numbered(numbers).values()
    return tuple(sorted(symbols, key=lambda s: (s.file, s.start_line, s.id)))
