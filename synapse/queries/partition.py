"""Which community each symbol is in.

Louvain is slow on a graph of symbols, and one changed edge can regroup a fifth of it. So it runs on
units, which are top-level symbols or in a large project files, and its answer is kept until a new
one is clearly better.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from synapse.facts.file import EdgeKind
from synapse.model.ids import MODULE_NAME
from synapse.queries import caches
from synapse.queries.walk import USES
from synapse.store.catalog import network
from synapse.store.snapshot import Snapshot

# Raise this when the same graph would be grouped differently.
PARTITION_RULES: Final = 1
MOST_SYMBOL_UNITS = 1500

_FILE = "communities.cache"
_SEED = 1
_MOST_DRIFT = 0.02  # the share of the links that may change before Louvain is asked again
_LEAST_GAIN = 0.03  # in modularity, for its answer to replace the standing one

Unit = tuple[str, str]  # a file, and a top-level name in it or ""
Links = dict[Unit, Counter[Unit]]


class Partition(Struct, frozen=True):
    """`degrees` are those that the units had when Louvain was last asked."""

    rules: int
    catalog: str
    by_file: bool
    groups: dict[Unit, int]
    labels: dict[int, str]
    degrees: dict[Unit, int]

    def of(self, file: str, qualified_name: str) -> int:
        return self.groups[_unit(file, qualified_name, self.by_file)]


def partition(snapshot: Snapshot, *, save: bool = True) -> Partition:
    return snapshot.cached(Partition, lambda: _load_or_derive(snapshot, save))


def _load_or_derive(snapshot: Snapshot, save: bool) -> Partition:
    checksum = snapshot.state.catalog.checksum
    old = caches.load(snapshot.folder, _FILE, Partition)
    if old and (old.rules != PARTITION_RULES or set(old.groups.values()) - old.labels.keys()):
        old = None
    if old and old.catalog == checksum:
        return old
    by_file, links = _coarse_graph(snapshot, old)
    degrees = {unit: neighbours.total() for unit, neighbours in links.items()}
    if old is None or old.by_file != by_file:
        groups = _completed(_louvain(links), links)
    else:
        groups = _completed({u: g for u, g in old.groups.items() if u in links}, links)
        drift = sum(abs(degrees.get(u, 0) - old.degrees.get(u, 0)) for u in degrees | old.degrees)
        if drift <= _MOST_DRIFT * sum(degrees.values()):
            degrees = old.degrees
        else:
            fresh = _completed(_louvain(links), links)
            if _modularity(fresh, links) > _modularity(groups, links) + _LEAST_GAIN:
                groups = fresh
    new = Partition(PARTITION_RULES, checksum, by_file, groups, _labels(groups, degrees), degrees)
    if save:
        caches.save(snapshot.folder, _FILE, new)
    return new


def _unit(file: str, qualified_name: str, by_file: bool) -> Unit:
    if by_file or qualified_name == MODULE_NAME:
        return file, ""
    return file, qualified_name.lstrip("<").partition(".")[0].partition(" as ")[0]


def _coarse_graph(snapshot: Snapshot, old: Partition | None) -> tuple[bool, Links]:
    places = network.places(snapshot.catalog)
    units = {number: _unit(file, name, False) for number, file, name in places}
    # A project at the limit must not change its units with each edit.
    slack = 1.0 if old is None else 0.8 if old.by_file else 1.2
    if by_file := len(set(units.values())) > MOST_SYMBOL_UNITS * slack:
        units = {number: (file, "") for number, (file, _) in units.items()}
    links: Links = {unit: Counter() for unit in sorted(set(units.values()))}
    edges = network.pairs(snapshot.catalog, (*USES, EdgeKind.LINKS_TO))
    for (a, b), weight in Counter((units[a], units[b]) for _, a, b in edges).items():
        if a != b:
            links[a][b] += weight
            links[b][a] += weight
    return by_file, links


def _louvain(links: Links) -> dict[Unit, int]:
    """The groups of the units that have links, numbered from 1 by falling size."""
    import networkx

    units = [unit for unit, neighbours in links.items() if neighbours]
    if not units:
        return {}
    place = {unit: number for number, unit in enumerate(units)}  # sets of strings have no order
    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_weighted_edges_from(
        sorted((place[a], place[b], w) for a in units for b, w in links[a].items() if a < b)
    )
    resolution = _resolution(links)
    found = networkx.community.louvain_communities(graph, resolution=resolution, seed=_SEED)
    found.sort(key=lambda members: (-len(members), min(members)))
    return {units[member]: group for group, members in enumerate(found, 1) for member in members}


def _completed(groups: dict[Unit, int], links: Links) -> dict[Unit, int]:
    """Every other unit joins the group that it is most linked to, or else the nearest on disk."""
    nearby: dict[str, Counter[int]] = defaultdict(Counter)
    for (file, _), group in groups.items():
        for folder in _outwards(file):
            nearby[folder][group] += 1
    last = max(groups.values(), default=0)
    for unit in links:
        if unit in groups:
            continue
        votes: Counter[int] = Counter()
        for neighbour, weight in links[unit].items():
            if neighbour in groups:
                votes[groups[neighbour]] += weight
        homes = list(_outwards(unit[0]))
        if not (votes := votes or next((nearby[h] for h in homes if nearby[h]), votes)):
            last += 1
            votes = nearby[homes[-1]] = Counter([last])
        groups[unit] = min(votes, key=lambda group: (-votes[group], group))
    return groups


def _outwards(file: str) -> Iterator[str]:
    """A file and the folders around it, the root only if the file is right in it."""
    yield file
    folder = posixpath.dirname(file)
    yield folder
    while folder := posixpath.dirname(folder):
        yield folder


def _modularity(groups: dict[Unit, int], links: Links) -> float:
    inside, degrees = 0, Counter[int]()
    for unit, neighbours in links.items():
        degrees[groups[unit]] += neighbours.total()
        inside += sum(w for other, w in neighbours.items() if groups[other] == groups[unit])
    total = degrees.total() or 1
    return inside / total - _resolution(links) * sum((d / total) ** 2 for d in degrees.values())


def _resolution(links: Links) -> float:
    """At 1, a large project comes to a few groups that are too large to mean anything."""
    return 1.0 if len(links) < 200 else 1.6


def _labels(groups: dict[Unit, int], degrees: dict[Unit, int]) -> dict[int, str]:
    members: dict[int, dict[Unit, int]] = defaultdict(dict)
    for unit, group in sorted(groups.items(), key=lambda item: item[::-1]):
        members[group][unit] = degrees.get(unit, 0)
    labels: dict[int, str] = {}
    taken = set()
    for group, weights in members.items():
        label = _label(weights)
        labels[group] = f"{label} ({group})" if label in taken else label
        taken.add(label)
    return labels


def _label(weights: dict[Unit, int]) -> str:
    """The innermost file or folder that holds most of a group, and what weighs most in there."""
    held: Counter[str] = Counter()
    for (file, name), weight in weights.items():
        held.update(dict.fromkeys(list(_outwards(file))[not name :], weight + 1))
    whole = sum(weights.values()) + len(weights)
    home = max((path for path in held if held[path] * 2 > whole), key=len, default="")
    parts: Counter[str] = Counter()
    for (file, name), weight in weights.items():
        if file == home:
            parts[name] += weight
        elif file.startswith(below := posixpath.join(home, "")):
            folder, stem = posixpath.split(posixpath.splitext(file.removeprefix(below))[0])
            part = name or "/".join(folder.split("/")[:2]) or stem
            parts[part] += weight * (part not in ("__init__", "index", "mod"))
    names = ", ".join([name for name, _ in parts.most_common() if name][:2])
    return ": ".join(filter(None, (home, names)))
