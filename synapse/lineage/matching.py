"""Pairing old symbols with new ones, from the surest pairs to the least sure.

Each pair tells where containers went and whose neighbour is whose, which later pairs rely on.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from synapse.lineage.fingerprint import Fingerprint
from synapse.lineage.likeness import Profile, evidence, identical, shared
from synapse.lineage.pairing import Pairing, Side
from synapse.lineage.scoring import Scorer
from synapse.lineage.shortlist import Shortlist

_LEAST_SCORE = 0.85
_LEAST_CAUTIOUS_SCORE = 1.05
_LEAST_MARGIN = 0.1
_LEAST_KINSHIP = 0.4
_MOST_ROUNDS = 12
_MOST_NAMESAKES = 20


def match(
    old: Sequence[Fingerprint],
    new: Sequence[Fingerprint],
    *,
    is_copy: Callable[[str], bool] = lambda _: False,
    cautious: bool = False,
) -> dict[str, str]:
    """For each old id the new id of the same symbol, be it unchanged. On doubt there is none.

    Give all the symbols of the files that changed. `is_copy` tells whether a new id repeats,
    verbatim, a symbol of some other file. Be `cautious` where `old` and `new` are not two
    successive states, so that going and coming together is no sign of anything.
    """
    matching = _Matching(Side(map(Profile, old)), Side(map(Profile, new)), is_copy, cautious)
    matching.run()
    return {before.id: after.id for before, after in matching.pairs.items()}


def match_each(
    lost: Sequence[Fingerprint],
    new: Sequence[Fingerprint],
    *,
    is_copy: Callable[[str], bool] = lambda _: False,
    cautious: bool = False,
) -> list[str | None]:
    """`match` for symbols that were last seen at different times, so that an id may recur."""
    rounds: list[dict[str, Fingerprint]] = []
    versions: defaultdict[str, list[tuple[str, tuple[int, ...]]]] = defaultdict(list)
    places = []
    for fingerprint in lost:
        known, version = versions[fingerprint.id], (fingerprint.code, fingerprint.members)
        known += [version] * (version not in known)
        places.append(place := known.index(version))
        rounds += [{}] * (place == len(rounds))
        rounds[place][fingerprint.id] = fingerprint
    found = [match([*old.values()], new, is_copy=is_copy, cautious=cautious) for old in rounds]
    return [found[place].get(f.id) for f, place in zip(lost, places, strict=True)]


class _Matching(Pairing):
    def __init__(
        self, old: Side, new: Side, is_copy: Callable[[str], bool], cautious: bool
    ) -> None:
        super().__init__(old, new)
        self.cautious = cautious
        for symbol in list(old.open):
            if symbol.kind == "module" and symbol.id in new.by_id:
                self.pair(symbol, new.by_id[symbol.id])
        self.keep_unchanged()
        self.scorer = Scorer(self, is_copy)
        self.shortlist = Shortlist(new.open if old.open else ())

    def run(self) -> None:
        for _ in range(_MOST_ROUNDS):
            before = len(self.pairs)
            for exact in True, False:
                self.contest([symbol for symbol in self.old.open if symbol.members], exact)
                self.keep_unchanged()
            for exact in True, False:
                self.contest(list(self.old.open), exact)
            if len(self.pairs) == before and not self.inherit():
                return
        self.inherit()

    def keep_unchanged(self) -> None:
        """Pair what is as it was, inside containers whose fate is known."""
        for old in list(self.old.open):
            if old not in self.old.open or self.old.owners.get(old.container) in self.old.open:
                continue
            was, now = self.old.namesakes(old), self.namesakes(old)
            if len(was) > 1 or len(now) > 1:
                if old is was[0]:
                    self.align(was, now)
            elif not now:
                self.recast(old)
            elif now[0] in self.new.open and identical(old, now[0]):
                self.pair(old, now[0])

    def align(self, was: list[Profile], now: list[Profile]) -> None:
        """Namesakes are matched as a diff matches lines, since their ordinals may have shifted."""
        a, b = ([(s.fingerprint.code, s.members) for s in group] for group in (was, now))
        blocks = [(0, 0, len(a))] if a == b else SequenceMatcher(None, a, b).get_matching_blocks()
        for first, second, size in blocks:
            for old, new in zip(was[first : first + size], now[second:], strict=False):
                if old in self.old.open and new in self.new.open:
                    self.pair(old, new)

    def recast(self, old: Profile) -> None:
        """Its name and much of its code may live on as another kind: a function made a class."""
        new = self.new.owners.get(old.inside)
        fresh = new in self.new.open and new and new.id not in self.old.by_id
        if new and fresh and shared(old.deep_words, new.deep_words) >= _LEAST_KINSHIP:
            self.pair(old, new)

    def contest(self, olds: list[Profile], exact: bool) -> None:
        """Pair those that are each other's best by a margin; with `exact`, only identical ones."""
        heirs = {old: heir for old in self.old.open if (heir := self.heir(old))}
        holders = {heir: old for old, heir in heirs.items()}
        scores: dict[tuple[Profile, Profile], float] = {}
        rivals: defaultdict[Profile, list[float]] = defaultdict(list)
        for old in olds:
            heir = heirs.get(old)
            for new in self.candidates(old, heir):
                if self.scorer.may_claim(old, new, heir, holders.get(new)):
                    score = scores[old, new] = self.scorer.score(old, new)
                    rivals[old].append(score)
                    rivals[new].append(score)
                elif new.name == old.name and not heir:  # it may yet be given up
                    rivals[old].append(self.scorer.score(old, new))
        second = {symbol: sorted([0, *found])[-2] for symbol, found in rivals.items()}
        for (old, new), score in scores.items():
            clear = score >= max(second[old], second[new]) + _LEAST_MARGIN
            wanted = not exact or self.scorer.likeness(old, new) == 1
            if clear and wanted and self.is_enough(score, old, new):
                self.pair(old, new)

    def is_enough(self, score: float, old: Profile, new: Profile) -> bool:
        if not self.cautious:
            return score >= _LEAST_SCORE
        related = self.scorer.likeness(old, new) >= _LEAST_KINSHIP
        distinct = self.is_near(old, new) or evidence(old, new) >= 2
        return score >= _LEAST_CAUTIOUS_SCORE and related and distinct

    def candidates(self, old: Profile, heir: Profile | None) -> list[Profile]:
        found = [heir, *self.namesakes(old)[:_MOST_NAMESAKES], *self.shortlist.of(old)]
        if left := self.successor(old.fingerprint.before):
            found.append(self.new.by_id.get(left.fingerprint.after))
        if right := self.successor(old.fingerprint.after):
            found.append(self.new.by_id.get(right.fingerprint.before))
        if votes := self.votes.get(old.inside):
            found.append(self.new.owners.get(votes.most_common(1)[0][0]))
        return self.new.still_open(s for s in dict.fromkeys(found) if s and s.family == old.family)

    def inherit(self) -> bool:
        """Give heirs what no one else has claimed. Tells whether there was any."""
        before = len(self.pairs)
        for old in list(self.old.open):
            if not (heir := self.heir(old)):
                continue
            was, now = self.old.namesakes(old), self.namesakes(old)
            # An ordinal is a position, which means nothing once namesakes have come or gone.
            steady = len(self.old.still_open(was)) == len(self.new.still_open(now))
            if steady and (not self.cautious or self.scorer.likeness(old, heir) >= _LEAST_KINSHIP):
                self.pair(old, heir)
        return len(self.pairs) > before
