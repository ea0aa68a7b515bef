"""Which symbols past commits edited together."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from synapse.model.history import BULK, UNCOMMITTED, Reading
from synapse.model.ids import file_of

_HALF_LIFE = 60  # in commits, so that a project which rests forgets nothing
_LEAST_WEIGHT = 0.15


class Commit(NamedTuple):
    """The symbols that it edited, as they are called now. It counts less the older it is."""

    ids: frozenset[str]
    weight: float


class Habits:
    """`readings` come newest first. Bulk commits say nothing of what belongs together."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self.of_symbol: dict[str, list[Commit]] = {}
        self.of_file: dict[str, list[Commit]] = {}
        self.heat: dict[str, float] = {}
        age = 0
        for reading in readings:
            edited = [change.symbol_id for change in reading.changes if change.edited]
            ids = frozenset(filter(None, edited))
            if reading.id == UNCOMMITTED or not ids or len(edited) > BULK:
                continue
            recency, age = 0.5 ** (age / _HALF_LIFE), age + 1
            commit = Commit(ids, max(recency, _LEAST_WEIGHT))
            for symbol_id in ids:
                self.of_symbol.setdefault(symbol_id, []).append(commit)
                self.heat[symbol_id] = self.heat.get(symbol_id, 0) + recency
            for path in set(map(file_of, ids)):
                self.of_file.setdefault(path, []).append(commit)

    def times_together(self, symbol_id: str) -> Counter[str]:
        """In how many of a symbol's commits each other one was edited."""
        commits = self.of_symbol.get(symbol_id, ())
        return Counter(other for commit in commits for other in sorted(commit.ids - {symbol_id}))


def shares(commits: list[Commit]) -> dict[str, float]:
    """How much of these commits edited each symbol. A few commits give no certainty."""
    whole = sum(commit.weight for commit in commits) + 1
    found: dict[str, float] = {}
    for commit in commits:
        for symbol_id in commit.ids:
            found[symbol_id] = found.get(symbol_id, 0) + commit.weight / whole
    return found
