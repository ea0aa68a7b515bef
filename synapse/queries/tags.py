"""A symbol's tags: those derived from its source, as the tags of its runes leave them."""

from collections.abc import Mapping, Sequence
from typing import Final

from msgspec.structs import replace

from synapse.model.records import Symbol
from synapse.store.catalog import network
from synapse.store.snapshot import Snapshot

NEGATION: Final = "not-"  # a rune tagged `not-test` takes `test` away

Overrides = Mapping[str, Sequence[str]]  # the tags of a symbol's runes, oldest first, by its id


def retagged(symbol: Symbol, overrides: Overrides) -> Symbol:
    """A symbol with the tags that its runes add, and without those that they take away."""
    if symbol.id not in overrides:
        return symbol
    tags = dict.fromkeys(symbol.tags, True)
    for tag in overrides[symbol.id]:
        tags[tag.removeprefix(NEGATION)] = not tag.startswith(NEGATION)
    return replace(symbol, tags=tuple(tag for tag, holds in tags.items() if holds))


def holders(snapshot: Snapshot, tag: str, overrides: Overrides) -> set[int]:
    """The numbers of the symbols that have a tag, or for `not-TAG` of those that lack it."""
    catalog = snapshot.catalog
    if tag.startswith(NEGATION):
        return catalog.ids().keys() - holders(snapshot, tag.removeprefix(NEGATION), overrides)
    ids = [i for i, tags in overrides.items() if tag in tags or NEGATION + tag in tags]
    numbers = catalog.numbers(ids)
    touched = catalog.numbered(numbers[i] for i in ids if i in numbers)
    holding = {n for n, symbol in touched.items() if tag in retagged(symbol, overrides).tags}
    return (network.tagged(catalog, tag) - touched.keys()) | holding
