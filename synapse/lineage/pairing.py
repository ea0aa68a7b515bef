"""The pairs that were made so far, and what they say of where the other symbols must be.

A symbol's *heir* is the one that has its name in the place where its container went: the same id,
if nothing moved.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from synapse.lineage.likeness import Container, Profile

_DEEPEST_LINKED = 30


class Side:
    """The old symbols or the new ones. Those that are `open` have no partner yet."""

    def __init__(self, symbols: Iterable[Profile]) -> None:
        outermost_first = sorted(symbols, key=lambda s: (len(s.inside.qualified_name), s.id))
        self.open = dict.fromkeys(outermost_first)
        self.by_id = {symbol.id: symbol for symbol in self.open}
        self.owners = {symbol.inside: symbol for symbol in self.open}
        self.containers = {symbol.container for symbol in self.open}
        self._named: dict[tuple[Container, str, str], list[Profile]] = {}
        for symbol in self.open:
            key = symbol.container, symbol.name, symbol.family
            self._named.setdefault(key, []).append(symbol)
            owner = self.owners.get(symbol.container, symbol)
            if owner is not symbol and symbol.inside.qualified_name.count(".") < _DEEPEST_LINKED:
                owner.children.append(symbol)
        for namesakes in self._named.values():
            namesakes.sort(key=lambda symbol: (symbol.kind, symbol.ordinal))

    def namesakes(self, symbol: Profile, container: Container | None = None) -> list[Profile]:
        """Those with the name of `symbol` in a container, which is by default its own."""
        return self._named.get((container or symbol.container, symbol.name, symbol.family), [])

    def still_open(self, symbols: Iterable[Profile]) -> list[Profile]:
        """Those of `symbols` that have no partner yet."""
        return [symbol for symbol in symbols if symbol in self.open]


class Pairing:
    """`pairs` leads from old symbols to new ones, and `moved` from old containers to new ones."""

    def __init__(self, old: Side, new: Side) -> None:
        self.old, self.new = old, new
        self.pairs: dict[Profile, Profile] = {}
        self.moved: dict[Container, Container] = {}
        # For each old container, where its members went.
        self.votes: defaultdict[Container, Counter[Container]] = defaultdict(Counter)
        self.survivors: defaultdict[str, list[Profile]] = defaultdict(list)  # by their code

    def pair(self, old: Profile, new: Profile) -> None:
        """Settle that `old` became `new`."""
        self.pairs[old] = new
        del self.old.open[old], self.new.open[new]
        if old.kind != "module":
            self.votes[old.container][new.container] += 1
        if old.members or old.family in ("type", "module"):
            self.moved.setdefault(old.inside, new.inside)
        self.survivors[old.fingerprint.code].append(old)

    def place(self, container: Container) -> Container:
        """Where a container went. One that is no symbol itself is known by its members only."""
        if container in self.moved:
            return self.moved[container]
        file = self.moved.get(Container(container.file, ""), container).file
        carried = Container(file, container.qualified_name)
        lives = carried in self.new.containers or carried in self.new.owners
        if not lives and (votes := self.votes.get(container)):
            target, count = votes.most_common(1)[0]
            if count >= 2 and count > 0.6 * votes.total():
                return target
        return carried

    def is_near(self, old: Profile, new: Profile) -> bool:
        """Whether `new` stands where the container of `old` went."""
        return self.place(old.container) == new.container

    def namesakes(self, old: Profile) -> list[Profile]:
        """The new symbols that have the name of `old`, where its container went."""
        return self.new.namesakes(old, self.place(old.container))

    def heir(self, old: Profile) -> Profile | None:
        """The one among its `namesakes` that `old` became, if nothing speaks against it."""
        free = self.new.still_open(self.namesakes(old))
        if len(free) == 1 == len(self.old.still_open(self.old.namesakes(old))):
            return free[0]
        return next((s for s in free if (s.kind, s.ordinal) == (old.kind, old.ordinal)), None)

    def successor(self, old_id: str) -> Profile | None:
        """The partner of the old symbol with this id."""
        return self.pairs.get(self.old.by_id[old_id]) if old_id in self.old.by_id else None

    def kept_neighbours(self, old: Profile, new: Profile) -> int:
        """On how many of its two sides `new` has the neighbour that `old` had."""
        was, now, count = old.fingerprint, new.fingerprint, 0
        for old_id, new_id in (was.before, now.before), (was.after, now.after):
            if neighbour := self.successor(old_id):
                kept = neighbour.id == new_id
            else:
                kept = old_id == new_id and self.is_near(old, new)
            if kept:
                count += 1
        return count
