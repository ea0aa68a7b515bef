"""Whether an old symbol may have become a new one, and how strongly everything says so.

The weights were fitted on the releases that `benchmarks/lineage.py` calls seen.
"""

from collections import Counter, defaultdict
from collections.abc import Callable

from synapse.lineage.likeness import (
    Profile,
    code_likeness,
    evidence,
    identical,
    name_likeness,
    shared,
)
from synapse.lineage.mentions import Mentions
from synapse.lineage.pairing import Pairing

_MOST_COMPARED = 50


class Scorer:
    """Made once the unchanged symbols are paired."""

    def __init__(self, pairing: Pairing, is_copy: Callable[[str], bool]) -> None:
        self._pairing, self._is_copy = pairing, is_copy
        self._likenesses: dict[tuple[Profile, Profile], float] = {}
        self._copies: dict[Profile, bool] = {}
        self.mentions = Mentions((), (), ())
        self._left = Counter(symbol.plain_name for symbol in pairing.old.open)
        self._came = Counter(symbol.plain_name for symbol in pairing.new.open)
        self._by_code: defaultdict[str, list[Profile]] = defaultdict(list)
        for symbol in pairing.old.open:
            self._by_code[symbol.fingerprint.code].append(symbol)

    def read_mentions(self) -> None:
        """Look at the symbols that were edited, as far as their two versions are known by now."""
        pairing = self._pairing
        heirs = {old: heir for old in pairing.old.open if (heir := pairing.heir(old))}
        versions = (pairing.pairs | heirs).items()
        edited = [(a, b) for a, b in versions if a.fingerprint.code != b.fingerprint.code]
        self.mentions = Mentions(edited, pairing.old.open, pairing.new.open)

    def likeness(self, old: Profile, new: Profile) -> float:
        """`code_likeness`, worked out once."""
        if (old, new) not in self._likenesses:
            self._likenesses[old, new] = code_likeness(old, new)
        return self._likenesses[old, new]

    def may_claim(
        self, old: Profile, new: Profile, heir: Profile | None, holder: Profile | None
    ) -> bool:
        """Whether `new` may be `old`, which has an `heir`, although it is the heir of `holder`."""
        near = self._pairing.is_near(old, new)
        if near and old.name == new.name:
            return True
        exact = self.likeness(old, new) == 1
        if not (near and exact) and self._copies_a_survivor(new, exact):
            return False
        if heir and exact and self._is_another_symbol(heir, old, new, holder):
            return not identical(old, heir) and not (holder and identical(holder, new))
        if holder and not self._outweighs(old, new, self.likeness(holder, new)):
            return False
        return not heir or self._outweighs(old, new, self.likeness(old, heir))

    def score(self, old: Profile, new: Profile) -> float:
        """About 1 for identical code of some size, plus what its name and its place add."""
        return (
            self._for_code(old, new)
            + self._for_name(old, new)
            + self._for_place(old, new)
            + self._for_members(old, new)
            + 0.35 * self.mentions.agreement(old, new)
        )

    def second_look(self, old: Profile, new: Profile) -> float:
        """What to add to the score of two that have no better match. It is too slow for all pairs.

        Their code may be more alike than their comments, and agree in many words.
        """
        gain = shared(old.code_pairs, new.code_pairs) - self.likeness(old, new)
        score = 0.0 if old.members else max(gain, 0) * _trust_in_likeness(old, new)
        if name_likeness(old, new) or self.mentions.agreement(old, new):
            score += 0.03 + min(0.006 * evidence(old, new), 0.06)
        return score

    def _for_code(self, old: Profile, new: Profile) -> float:
        was, now, likeness = old.fingerprint, new.fingerprint, self.likeness(old, new)
        score = likeness * _trust_in_likeness(old, new)
        if likeness == 1:
            score += 0.1
        if was.signature == now.signature:
            score += 0.05
        if was.doc and was.doc == now.doc:
            score += 0.1
        return score

    def _for_name(self, old: Profile, new: Profile) -> float:
        names, likeness = name_likeness(old, new), self.likeness(old, new)
        if not names:
            return -0.1 if likeness < 0.75 else 0
        # `is_v14` and `is_v17` are two of a series, and alike for that reason.
        differing = old.name_words ^ new.name_words
        series = differing and all(word.isdigit() for word in differing)
        if series and evidence(old, new) < (2 if likeness == 1 else 5):
            return -0.6
        if self._pairing.is_near(old, new):
            return 0.5 if old.name == new.name else 0.35 * names
        if old.has_conventional_name:
            return 0.15 * names
        # A long name that left one place and came to one other says much.
        alone = self._left[old.plain_name] == self._came[new.plain_name] == 1
        if alone and len(old.name_words) > 1 and names > 0.7:
            return names * (0.7 if names == 1 and len(old.name_words) > 2 else 0.5)
        return 0.35 * names

    def _for_place(self, old: Profile, new: Profile) -> float:
        pairing = self._pairing
        score = 0.08 * pairing.kept_neighbours(old, new)
        both_last = old.container in pairing.moved and new.container in pairing.old.containers
        if pairing.is_near(old, new):
            score += 0.15
        elif old.kind == "method" and old.name != new.name and both_last:
            score -= 0.08  # it seldom changes its name on the way from one type to another
        if old.kind == "module":  # a folder that moves keeps the ends of its paths
            score += 0.11 * _common_ending(old.file, new.file)
        return score

    def _for_members(self, old: Profile, new: Profile) -> float:
        """A container is where its members went."""
        if not (votes := self._pairing.votes.get(old.inside)):
            return 0
        member_count = len(old.fingerprint.members) / 2  # each has two hashes
        share = votes[new.inside] / max(votes.total(), member_count)
        return share * (0.6 if votes[new.inside] > 1 else 0.3)

    def _is_another_symbol(
        self, heir: Profile, old: Profile, new: Profile, holder: Profile | None
    ) -> bool:
        """Whether the heir of `old` has exactly the code that some other symbol had."""
        others = [holder] if holder else []
        if evidence(old, new) >= 2:
            others += self._by_code.get(heir.fingerprint.code, [])[:_MOST_COMPARED]
        return any(other is not old and identical(other, heir) for other in others)

    def _outweighs(self, old: Profile, new: Profile, incumbent: float) -> bool:
        """Whether code speaks louder than a name, whose own pair has the `incumbent` likeness."""
        likeness, in_common = self.likeness(old, new), evidence(old, new)
        if likeness < 1:
            return likeness >= max(0.7, incumbent + 0.35) and in_common >= 4
        if in_common < 2:
            return incumbent < 0.5
        # Under a fresh name, the old code beside an edit of it is a backup, not a rename.
        return incumbent < (1 if new.id in self._pairing.old.by_id else 0.7)

    def _copies_a_survivor(self, new: Profile, exact: bool) -> bool:
        originals = self._pairing.survivors.get(new.fingerprint.code, [])[:_MOST_COMPARED]
        names = {original.name for original in originals if original.members == new.members}
        if new not in self._copies:
            self._copies[new] = self._is_copy(new.id)
        return new.name in names or self._copies[new] or bool(names and not exact)


def _trust_in_likeness(old: Profile, new: Profile) -> float:
    """Tiny bodies are alike by chance."""
    return min(1.0, 0.45 + 0.11 * evidence(old, new))


def _common_ending(path: str, other: str) -> int:
    """How many folder and file names two paths end in alike."""
    count = 0
    for a, b in zip(reversed(path.split("/")), reversed(other.split("/")), strict=False):
        if a != b:
            break
        count += 1
    return count
