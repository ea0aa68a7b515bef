"""The signs that a symbol changes with a given one. Each has a strength from 0 to about 1."""

import math
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum, auto

from synapse.facts.file import Definition, EdgeKind
from synapse.forecast.habits import Habits, shares, strongest
from synapse.forecast.likeness import Likeness
from synapse.forecast.texts import Text, Texts, file_words, is_of_tests, name_words, stems
from synapse.model.ids import file_of, kind_of, last_name_of, module_id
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
_MOST_NEIGHBOURS = 60  # more are a crowd, of which each means nothing
_MOST_BY_FILE = 60


class Sign(StrEnum):
    """Why one symbol may change with another, or may not."""

    # History
    TOGETHER = auto()
    WITH_FILE = auto()  # it changes with the given symbol's file
    FILES_TOGETHER = auto()
    WRITTEN_ALONG = auto()  # the same for a file in another language, such as a changelog
    LATELY = auto()
    HEAT = auto()
    # The graph
    USES = auto()
    USED = auto()
    SAME_USES = auto()
    LINKED_FILE = auto()  # an edge joins the given symbol to something in its file
    # Places and names
    NEAR = auto()
    SAME_FILE = auto()
    AROUND = auto()
    INSIDE = auto()
    KIN_FILE = auto()
    KIN_MODULE = auto()
    SAME_NAME = auto()
    BOTH_MODULES = auto()
    TEST = auto()  # of code that is none; tests are more often added than edited
    OTHER_LANGUAGE = auto()
    # Text, which is read only for the likeliest
    SAME_TERMS = auto()
    SAME_STEMS = auto()  # the more symbols its file has, the more that singles it out
    NAMES_IT = auto()  # its text has the words of the given symbol's name
    SIZE = auto()
    CROWDED_FILE = auto()


Signs = dict[Sign, float]
_Found = Iterator[tuple[Sign, str, float]]  # each for the symbol with that id, and its strength


def signs_for(texts: Texts, habits: Habits, number: int, given: Symbol) -> dict[str, Signs]:
    """The symbols that may change with the numbered one, by id. Some may have gone."""
    found: defaultdict[str, Signs] = defaultdict(dict)
    for sign, symbol_id, strength in (
        *_by_history(habits, given),
        *_by_graph(texts.catalog, number),
        *_by_place(texts.outline(given.file), given),
    ):
        found[symbol_id][sign] = strength
    linked = {file_of(i) for i, signs in found.items() if signs.keys() & {Sign.USES, Sign.USED}}
    with_file = shares(habits.of_file.get(given.file, []), of_files=True)
    words, kin = _words(given.id), texts.kin(given.file)
    others = {*found, *habits.hottest, *_named_like(texts, given, kin)} - {given.id}
    by_file = {path: _of_file(path, given.file) for path in set(map(file_of, others))}
    for path in by_file.keys() - {given.file}:
        together = Sign.WRITTEN_ALONG if by_file[path][Sign.OTHER_LANGUAGE] else Sign.FILES_TOGETHER
        by_file[path][together] = math.sqrt(with_file.get(path, 0))
        by_file[path][Sign.LINKED_FILE] = float(path in linked)
        by_file[path][Sign.KIN_FILE] = float(path in kin)
    for other in others:
        signs, theirs = found[other], _words(other)
        signs |= by_file[file_of(other)]
        signs[Sign.SAME_NAME] = len(words & theirs) / max(len(words | theirs), 1)
        if kind_of(other) == "module" and file_of(other) in kin:
            signs[Sign.KIN_MODULE] = 1
        signs[Sign.HEAT] = math.log1p(habits.heat.get(other, 0))
        signs[Sign.LATELY] = math.log1p(habits.lately.get(other, 0))
        signs[Sign.BOTH_MODULES] = float(given.kind == "module" and kind_of(other) == "module")
    return {other: found[other] for other in others}


def signs_in_text(given: Symbol, likeness: Likeness, text: Text) -> Signs:
    """Those that take reading a symbol."""
    crowd = math.log(text.in_file) / 4
    named = text.stems & frozenset().union(*map(stems, _words(given.id)))
    return {
        Sign.SAME_TERMS: math.sqrt(likeness.terms.cosine(text.terms)),
        Sign.SAME_STEMS: math.sqrt(likeness.stems.cosine(text.stems)) * crowd,
        Sign.NAMES_IT: math.sqrt(likeness.stems.weight(named)) / 4,
        Sign.SIZE: math.log1p(text.size / 100),
        Sign.CROWDED_FILE: crowd,
    }


def _by_history(habits: Habits, given: Symbol) -> _Found:
    for symbol_id, share in shares(habits.of_symbol.get(given.id, [])).items():
        yield Sign.TOGETHER, symbol_id, math.sqrt(share)
    with_file = shares(habits.of_file.get(given.file, []))
    for symbol_id in strongest(with_file, _MOST_BY_FILE):
        yield Sign.WITH_FILE, symbol_id, math.sqrt(with_file[symbol_id])


def _by_graph(catalog: Catalog, number: int) -> _Found:
    users = {edge.source for edge in catalog.edges_into([number], _USES)}
    used = {edge.target for edge in catalog.edges_out_of([number], _USES)}
    users, used = (set() if len(each) > _MOST_NEIGHBOURS else each for each in (users, used))
    crowds = [catalog.sources_into(target, _USES, _MOST_NEIGHBOURS + 1) for target in sorted(used)]
    alike: defaultdict[int, float] = defaultdict(float)
    for crowd in (each for each in crowds if len(each) <= _MOST_NEIGHBOURS):
        for other in crowd:
            alike[other] += 1 / len(crowd)
    ids = catalog.ids({*users, *used, *alike})
    for sign, group in (Sign.USES, users), (Sign.USED, used):
        yield from ((sign, ids[other], len(group) ** -0.25) for other in group)
    for other, share in alike.items():
        yield Sign.SAME_USES, ids[other], math.sqrt(share / math.sqrt(len(used)))


def _by_place(outline: list[Definition], given: Symbol) -> _Found:
    own = next(place for place, each in enumerate(outline) if each.id == given.id)
    for place, each in enumerate(outline):
        distance, is_around = abs(place - own), place in (0, outline[own].parent)
        if is_around or distance <= _MOST_NEIGHBOURS:
            yield Sign.SAME_FILE, each.id, len(outline) ** -0.25
        if own > 0 and place > 0 and 0 < distance <= _MOST_NEIGHBOURS:
            yield Sign.NEAR, each.id, 1 / math.sqrt(distance)
        if is_around:
            yield Sign.AROUND, each.id, 1
        if each.parent == own and distance <= _MOST_NEIGHBOURS:
            yield Sign.INSIDE, each.id, 1


def _named_like(texts: Texts, given: Symbol, kin: list[str]) -> Iterator[str]:
    """Its namesakes anywhere, and what shares a word with it in the files named like its own."""
    namesakes = [] if given.kind == "module" else texts.catalog.ids_named(given.name)
    yield from namesakes if len(namesakes) <= _MOST_NEIGHBOURS else ()
    words = _words(given.id)
    for path in kin:
        yield module_id(path)
        yield from (each.id for each in texts.outline(path) if words & name_words(each.name))


def _of_file(path: str, given: str) -> Signs:
    return {
        Sign.TEST: float(is_of_tests(path) and not is_of_tests(given)),
        Sign.OTHER_LANGUAGE: float(path.rpartition(".")[2] != given.rpartition(".")[2]),
    }


def _words(symbol_id: str) -> frozenset[str]:
    """Those of its own name; for a module, of its file's."""
    if kind_of(symbol_id) == "module":
        return file_words(file_of(symbol_id))
    return name_words(last_name_of(symbol_id))
