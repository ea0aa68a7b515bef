"""What other symbols say of a rename: where they used one name, they now use another.

This is the one sign that survives when a function is renamed and rewritten at once.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Set
from typing import NamedTuple

from synapse.lineage.likeness import Profile
from synapse.lineage.wording import token_hash, unpack_tokens

_REACH = 2  # how many tokens on one side of a name tell where it stands
_MOST_SHARING = 8


class Spot(NamedTuple):
    """A place in the text of the `user` of a name, known by the tokens on one side of it."""

    user: str
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


class Mentions:
    """Made from the two versions of symbols that were edited, for the names that are in doubt."""

    def __init__(
        self,
        versions: Iterable[tuple[Profile, Profile]],
        olds: Iterable[Profile],
        news: Iterable[Profile],
    ) -> None:
        self._named: defaultdict[int, list[Profile]] = defaultdict(list)
        for symbol in news:
            self._named[token_hash(symbol.name)].append(symbol)
        old_names = {token_hash(symbol.name) for symbol in olds}
        self._left: defaultdict[int, set[Spot]] = defaultdict(set)
        self._taken: defaultdict[int, set[Spot]] = defaultdict(set)
        self._takers: defaultdict[Spot, set[int]] = defaultdict(set)
        for was, now in versions:
            before = unpack_tokens(was.fingerprint.tokens)
            after = unpack_tokens(now.fingerprint.tokens)
            if not (dropped := old_names.intersection(before).difference(after)):
                continue
            for name, spot in _spots(was.id, before, dropped):
                self._left[name].add(spot)
            for name, spot in _spots(
                was.id, after, (self._named.keys() & after).difference(before)
            ):
                self._taken[name].add(spot)
                self._takers[spot].add(name)

    def agreement(self, old: Profile, new: Profile) -> float:
        """From 0 to 1: how far the name of `new` stands where that of `old` did."""
        left = self._left.get(token_hash(old.name))
        taken = self._taken.get(token_hash(new.name))
        if not left or not taken:
            return 0
        return len(left & taken) / len(left)

    def replacements(self, old: Profile) -> list[Profile]:
        """The new symbols whose name took most of the places of its name."""
        votes: Counter[int] = Counter()
        for spot in self._left.get(token_hash(old.name), ()):
            if len(takers := self._takers.get(spot, ())) <= _MOST_SHARING:
                votes.update(takers)
        best = sorted(votes, key=lambda name: (-votes[name], name))[:2]
        return [new for name in best for new in self._named[name][:_MOST_SHARING]]


def _spots(user: str, tokens: tuple[int, ...], names: Set[int]) -> Iterable[tuple[int, Spot]]:
    for place, token in enumerate(tokens):
        if token in names:
            yield token, Spot(user)
            yield token, Spot(user, before=tokens[max(place - _REACH, 0) : place])
            yield token, Spot(user, after=tokens[place + 1 : place + 1 + _REACH])
