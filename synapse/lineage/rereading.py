"""The same bytes, as another release of Synapse read them.

The first release took whatever was not UTF-8 for Latin-1, so it saw other words than we do in a
file of Shift-JIS or Windows-1252, and made other ids of its headings. Nobody edited anything.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from synapse.facts.file import Definition
from synapse.facts.text import line_starts

_STRAY_BYTES_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


def misreadings(text: bytes) -> Iterator[bytes]:
    """What the first release made of this UTF-8, for each encoding that its file may be in."""
    if text.isascii():
        return
    from chardet.registry import REGISTRY

    characters, stored = text.decode("utf-8", "replace"), set()
    for encoding in REGISTRY:
        with suppress(UnicodeError):
            stored.add(characters.encode(encoding))
    for data in stored:
        yield data.decode("utf-8", "surrogateescape").translate(_STRAY_BYTES_AS_LATIN_1).encode()


def same_places(
    old_outline: Sequence[Definition],
    old_source: bytes,
    new_outline: Sequence[Definition],
    new_source: bytes,
) -> dict[str, str]:
    """For two readings of one file's bytes, the new id of each symbol that both have.

    A symbol is known by the line of its name, and among several there by its name or its order.
    """
    old_lines, new_lines = _by_line(old_outline, old_source), _by_line(new_outline, new_source)
    became = {}
    for line, olds in old_lines.items():
        news = new_lines.get(line, [])
        if len(olds) == len(news):
            became.update({old.id: new.id for old, new in zip(olds, news, strict=True)})
        else:
            named = {new.qualified_name: new.id for new in news}
            kept = (old for old in olds if old.qualified_name in named)
            became.update({old.id: named.pop(old.qualified_name, old.id) for old in kept})
    return became


def _by_line(outline: Sequence[Definition], source: bytes) -> dict[int, list[Definition]]:
    starts = line_starts(source)
    lines = defaultdict(list)
    for definition in outline:
        lines[bisect_right(starts, max(definition.start, definition.name_start))].append(definition)
    return lines
