"""Pairing old symbols with new ones, from the surest pairs to the least sure.

Each pair tells where containers went and whose neighbour is whose, which later pairs rely on.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from synapse.lineage.fingerprint import Fingerprint
from synapse.lineage.likeness import Profile, evidence, identical, shared
from synapse.lineage.pairing import Pairing, Side
from synapse.lineage.scoring import Scorer
from synapse.lineage.shortlist import Shortlist
from synapse.lineage.thinness import thin_pairs

_LEAST_SCORE = 0.85
_LEAST_CAUTIOUS_SCORE = 1.05
_LEAST_MARGIN = 0.1
_LEAST_MARGIN_OF_A_VARIANT = 0.04
_LEAST_FOR_A_SECOND_LOOK = 0.5
_LEAST_KINSHIP = 0.4
_MOST_ROUNDS = 12
_MOST_NAMESAKES = 20


class Lineage(NamedTuple):
    """For each old id the new id of the same symbol, be it unchanged. On doubt there is none.

    The old ids in `thin` were followed on little: a stub, a one-line key, boilerplate.
    """

    became: dict[str, str]
    thin: set[str]


class Successor(NamedTuple):
    """The new id of one symbol, and whether the evidence for it is thin."""

    id: str
    thin: bool


def trace(
    old: Sequence[Fingerprint],
    new: Sequence[Fingerprint],
    *,
    is_copy: Callable[[str], bool] = lambda _: False,
    cautious: bool = False,
) -> Lineage:
    """Which symbol became which, given all the symbols of the files that changed.

    `is_copy` tells whether a new id repeats, verbatim, a symbol of some other file. Be `cautious`
    where `old` and `new` are not two successive states, so that going and coming together is no
    sign of anything.
    """
    pairing = Pairing(Side(map(Profile, old)), Side(map(Profile, new)))
    _keep_files(pairing)
    _keep_unchanged(pairing)
    if pairing.old.open and pairing.new.open:
        _Contest(pairing, is_copy, cautious).run()
    became = {before.id: after.id for before, after in pairing.pairs.items()}
    return Lineage(became, {symbol.id for symbol in thin_pairs(pairing)})


def trace_each(
    lost: Sequence[Fingerprint],
    new: Sequence[Fingerprint],
    *,
    is_copy: Callable[[str], bool] = lambda _: False,
    cautious: bool = False,
) -> list[Successor | None]:
    """`trace` for symbols that were last seen at different times, so that an id may recur."""
    # One trace takes one version of an id: the first that was met of each, then the second.
    versions: defaultdict[str, dict[object, int]] = defaultdict(dict)
    batches: defaultdict[int, dict[str, Fingerprint]] = defaultdict(dict)
    numbers = []
    for fingerprint in lost:
        known = versions[fingerprint.id]
        number = known.setdefault((fingerprint.code, fingerprint.members), len(known))
        batches[number][fingerprint.id] = fingerprint
        numbers.append(number)
    traced = {
        number: trace(list(batch.values()), new, is_copy=is_copy, cautious=cautious)
        for number, batch in batches.items()
    }
    found: list[Successor | None] = []
    for fingerprint, number in zip(lost, numbers, strict=True):
        became, thin = traced[number]
        new_id = became.get(fingerprint.id)
        found.append(Successor(new_id, fingerprint.id in thin) if new_id else None)
    return found


def match(
    old: Sequence[Fingerprint],
    new: Sequence[Fingerprint],
    *,
    is_copy: Callable[[str], bool] = lambda _: False,
) -> dict[str, str]:
    """`trace`, for those who only need to know what became what."""
    return trace(old, new, is_copy=is_copy).became


def _keep_files(pairing: Pairing) -> None:
    for old in list(pairing.old.open):
        if old.kind == "module" and old.id in pairing.new.by_id:
            pairing.pair(old, pairing.new.by_id[old.id])


def _keep_unchanged(pairing: Pairing) -> None:
    """Pair what is as it was, inside containers whose fate is known."""
    olds, news = pairing.old, pairing.new
    for old in list(olds.open):
        if old not in olds.open or olds.owners.get(old.container) in olds.open:
            continue
        was, now = olds.namesakes(old), pairing.namesakes(old)
        if len(was) > 1 or len(now) > 1:
            if old is was[0]:
                _align(pairing, was, now)
        elif not now:
            _recast(pairing, old)
        elif now[0] in news.open and identical(old, now[0]):
            pairing.pair(old, now[0])


def _align(pairing: Pairing, was: list[Profile], now: list[Profile]) -> None:
    """Namesakes are matched as a diff matches lines, since their ordinals may have shifted."""
    old_codes = [(symbol.fingerprint.code, symbol.members) for symbol in was]
    new_codes = [(symbol.fingerprint.code, symbol.members) for symbol in now]
    if old_codes == new_codes:
        aligned = list(zip(was, now, strict=True))
    else:
        blocks = SequenceMatcher(None, old_codes, new_codes).get_matching_blocks()
        aligned = [(was[run.a + n], now[run.b + n]) for run in blocks for n in range(run.size)]
    for old, new in aligned:
        if old in pairing.old.open and new in pairing.new.open:
            pairing.pair(old, new)
    # An overload is known to its callers by its signature, wherever its body went.
    old_signed, new_signed = _by_signature(was), _by_signature(now)
    for signature, old in old_signed.items():
        if old in pairing.old.open and new_signed.get(signature) in pairing.new.open:
            pairing.pair(old, new_signed[signature])


def _by_signature(namesakes: list[Profile]) -> dict[int, Profile]:
    """The functions among them whose signature no other has."""
    counts = Counter(symbol.fingerprint.signature for symbol in namesakes)
    functions = (symbol for symbol in namesakes if symbol.family == "function")
    return {s.fingerprint.signature: s for s in functions if counts[s.fingerprint.signature] == 1}


def _recast(pairing: Pairing, old: Profile) -> None:
    """Its name and much of its code may live on as another kind: a function made a class."""
    new = pairing.new.owners.get(old.inside)
    if new is None or new not in pairing.new.open or new.id in pairing.old.by_id:
        return
    if shared(old.deep_words, new.deep_words) >= _LEAST_KINSHIP:
        pairing.pair(old, new)


class _Scores(NamedTuple):
    """Those of the pairs that may be made, and each symbol's second best."""

    of_pairs: dict[tuple[Profile, Profile], float]
    runner_up: dict[Profile, float]


class _Contest:
    """Rounds in which the symbols that changed compete for successors."""

    def __init__(self, pairing: Pairing, is_copy: Callable[[str], bool], cautious: bool) -> None:
        self._pairing, self._cautious = pairing, cautious
        self._scorer = Scorer(pairing, is_copy)
        self._shortlist = Shortlist(pairing.new.open)

    def run(self) -> None:
        """Containers go first, and identical code before similar code."""
        pairing = self._pairing
        for _ in range(_MOST_ROUNDS):
            before = len(pairing.pairs)
            self._scorer.read_mentions()
            self._pair_all(only_containers=True)
            self._pair_all(only_containers=False)
            if len(pairing.pairs) == before:
                self._inherit()
            if len(pairing.pairs) == before:
                return
        self._inherit()

    def _pair_all(self, only_containers: bool) -> None:
        """The identical ones, then the others. Scores hold for as long as nothing is paired."""
        pairing, scored_at = self._pairing, None
        for exact in True, False:
            if scored_at != len(pairing.pairs):
                olds = [old for old in pairing.old.open if old.members or not only_containers]
                scores, scored_at = self._score(olds), len(pairing.pairs)
            self._pair_the_best(scores, exact)
            if only_containers:
                _keep_unchanged(pairing)

    def _score(self, olds: list[Profile]) -> _Scores:
        pairing, scorer = self._pairing, self._scorer
        heirs = {old: heir for old in pairing.old.open if (heir := pairing.heir(old))}
        holders = {heir: old for old, heir in heirs.items()}
        scores: dict[tuple[Profile, Profile], float] = {}
        rivals: defaultdict[Profile, list[float]] = defaultdict(list)
        for old in olds:
            heir = heirs.get(old)
            for new in self._candidates(old, heir):
                if scorer.may_claim(old, new, heir, holders.get(new)):
                    score = scores[old, new] = scorer.score(old, new)
                    rivals[old].append(score)
                    rivals[new].append(score)
                elif new.name == old.name and not heir:  # it may yet be given up
                    rivals[old].append(scorer.score(old, new))
        return _Scores(scores, {symbol: _second_best(found) for symbol, found in rivals.items()})

    def _pair_the_best(self, scores: _Scores, exact: bool) -> None:
        """Pair those that are each other's best by a margin; with `exact`, only identical ones."""
        pairing, scorer, runner_up = self._pairing, self._scorer, scores.runner_up
        for (old, new), score in scores.of_pairs.items():
            clear = score >= max(runner_up[old], runner_up[new]) + self._margin(old, new)
            wanted = not exact or scorer.likeness(old, new) == 1
            if clear and wanted and self._is_enough(score, old, new):
                pairing.pair(old, new)

    def _margin(self, old: Profile, new: Profile) -> float:
        """By how much a pair must beat its rivals. Variants of one function differ little."""
        in_place = old.name == new.name and self._pairing.is_near(old, new)
        if in_place and self._scorer.likeness(old, new) >= 0.9 and not self._cautious:
            return _LEAST_MARGIN_OF_A_VARIANT
        return _LEAST_MARGIN

    def _is_enough(self, score: float, old: Profile, new: Profile) -> bool:
        if not self._cautious:
            if _LEAST_FOR_A_SECOND_LOOK <= score < _LEAST_SCORE:
                score += self._scorer.second_look(old, new)
            return score >= _LEAST_SCORE
        related = self._scorer.likeness(old, new) >= _LEAST_KINSHIP
        distinct = self._pairing.is_near(old, new) or evidence(old, new) >= 2
        return score >= _LEAST_CAUTIOUS_SCORE and related and distinct

    def _candidates(self, old: Profile, heir: Profile | None) -> list[Profile]:
        """Those with its name or its words, and those that stand where it would."""
        pairing, news = self._pairing, self._pairing.new
        found = [heir, *pairing.namesakes(old)[:_MOST_NAMESAKES], *self._shortlist.of(old)]
        found += self._scorer.mentions.replacements(old)
        if left := pairing.successor(old.fingerprint.before):
            found.append(news.by_id.get(left.fingerprint.after))
        if right := pairing.successor(old.fingerprint.after):
            found.append(news.by_id.get(right.fingerprint.before))
        if votes := pairing.votes.get(old.inside):
            found.append(news.owners.get(max(votes, key=votes.__getitem__)))
        return news.still_open(s for s in dict.fromkeys(found) if s and s.family == old.family)

    def _inherit(self) -> None:
        """Give heirs what no one else has claimed."""
        pairing = self._pairing
        for old in list(pairing.old.open):
            if not (heir := pairing.heir(old)):
                continue
            was = pairing.old.still_open(pairing.old.namesakes(old))
            now = pairing.new.still_open(pairing.namesakes(old))
            # An ordinal is a position, which means nothing once namesakes have come or gone.
            if len(was) != len(now):
                continue
            if not self._cautious or self._scorer.likeness(old, heir) >= _LEAST_KINSHIP:
                pairing.pair(old, heir)


def _second_best(scores: list[float]) -> float:
    return sorted([0, *scores])[-2]
