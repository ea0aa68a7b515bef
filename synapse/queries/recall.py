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
    if depth < 0 or limit < 1:
        raise InvalidInputError("the depth must be at least 0, and the limit at least 1")
    text = search.query_text(subject)
    worded: list[Rune] = []
    try:
        about = [lookup.find(snapshot, text, memory.successor).symbol.id]
    except (SymbolLookupError, InvalidInputError):
        about = _meant(snapshot, text)
        with suppress(SymbolLookupError, InvalidInputError):
            worded += memory.left_by(text)
        worded += memory.search(text) if text else ()
    near = distances(snapshot, about, min(depth, 10**6))
    by_id = {r.id: (r, near[symbol]) for symbol, runes in memory.on(near).items() for r in runes}
    found = (by_id | {rune.id: (rune, 0) for rune in worded}).values()
    warmth = memory.heat({rune.symbol for rune, _ in found})
    rows = [
        Recalled(
            **asdict(rune),
            distance=far,
            heat=warmth[rune.symbol].heat if rune.symbol in warmth else 0.0,
        )
        for rune, far in found
    ]
    places = {rune.id: place for place, rune in enumerate(worded)}
    rows.sort(key=lambda r: (r.distance, places.get(r.id, len(worded)), -r.heat, r.symbol))
    return Recall(tuple(about), tuple(rows[:limit]), len(rows), len(rows) > limit)


def _meant(snapshot: Snapshot, text: str) -> list[str]:
    """All the symbols of that very name, or else the few that have all its words."""
    found = search.search(snapshot, text, search.Filters(), 100, {}, {}).symbols
    exact = [symbol.id for symbol in found if symbol.match == "exact"]
    return exact or [symbol.id for symbol in found if symbol.match != "partial"][:_MOST_MEANT]
