"""A symbol with what is around it: for `show`, and for recalling runes."""

from collections.abc import Iterable
from itertools import islice
from typing import Literal

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind, Role
from synapse.model.ids import module_id
from synapse.model.questions import Neighbour, Shown
from synapse.queries import calls, walk
from synapse.queries.lookup import Found
from synapse.store.snapshot import Snapshot


def show(snapshot: Snapshot, found: Found) -> Shown:
    """A symbol with its source and its neighbours. `project/symbols.py` adds what memory says."""
    catalog, symbol = snapshot.catalog, found.symbol
    kinds = [kind for kind in EdgeKind if kind != EdgeKind.CALLS]
    ends: set[tuple[int, int, Literal["in", "out"]]] = set()
    ends.update((e.source, e.kind, "in") for e in catalog.edges_into([found.number], kinds))
    ends.update((e.target, e.kind, "out") for e in catalog.edges_out_of([found.number], kinds))
    others = catalog.numbered({number for number, _, _ in ends})
    neighbours = [
        Neighbour(**asdict(others[number]), edge=EdgeKind(kind).name, direction=direction)
        for number, kind, direction in ends
    ]
    neighbours.sort(key=lambda n: (n.direction != "out", n.edge, n.file, n.start_line, n.id))
    lines = catalog.source(symbol.file).split(b"\n")[symbol.start_line - 1 : symbol.end_line]
    callers, callees = calls.callers(snapshot, found), calls.callees(snapshot, found)
    served = catalog.addresses(Role.SERVED) if symbol.kind == "route" else []
    return Shown(
        symbol,
        b"\n".join(lines).decode(),
        callers.symbols,
        callees.symbols,
        tuple(neighbours),
        callers.unresolved,
        callees.unresolved,
        blind_spots=callers.blind_spots,
        urls=tuple(each.text for each in served if each.symbol == symbol.id),
    )


def distances(snapshot: Snapshot, ids: Iterable[str], depth: int) -> dict[str, int]:
    """How many edges each symbol within `depth` is from the live ones of `ids`.

    The search follows what uses them, what they use, what they hold and what holds them, but never
    turns round: the callees of a caller are no neighbours.
    """
    catalog, wanted = snapshot.catalog, set(ids)
    starts = {i: number for i, number in catalog.numbers(wanted).items() if i in wanted}
    found = dict.fromkeys(starts, 0)
    if depth:
        for symbol in catalog.numbered(starts.values()).values():
            found.setdefault(module_id(symbol.file), 1)
            if symbol.kind == "module":
                found = {s.id: 1 for s in catalog.in_file(symbol.file).values()} | found
    uses = [*walk.USES, EdgeKind.OVERRIDES, EdgeKind.LINKS_TO]
    for kinds in uses, [EdgeKind.MEMBER_OF]:
        for inward in True, False:
            for level in islice(
                walk.levels(snapshot, starts.values(), kinds, inward=inward), depth
            ):
                for visit in level:
                    found[visit.node.id] = min(visit.depth, found.get(visit.node.id, depth))
    return found
