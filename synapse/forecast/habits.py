"""Which symbols past commits edited together."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from synapse.model.history import BULK, UNCOMMITTED, Reading
from synapse.model.ids import file_of

_HALF_LIFE = 60  # in commits, so that a project which rests forgets nothing
_LATELY_HALF_LIFE = 2
_LEAST_WEIGHT = 0.15
_HOTTEST = 15
_FOCUSED = 4  # symbols; a commit that edits more says less about any two of them


class Commit(NamedTuple):
    """What it edited, as that is called now. It counts less the older and the larger it is."""

    ids: frozenset[str]
    files: frozenset[str]
    weight: float


class Habits:
    """`readings` come newest first. Bulk commits say nothing of what belongs together."""

    def __init__(self, readings: Iterable[Reading]) -> None:
        self.of_symbol: dict[str, list[Commit]] = {}
        self.of_file: dict[str, list[Commit]] = {}
        self.heat: dict[str, float] = {}
        self.lately: dict[str, float] = {}  # a heat that is gone after a few commits
        age = 0
        for reading in readings:
            edited = [change.symbol_id for change in reading.changes if change.edited]
            ids = frozenset(filter(None, edited))
            if reading.id == UNCOMMITTED or not ids or len(edited) > BULK:
                continue
            recency = 0.5 ** (age / _HALF_LIFE)
            weight = max(recency, _LEAST_WEIGHT) * min(1, _FOCUSED / len(ids))
            commit = Commit(ids, frozenset(map(file_of, ids)), weight)
            for symbol_id in ids:
                self.of_symbol.setdefault(symbol_id, []).append(commit)
                self.heat[symbol_id] = self.heat.get(symbol_id, 0) + recency
                lately = 0.5 ** (age / _LATELY_HALF_LIFE)
                self.lately[symbol_id] = self.lately.get(symbol_id, 0) + lately
            for path in commit.files:
                self.of_file.setdefault(path, []).append(commit)
            age += 1
        self.hottest = {*strongest(self.heat, _HOTTEST), *strongest(self.lately, _HOTTEST)}

    def times_together(self, symbol_id: str) -> Counter[str]:
        """In how many of a symbol's commits each other one was edited."""
        commits = self.of_symbol.get(symbol_id, ())
        return Counter(other for commit in commits for other in sorted(commit.ids - {symbol_id}))


def shares(commits: list[Commit], *, of_files: bool = False) -> dict[str, float]:
    """How much of these commits edited each symbol, or file. A few commits give no certainty."""
    whole = sum(commit.weight for commit in commits) + 1
    found: dict[str, float] = {}
    for commit in commits:
        for edited in commit.files if of_files else commit.ids:
            found[edited] = found.get(edited, 0) + commit.weight / whole
    return found


def strongest(values: Mapping[str, float], count: int) -> list[str]:
    """The keys with the highest values, in the same order in every run."""
    return sorted(sorted(values), key=values.__getitem__, reverse=True)[:count]
