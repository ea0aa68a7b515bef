"""A symbol's own text, and the hashes and tokens that are taken from it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate

from blake3 import blake3

from synapse.facts.file import Definition


def digest(data: bytes) -> str:
    """128 bits of BLAKE3, which fit the graph's fixed-width UUID column."""
    return blake3(data).hexdigest(16)


def line_starts(source: bytes) -> list[int]:
    """The offset of each line, so that `bisect_right(starts, offset)` is a 1-based line number."""
    starts = list(accumulate(map(len, BytesIO(source)), initial=0))
    return starts if source[-1:] in b"\n" else starts[:-1]


def own_texts(outline: Sequence[Definition], source: bytes) -> list[bytes]:
    """The text of each definition without the definitions nested in it."""
    holes: dict[int, list[tuple[int, int]]] = {}
    for definition in outline:
        holes.setdefault(definition.parent, []).append((definition.start, definition.end))
    texts = []
    for place, definition in enumerate(outline):
        if place not in holes:
            texts.append(source[definition.start : definition.end])
            continue
        pieces, at = [], definition.start
        for start, end in sorted(holes[place]):
            pieces.append(source[at : min(start, definition.end)])
            at = max(at, end)
        pieces.append(source[at : definition.end])
        texts.append(b"".join(pieces))
    return texts


def measure(outline: Sequence[Definition], source: bytes) -> None:
    """Fill in the lines and the content hash of each definition from its offsets."""
    starts = line_starts(source)
    for definition, text in zip(outline, own_texts(outline, source), strict=True):
        line = definition.start_line = bisect_right(starts, definition.start)
        definition.end_line = max(line, bisect_right(starts, definition.end - 1))
        if definition.end_line > line:
            indent = source[starts[line - 1] : definition.start]
            if indent.isspace():
                text = text.replace(b"\n" + indent, b"\n")
            text = b"\n".join(filter(None, map(bytes.rstrip, text.split(b"\n"))))
        definition.content_hash = digest(text.rstrip())


def tokens(text: bytes) -> list[str]:
    """Words and single marks: what is left of code when its spacing is ignored."""
    return _TOKEN.findall(text.decode("utf-8", "replace"))


_TOKEN = re.compile(r"\w+|\S")
