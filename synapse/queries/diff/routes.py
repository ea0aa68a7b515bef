"""The requests that a diff left without their route."""

from collections.abc import Iterator, Mapping

from msgspec.structs import asdict, replace

from synapse.facts.file import Address, Declaration, EdgeKind, Link, Role
from synapse.facts.packed import Packed, comparable_declarations, unpack_numbers
from synapse.model.changes import Broken
from synapse.model.ids import file_of
from synapse.queries.diff.gone import Losses, resolve_with
from synapse.routing import SCOPES
from synapse.scan.workers import Workers
from synapse.store.catalog.reader import Catalog
from synapse.store.snapshot import Snapshot


def lost_routes(
    snapshot: Snapshot,
    workers: Workers,
    base: Mapping[str, Packed | None],
    became: Mapping[str, str],
) -> Losses:
    """Today's requests that the routes of `base` would serve, and today's do not.

    A route is also lost when a prefix or a constant in another file moves it, so the requests are
    resolved again with all that the differing files declared then.
    """
    catalog = snapshot.catalog
    old = {path: file for path, file in base.items() if file and not file.skipped}
    if all(
        _stated(file.declarations) == _stated(catalog.part(path, "declarations"))
        for path, file in old.items()
    ):
        return Losses([], set())
    overlay: dict[str, Packed | None] = {
        path: replace(file, body=catalog.part(path, "body")) for path, file in old.items()
    }
    requests: dict[str, list[Address]] = {}
    for request in catalog.addresses(Role.LINKED, Role.UNMATCHED):
        requests.setdefault(file_of(request.symbol), []).append(request)
    broken: list[Broken] = []
    for path, then in resolve_with(snapshot, workers, overlay, sorted(requests)).items():
        links = [link for link in then.links if link.kind == EdgeKind.REQUESTS]
        broken += _lost_in(catalog, path, requests[path], links, became)
    return Losses(broken, {each.id for each in broken})


def _stated(packed: bytes) -> list[Declaration]:
    return [each for each in comparable_declarations(packed) if each.scope.startswith(SCOPES)]


def _lost_in(
    catalog: Catalog, path: str, now: list[Address], then: list[Link], became: Mapping[str, str]
) -> Iterator[Broken]:
    """A request that has fallen to another route, such as `/{key}`, is not certainly broken."""
    unmatched = {each.site for each in now if each.role is Role.UNMATCHED}
    edges = [edge for edge in catalog.edges_of_file(path) if edge.kind == EdgeKind.REQUESTS]
    ids = catalog.ids(edge.target for edge in edges)
    served = {(site, ids[edge.target]) for edge in edges for site in unpack_numbers(edge.sites)}
    linked = {site for site, _ in served}
    symbols = {symbol.id: symbol for symbol in catalog.in_file(path).values()}
    lines = unpack_numbers(catalog.part(path, "lines"))
    for link in then:
        heir = became.get(link.target, link.target)
        for site in link.sites:
            if (site, heir) not in served and (site in unmatched or site in linked):
                yield Broken(
                    **asdict(symbols[link.source]),
                    line=lines[site],
                    edge=EdgeKind.REQUESTS.name,
                    target=link.target,
                    became=heir if heir != link.target else None,
                    certain=site in unmatched,
                )
