"""From places in the text to symbols and back, as things stand in the open buffers."""

import re
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from synapse.facts.file import Definition, EdgeKind
from synapse.facts.packed import unpack_numbers, unpack_source
from synapse.live.buffers import Overlay
from synapse.live.difference import stored
from synapse.live.document import Document, Span
from synapse.model.ids import SymbolId, file_of
from synapse.model.records import INFERRED
from synapse.store.catalog.reader import StoredEdge

_INHERITANCE: Final = (EdgeKind.EXTENDS, EdgeKind.IMPLEMENTS, EdgeKind.OVERRIDES)
_MENTIONS: Final = frozenset(EdgeKind) - {EdgeKind.DATA_FLOWS}


class Located(NamedTuple):
    """A symbol in the text that defines it."""

    document: Document
    definition: Definition


class Use(NamedTuple):
    """An edge, with its sites in the file at `path`."""

    kind: int
    source: str
    target: str
    path: str
    sites: Iterable[int]
    inferred: bool = False


class Mention(NamedTuple):
    """A name in a text, and the symbols that it may mean. They may be only `inferred`."""

    span: Span
    symbols: list[Located]
    inferred: bool = False


class Sites:
    """Serves one question. Ids are those of the buffers, where there are any."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay, self._snapshot = overlay, overlay.snapshot
        self._catalog = overlay.snapshot.catalog
        self._documents: dict[str, Document] = {}

    def document(self, path: str) -> Document:
        """Its outline is empty if the file is not indexed."""
        if path not in self._documents:
            if file := self._overlay.files.get(path):
                text, outline, offsets = unpack_source(file.source), file.outline, file.offsets
                self._documents[path] = Document(path, text, outline, unpack_numbers(offsets))
            else:
                saved, offsets = stored(self._catalog, path), self._catalog.part(path, "offsets")
                numbers = unpack_numbers(offsets)
                self._documents[path] = Document(path, saved.source, saved.outline, numbers)
        return self._documents[path]

    def locate(self, ids: Iterable[str]) -> list[Located]:
        """The live ones of `ids`, each once."""
        documents = ((i, self.document(file_of(i))) for i in dict.fromkeys(ids))
        return [Located(each, each.by_id[i]) for i, each in documents if i in each.by_id]

    def mention_at(self, document: Document, offset: int) -> Mention | None:
        """The name at an offset, be it a use or a definition."""
        uses = self._uses_in(document.path)
        meanings: dict[Span, list[str]] = {}
        inferred: set[Span] = set()
        for use in uses:
            for span in self.spans(use):
                if span.holds(offset):
                    meanings.setdefault(span, []).append(use.target)
                    if use.inferred:
                        inferred.add(span)
        for definition in document.outline[1:]:
            if (span := document.name_of(definition)).holds(offset):
                meanings.setdefault(span, [definition.id])
        if not meanings:
            return self._imported_at(document, offset, uses)
        span = min(meanings, key=lambda span: (span.end == offset, span.end - span.start))
        symbols = self.locate(meanings[span])
        # An import of one symbol is an edge to its module, but the symbol is what is meant.
        if named := [symbol for symbol in symbols if symbol.definition.kind != "module"]:
            return Mention(span, named, span in inferred)
        text = document.source[span.start : span.end].decode(errors="replace")
        is_module = any(text in re.split(r"[/.]", symbol.document.path) for symbol in symbols)
        item = None if is_module else self._imported_at(document, offset, uses)
        return item if item and item.span == span else Mention(span, symbols)

    def spans(self, use: Use) -> list[Span]:
        """Where the sites of an edge are in the text."""
        document = self.document(use.path)
        return sorted({span for site in use.sites if (span := document.site(use.kind, site))})

    def mentions(self, symbol_id: str) -> list[Use]:
        """Every edge whose sites name a symbol."""
        return self._uses(symbol_id, _MENTIONS, inward=True)

    def calls(self, symbol_id: str, *, inward: bool) -> list[Use]:
        """The calls of a symbol, or those that it makes."""
        return self._uses(symbol_id, [EdgeKind.CALLS], inward=inward)

    def relatives(self, symbol_id: str, *, inward: bool) -> list[Use]:
        """The edges from a symbol's direct subtypes and overrides, or to its bases."""
        return self._uses(symbol_id, _INHERITANCE, inward=inward)

    def saved_id(self, current_id: str) -> str | None:
        """The id that a symbol of the buffers had when it was last saved, if it ever was."""
        return self._overlay.saved_id(current_id)

    def current_id(self, saved_id: str) -> str | None:
        """The id that a saved symbol has in the buffers, unless it is gone there."""
        return self._overlay.current_id(saved_id)

    def saved_ids_in(self, path: str) -> list[str]:
        """The symbols of a file as it was last saved."""
        return [definition.id for definition in self._catalog.outline(path)]

    def unsaved(self) -> list[Located]:
        """The symbols that have their id only in the buffers."""
        ids = [each.id for file in self._overlay.files.values() for each in file.outline[1:]]
        return self.locate(each for each in ids if self.saved_id(each) != each)

    def language_of(self, path: str) -> str:
        """The language of a saved file; empty for any other."""
        return "".join(file.language for file in self._catalog.files([path]).values())

    def implementations(self, symbol_id: str) -> list[Located]:
        """Subtypes or overrides, at any remove."""
        found = [symbol_id]
        for base in found:
            heirs = {use.source for use in self._uses(base, _INHERITANCE, inward=True)}
            found += sorted(heirs.difference(found))
        return self.locate(found[1:])

    def caller_counts(self, saved_ids: Collection[str]) -> dict[str, int]:
        """As of the last save."""
        numbers = self._catalog.numbers(saved_ids)
        callers: dict[int, set[int]] = {}
        for edge in self._catalog.edges_into((numbers[i] for i in saved_ids), [EdgeKind.CALLS]):
            callers.setdefault(edge.target, set()).add(edge.source)
        return {i: len(callers.get(numbers[i], ())) for i in saved_ids}

    def _uses(self, symbol_id: str, kinds: Collection[int], *, inward: bool) -> list[Use]:
        """The edges into a symbol or out of it, in the order of their files."""
        catalog, overlay = self._catalog, self._overlay
        ids = {symbol_id, overlay.saved_id(symbol_id) or symbol_id}
        numbers = [number for i in ids for number in catalog.find(SymbolId.parse(i))]
        edges = (catalog.edges_into if inward else catalog.edges_out_of)(numbers, kinds)
        saved, again = self._stored(edges), set(overlay.files)
        if overlay.reaches_out:
            names = [found.definition.name for found in self.locate([symbol_id])]
            unbound = {calls.file for name in names for calls in catalog.unbound_named(name)}
            again |= {file_of(symbol_id), *(use.path for use in saved)}
            again.update(catalog.paths(unbound if inward else ()).values())
        found = [use for use in saved if use.path not in again] + self._resolved(again)
        ours = (u for u in found if (u.target if inward else u.source) == symbol_id)
        return sorted((use for use in ours if use.kind in kinds), key=_in_file_order)

    def _uses_in(self, path: str) -> list[Use]:
        if path in self._overlay.files or self._overlay.reaches_out:
            return self._resolved([path])
        return self._stored(self._catalog.edges_of_file(path))

    def _stored(self, edges: list[StoredEdge]) -> list[Use]:
        ids = self._catalog.ids({end for edge in edges for end in (edge.source, edge.target)})
        paths = self._catalog.paths({edge.file for edge in edges})
        return [
            Use(
                e.kind,
                ids[e.source],
                ids[e.target],
                paths[e.file],
                unpack_numbers(e.sites),
                e.confidence == INFERRED,
            )
            for e in edges
        ]

    def _resolved(self, paths: Iterable[str]) -> list[Use]:
        return [
            Use(link.kind, link.source, link.target, path, link.sites, link.confidence == INFERRED)
            for path, links in self._overlay.links(paths).items()
            for link in links
        ]

    def _imported_at(self, document: Document, offset: int, uses: list[Use]) -> Mention | None:
        """A name in an import list has no edge. It means the one top-level symbol that is so named
        among those that the file uses, or else in the modules that it imports there."""
        word, paragraph = document.word_at(offset), document.paragraph(offset)
        if word is None or document.around(offset).kind != "module":
            return None
        imports = (use for use in uses if use.kind == EdgeKind.IMPORTS)
        near = {u.target for u in imports if any(paragraph.holds(s.start) for s in self.spans(u))}
        name = document.source[word.start : word.end].decode(errors="replace")
        used = {use.target for use in uses if file_of(use.target) != document.path}
        offered = {d.id for module in near for d in self.document(file_of(module)).outline}
        for ids in (used, offered) if near else ():
            if len(named := [i for i in ids if SymbolId.parse(i).qualified_name == name]) == 1:
                return Mention(word, self.locate(named))
        return None


def _in_file_order(use: Use) -> tuple[str, int, str, str]:
    return use.path, use.kind, use.source, use.target
