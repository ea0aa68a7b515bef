"""The signs that a symbol changes with a given one. Each has a strength from 0 to about 1."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto

from synapse.facts.file import Definition, EdgeKind
from synapse.forecast.habits import Habits, shares
from synapse.model.ids import file_of
from synapse.model.records import Symbol
from synapse.store.catalog.reader import Catalog

_USES = (
    EdgeKind.CALLS,
    EdgeKind.REFERENCES,
    EdgeKind.OVERRIDES,
    EdgeKind.EXTENDS,
    EdgeKind.IMPLEMENTS,
    EdgeKind.ROUTES_TO,
    EdgeKind.REQUESTS,
    EdgeKind.LINKS_TO,
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]+")
_MOST_NEIGHBOURS = 60  # more are a crowd, of which each means nothing
_MOST_BY_FILE = 60


class Sign(StrEnum):
    """Why one symbol may change with another."""

    TOGETHER = auto()
    WITH_FILE = auto()
    USES = auto()
    USED = auto()
    ALIKE = auto()  # the two use, or are used by, the same symbols
    NEAR = auto()
    SAME_FILE = auto()
    AROUND = auto()
    NAMESAKE = auto()
    SAME_WORDS = auto()
    HEAT = auto()
    MODULE = auto()


Signs = dict[Sign, float]


def signs_for(catalog: Catalog, habits: Habits, number: int, given: Symbol) -> dict[str, Signs]:
    """The symbols that may change with the numbered one, by id. Some may have gone."""
    found: defaultdict[str, Signs] = defaultdict(dict)
    for sign, symbol_id, strength in (
        *_by_history(habits, given),
        *_by_graph(catalog, number),
        *_by_place(catalog.outline(given.file), given),
    ):
        found[symbol_id][sign] = strength
    namesakes = catalog.ids_named(given.name)
    for symbol_id in namesakes if len(namesakes) <= _MOST_NEIGHBOURS else ():
        found[symbol_id][Sign.NAMESAKE] = 1 / math.sqrt(len(namesakes))
    found.pop(given.id, None)
    words = _words(given.id)
    for symbol_id, signs in found.items():
        theirs = _words(symbol_id)
        signs[Sign.SAME_WORDS] = len(words & theirs) / max(len(words | theirs), 1)
        signs[Sign.HEAT] = math.log1p(habits.heat.get(symbol_id, 0))
        signs[Sign.MODULE] = float(symbol_id.endswith(":module"))
    return found


def _by_history(habits: Habits, given: Symbol) -> Iterator[tuple[Sign, str, float]]:
    for symbol_id, share in shares(habits.of_symbol.get(given.id, [])).items():
        yield Sign.TOGETHER, symbol_id, math.sqrt(share)
    with_file = shares(habits.of_file.get(given.file, []))
    for symbol_id in sorted(with_file, key=lambda i: (-with_file[i], i))[:_MOST_BY_FILE]:
        yield Sign.WITH_FILE, symbol_id, math.sqrt(with_file[symbol_id])


def _by_graph(catalog: Catalog, number: int) -> Iterator[tuple[Sign, str, float]]:
    users = {edge.source for edge in catalog.edges_into([number], _USES)}
    used = {edge.target for edge in catalog.edges_out_of([number], _USES)}
    users, used = (set() if len(each) > _MOST_NEIGHBOURS else each for each in (users, used))
    crowds: defaultdict[tuple[Sign, int], set[int]] = defaultdict(set)
    for edge in catalog.edges_into(used, _USES):
        crowds[Sign.USED, edge.target].add(edge.source)
    for edge in catalog.edges_out_of(users, _USES):
        crowds[Sign.USES, edge.source].add(edge.target)
    alike: defaultdict[int, float] = defaultdict(float)
    for crowd in (each for each in crowds.values() if len(each) <= _MOST_NEIGHBOURS):
        for other in crowd:
            alike[other] += 1 / len(crowd)
    ids = catalog.ids({*users, *used, *alike})
    for sign, group in (Sign.USES, users), (Sign.USED, used):
        yield from ((sign, ids[other], len(group) ** -0.25) for other in group)
    yield from ((Sign.ALIKE, ids[other], min(math.sqrt(s), 1)) for other, s in alike.items())


def _by_place(outline: list[Definition], given: Symbol) -> Iterator[tuple[Sign, str, float]]:
    own = next(place for place, each in enumerate(outline) if each.id == given.id)
    for place, each in enumerate(outline):
        distance = abs(place - own)
        if place == 0 or distance <= _MOST_NEIGHBOURS:
            yield Sign.SAME_FILE, each.id, len(outline) ** -0.25
        if own > 0 and place > 0 and 0 < distance <= _MOST_NEIGHBOURS:
            yield Sign.NEAR, each.id, 1 / math.sqrt(distance)
        if place > 0 and place == outline[own].parent:
            yield Sign.AROUND, each.id, 1


def _words(symbol_id: str) -> set[str]:
    """Those of its own name; for a module, of its file's."""
    name = symbol_id.split(":")[1].rpartition(".")[2]
    if symbol_id.endswith(":module"):
        name = file_of(symbol_id).rpartition("/")[2].partition(".")[0]
    return {word.lower() for word in _WORD.findall(name)} - {"test"}
