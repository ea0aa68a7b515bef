"""The text of one file, and how far its names reach. Facts hold only where they start."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from synapse.facts.file import Definition, EdgeKind
from synapse.facts.text import line_starts

_WORD = re.compile(rb"[#@~]?[\w$\x80-\xff]+")
_QUOTED = re.compile(rb"\"[^\"\n]*\"|'[^'\n]*'|`[^`\n]*`")
_MODULE = re.compile(rb"<[^>\n]*>|(?:[\w$./\x80-\xff-]|::)+")
_LINK = re.compile(rb"[^\s`)>\]]+")
_LINE = re.compile(rb"[^\n]*")


class Span(NamedTuple):
    """Offsets in the normalised source. A cursor just behind a name is still on it."""

    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset <= self.end


class Document:
    """`offsets` has the start of each site, or -1 for one that has no text."""

    def __init__(
        self, path: str, source: bytes, outline: Sequence[Definition], offsets: Sequence[int]
    ) -> None:
        self.path, self.source, self.outline, self.offsets = path, source, outline, offsets

    @cached_property
    def line_starts(self) -> list[int]:
        return line_starts(self.source)

    @cached_property
    def by_id(self) -> dict[str, Definition]:
        return {definition.id: definition for definition in self.outline}

    def name_of(self, definition: Definition) -> Span:
        """Always inside the definition. Empty where the text has no name, as for a module."""
        start = min(max(definition.name_start, definition.start), definition.end)
        name = definition.name.encode()
        if definition.kind == "module":
            end = start
        elif definition.kind == "section":
            end = self._reach(start, _LINE)
        elif self.source.startswith(name, start):
            end = start + len(name)
        else:
            end = self._reach(start, _QUOTED, _WORD)
        return Span(start, min(end, definition.end))

    def site(self, kind: int, site: int) -> Span | None:
        """Where the name of a numbered site stands, if it has a place in the text."""
        start = self.offsets[site]
        if start < 0:
            return None
        if kind == EdgeKind.LINKS_TO:
            return Span(start, self._reach(start, _LINK))
        name = _MODULE if kind == EdgeKind.IMPORTS else _WORD
        return Span(start, max(self._reach(start, _QUOTED, name), start + 1))

    def word_at(self, offset: int) -> Span | None:
        """The name at an offset, if there is one."""
        line = self.source.rfind(b"\n", 0, offset) + 1
        words = (Span(*m.span()) for m in _WORD.finditer(self.source, line, offset + 200))
        return next((word for word in words if word.holds(offset)), None)

    def around(self, offset: int) -> Definition:
        """The innermost definition that holds an offset, which is the module if no other does."""
        inner = [d for d in self.outline[1:] if d.start <= offset <= d.end]
        return min(reversed(inner), key=lambda d: d.end - d.start, default=self.outline[0])

    def paragraph(self, offset: int) -> Span:
        """The lines around an offset, up to the blank ones."""
        end = self.source.find(b"\n\n", offset)
        return Span(self.source.rfind(b"\n\n", 0, offset) + 1, len(self.source) if end < 0 else end)

    def _reach(self, start: int, *patterns: re.Pattern[bytes]) -> int:
        matches = (pattern.match(self.source, start) for pattern in patterns)
        return next((match.end() for match in matches if match), start)
