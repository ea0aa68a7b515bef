"""Keys for what a resolution looked up, and for what an edit changed. Where they meet, a file is
resolved again. A key is a 32-bit hash, since a collision costs only one needless resolution.

Many files may rest on the same long search, as through a module that passes on hundreds of others.
Its keys are packed as a `Bundle`, which is stored once, whatever the number of those files.
"""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Set
from itertools import starmap
from typing import Final
from zlib import crc32

from synapse.facts.file import Declaration

Lookup = tuple[str, str]  # a scope and a name in it
Bundle = bytes  # packed keys

FILES: Final = "\0file"  # the scope of paths
SYMBOLS: Final = "\0symbol"  # the scope of bare symbol names
EVERY_NAME: Final = "\0"  # the name that stands for all of a scope
EVERY_SCOPE: Final = "\0scope"  # the scope that stands for all that have a name


# A resolution that failed has this among its lookups, and every change has it among its keys.
ANY_CHANGE: Final = ("\0", "\0")

_SEARCH_COST = 25  # a binary search takes as long as looking at so many keys in turn


def key_of(scope: str, name: str) -> int:
    """The hash of a lookup."""
    return crc32(f"{scope}\0{name}".encode())


def keys(lookups: Iterable[Lookup]) -> set[int]:
    """The hash of each lookup."""
    return set(starmap(key_of, lookups))


def pack(keys: Iterable[int]) -> bytes:
    """Distinct keys, as they are stored."""
    return array("I", sorted(keys)).tobytes()


def meets(packed: bytes, changed: Set[int]) -> bool:
    """Whether a resolution looked up any of the `changed` keys."""
    stored = memoryview(packed).cast("I")
    if len(changed) * _SEARCH_COST >= len(stored):
        return not changed.isdisjoint(stored)
    last = len(stored) - 1
    return any(stored[bisect_left(stored, key, hi=last)] == key for key in changed)


def union(packs: Iterable[bytes]) -> bytes:
    """The keys of several resolutions, packed as those of one."""
    return pack(set(memoryview(b"".join(packs)).cast("I")))


def difference(packed: bytes, other: bytes) -> set[int]:
    """The keys of `packed` that `other` lacks."""
    return set(memoryview(packed).cast("I")).difference(memoryview(other).cast("I"))


def extended(packed: bytes, added: Iterable[int]) -> bytes:
    """`union` with a few keys."""
    stored = array("I", packed)
    for key in added:
        place = bisect_left(stored, key)
        if key not in stored[place : place + 1]:
            stored.insert(place, key)
    return stored.tobytes()


def changed_declarations(
    old: Iterable[Declaration], new: Iterable[Declaration]
) -> Iterator[Lookup]:
    """The lookups that answer differently once a file declares `new` in place of `old`."""
    before, after = _by_lookup(old), _by_lookup(new)
    for lookup in before.keys() | after.keys():
        if before.get(lookup) != after.get(lookup):
            yield from touched_by(lookup)


def touched_by(declared: Lookup) -> tuple[Lookup, ...]:
    """The lookups whose answers depend on one declaration."""
    scope, name = declared
    return declared, (scope, EVERY_NAME), (EVERY_SCOPE, name)


def _by_lookup(declarations: Iterable[Declaration]) -> dict[Lookup, list[Declaration]]:
    grouped: dict[Lookup, list[Declaration]] = {}
    for declaration in declarations:
        grouped.setdefault((declaration.scope, declaration.name), []).append(declaration)
    return grouped
