"""Whether an old symbol may have become a new one, and how strongly everything says so.

The weights were fitted on the releases that `benchmarks/lineage.py` calls seen.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import starmap
from operator import eq

from synapse.lineage.likeness import Profile, code_likeness, evidence, identical, name_likeness
from synapse.lineage.pairing import Pairing

_CONSTRUCTORS = frozenset({"constructor", "new", "New", "init", "default"})
_MOST_COMPARED = 50


class Scorer:
    """Made once the unchanged symbols are paired."""

    def __init__(self, pairing: Pairing, is_copy: Callable[[str], bool]) -> None:
        self._pairing, self._is_copy = pairing, is_copy
        self._likenesses: dict[tuple[Profile, Profile], float] = {}
        self._copies: dict[Profile, bool] = {}
        self._left = Counter(symbol.plain_name for symbol in pairing.old.open)
        self._came = Counter(symbol.plain_name for symbol in pairing.new.open)
        self._by_code: defaultdict[str, list[Profile]] = defaultdict(list)
        for symbol in pairing.old.open:
            self._by_code[symbol.fingerprint.code].append(symbol)

    def likeness(self, old: Profile, new: Profile) -> float:
        if (old, new) not in self._likenesses:
            self._likenesses[old, new] = code_likeness(old, new)
        return self._likenesses[old, new]

    def may_claim(
        self, old: Profile, new: Profile, heir: Profile | None, holder: Profile | None
    ) -> bool:
        """Whether `new` may be `old`, given the `heir` of `old` and the `holder` of `new`."""
        exact, near = self.likeness(old, new) == 1, self._pairing.is_near(old, new)
        if near and old.name == new.name:
            return True
        if not (near and exact) and self._copies_a_survivor(new, exact):
            return False
        if heir and exact:  # the heir is no obstacle if it is, exactly, some other symbol
            others = [holder]
            if evidence(old, new) >= 2:
                others += self._by_code.get(heir.fingerprint.code, [])[:_MOST_COMPARED]
            if any(other and other is not old and identical(other, heir) for other in others):
                return not identical(old, heir) and not (holder and identical(holder, new))
        if holder and not self._outweighs(old, new, self.likeness(holder, new)):
            return False
        return not heir or self._outweighs(old, new, self.likeness(old, heir))

    def score(self, old: Profile, new: Profile) -> float:
        """About 1 for identical code of some size, plus what its name and its place add."""
        a, b, likeness = old.fingerprint, new.fingerprint, self.likeness(old, new)
        score = likeness * min(1.0, 0.45 + 0.11 * evidence(old, new)) + 0.1 * (likeness == 1)
        score += 0.05 * (a.signature == b.signature) + 0.1 * (a.doc == b.doc != 0)
        return score + self._for_name(old, new) + self._for_place(old, new)

    def _for_name(self, old: Profile, new: Profile) -> float:
        names, likeness = name_likeness(old, new), self.likeness(old, new)
        if not names:
            return -0.1 * (likeness < 0.75)
        # `is_v14` and `is_v17` are two of a series, and alike for that reason.
        series = names < 1 and all(word.isdigit() for word in old.name_words ^ new.name_words)
        if series and likeness < 1 and evidence(old, new) < 5:
            return -0.3
        if self._pairing.is_near(old, new):
            return 0.35 * names + 0.15 * (old.name == new.name)
        if old.name.endswith("__") or old.name in _CONSTRUCTORS:
            return 0.15 * names
        # A long name that left one place and came to one other says much.
        alone = self._left[old.plain_name] == self._came[new.plain_name] == 1
        return names * (0.5 if alone and len(old.name_words) > 1 and names > 0.7 else 0.35)

    def _for_place(self, old: Profile, new: Profile) -> float:
        pairing, a, b = self._pairing, old.fingerprint, new.fingerprint
        near = pairing.is_near(old, new)
        score = 0.15 * near
        for was, now in (a.before, b.before), (a.after, b.after):
            neighbour = pairing.successor(was)
            score += 0.08 * (neighbour.id == now if neighbour else near and was == now)
        # A method seldom changes its name while it goes from one lasting type to another.
        lasting = old.container in pairing.moved and new.container in pairing.old.containers
        score -= 0.08 * (lasting and not near and old.kind == "method" and old.name != new.name)
        if votes := pairing.votes.get(old.inside):
            share = votes[new.inside] / max(votes.total(), len(a.members) / 2)
            score += share * (0.6 if votes[new.inside] > 1 else 0.3)
        if old.kind == "module":  # a folder that moves keeps the ends of its paths
            parts = zip(old.file.split("/")[::-1], new.file.split("/")[::-1], strict=False)
            score += 0.11 * [*starmap(eq, parts), False].index(False)
        return score

    def _outweighs(self, old: Profile, new: Profile, incumbent: float) -> bool:
        """Whether code speaks louder than a name, whose own pair has the `incumbent` likeness."""
        likeness, shared = self.likeness(old, new), evidence(old, new)
        if likeness < 1:
            return likeness >= max(0.7, incumbent + 0.35) and shared >= 4
        if shared < 2:
            return incumbent < 0.5
        # Under a fresh name, the old code beside an edit of it is a backup, not a rename.
        return incumbent < (1 if new.id in self._pairing.old.by_id else 0.7)

    def _copies_a_survivor(self, new: Profile, exact: bool) -> bool:
        originals = self._pairing.survivors.get(new.fingerprint.code, [])[:_MOST_COMPARED]
        names = {original.name for original in originals if original.members == new.members}
        if new not in self._copies:
            self._copies[new] = self._is_copy(new.id)
        return new.name in names or self._copies[new] or bool(names and not exact)
