"""The client's URIs and positions, and the project's paths and offsets."""

from bisect import bisect_right
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from synapse import Document, Located, Mention, Serving, Sites, Span
from synapse.model.errors import InvalidInputError

# For each encoding of positions: its codec, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Places:
    """`root` is as the client spells it, which may be through a link. `opened` has the client's
    own URI for each path that it has open."""

    def __init__(self, root: str, serving: Serving, encoding: str) -> None:
        self._root, self._serving = Path(root), serving
        self._codec, self._width = _UNITS[encoding]
        self.opened: dict[str, str] = {}

    def holds(self, uri: str) -> bool:
        """Whether this is the project's folder, or anything in it."""
        return self.path(uri) is not None

    def path(self, uri: str) -> str | None:
        """Empty for the project's folder, and `None` for all that is outside it."""
        file = to_fs_path(uri)
        try:
            return self._serving.path_of(file) if file else None
        except InvalidInputError:
            return None

    def uri(self, path: str) -> str:
        return self.opened.get(path) or (self._root / path).as_uri()

    def document(self, sites: Sites, uri: str) -> Document | None:
        path = self.path(uri)
        return sites.document(path) if path and sites.document(path).outline else None

    def saved_symbols(self, sites: Sites, uri: str) -> dict[str, Located]:
        """The symbols of a file that have been saved, by the ids that they had then."""
        document = self.document(sites, uri)
        symbols = [Located(document, each) for each in document.outline] if document else []
        return {saved: s for s in symbols if (saved := sites.saved_id(s.definition.id))}

    def mention(self, sites: Sites, uri: str, position: types.Position) -> Mention | None:
        document = self.document(sites, uri)
        return sites.mention_at(document, self.offset(document, position)) if document else None

    def offset(self, document: Document, position: types.Position) -> int:
        """A position past the end of its line is at that end."""
        if position.line >= len(document.line_starts):
            return len(document.source)
        start = document.line_starts[position.line]
        end = document.source.find(b"\n", start)
        line = document.source[start : None if end < 0 else end].decode()
        units = line.encode(self._codec)[: position.character * self._width]
        return start + len(units.decode(self._codec, "ignore").encode())

    def around(self, document: Document, position: types.Position) -> Located:
        """The innermost symbol at a position. A line's indentation belongs to what follows it."""
        offset = self.offset(document, position)
        start = document.source.rfind(b"\n", 0, offset) + 1
        line = document.source[start:].partition(b"\n")[0]
        indented = start + len(line) - len(line.lstrip())
        return Located(document, document.around(max(offset, indented)))

    def range(self, document: Document, span: Span) -> types.Range:
        start, end = (self._position(document, offset) for offset in span)
        return types.Range(start=start, end=end)

    def location(self, document: Document, span: Span) -> types.Location:
        return types.Location(uri=self.uri(document.path), range=self.range(document, span))

    def name(self, symbol: Located) -> types.Location:
        return self.location(symbol.document, symbol.document.name_of(symbol.definition))

    def whole(self, symbol: Located) -> types.Range:
        return self.range(symbol.document, Span(symbol.definition.start, symbol.definition.end))

    def _position(self, document: Document, offset: int) -> types.Position:
        line = bisect_right(document.line_starts, offset) - 1
        before = document.source[document.line_starts[line] : offset].decode(errors="ignore")
        return types.Position(line=line, character=len(before.encode(self._codec)) // self._width)
