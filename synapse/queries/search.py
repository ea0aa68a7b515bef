"""Finding symbols by their words: code first, and in it exact names, prefixes, then the rest."""

import heapq
import math
from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Final, NamedTuple

import apsw
from msgspec.structs import asdict

from synapse.languages import ENTRIES, with_dialects
from synapse.model.errors import InvalidInputError
from synapse.model.ids import KINDS
from synapse.model.questions import Match, Matches, MatchKind
from synapse.model.records import Symbol
from synapse.queries import walk
from synapse.queries.lookup import project_path, storable
from synapse.queries.standing import Standing, standing
from synapse.queries.tags import Overrides, holders, retagged
from synapse.store.catalog import network, selection
from synapse.store.catalog.reader import Catalog
from synapse.store.search import words
from synapse.store.snapshot import Snapshot

_TIERS: Final[tuple[MatchKind, ...]] = ("exact", "prefix", "name", "words", "partial")
_EXACT, _PREFIX, _NAME, _WORDS, _PARTIAL = range(5)
_LONGEST_TEXT = 1000
_CANDIDATES = 100  # ranked with care, beyond those that are asked for
_FUSION = 20  # reciprocal rank fusion: the greater, the less the very first ranks count
_COMMON = frozenset(
    {"a", "an", "and", "are", "do", "does", "for", "how", "in", "is", "it", "of", "on", "or"}
    | {"that", "the", "to", "we", "what", "where", "which", "with"}
)


class Filters(NamedTuple):
    """A symbol must have one of `kinds`, one of `languages`, and all of `tags`."""

    kinds: Collection[str] = ()
    languages: Collection[str] = ()
    path: str = ""
    tags: Collection[str] = ()


class _Hit(NamedTuple):
    number: int
    symbol: Symbol
    match: MatchKind


def search(
    snapshot: Snapshot,
    text: str,
    filters: Filters,
    limit: int,
    overrides: Overrides,
    similar: Mapping[int, float],
) -> Matches:
    """The best `limit` symbols for a text, or with no text the first that pass the filters.

    `similar` has the symbols that are near in meaning, if those were asked for.
    """
    catalog, text = snapshot.catalog, query_text(text)
    allowed = passing(snapshot, filters, overrides)
    if text:
        hits = _by_words(snapshot, text, allowed, limit, overrides)
    else:
        listed = _best(catalog, dict.fromkeys(allowed or (), 0.0), limit + 1)
        hits = [_Hit(n, symbol, "filter") for n, symbol in catalog.numbered(listed).items()]
        hits.sort(key=lambda hit: hit.symbol.id)
    if similar:
        near = {n: cosine for n, cosine in similar.items() if allowed is None or n in allowed}
        hits = _fused(catalog, hits, _best(catalog, near, limit + _CANDIDATES))
    rows = (Match(**asdict(retagged(h.symbol, overrides)), match=h.match) for h in hits[:limit])
    return Matches(tuple(rows), len(hits) > limit)


def query_text(text: str) -> str:
    """A user's text, cut and cleaned so that SQLite takes it."""
    return storable(text[:_LONGEST_TEXT]).replace("\0", " ").strip()


def check(filters: Filters, limit: int) -> None:
    """Raise `InvalidInputError` for an unknown kind or language, or a limit below 1."""
    if limit < 1:
        raise InvalidInputError(f"the limit must be at least 1, not {limit}")
    for noun, given, known in (
        ("kind", filters.kinds, KINDS),
        ("language", filters.languages, ENTRIES.keys()),
    ):
        if unknown := sorted(set(given) - known):
            raise InvalidInputError(
                f"{unknown[0]!r} is no {noun}; the {noun}s are {', '.join(sorted(known))}"
            )


def passing(snapshot: Snapshot, filters: Filters, overrides: Overrides) -> set[int] | None:
    """The numbers of the symbols that pass the filters, or `None` if there are no filters."""
    sets = [holders(snapshot, storable(tag), overrides) for tag in filters.tags]
    if filters.kinds or filters.languages or filters.path:
        path = project_path(snapshot.root, filters.path[:_LONGEST_TEXT])
        languages = with_dialects(filters.languages)
        sets.append(selection.in_scope(snapshot.catalog, filters.kinds, languages, path))
    return set.intersection(*sets) if sets else None


def _by_words(
    snapshot: Snapshot, text: str, allowed: set[int] | None, limit: int, overrides: Overrides
) -> list[_Hit]:
    """Candidates are chosen by cheap scores, and only those are read whole and ranked."""
    catalog, terms, squashed = snapshot.catalog, words.terms(text), _squashed(text)
    starting: dict[int, float] = {}  # the shorter the name, the better
    complete: dict[int, float] = {}  # those that have all of the text
    for number, length, starts in selection.names_holding(catalog, squashed) if squashed else ():
        if allowed is None or number in allowed:
            complete[number] = 1 / length
            if starts:
                starting[number] = -length
    complete |= _with_words(snapshot, terms, allowed, every=True)
    chosen = _candidates(catalog, starting, limit) | _candidates(catalog, complete, limit)
    scores = complete
    if len(complete) <= limit and len(terms) > 1:
        telling = [term for term in terms if term not in _COMMON] or terms
        partial = _with_words(snapshot, telling, allowed, every=False)
        chosen |= _candidates(catalog, partial, limit)
        scores = partial | complete
    used = network.in_degrees(catalog, chosen, walk.USES)

    hits, ranks = [], {}
    for number, symbol in chosen.items():
        tier = _tier(symbol, text, squashed, terms)
        if number not in complete and tier != _EXACT:
            tier = _PARTIAL
        weight = (1 + math.log1p(used.get(number, 0)) / 10) * _prominence(symbol)
        if tier > _PREFIX:
            score = weight * scores[number]
        else:
            score = weight / math.sqrt(len(symbol.name))
            if symbol.name.startswith(text):  # with the very case and underscores
                score *= 2
        hits.append(_Hit(number, symbol, _TIERS[tier]))
        ranks[number] = _group(retagged(symbol, overrides), tier, text), -round(score, 9), symbol.id
    return sorted(hits, key=lambda hit: ranks[hit.number])


def _candidates(catalog: Catalog, scores: Mapping[int, float], limit: int) -> dict[int, Symbol]:
    """Those that score best, and as many more as it takes for keys not to crowd out the code."""
    most = limit + _CANDIDATES
    while True:
        symbols = catalog.numbered(_best(catalog, scores, most))
        code = sum(standing(symbol) == Standing.CODE for symbol in symbols.values())
        if code > limit or most >= len(scores):
            return symbols
        most *= 8


def _group(symbol: Symbol, tier: int, text: str) -> tuple[bool, Standing, float]:
    """What has all of the text comes first, then code, then the closer match."""
    own = standing(symbol)
    if text in (symbol.id, symbol.file) and tier == _EXACT:
        return False, Standing.CODE, _EXACT
    if own == Standing.GENERATED and text == symbol.name and symbol.kind not in ("key", "section"):
        return False, Standing.CODE, _NAME + 0.5  # or all that mention it would hide it
    return tier == _PARTIAL, own, tier


def _with_words(
    snapshot: Snapshot, terms: list[str], allowed: set[int] | None, *, every: bool
) -> dict[int, float]:
    try:
        found = words.find(snapshot.stack("search"), terms, every=every)
    except (OSError, apsw.Error):
        snapshot.stack("search")  # raises the better error, if a writer took the file meanwhile
        raise
    return found if allowed is None else {n: found[n] for n in found.keys() & allowed}


def _tier(symbol: Symbol, text: str, squashed: str, terms: list[str]) -> int:
    is_module = symbol.kind == "module"
    own = symbol.file.rpartition("/")[2].rpartition(".")[0] if is_module else symbol.name
    name, dotted = _squashed(own), text.replace("::", ".")
    if squashed == name or text == symbol.id or (is_module and text == symbol.file):
        return _EXACT
    if f".{symbol.qualified_name.lower()}".endswith(f".{dotted.lower()}"):
        return _EXACT
    if squashed and name.startswith(squashed):
        return _PREFIX
    if not all(term in name for term in terms):
        return _WORDS
    parts = words.terms(own)
    in_name = terms and all(any(part.startswith(term) for part in parts) for term in terms)
    return _NAME if in_name else _WORDS


def _prominence(symbol: Symbol) -> float:
    if "test" in symbol.tags or "deprecated" in symbol.tags:
        return 0.6
    return 0.8 if symbol.kind in ("module", "variable", "key") else 1.0


def _squashed(name: str) -> str:
    """A spelling that is the same for `send_file`, `sendFile` and `send file`."""
    return "".join(name.lower().replace("_", "").split())


def _best(catalog: Catalog, scores: Mapping[int, float], most: int) -> list[int]:
    """The highest first. Ties go by id: numbers depend on the order in which edits were indexed."""
    if not scores:
        return []
    least = heapq.nlargest(most, scores.values())[-1]
    ids = catalog.ids(number for number, score in scores.items() if score >= least)
    return sorted(ids, key=lambda number: (-scores[number], ids[number]))[:most]


def _fused(catalog: Catalog, hits: list[_Hit], near: list[int]) -> list[_Hit]:
    """The hits by words and the symbols `near` in meaning, as one ranking.

    Exact and prefix matches stay first. A match of only some words counts half.
    """
    scores = {number: 1 / (_FUSION + rank) for rank, number in enumerate(near)}
    for rank, hit in enumerate(hits):
        share = 0.5 if hit.match == "partial" else 1
        scores[hit.number] = scores.get(hit.number, 0) + share / (_FUSION + rank)
    first = list(takewhile(lambda hit: hit.match in ("exact", "prefix"), hits))
    others = catalog.numbered(set(near) - {hit.number for hit in hits})
    rest = hits[len(first) :] + [_Hit(n, symbol, "meaning") for n, symbol in others.items()]
    return first + sorted(
        rest, key=lambda hit: (standing(hit.symbol), -scores[hit.number], hit.symbol.id)
    )
