"""How alike two symbols are, apart from where they stand."""

import re
from collections.abc import Iterable, Set
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from synapse.languages.notations import notation
from synapse.lineage.fingerprint import Fingerprint, language_of, same_wording
from synapse.lineage.meaning import canonical_tokens
from synapse.lineage.wording import is_word, token_hash, unpack_tokens
from synapse.model.ids import FUNCTION_KINDS, TYPE_KINDS, SymbolId

# Comments are full of these, in any language.
_COMMON_WORDS = "the a an to be it that is in of not and or as if for with this _ 0 1"
# Kinds that a symbol may change between.
_FAMILIES = (
    dict.fromkeys(FUNCTION_KINDS, "function")
    | dict.fromkeys(TYPE_KINDS, "type")
    | {"constant": "variable"}
)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W\d_A-Za-z]+")
_DECORATION = re.compile(r"^\W+(?=\w)|_")
_NEARLY_IDENTICAL = 0.99
_LEAST_RANKED = 0.3


class Container(NamedTuple):
    """What holds symbols. The `qualified_name` of a whole file is empty."""

    file: str
    qualified_name: str


class Profile:
    """A fingerprint, with what comparisons need worked out when it is first needed.

    It stands in its `container`, and its members stand `inside`.
    """

    def __init__(self, fingerprint: Fingerprint) -> None:
        parts = SymbolId.parse(fingerprint.id)
        self.fingerprint, self.id, self.kind = fingerprint, fingerprint.id, parts.kind
        self.family, self.ordinal = _FAMILIES.get(parts.kind, parts.kind), parts.ordinal
        self.name, self.file = fingerprint.name, parts.file
        around = parts.qualified_name.removesuffix(self.name).removesuffix(".")
        self.container = Container(parts.file, around)
        self.inside = Container(parts.file, "" if self.kind == "module" else parts.qualified_name)
        self.children: list[Profile] = []  # as far as they are known

    @cached_property
    def head(self) -> frozenset[int]:
        """The words that tell something, of its decorators and its signature."""
        return self._telling(unpack_tokens(self.fingerprint.tokens)[: self.fingerprint.head])

    @cached_property
    def words(self) -> frozenset[int]:
        """The words that tell something, of its body."""
        return self._telling(self._body())

    @cached_property
    def pairs(self) -> frozenset[int]:
        """Each two tokens of its body that stand side by side, as one number."""
        return frozenset([first << 32 | second for first, second in pairwise((0, *self._body()))])

    @cached_property
    def deep_words(self) -> frozenset[int]:
        """Its `head` and `words`, with those of all that it holds."""
        return self.words.union(self.head, *(child.deep_words for child in self.children))

    @cached_property
    def deep_pairs(self) -> frozenset[int]:
        """Its `pairs`, with those of all that it holds."""
        return self.pairs.union(*(child.deep_pairs for child in self.children))

    @cached_property
    def code_pairs(self) -> frozenset[tuple[str, str]]:
        """Like `pairs`, of all its own text less comments. Slow, and empty once it is stored."""
        text = self.fingerprint.text or b""
        return frozenset(pairwise(canonical_tokens(text, self._language) or ()))

    @cached_property
    def members(self) -> frozenset[int]:
        """Hashes of its members' names and code, in no order."""
        return frozenset(self.fingerprint.members)

    @cached_property
    def plain_name(self) -> str:
        """Its name without case, underscores and marks of privacy."""
        return _DECORATION.sub("", self.name).lower()

    @cached_property
    def name_words(self) -> frozenset[str]:
        """The words of its name, or of a module's file name."""
        name = self.name
        if self.kind == "module":
            name = self.file.rpartition("/")[2].partition(".")[0]
        return frozenset(word.lower() for word in _NAME_WORD.findall(name))

    @cached_property
    def has_conventional_name(self) -> bool:
        """Whether any type may have a member of this name, which then tells little."""
        return re.fullmatch(notation(self._language).conventional_names, self.name) is not None

    @cached_property
    def _language(self) -> str:
        return language_of(self.fingerprint)

    def _body(self) -> tuple[int, ...]:
        return unpack_tokens(self.fingerprint.tokens)[self.fingerprint.head :]

    def _telling(self, hashes: Iterable[int]) -> frozenset[int]:
        return frozenset(filter(is_word, set(hashes))) - _common_words(self._language)


def identical(a: Profile, b: Profile) -> bool:
    """Whether they and their members are the same, word for word."""
    return same_wording(a.fingerprint, b.fingerprint) and a.members == b.members


def code_likeness(a: Profile, b: Profile) -> float:
    """From 0 to 1, which only identical symbols reach."""
    if identical(a, b):
        return 1.0
    if a.children and b.children:
        deep = (shared(a.deep_pairs, b.deep_pairs) + shared(a.deep_words, b.deep_words)) / 2
        with_members = (deep + overlap(a.members, b.members)) / 2
        return min(max(deep, with_members), _NEARLY_IDENTICAL)
    likeness = shared(a.pairs, b.pairs)
    if a.words or b.words:
        likeness = _blend(likeness, shared(a.words, b.words), 0.5)
    if a.head or b.head:
        likeness = _blend(likeness, shared(a.head, b.head), 0.15)
    if a.members and b.members:
        members = 3 * (len(a.members) + len(b.members))
        share = members / (members + len(a.words) + len(b.words))
        likeness = _blend(likeness, overlap(a.members, b.members), share)
    return min(likeness, _NEARLY_IDENTICAL)


def evidence(a: Profile, b: Profile) -> float:
    """How much they share that chance would not give. Tiny functions are alike for no reason."""
    words = a.deep_words & b.deep_words if a.children and b.children else a.words & b.words
    only_in_heads = (a.head & b.head) - words
    return len(words) + len(a.members & b.members) + min(len(only_in_heads), 2) / 2


def name_likeness(a: Profile, b: Profile) -> float:
    """From 0 to 1, by the words of their names."""
    if a.plain_name == b.plain_name and a.kind != "module":
        return 1.0
    common = a.name_words & b.name_words
    only_a, only_b = a.name_words - common, b.name_words - common
    related = sum(1 for word in only_a if any(_are_related(word, other) for other in only_b))
    matched = len(common) + 0.8 * min(related, len(only_b))
    return 0.9 * 2 * matched / (len(a.name_words) + len(b.name_words) or 1)


def rank(lost: Profile, pool: Iterable[Profile], most: int = 5) -> list[str]:
    """The ids of those in `pool` that resemble `lost` at all, best first."""
    scores = {
        other.id: code_likeness(lost, other) + 0.3 * name_likeness(lost, other)
        for other in pool
        if other.family == lost.family
    }
    ranked = sorted(scores, key=lambda symbol_id: (-scores[symbol_id], symbol_id))
    return [symbol_id for symbol_id in ranked[:most] if scores[symbol_id] >= _LEAST_RANKED]


def overlap(a: Set[object], b: Set[object]) -> float:
    """The share of their elements that two sets have in common."""
    return 2 * len(a & b) / (len(a) + len(b) or 1)


def shared(a: Set[object], b: Set[object]) -> float:
    """`overlap`, but kinder to an edit that only added, or only took away."""
    return len(a & b) / (0.7 * min(len(a), len(b)) + 0.3 * max(len(a), len(b)) or 1)


def _are_related(word: str, other: str) -> bool:
    """Whether one word is a part of the other, as of a plural, or stands for it, as `ctx` does."""
    short, long = sorted((word, other), key=len)
    if len(short) < 3 or short.isdigit():
        return False
    if long.startswith(short) or (len(short) > 3 and long.endswith(short)):
        return True
    letters = iter(long)
    is_abbreviation = short[0] == long[0] and not set(short[1:]) & set("aeiou")
    return is_abbreviation and all(letter in letters for letter in short)


def _blend(value: float, other: float, share_of_other: float) -> float:
    return value + share_of_other * (other - value)


@cache
def _common_words(language: str) -> frozenset[int]:
    words = f"{_COMMON_WORDS} {notation(language).common_words}"
    return frozenset(map(token_hash, words.split()))
