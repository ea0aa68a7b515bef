"""The runes that bear on a symbol or on a text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import asdict

from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.history import Warmth
from synapse.model.notes import Rune
from synapse.model.questions import Recall, Recalled
from synapse.queries import lookup, search
from synapse.queries.surroundings import distances
from synapse.store.snapshot import Snapshot

_MOST_MEANT = 5  # symbols that a text is taken to be about


class Memory(NamedTuple):
    """What `recall` needs of `memory.db`."""

    on: Callable[[Iterable[str]], Mapping[str, Sequence[Rune]]]
    left_by: Callable[[str], Iterable[Rune]]  # the orphans of an id that is gone
    search: Callable[[str], Iterable[Rune]]
    heat: Callable[[Iterable[str]], Mapping[str, Warmth]]
    successor: Callable[[str], str | None]


def recall(snapshot: Snapshot, subject: str, depth: int, limit: int, memory: Memory) -> Recall:
    """The runes within `depth` edges of the symbol that `subject` spells, the nearest first.

    If it spells none, it is taken as words, and sought among both symbols and runes.
    """
    if depth < 0 or limit < 1:
        raise InvalidInputError("the depth must be at least 0, and the limit at least 1")
    text = search.query_text(subject)
    by_words: list[Rune] = []
    try:
        about = [lookup.find(snapshot, text, memory.successor).symbol.id]
    except (SymbolLookupError, InvalidInputError):
        about = _symbols_meant(snapshot, text)
        with suppress(SymbolLookupError, InvalidInputError):
            by_words += memory.left_by(text)
        by_words += memory.search(text) if text else ()
    near = distances(snapshot, about, min(depth, 10**6))
    by_id = {r.id: (r, near[symbol]) for symbol, runes in memory.on(near).items() for r in runes}
    found = (by_id | {rune.id: (rune, 0) for rune in by_words}).values()
    warmth = memory.heat({rune.symbol for rune, _ in found})
    rows = [
        Recalled(
            **asdict(rune),
            distance=distance,
            heat=warmth[rune.symbol].heat if rune.symbol in warmth else 0.0,
        )
        for rune, distance in found
    ]
    places = {rune.id: place for place, rune in enumerate(by_words)}
    rows.sort(key=lambda r: (r.distance, places.get(r.id, len(by_words)), -r.heat, r.symbol))
    return Recall(tuple(about), tuple(rows[:limit]), len(rows), len(rows) > limit)


def _symbols_meant(snapshot: Snapshot, text: str) -> list[str]:
    """All the symbols of that very name, or else the few that have all its words."""
    found = search.search(snapshot, text, search.Filters(), 100, {}, {}).symbols
    exact = [symbol.id for symbol in found if symbol.match == "exact"]
    return exact or [symbol.id for symbol in found if symbol.match != "partial"][:_MOST_MEANT]
