"""Keys for what a resolution looked up, and for what an edit changed. Where they meet, a file is
resolved again. A key is a 32-bit hash, since a collision costs only one needless resolution.
"""

from array import array
from collections.abc import Iterable, Iterator, Set
from typing import Final
from zlib import crc32

from synapse.facts.file import Declaration

Lookup = tuple[str, str]  # a scope and a name in it

FILES: Final = "\0file"  # the scope of paths
SYMBOLS: Final = "\0symbol"  # the scope of bare symbol names
EVERY_NAME: Final = "\0"  # the name that stands for all of a scope


# A resolution that failed has this among its lookups, and every change has it among its keys.
ANY_CHANGE: Final = ("\0", "\0")


def pack(lookups: Iterable[Lookup]) -> bytes:
    """The keys of a resolution's lookups, as they are stored."""
    return array("I", sorted(keys(lookups))).tobytes()


def keys(lookups: Iterable[Lookup]) -> set[int]:
    """The hash of each lookup."""
    return {crc32(f"{scope}\0{name}".encode()) for scope, name in lookups}


def meets(packed: bytes, changed: Set[int]) -> bool:
    """Whether a resolution looked up any of the `changed` keys."""
    return not changed.isdisjoint(memoryview(packed).cast("I"))


def changed_declarations(
    old: Iterable[Declaration], new: Iterable[Declaration]
) -> Iterator[Lookup]:
    """The lookups that answer differently once a file declares `new` in place of `old`."""
    before, after = _by_lookup(old), _by_lookup(new)
    for lookup in before.keys() | after.keys():
        if before.get(lookup) != after.get(lookup):
            yield lookup
            yield lookup[0], EVERY_NAME


def _by_lookup(declarations: Iterable[Declaration]) -> dict[Lookup, list[Declaration]]:
    grouped: dict[Lookup, list[Declaration]] = {}
    for declaration in declarations:
        grouped.setdefault((declaration.scope, declaration.name), []).append(declaration)
    return grouped
