"""Pairing old symbols with new ones, from the surest pairs to the least sure.

Each pair tells where containers went and whose neighbour is whose, which later pairs rely on. A
symbol's *heir* is the one that has its name in the place where its container went: the same id,
if nothing moved. An heir inherits unless the code clearly says otherwise.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from synapse.lineage.likeness import (
    Container,
    Profile,
    code_likeness,
    evidence,
    identical,
    name_likeness,
)
from synapse.lineage.shortlist import Shortlist
from synapse.model.fingerprint import Fingerprint

LEAST_SCORE = 0.85
LEAST_MARGIN = 0.1
_LEAST_CAUTIOUS_SCORE = 1.05
_MOST_ROUNDS = 12
_Pair = tuple[Profile, Profile]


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
    matching = _Matching(list(map(Profile, old)), list(map(Profile, new)), is_copy, cautious)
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


class _Matching:
    def __init__(
        self, old: list[Profile], new: list[Profile], is_copy: Callable[[str], bool], cautious: bool
    ) -> None:
        self.is_copy, self.cautious = is_copy, cautious
        # Containers come before what they hold.
        old.sort(key=lambda symbol: (len(symbol.inside[1]), symbol.id))
        self.old, self.new = {s.id: s for s in old}, {s.id: s for s in new}
        self.open_old, self.open_new = dict.fromkeys(old), dict.fromkeys(new)
        self.pairs: dict[Profile, Profile] = {}
        self.owners = {symbol.inside: symbol for symbol in old}
        self.old_named, self.new_named = _by_name(old), _by_name(new)
        self.new_containers = {s.container for s in new} | {s.inside for s in new}
        self.moved: dict[Container, Container] = {}
        self.votes: defaultdict[Container, Counter[Container]] = defaultdict(Counter)
        self.survivors: defaultdict[str, list[Profile]] = defaultdict(list)
        self.likenesses: dict[_Pair, float] = {}

    def run(self) -> None:
        for symbol in list(self.open_old):
            if symbol.kind == "module" and symbol.id in self.new:
                self.pair(symbol, self.new[symbol.id])
        self.keep_unchanged()
        self.shortlist = Shortlist(self.open_new if self.open_old else ())
        for _ in range(_MOST_ROUNDS):
            before = len(self.pairs)
            for exact in True, False:
                self.contest([symbol for symbol in self.open_old if symbol.members], exact)
                self.keep_unchanged()
            for exact in True, False:
                self.contest(list(self.open_old), exact)
            if len(self.pairs) == before and not self.inherit():
                return
        self.inherit()

    def keep_unchanged(self) -> None:
        for old in list(self.open_old):
            owner = self.owners.get(old.container)
            if owner not in self.open_old and (heir := self.heir(old)) and identical(old, heir):
                self.pair(old, heir)

    def inherit(self) -> bool:
        """Give heirs what no one else has claimed. Tells whether there was any."""
        before = len(self.pairs)
        for old in list(self.open_old):
            if not (heir := self.heir(old)):
                continue
            namesakes = self.old_named[_name_key(old)], self.new_named[_name_key(heir)]
            left = [sum(s in self.open_old or s in self.open_new for s in g) for g in namesakes]
            # An ordinal is a position, which means nothing once namesakes have come or gone.
            if left[0] == left[1] and (not self.cautious or self.likeness(old, heir) >= 0.4):
                self.pair(old, heir)
        return len(self.pairs) > before

    def contest(self, olds: list[Profile], exact: bool) -> None:
        """Pair those that are each other's best by a margin; with `exact`, only identical ones."""
        heirs = {old: heir for old in self.open_old if (heir := self.heir(old))}
        holders = {heir: old for old, heir in heirs.items()}
        scores: dict[_Pair, float] = {}
        rivals: defaultdict[Profile, list[float]] = defaultdict(list)
        for old in olds:
            for new in self.candidates(old, heirs.get(old)):
                if heirs.get(old) is new or self.may_claim(old, new, heirs, holders):
                    score = scores[old, new] = self.score(old, new)
                    rivals[old].append(score)
                    rivals[new].append(score)
        second = {symbol: sorted([0, *found])[-2] for symbol, found in rivals.items()}
        least = _LEAST_CAUTIOUS_SCORE if self.cautious else LEAST_SCORE
        for (old, new), score in scores.items():
            clear = score >= max(least, second[old] + LEAST_MARGIN, second[new] + LEAST_MARGIN)
            if clear and (not exact or self.likeness(old, new) == 1):
                self.pair(old, new)

    def candidates(self, old: Profile, heir: Profile | None) -> Iterable[Profile]:
        namesakes = self.new_named.get((self.place(old.container), old.name, old.family), [])
        found = [heir, *namesakes[:20], *self.shortlist.of(old)]
        if left := self.successor(old.fingerprint.before):
            found.append(self.new.get(left.fingerprint.after))
        if right := self.successor(old.fingerprint.after):
            found.append(self.new.get(right.fingerprint.before))
        unique = dict.fromkeys(found)
        return [new for new in unique if new and new in self.open_new and new.family == old.family]

    def may_claim(
        self,
        old: Profile,
        new: Profile,
        heirs: dict[Profile, Profile],
        holders: dict[Profile, Profile],
    ) -> bool:
        """Whether `new` may be `old` although it is not its heir."""
        likeness, near = self.likeness(old, new), self.place(old.container) == new.container
        if near and old.name == new.name:
            return True
        if self.copies_a_survivor(new, old) and not (near and likeness == 1):
            return False
        heir, holder = heirs.get(old), holders.get(new)
        if holder and not self.outweighs(old, new, self.likeness(holder, new), heir is None):
            return False
        if not heir:
            return True
        # The heir is no obstacle if it is, exactly, some other symbol: the two were swapped.
        others = (self.old.get(new.id), *self.old_by_code(heir))
        if likeness == 1 and any(o and o is not old and identical(o, heir) for o in others):
            return not identical(old, heir)
        return self.outweighs(old, new, self.likeness(old, heir), False)

    def outweighs(self, old: Profile, new: Profile, incumbent: float, homeless: bool) -> bool:
        likeness = self.likeness(old, new)
        if likeness == 1:
            return incumbent < (1 if homeless or new.id in self.old else 0.7)
        return likeness >= max(0.7, incumbent + 0.35) and evidence(old, new) >= 4

    def old_by_code(self, new: Profile) -> list[Profile]:
        if not hasattr(self, "_by_code"):
            self._by_code: defaultdict[str, list[Profile]] = defaultdict(list)
            for symbol in self.open_old:
                self._by_code[symbol.fingerprint.code].append(symbol)
        return [s for s in self._by_code.get(new.fingerprint.code, [])[:20] if s in self.open_old]

    def copies_a_survivor(self, new: Profile, old: Profile) -> bool:
        originals = self.survivors.get(new.fingerprint.code, [])[:50]
        alike = [original for original in originals if original.members == new.members]
        if any(original.name == new.name for original in alike) or self.is_copy(new.id):
            return True
        return bool(alike) and self.likeness(old, new) < 1

    def score(self, old: Profile, new: Profile) -> float:
        a, b, likeness = old.fingerprint, new.fingerprint, self.likeness(old, new)
        near = self.place(old.container) == new.container
        score = likeness * min(1.0, 0.45 + 0.11 * evidence(old, new)) + 0.1 * (likeness == 1)
        score += 0.35 * name_likeness(old, new) + 0.15 * near
        score += 0.15 * (near and old.name == new.name)
        score += 0.05 * (a.signature == b.signature) + 0.1 * (a.doc == b.doc != 0)
        for was, now in (a.before, b.before), (a.after, b.after):
            neighbour = self.successor(was)
            score += 0.08 * (neighbour.id == now if neighbour else near and was == now)
        if votes := self.votes.get(old.inside):
            score += 0.3 * votes[new.inside] / max(votes.total(), len(old.fingerprint.members) / 2)
        return score

    def likeness(self, old: Profile, new: Profile) -> float:
        if (old, new) not in self.likenesses:
            self.likenesses[old, new] = code_likeness(old, new)
        return self.likenesses[old, new]

    def heir(self, old: Profile) -> Profile | None:
        namesakes = self.new_named.get((self.place(old.container), old.name, old.family), [])
        free = [new for new in namesakes if new in self.open_new]
        if len(free) == 1 == sum(s in self.open_old for s in self.old_named[_name_key(old)]):
            return free[0]
        return next((s for s in free if (s.kind, s.ordinal) == (old.kind, old.ordinal)), None)

    def place(self, container: Container) -> Container:
        """Where a container went. A Go receiver or a Rust impl is known by its members only."""
        if container in self.moved:
            return self.moved[container]
        file, name = container
        carried = self.moved.get((file, ""), container)[0], name
        if carried not in self.new_containers and (votes := self.votes.get(container)):
            target, count = votes.most_common(1)[0]
            if count >= 2 and count > 0.6 * votes.total():
                return target
        return carried

    def successor(self, old_id: str) -> Profile | None:
        return self.pairs.get(self.old[old_id]) if old_id in self.old else None

    def pair(self, old: Profile, new: Profile) -> None:
        self.pairs[old] = new
        del self.open_old[old], self.open_new[new]
        self.votes[old.container][new.container] += old.kind != "module"
        if old.members or old.family in ("type", "module"):
            self.moved.setdefault(old.inside, new.inside)
        self.survivors[old.fingerprint.code].append(old)


def _name_key(symbol: Profile) -> tuple[Container, str, str]:
    return symbol.container, symbol.name, symbol.family


def _by_name(symbols: list[Profile]) -> dict[tuple[Container, str, str], list[Profile]]:
    named: dict[tuple[Container, str, str], list[Profile]] = {}
    for symbol in symbols:
        named.setdefault(_name_key(symbol), []).append(symbol)
    return named
