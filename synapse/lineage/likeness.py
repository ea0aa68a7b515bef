"""How alike two symbols are, apart from where they stand."""

import re
from collections.abc import Iterable, Set
from functools import cached_property
from itertools import pairwise

from synapse.lineage.fingerprint import Fingerprint, same_code, token_hash, token_hashes
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS, SymbolId

Container = tuple[str, str]  # a file, and a qualified name in it or ""

# Words that unrelated code shares in many languages, and that so tell nothing.
_COMMON = frozenset(
    token_hash(word)
    for line in (
        "def fn func function class struct enum trait interface type impl const let var mut pub",
        "public private protected static final export default async await return yield pass new",
        "if else elif for while in of is not and or as try except catch raise throw with match",
        "self Self this cls super None null nil undefined true false True False void any _ 0 1",
        "int str string bool boolean number usize error err Ok Err Some args kwargs crate inline",
        "the a an to be it that",
    )
    for word in line.split()
)
_FAMILIES = (
    dict.fromkeys(FUNCTION_KINDS, "function")
    | dict.fromkeys(TYPE_KINDS, "type")
    | {"constant": "variable"}
)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+")
_LEAST_RANKED = 0.3


class Profile:
    """A fingerprint, with what comparisons need worked out when it is first needed."""

    def __init__(self, fingerprint: Fingerprint) -> None:
        parts = SymbolId.parse(fingerprint.id)
        self.fingerprint, self.id, self.kind = fingerprint, fingerprint.id, parts.kind
        self.family, self.ordinal = _FAMILIES.get(parts.kind, parts.kind), parts.ordinal
        self.name, self.file = fingerprint.name, parts.file
        self.plain_name = self.name.replace("_", "").lstrip("#").lower()
        around = parts.qualified_name.removesuffix(self.name).removesuffix(".")
        self.container: Container = parts.file, around
        self.inside: Container = parts.file, "" if self.kind == "module" else parts.qualified_name
        self.children: list[Profile] = []  # as far as they are known

    @cached_property
    def head(self) -> frozenset[int]:
        """The words that tell something, of its decorators and its signature."""
        return _telling(token_hashes(self.fingerprint)[: self.fingerprint.head])

    @cached_property
    def words(self) -> frozenset[int]:
        """The words that tell something, of its body."""
        return _telling(token_hashes(self.fingerprint)[self.fingerprint.head :])

    @cached_property
    def pairs(self) -> frozenset[int]:
        body = token_hashes(self.fingerprint)[self.fingerprint.head :]
        return frozenset([a << 32 | b for a, b in pairwise((0, *body))])

    @cached_property
    def deep_words(self) -> frozenset[int]:
        return self.words.union(self.head, *(child.deep_words for child in self.children))

    @cached_property
    def deep_pairs(self) -> frozenset[int]:
        return self.pairs.union(*(child.deep_pairs for child in self.children))

    @cached_property
    def members(self) -> frozenset[int]:
        return frozenset(self.fingerprint.members)

    @cached_property
    def name_words(self) -> frozenset[str]:
        name = (
            self.file.rpartition("/")[2].partition(".")[0] if self.kind == "module" else self.name
        )
        return frozenset(word.lower() for word in _NAME_WORD.findall(name))


def identical(a: Profile, b: Profile) -> bool:
    return same_code(a.fingerprint, b.fingerprint) and a.members == b.members


def code_likeness(a: Profile, b: Profile) -> float:
    """From 0 to 1, which only identical symbols reach."""
    if identical(a, b):
        return 1.0
    if a.children and b.children:
        own = (shared(a.deep_pairs, b.deep_pairs) + shared(a.deep_words, b.deep_words)) / 2
        return min(max(own, (own + overlap(a.members, b.members)) / 2), 0.99)
    own = shared(a.pairs, b.pairs)
    if a.words or b.words:
        own = (own + shared(a.words, b.words)) / 2
    if a.head or b.head:
        own += 0.15 * (shared(a.head, b.head) - own)
    if a.members and b.members:
        members = 3 * (len(a.members) + len(b.members))
        share = members / (members + len(a.words) + len(b.words))
        own += share * (overlap(a.members, b.members) - own)
    return min(own, 0.99)


def evidence(a: Profile, b: Profile) -> float:
    """How much they share that chance would not give. Tiny functions are alike for no reason."""
    words = a.deep_words & b.deep_words if a.children and b.children else a.words & b.words
    return len(words) + len(a.members & b.members) + min(len(a.head & b.head - words), 2) / 2


def name_likeness(a: Profile, b: Profile) -> float:
    if a.plain_name == b.plain_name and a.kind != "module":
        return 1.0
    return 0.9 * overlap(a.name_words, b.name_words)


def overlap(a: Set[object], b: Set[object]) -> float:
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def rank(lost: Profile, pool: Iterable[Profile], most: int = 5) -> list[str]:
    """The ids of those in `pool` that resemble `lost` at all, best first."""
    scores = {
        other.id: code_likeness(lost, other) + 0.3 * name_likeness(lost, other)
        for other in pool
        if other.family == lost.family
    }
    ranked = sorted(scores, key=lambda symbol_id: (-scores[symbol_id], symbol_id))
    return [symbol_id for symbol_id in ranked[:most] if scores[symbol_id] >= _LEAST_RANKED]


def shared(a: Set[int], b: Set[int]) -> float:
    """`overlap`, but kinder to an edit that only added, or only took away."""
    return len(a & b) / (0.7 * min(len(a), len(b)) + 0.3 * max(len(a), len(b)) or 1)


def _telling(hashes: Iterable[int]) -> frozenset[int]:
    return frozenset([token for token in hashes if token & 1]) - _COMMON
