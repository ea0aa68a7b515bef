"""Long files in pieces: the grammar counts lines in 16 bits, and fails from the 32,768th.

A piece is a run of lines, below the earlier lines that it is nested in. So each is YAML by itself,
and a key that spans several pieces begins at the same offset of the source in each.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import inf

from synapse.facts.text import line_starts

MOST_LINES = 30_000


class Piece:
    """Some `spans` of a source, joined as `text`."""

    def __init__(self, source: bytes, spans: list[tuple[int, int]]) -> None:
        self.text = b"".join(source[start:end] for start, end in spans)
        self._starts_in_source = [start for start, _ in spans]
        self._starts = [0, *accumulate(end - start for start, end in spans[:-1])]

    def in_source(self, start: int, end: int) -> tuple[int, int]:
        """Where a range of `text` begins and ends in the source."""
        if start == end:
            return self._offset(start), self._offset(start)
        return self._offset(start), self._offset(end - 1) + 1

    def _offset(self, at: int) -> int:
        span = bisect_right(self._starts, at) - 1
        return self._starts_in_source[span] + at - self._starts[span]


def pieces(source: bytes) -> Iterator[Piece]:
    """The source in order. It is cut before lines that are nested as little as can be."""
    if source.count(b"\n") <= MOST_LINES:
        yield Piece(source, [(0, len(source))])
        return
    lines = source.split(b"\n")
    starts, depths = [*line_starts(source), len(source)], [_depth(line) for line in lines]
    first = 0
    while first < len(lines):
        end = first + MOST_LINES
        if end < len(lines):
            end = min(range(end, end - MOST_LINES // 2, -1), key=depths.__getitem__)
        else:
            end = len(lines)
        above = [(starts[line], starts[line + 1]) for line in _enclosing(depths, first)]
        yield Piece(source, [*above, (starts[first], starts[min(end, len(starts) - 1)])])
        first = end


def _depth(line: bytes) -> float:
    """An item of a list may be indented no further than its key."""
    text = line.lstrip(b" ")
    if not text.strip() or text.startswith(b"#"):
        return inf
    indent = len(line) - len(text)
    return indent + 0.5 if text[:2].rstrip() == b"-" and text[:3] != b"---" else indent


def _enclosing(depths: list[float], line: int) -> list[int]:
    found, depth = [], depths[line]
    for earlier in range(line - 1, -1, -1):
        if depths[earlier] < depth:
            found.append(earlier)
            depth = depths[earlier]
    return found[::-1]
