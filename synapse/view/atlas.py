"""All that the page shows, gathered from an `Index`. Places refer to one another by position."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from msgspec import Struct

from synapse.index import Index
from synapse.model.errors import StorageError, SynapseError
from synapse.model.history import HALF_LIFE_DAYS, HeatRow
from synapse.model.ids import MODULE_NAME
from synapse.model.notes import Rune
from synapse.model.records import Edge, Progress, Symbol
from synapse.queries.standing import standing

_UNLISTED_EDGES: Final = frozenset({"MEMBER_OF", "EXPORTS", "DATA_FLOWS"})


class Place(Struct, frozen=True, array_like=True):
    """A symbol. `parent` encloses it on the map, and `lines` are those of no nested symbol.

    A module has no `parent`, and is named by its file. `model.js` reads the fields in this order.
    """

    id: str
    name: str
    qualified_name: str
    kind: str
    parent: int | None
    start_line: int
    end_line: int
    lines: int
    signature: str
    doc: str
    tags: tuple[str, ...]
    community: int | None
    heat: float
    edits: int
    unbound: int
    standing: int


class Atlas(Struct, frozen=True):
    """`edges` has a source, a target and a confidence for each edge of a kind.

    `hottest` is in the order of `synapse heat`, and `history` is the extent of what that rests on.
    `gaps` say what could not be read, but not why: an error may name a path of this machine.
    """

    project: str
    places: list[Place]
    edges: dict[str, list[tuple[int, int, float]]]
    communities: list[str]
    runes: tuple[Rune, ...]
    hottest: list[int]
    history: str
    commits: int
    half_life: int
    gaps: list[str]


def survey(
    index: Index,
    progress: Callable[[Progress], None] | None = None,
    warn: Callable[[str], None] = lambda _: None,
) -> Atlas:
    """Gather the atlas.

    If the runes or the history cannot be read, it has a gap, and `warn` is told why.
    """
    records = list(index.export())
    symbols = [record for record in records if isinstance(record, Symbol)]
    edges = [record for record in records if isinstance(record, Edge)]
    communities = index.communities().communities
    gaps = []
    try:
        runes = index.runes.list()
    except StorageError as error:
        runes = ()
        gaps.append("runes are left out; `synapse doctor` says why")
        warn(f"runes are left out: {error}")
    try:
        heat = index.heat(progress=progress)
    except SynapseError as error:
        heat = None
        gaps.append("heat is left out; `synapse heat` says why")
        warn(f"heat is left out: {error}")
    positions = {symbol.id: position for position, symbol in enumerate(symbols)}
    hot = {row.id: row for row in heat.symbols if row.id in positions} if heat else {}
    return Atlas(
        project=index.root.name.encode(errors="replace").decode() or "/",
        places=_places(
            symbols,
            {child: positions[parent] for child, parent in _parents(symbols, edges).items()},
            {member: rank for rank, each in enumerate(communities) for member in each.members},
            hot,
            index.serving.unbound_counts(),
        ),
        edges=_links(edges, positions),
        communities=[community.label for community in communities],
        runes=runes,
        hottest=[positions[symbol_id] for symbol_id in hot],
        history=heat.coverage.extent if heat else "unreadable",
        commits=heat.coverage.commits if heat else 0,
        half_life=HALF_LIFE_DAYS,
        gaps=gaps,
    )


def _places(
    symbols: Sequence[Symbol],
    parents: dict[str, int],
    communities: dict[str, int],
    heat: dict[str, HeatRow],
    unbound: dict[str, int],
) -> list[Place]:
    lines = _own_lines(symbols)
    return [
        Place(
            symbol.id,
            symbol.name if symbol.id in parents else symbol.file.rpartition("/")[2],
            symbol.qualified_name if symbol.id in parents else symbol.file,
            symbol.kind,
            parents.get(symbol.id),
            symbol.start_line,
            symbol.end_line,
            lines[symbol.id],
            symbol.signature,
            symbol.doc,
            symbol.tags,
            communities.get(symbol.id),
            heat[symbol.id].heat if symbol.id in heat else 0,
            heat[symbol.id].edits if symbol.id in heat else 0,
            unbound.get(symbol.id, 0),
            standing(symbol),
        )
        for symbol in symbols
    ]


def _parents(symbols: Sequence[Symbol], edges: Iterable[Edge]) -> dict[str, str]:
    """What a symbol is a member of, if that is in its own file; else its module."""
    by_id = {symbol.id: symbol for symbol in symbols}
    modules = {s.file: s.id for s in symbols if (s.kind, s.name) == ("module", MODULE_NAME)}
    parents = {s.id: modules[s.file] for s in symbols if s.id != modules[s.file]}
    for edge in edges:
        if edge.kind == "MEMBER_OF" and edge.source in parents:
            member, owner = by_id[edge.source], by_id[edge.target]
            is_outer = len(owner.qualified_name) < len(member.qualified_name)  # so, no cycles
            if owner.file == member.file and is_outer:
                parents[member.id] = owner.id
    return parents


def _own_lines(symbols: Iterable[Symbol]) -> Counter[str]:
    """Each line counts once, for the innermost symbol on it."""
    owners: dict[str, dict[int, str]] = defaultdict(dict)
    for symbol in sorted(symbols, key=lambda s: (s.start_line - s.end_line, s.kind != "module")):
        span = range(symbol.start_line, symbol.end_line + 1)
        owners[symbol.file].update(dict.fromkeys(span, symbol.id))
    return Counter(owner for lines in owners.values() for owner in lines.values())


def _links(
    edges: Iterable[Edge], positions: dict[str, int]
) -> dict[str, list[tuple[int, int, float]]]:
    links = defaultdict(list)
    for edge in edges:
        if edge.kind not in _UNLISTED_EDGES:
            link = positions[edge.source], positions[edge.target], round(edge.confidence, 2)
            links[edge.kind].append(link)
    return dict(links)
