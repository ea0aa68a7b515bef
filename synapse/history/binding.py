"""Following lineage back through the commits, to tell which symbol each past change was to."""

from collections.abc import Mapping, Sequence

from synapse.model.history import Change, Reading
from synapse.model.ids import SymbolId

# For the ids of one commit, what they are now: `None` if gone. An id that is absent is unchanged.
_Fates = dict[str, str | None]


def bind(readings: Sequence[Reading], successors: Mapping[str, str]) -> None:
    """Set the `symbol_id` of every change. Each reading comes before its parents.

    `successors` leads from former ids to live ones, as lineage saw them from save to save. That
    bridges a symbol that was renamed and then rewritten, all within one commit.
    """
    ahead: dict[str, _Fates] = {}
    births: dict[tuple[str, ...], str | None] = {}
    for reading in readings:
        fates = ahead.pop(reading.id, {})
        born: dict[tuple[str, ...], str | None] = {}
        newborn = set()
        for change in reading.changes:
            if change.after:
                change.symbol_id = fates.get(change.after, change.after)
                if not change.before and change.symbol_id:
                    newborn.add(change.symbol_id)
                    for mark in _marks(change.after, change):
                        born[mark] = None if mark in born else change.symbol_id
        for change in reading.changes:
            if change.before and not change.after:
                later = successors.get(change.before)
                returns = filter(None, map(births.get, _marks(change.before, change)))
                change.symbol_id = later if later in newborn else next(returns, None)
        births |= born
        for number, parent in enumerate(reading.parents):
            earlier = fates if number == len(reading.parents) - 1 else dict(fates)
            for change in reading.changes:
                if change.parent == number and change.before not in (None, change.after):
                    earlier[str(change.before)] = change.symbol_id
            ahead[parent] = _joined(ahead[parent], earlier) if parent in ahead else earlier


def _marks(symbol_id: str, change: Change) -> list[tuple[str, ...]]:
    """What tells that a removed symbol came back: reverted, or pasted in a later commit."""
    parts = SymbolId.parse(symbol_id)
    marks: list[tuple[str, ...]] = [(change.content_hash, symbol_id)]
    if parts.kind != "module":  # it may come back in another file
        marks.append((change.content_hash, parts.qualified_name, parts.kind))
    return marks


def _joined(one: _Fates, other: _Fates) -> _Fates:
    """Where branches part, believe the one that kept track of a symbol, and saw it renamed."""
    return {
        key: max(one.get(key, key), other.get(key, key), key=lambda to: (bool(to), to != key))
        for key in one.keys() | other.keys()
    }
