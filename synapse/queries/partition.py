"""Which community each symbol is in.

Louvain is slow on a graph of symbols, and one changed edge can regroup a fifth of it. So it runs on
units, which are top-level symbols or in a large project files, and its answer is kept until a new
one is clearly better.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, NamedTuple

from msgspec import Struct

from synapse.facts.file import EdgeKind
from synapse.languages.conventions import conventions
from synapse.model.ids import MODULE_NAME
from synapse.queries import caches
from synapse.queries.walk import USES
from synapse.store.catalog import network, selection
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from networkx import Graph

# Raise this when the same graph would be grouped differently.
PARTITION_RULES: Final = 1
MOST_SYMBOL_UNITS = 1500

_FILE = "communities.cache"
_SEED = 1
_MOST_DRIFT = 0.02  # the share of the links that may change before Louvain is asked again
_LEAST_GAIN = 0.03  # in modularity, for its answer to replace the standing one


class Unit(NamedTuple):
    """A top-level symbol with its members. With no `name` it is the file's own top-level code, or
    in a large project the whole file."""

    file: str
    name: str


Links = dict[Unit, Counter[Unit]]  # for each unit, how many edges join it to each other one


class Partition(Struct, frozen=True):
    """The group of each unit, for the catalog with the checksum `catalog`.

    `degrees` are those that the units had when Louvain was last asked. `languages` has that of each
    file, and is empty if the units are files.
    """

    rules: int
    catalog: str
    by_file: bool
    languages: dict[str, str]
    groups: dict[Unit, int]
    labels: dict[int, str]
    degrees: dict[Unit, int]

    def of(self, file: str, qualified_name: str) -> int:
        """The group of a symbol."""
        if self.by_file:
            return self.groups[Unit(file, "")]
        return self.groups[_unit(file, qualified_name, self.languages[file])]


def partition(snapshot: Snapshot, *, save: bool = True) -> Partition:
    """The communities of a generation. With `save` they are kept for the next one to start from."""
    return snapshot.cached(Partition, lambda: _load_or_derive(snapshot, save))


def _load_or_derive(snapshot: Snapshot, save: bool) -> Partition:
    checksum = snapshot.state.catalog.checksum
    old = caches.load(snapshot.folder, _FILE, Partition)
    if old and (old.rules != PARTITION_RULES or set(old.groups.values()) - old.labels.keys()):
        old = None
    if old and old.catalog == checksum:
        return old
    languages = selection.languages_of(snapshot.catalog)
    by_file, links = _coarse_graph(snapshot, languages, old)
    if old is None or old.by_file != by_file:
        groups, degrees = _completed(_louvain(links), links), _degrees(links)
    else:
        groups, degrees = _revised(old, links)
    labels = _labels(groups, degrees, languages)
    kept_languages = {} if by_file else languages
    new = Partition(PARTITION_RULES, checksum, by_file, kept_languages, groups, labels, degrees)
    if save:
        caches.save(snapshot.folder, _FILE, new)
    return new


def _revised(old: Partition, links: Links) -> tuple[dict[Unit, int], dict[Unit, int]]:
    """The groups and degrees to keep: the old groups, unless new ones are clearly better."""
    standing = _completed({u: group for u, group in old.groups.items() if u in links}, links)
    degrees = _degrees(links)
    drift = sum(abs(degrees.get(u, 0) - old.degrees.get(u, 0)) for u in degrees | old.degrees)
    if drift <= _MOST_DRIFT * sum(degrees.values()):
        return standing, old.degrees
    fresh = _completed(_louvain(links), links)
    if _modularity(fresh, links) > _modularity(standing, links) + _LEAST_GAIN:
        return fresh, degrees
    return standing, degrees


def _degrees(links: Links) -> dict[Unit, int]:
    return {unit: neighbours.total() for unit, neighbours in links.items()}


def _unit(file: str, qualified_name: str, language: str) -> Unit:
    if qualified_name == MODULE_NAME:
        return Unit(file, "")
    return Unit(file, conventions(language).top_level_name(qualified_name))


def _coarse_graph(
    snapshot: Snapshot, languages: dict[str, str], old: Partition | None
) -> tuple[bool, Links]:
    """Whether the units are files, and the links between them."""
    places = network.places(snapshot.catalog)
    units = {number: _unit(file, name, languages[file]) for number, file, name in places}
    # A project at the limit must not change its units with each edit.
    slack = 1.0
    if old:
        slack = 0.8 if old.by_file else 1.2
    by_file = len(set(units.values())) > MOST_SYMBOL_UNITS * slack
    if by_file:
        units = {number: Unit(unit.file, "") for number, unit in units.items()}
    links: Links = {unit: Counter() for unit in sorted(set(units.values()))}
    edges = network.pairs(snapshot.catalog, (*USES, EdgeKind.LINKS_TO))
    for (a, b), weight in Counter((units[a], units[b]) for _, a, b in edges).items():
        if a != b:
            links[a][b] += weight
            links[b][a] += weight
    return by_file, links


def _weighted_graph(links: Links) -> tuple[list[Unit], "Graph[int]"]:
    """The units that have links, and their graph. Its nodes are places in that list: sets of
    strings have another order in each process, and Louvain's answer would follow it."""
    from networkx import Graph

    units = [unit for unit, neighbours in links.items() if neighbours]
    place = {unit: number for number, unit in enumerate(units)}
    graph: Graph[int] = Graph()
    graph.add_weighted_edges_from(
        sorted((place[a], place[b], w) for a in units for b, w in links[a].items() if a < b)
    )
    return units, graph


def _louvain(links: Links) -> dict[Unit, int]:
    """The groups of the units that have links, numbered from 1 by falling size."""
    from networkx import community

    units, graph = _weighted_graph(links)
    if not units:
        return {}
    found = community.louvain_communities(graph, resolution=_resolution(links), seed=_SEED)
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
        homes = list(_outwards(unit.file))
        if not votes:
            votes = next((nearby[home] for home in homes if nearby[home]), votes)
        if not votes:  # it founds a group for its top-level folder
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
    from networkx import community

    units, graph = _weighted_graph(links)
    if not units:
        return 0.0
    members: dict[int, set[int]] = {}
    for place, unit in enumerate(units):
        members.setdefault(groups[unit], set()).add(place)
    return community.modularity(graph, members.values(), resolution=_resolution(links))


def _resolution(links: Links) -> float:
    """At 1, a large project comes to a few groups that are too large to mean anything."""
    return 1.0 if len(links) < 200 else 1.6


def _labels(
    groups: dict[Unit, int], degrees: dict[Unit, int], languages: dict[str, str]
) -> dict[int, str]:
    """Each group is labelled with its home and what weighs most in there."""
    members: dict[int, dict[Unit, int]] = defaultdict(dict)
    for unit in sorted(groups, key=lambda unit: (groups[unit], unit)):
        members[groups[unit]][unit] = degrees.get(unit, 0)
    labels: dict[int, str] = {}
    taken = set()
    for group, weights in members.items():
        home = _home(weights)
        label = ": ".join(filter(None, (home, _heaviest_parts(home, weights, languages))))
        labels[group] = f"{label} ({group})" if label in taken else label
        taken.add(label)
    return labels


def _home(weights: dict[Unit, int]) -> str:
    """The innermost file or folder that holds most of a group."""
    held: Counter[str] = Counter()
    for unit, weight in weights.items():
        for path in _outwards(unit.file):
            if unit.name or path != unit.file:  # a unit that is a file lives in its folder
                held[path] += weight + 1
    whole = sum(weights.values()) + len(weights)
    return max((path for path in held if held[path] * 2 > whole), key=len, default="")


def _heaviest_parts(home: str, weights: dict[Unit, int], languages: dict[str, str]) -> str:
    """The names of the two symbols, folders or files in `home` that have most links."""
    parts: Counter[str] = Counter()
    below = posixpath.join(home, "")
    for (file, name), weight in weights.items():
        if file == home:
            parts[name] += weight
        elif file.startswith(below):
            folder, stem = posixpath.split(posixpath.splitext(file.removeprefix(below))[0])
            part = name or "/".join(folder.split("/")[:2]) or stem
            says_nothing = part == conventions(languages[file]).folder_module
            parts[part] += 0 if says_nothing else weight
    return ", ".join([name for name, _ in parts.most_common() if name][:2])
