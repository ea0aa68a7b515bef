"""What a change to a symbol could break."""

from collections.abc import Sequence
from itertools import islice
from typing import Final, NamedTuple, get_args

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.model.errors import InvalidInputError
from synapse.model.questions import Direction, Impact, ImpactRow, Risk
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.blind_spots.search import blind_spots
from synapse.queries.calls import unbound_towards, unresolved_sites
from synapse.queries.lookup import Found
from synapse.queries.partition import Partition
from synapse.queries.tests import Tests
from synapse.queries.walk import Visit
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot


class Spread(NamedTuple):
    """How far a change reaches: direct dependants, dependants in all, and other communities."""

    direct: int
    total: int
    crossings: int


# A risk holds as soon as one of its three figures is met.
RISKS: Final[dict[Risk, Spread]] = {
    "CRITICAL": Spread(direct=50, total=200, crossings=8),
    "HIGH": Spread(direct=15, total=50, crossings=4),
    "MEDIUM": Spread(direct=4, total=10, crossings=2),
}


def impact(
    snapshot: Snapshot,
    communities: Partition,
    found: Found,
    depth: int,
    direction: Direction,
    budget: int,
) -> Impact:
    """The symbols within `depth` edges of one, at most `budget` of them, without their runes."""
    if depth < 1 or budget < 1:
        raise InvalidInputError("the depth and the budget must be at least 1")
    if direction not in get_args(Direction):
        raise InvalidInputError(f"the direction is {direction!r}; it must be in, out or both")
    catalog, starts = snapshot.catalog, walk.starts_of(snapshot, found)
    kinds = list(walk.DEPENDENCIES)
    if found.symbol.kind == "module":
        kinds.append(EdgeKind.IMPORTS)

    def search(kinds: Sequence[EdgeKind], inward: bool) -> list[list[Visit]]:
        return list(islice(walk.levels(snapshot, starts, kinds, inward=inward), min(depth, 10**6)))

    # In any direction, the risk is that to the dependants.
    uses = [kind for kind in kinds if kind != EdgeKind.DATA_FLOWS]
    inward = _with_feeders(snapshot, starts, search(uses, inward=True))
    if direction == "in":
        levels = inward
    elif direction == "out":
        levels = search(kinds, inward=False)
    else:
        levels = _merged(inward, search(kinds, inward=False))
    reached = [len(level) for level in levels]
    kept = [v for level, n in zip(levels, shares(reached, budget), strict=True) for v in level[:n]]

    home = {communities.of(found.symbol.file, found.symbol.qualified_name)}

    def crossed(visits: list[Visit]) -> set[int]:
        return {communities.of(v.node.file, v.node.qualified_name) for v in visits} - home

    labels = [communities.labels[c] for c in crossed([v for level in levels for v in level])]
    at_risk = [v for level in inward for v in level if _is_product(v)]
    direct = [visit for visit in at_risk if visit.depth == 1]
    spread = Spread(len(direct), len(at_risk), len(crossed(at_risk)))
    leading = walk.dependants(snapshot, starts)
    tests = Tests(snapshot).among(leading & walk.tagged(snapshot, "test"))
    entries = leading & walk.tagged(snapshot, "entry")
    unbound = []
    if direction != "out":
        unbound += unbound_towards(catalog, found)
    if direction != "in":
        unbound += catalog.unbound_in(found.number)
    sites = unresolved_sites(catalog, list(dict.fromkeys(unbound)))
    unseen = blind_spots(snapshot, found.symbol)
    return Impact(
        found.symbol,
        _rows(catalog, kept),
        tuple(reached),
        truncated=len(kept) < sum(reached),
        risk=_risk(spread),
        risk_reason=_reason(spread, len(unseen)),
        community_crossings=len(labels),
        communities=tuple(sorted(labels)),
        flows=_first(catalog, entries, budget),
        flow_count=len(entries),
        tests=_first(catalog, tests, budget),
        test_count=len(tests),
        unresolved=len(sites),
        unresolved_sites=sites[:budget],
        blind_spots=unseen,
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


def _with_feeders(
    snapshot: Snapshot, starts: list[int], levels: list[list[Visit]]
) -> list[list[Visit]]:
    """What only feeds data in is a leaf: its other callers do not depend on where the data goes."""
    reached = {visit.number for level in levels for visit in level}
    feeding = next(walk.levels(snapshot, starts, [EdgeKind.DATA_FLOWS], inward=True), [])
    if feeders := [visit for visit in feeding if visit.number not in reached]:
        return [[*levels[0], *feeders], *levels[1:]] if levels else [feeders]
    return levels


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
    """Whether it counts towards the risk. Tests and docs do not ship, and what feeds a function
    does not depend on it."""
    feeds = visit.edge is not None and visit.edge.kind == EdgeKind.DATA_FLOWS
    return not (feeds or "test" in visit.node.tags or visit.node.kind == "section")


def _risk(spread: Spread) -> Risk:
    for risk, least in RISKS.items():
        if any(figure >= bound for figure, bound in zip(spread, least, strict=True)):
            return risk
    return "LOW"


def _reason(spread: Spread, unseen: int) -> str:
    counted = (
        f"dependants beside tests: {spread.direct} direct, {spread.total} in all;"
        f" other communities: {spread.crossings}"
    )
    return f"{counted}; it may be higher, for blind spots: {unseen}" if unseen else counted


def _rows(catalog: Catalog, visits: list[Visit]) -> tuple[ImpactRow, ...]:
    symbols = catalog.numbered(visit.number for visit in visits)
    lines = walk.use_lines(catalog, [v for v in visits if _is_inward(v)])
    ways = [_way(visit) for visit in visits]
    stand_ins = catalog.ids({step for way in ways for step in way if isinstance(step, int)})
    return tuple(
        ImpactRow(
            **asdict(symbols[visit.number]),
            edge=EdgeKind(visit.edge.kind).name,
            direction="in" if _is_inward(visit) else "out",
            depth=visit.depth,
            via=tuple(stand_ins[step] if isinstance(step, int) else step for step in way),
            line=lines.get(visit.number, symbols[visit.number].start_line),
            confidence=round(visit.confidence, 3),
            inferred=visit.inferred,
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
        if visit.stand_in:
            way.append(visit.stand_in)
        visit = visit.previous
        way.append(visit.node.id)
    return way[::-1]


def _first(catalog: Catalog, numbers: set[int], most: int) -> tuple[Symbol, ...]:
    if len(numbers) > most:
        ids = catalog.ids(numbers)
        numbers = set(sorted(ids, key=ids.__getitem__)[:most])
    symbols = catalog.numbered(numbers).values()
    return tuple(sorted(symbols, key=lambda s: (s.file, s.start_line, s.id)))
