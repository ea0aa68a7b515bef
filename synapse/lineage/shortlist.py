"""The few new symbols that are worth comparing with an old one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator

from synapse.lineage.likeness import Profile

_MOST_SHARING = 40  # a key that more symbols have tells too little to be looked up
_LENGTH = 10


class Shortlist:
    """An inverted index of names, code and rare words."""

    def __init__(self, symbols: Iterable[Profile]) -> None:
        self._holders: defaultdict[Hashable, list[Profile]] = defaultdict(list)
        self._lists: dict[Profile, list[Profile]] = {}
        for symbol in symbols:
            for key, _ in _keys(symbol):
                self._holders[symbol.family, key].append(symbol)

    def of(self, old: Profile) -> list[Profile]:
        """Those that share the most with `old`, and the rarest."""
        if old not in self._lists:
            votes: Counter[Profile] = Counter()
            for key, weight in _keys(old):
                holders = self._holders.get((old.family, key), [])
                if len(holders) <= _MOST_SHARING:
                    for holder in holders:
                        votes[holder] += weight * _MOST_SHARING // len(holders)
            ranked = sorted(votes, key=lambda new: (-votes[new], new.id))
            self._lists[old] = ranked[:_LENGTH]
        return self._lists[old]


def _keys(symbol: Profile) -> Iterator[tuple[Hashable, int]]:
    """What a symbol is looked up by, each with its weight."""
    yield ("code", symbol.fingerprint.code), 20
    yield ("name", symbol.plain_name), 10
    yield ("qualified", symbol.inside.qualified_name, symbol.file.rpartition("/")[2]), 10
    if symbol.kind == "module":  # many are empty, and share a name
        yield ("path", *symbol.file.split("/")[-2:]), 10
    for word in symbol.words | symbol.head | symbol.members:
        yield word, 1
