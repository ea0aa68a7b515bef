"""Who calls a symbol, whom it calls, and which calls could not be bound."""

from collections.abc import Iterable

from msgspec.structs import asdict

from synapse.facts.file import EdgeKind
from synapse.facts.forms import Aim
from synapse.facts.packed import unpack_numbers
from synapse.languages import platform
from synapse.model.records import INFERRED, CallRow, Calls, Symbol, UnresolvedSite
from synapse.queries.blind_spots.search import blind_spots
from synapse.queries.lookup import Found
from synapse.store.catalog.reader import Catalog, StoredEdge, Unbound
from synapse.store.snapshot import Snapshot


def callers(snapshot: Snapshot, found: Found) -> Calls:
    """The symbols that call one, by their places, and the unbound calls that might."""
    catalog = snapshot.catalog
    edges = catalog.edges_into([found.number], [EdgeKind.CALLS])
    rows = _rows(catalog, {edge.source: edge for edge in edges})
    rows.sort(key=lambda row: (row.file, row.lines, row.id))
    sites = unresolved_sites(catalog, unbound_towards(catalog, found))
    return Calls(found.symbol, tuple(rows), len(sites), sites, blind_spots(snapshot, found.symbol))


def callees(snapshot: Snapshot, found: Found) -> Calls:
    """What a symbol calls, in the order of its calls, and those that could not be bound."""
    catalog = snapshot.catalog
    edges = catalog.edges_out_of([found.number], [EdgeKind.CALLS])
    rows = _rows(catalog, {edge.target: edge for edge in edges})
    rows.sort(key=lambda row: (row.lines, row.id))
    sites = unresolved_sites(catalog, catalog.unbound_in(found.number))
    return Calls(found.symbol, tuple(rows), len(sites), sites)


def unbound_towards(catalog: Catalog, found: Found) -> list[Unbound]:
    """The unbound calls that might be of this symbol: those of its name, in its language, that
    are written as a call of it would be."""
    unbound = catalog.unbound_named(found.symbol.name)
    if not unbound:
        return []
    own = platform(catalog.files([found.symbol.file])[found.symbol.file].language)
    aims = _aims(found.symbol)
    return [calls for calls in unbound if platform(calls.language) == own and calls.aim in aims]


def unbound_counts(snapshot: Snapshot) -> dict[str, int]:
    """By id, the `unresolved` of `callers` for each symbol that has any."""
    catalog, counts = snapshot.catalog, {}
    languages = dict(catalog.indexed_files())
    by_kin: dict[tuple[object, ...], int] = {}  # namesakes are many, and often get the same answer
    for number, symbol in catalog.symbols():
        kin = symbol.name, languages[symbol.file], _aims(symbol)
        if kin not in by_kin:
            unbound = unbound_towards(catalog, Found(number, symbol))
            by_kin[kin] = sum(1 for calls in unbound for _ in site_lines(catalog, calls))
        if by_kin[kin]:
            counts[symbol.id] = by_kin[kin]
    return counts


def unresolved_sites(catalog: Catalog, unbound: list[Unbound]) -> tuple[UnresolvedSite, ...]:
    """A record for each of the calls, by file and line."""
    owners = catalog.numbered({calls.caller for calls in unbound}) if unbound else {}
    sites = [
        UnresolvedSite(owners[calls.caller].file, line, calls.name, owners[calls.caller].id)
        for calls in unbound
        for line in site_lines(catalog, calls)
    ]
    return tuple(sorted(sites))


def site_lines(catalog: Catalog, owner: StoredEdge | Unbound) -> Iterable[int]:
    """The lines of an edge's or an unbound name's sites. A site with no text has none."""
    lines = catalog.site_lines(owner.file)
    return (lines[site] for site in unpack_numbers(owner.sites) if lines[site])


def _aims(symbol: Symbol) -> tuple[Aim, ...]:
    """A nested type or variable is a member to some calls, and in scope for others."""
    if symbol.kind == "method":
        return Aim.ANYTHING, Aim.MEMBER
    if symbol.kind == "function" or symbol.qualified_name == symbol.name:
        return Aim.ANYTHING, Aim.FUNCTION
    return tuple(Aim)


def _rows(catalog: Catalog, edges: dict[int, StoredEdge]) -> list[CallRow]:
    return [
        CallRow(
            **asdict(symbol),
            lines=tuple(sorted(set(site_lines(catalog, edges[number])))),
            confidence=edges[number].confidence,
            inferred=edges[number].confidence == INFERRED,
        )
        for number, symbol in catalog.numbered(edges).items()
    ]
