"""What the graph's file has yet to be told: a delta for each save, kept in the catalog.

So an entry is published, verified and copied with the rows that it describes.
"""

from collections.abc import Iterable

from msgspec import msgpack

from synapse.model.records import Edge, Symbol
from synapse.store.delta import Delta

_EdgeKey = tuple[str, str, str]


def pack(delta: Delta) -> bytes:
    """A delta as the catalog holds it."""
    from zstandard import compress

    return compress(msgpack.encode(delta), 1)


def merged(entries: Iterable[bytes]) -> Delta:
    """One delta that does what these do in turn. Its symbols' numbers mean nothing.

    What came and went again is left out, and an id that went and came back keeps its row.
    """
    from zstandard import decompress

    total = Delta()
    symbols: dict[str, tuple[Symbol | None, Symbol | None]] = {}
    edges: dict[_EdgeKey, tuple[Edge | None, Edge | None]] = {}
    for entry in entries:
        delta = msgpack.decode(decompress(entry), type=Delta)
        total.files |= delta.files
        for old in delta.removed.values():
            symbols[old.id] = symbols.get(old.id, (old, None))[0], None
        for old, new in delta.updated.values():
            symbols[old.id] = symbols.get(old.id, (old, None))[0], new
        for new in delta.added.values():
            symbols[new.id] = symbols.get(new.id, (None, None))[0], new
        for edge in delta.edges_removed:
            edges[_key(edge)] = edges.get(_key(edge), (edge, None))[0], None
        for edge in delta.edges_added:
            edges[_key(edge)] = edges.get(_key(edge), (None, None))[0], edge
    for number, (before, after) in enumerate(symbols.values()):
        if before and after:
            total.update(number, before, after)
        elif before:
            total.removed[number] = before
        elif after:
            total.added[number] = after
    differing = [(was, now) for was, now in edges.values() if was != now]
    total.edges_removed = [was for was, _ in differing if was]
    total.edges_added = [now for _, now in differing if now]
    return total


def _key(edge: Edge) -> _EdgeKey:
    return edge.kind, edge.source, edge.target
