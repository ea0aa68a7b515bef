"""Reading a catalog."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import apsw
from msgspec import msgpack

from synapse.facts.file import Address, Body, Declaration, Definition, EdgeKind, FileState, Role
from synapse.facts.packed import unpack_body, unpack_declarations, unpack_numbers, unpack_source
from synapse.model.ids import SymbolId, file_of, format_id
from synapse.model.records import Diagnostic, Edge, Symbol
from synapse.store.catalog.schema import AMONG, PARTS, ROWS_PER_FILE, array, part_number, scope_key
from synapse.store.layers import PAGE_BYTES, Stack
from synapse.store.sqlite import open_published

_SYMBOLS = """
SELECT s.number, f.path, s.ordinal, s.name, s.qualified_name, s.kind, s.start_line, s.end_line,
    s.content_hash, s.signature, s.doc, s.tags
FROM symbols s JOIN files f ON f.number = s.file
"""
_IDS = """
SELECT s.number, f.path, s.qualified_name, s.kind, s.ordinal
FROM symbols s JOIN files f ON f.number = s.file
"""
_PAGE = 4000

NumberedEdge = tuple[int, int, int, float]  # kind, source, target and confidence


class StoredEdge(NamedTuple):
    """An edge between numbered symbols, as the numbered `file` gave rise to it."""

    kind: int
    source: int
    target: int
    file: int
    confidence: float
    sites: bytes


class Unbound(NamedTuple):
    """The calls of `name` in the numbered `caller` that have no known target."""

    name: str
    caller: int
    file: int
    language: str
    aim: int
    sites: bytes


class Catalog:
    """Threads may share one. Symbols come keyed by their numbers, which edges use."""

    def __init__(self, stack: Stack, connection: apsw.Connection | None = None) -> None:
        self.stack = stack
        self._db = connection or open_published(stack)
        self.lock = threading.Lock()
        self._paths: dict[str, bool] = {}

    def close(self) -> None:
        with self.lock:
            self._db.close()

    def rows(self, query: str, *parameters: Any) -> list[Any]:
        """For the modules of this package."""
        with self.lock:
            return self._db.execute(query, parameters).fetchall()

    def size(self) -> int:
        """In bytes."""
        return PAGE_BYTES * int(self.rows("PRAGMA page_count")[0][0])

    def journal(self, after: int) -> list[bytes]:
        """The packed deltas of the saves after the numbered one, in order."""
        query = "SELECT delta FROM journal WHERE save > ? ORDER BY save"
        return [delta for (delta,) in self.rows(query, after)]

    def files(self, only: Collection[str] = ()) -> dict[str, FileState]:
        """Every file, skipped ones too; or those at and below the paths of `only`."""
        query = "SELECT path, language, digest, stamp FROM files"
        below = f"{query} WHERE path = ?1 OR path > ?1 || '/' AND path < ?1 || '0'"
        rows = [row for p in only for row in self.rows(below, p)] if only else self.rows(query)
        return {path: FileState(*state) for path, *state in rows}

    def paths_ending(self, endings: Iterable[str]) -> list[str]:
        """The files, skipped ones too, whose paths end in one of these."""
        query = "SELECT path FROM files WHERE substr(path, -length(?1)) = ?1"
        return [path for ending in endings for (path,) in self.rows(query, ending)]

    def digests(self, paths: Iterable[str] | None = None) -> dict[str, str]:
        """For each file or each of these, a text that changes with its bytes and its loan."""
        query = "SELECT path, digest || loan FROM files"
        if paths is None:
            return dict(self.rows(query))
        return dict(self.rows(f"{query} WHERE path {AMONG}", array(paths)))

    def loan(self, path: str) -> str:
        """The digest of what an indexed file borrowed."""
        return str(self.rows("SELECT loan FROM files WHERE path = ?", path)[0][0])

    def paths(self, files: Iterable[int]) -> dict[int, str]:
        """The paths of numbered files."""
        query = f"SELECT number, path FROM files WHERE number {AMONG}"
        return dict(self.rows(query, array(files)))

    def indexed_files(self) -> list[tuple[str, str]]:
        """The path and language of each file that has symbols."""
        return self.rows(
            "SELECT path, language FROM files f"
            " WHERE EXISTS (SELECT 1 FROM symbols WHERE file = f.number) ORDER BY path"
        )

    def diagnostics(self, path: str | None = None) -> list[Diagnostic]:
        """Those of one file, or of all in path order."""
        query = "SELECT path, diagnostics, failure FROM files WHERE "
        if path is None:
            rows = self.rows(query + "diagnostics IS NOT NULL OR failure != '' ORDER BY path")
        else:
            rows = self.rows(query + "path = ?", path)
        found: list[Diagnostic] = []
        for file, packed, failure in rows:
            found += msgpack.decode(packed, type=list[Diagnostic]) if packed else ()
            found += [Diagnostic(file, "resolution-failed", failure)] if failure else ()
        return found

    def source(self, path: str) -> bytes:
        """The text that was indexed, normalised; the offsets of the outline refer to it."""
        return unpack_source(self.part(path, "source"))

    def outline(self, path: str) -> list[Definition]:
        """The definitions of a file, the module first; none if the file is not indexed."""
        return list(self.numbered_outline(path).values())

    def numbered_outline(self, path: str) -> dict[int, Definition]:
        rows = self.rows(
            "SELECT s.number, ordinal, name, qualified_name, kind, tags, start_line, end_line,"
            " content_hash, parent, start, end, name_start, signature, doc"
            " FROM symbols s JOIN files f ON f.number = s.file WHERE f.path = ? ORDER BY place",
            path,
        )
        outline = {}
        for number, ordinal, name, qualified, kind, tags, first, last, digest, *rest in rows:
            parent, start, end, name_start, signature, doc = rest
            outline[number] = Definition(
                format_id(path, qualified, kind, ordinal),
                name,
                qualified,
                kind,
                parent,
                start,
                end,
                name_start,
                signature,
                doc,
                tuple(tags.split()),
                first,
                last,
                digest.hex(),
            )
        return outline

    def site_lines(self, file: int) -> Sequence[int]:
        """The line of each site of a numbered file; 0 for a site with no text."""
        ((data,),) = self.rows(
            "SELECT data FROM parts WHERE number = ?", part_number(file, "lines")
        )
        return unpack_numbers(data)

    def part(self, path: str, part: str) -> bytes:
        """One field of the file's `Packed`; empty if the file is not indexed."""
        rows = self.rows(
            "SELECT data FROM files f JOIN parts p ON p.number = f.number * ? + ? WHERE path = ?",
            ROWS_PER_FILE,
            PARTS.index(part),
            path,
        )
        return rows[0][0] if rows else b""

    def find(self, symbol_id: SymbolId) -> dict[int, Symbol]:
        """The symbol with this id, if it lives."""
        return self._symbols(
            "WHERE f.path = ? AND s.qualified_name = ? AND s.kind = ? AND s.ordinal = ?",
            symbol_id.file,
            symbol_id.qualified_name,
            symbol_id.kind,
            symbol_id.ordinal,
        )

    def numbered(self, numbers: Iterable[int]) -> dict[int, Symbol]:
        return self._symbols(f"WHERE s.number {AMONG}", array(numbers))

    def named(self, name: str) -> dict[int, Symbol]:
        return self._symbols("WHERE s.name = ? ORDER BY f.path, s.place", name)

    def in_file(self, path: str) -> dict[int, Symbol]:
        """In source order."""
        return self._symbols("WHERE f.path = ? ORDER BY s.place > 0, s.start, s.place", path)

    def symbols(self) -> Iterator[tuple[int, Symbol]]:
        for page in self.symbol_pages():
            yield from page.items()

    def symbol_pages(self) -> Iterator[dict[int, Symbol]]:
        """All of them, a few thousand at a time."""
        last = 0
        while page := self._symbols("WHERE s.number > ? ORDER BY s.number LIMIT ?", last, _PAGE):
            yield page
            last = max(page)

    def names(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT DISTINCT name FROM symbols")]

    def ids(self, numbers: Iterable[int] | None = None) -> dict[int, str]:
        if numbers is None:
            return self._ids("")
        return self._ids(f"WHERE s.number {AMONG}", array(numbers))

    def ids_in(self, path: str) -> set[str]:
        return set(self._ids("WHERE f.path = ?", path).values())

    def numbers(self, ids: Iterable[str]) -> dict[str, int]:
        """The numbers of the live ones among `ids`, and of their neighbours in the same files."""
        paths = array({file_of(symbol_id) for symbol_id in ids})
        return {i: number for number, i in self._ids(f"WHERE f.path {AMONG}", paths).items()}

    def edges_into(self, numbers: Iterable[int], kinds: Iterable[int]) -> list[StoredEdge]:
        return self._edges(f"target {AMONG} AND +kind {AMONG}", array(numbers), array(kinds))

    def sources_into(self, number: int, kinds: Iterable[int], most: int) -> list[int]:
        """The symbols with an edge into the numbered one. It stops at the `most`."""
        query = f"SELECT DISTINCT source FROM edges WHERE target = ? AND +kind {AMONG} LIMIT ?"
        return [source for (source,) in self.rows(query, number, array(kinds), most)]

    def edges_out_of(self, numbers: Iterable[int], kinds: Iterable[int]) -> list[StoredEdge]:
        return self._edges(f"source {AMONG} AND +kind {AMONG}", array(numbers), array(kinds))

    def edges_of_file(self, path: str) -> list[StoredEdge]:
        return self._edges("file = (SELECT number FROM files WHERE path = ?)", path)

    def files_linking(self, numbers: Iterable[int]) -> list[str]:
        """The files that give rise to an edge at either end of which is one of these symbols."""
        ends = array(numbers)
        files = f"SELECT file FROM edges WHERE target {AMONG} OR source {AMONG}"
        rows = self.rows(f"SELECT path FROM files WHERE number IN ({files})", ends, ends)
        return [path for (path,) in rows]

    def edges(self) -> Iterator[Edge]:
        ids, kinds = self.ids(), [kind.name for kind in EdgeKind]
        for page in self.edge_pages():
            for kind, source, target, confidence in page:
                yield Edge(kinds[kind], ids[source], ids[target], confidence)

    def edge_pages(self) -> Iterator[list[NumberedEdge]]:
        """The kind, ends and confidence of each edge as the graph has it: one of a kind a pair."""
        for low in range(0, (self.rows("SELECT max(number) FROM symbols")[0][0] or 0) + 1, _PAGE):
            yield self.rows(
                "SELECT kind, source, target, max(confidence) FROM edges"
                " WHERE target >= ? AND target < ? GROUP BY target, kind, source",
                low,
                low + _PAGE,
            )

    def unbound_named(self, name: str) -> list[Unbound]:
        return self._unbound("u.name = ?", name)

    def unbound_in(self, caller: int) -> list[Unbound]:
        own_file = "(SELECT file FROM symbols WHERE number = ?1)"
        return self._unbound(f"u.file = {own_file} AND u.caller = ?1", caller)

    def unbound_count(self) -> int:
        return int(self.rows("SELECT total(length(sites)) / 4 FROM unbound")[0][0])

    def addresses(self, *roles: Role) -> list[Address]:
        """The whole URLs of routes, or requests by what became of them, in order."""
        query = f"SELECT symbol, role, text, site FROM addresses WHERE role {AMONG}"
        rows = sorted(self.rows(query, array(roles)))
        return [Address(symbol, Role(role), text, site) for symbol, role, text, site in rows]

    def ids_shaped_like(self, definition: Definition, most: int) -> list[str]:
        """The symbols of its kind that have its size and its signature, but for their names."""
        name, size = definition.name, definition.end - definition.start
        shape = definition.kind, size - len(name), definition.signature.replace(name, "")
        condition = (
            "WHERE s.kind = ? AND s.end - s.start - length(s.name) = ?"
            " AND replace(s.signature, s.name, '') = ? LIMIT ?"
        )
        return list(self._ids(condition, *shape, most).values())

    # What the resolver reads: a `FactSource`.

    def contributors(self, scope: str) -> list[str]:
        query = "SELECT path FROM scopes s JOIN files f ON f.number = s.file WHERE s.key = ?"
        return [path for (path,) in self.rows(query, scope_key(scope))]

    def declarations(self, path: str) -> list[Declaration]:
        return unpack_declarations(self.part(path, "declarations"))

    def has_file(self, path: str) -> bool:
        if path not in self._paths:
            query = "SELECT 1 FROM files WHERE path = ? AND NOT skipped"
            self._paths[path] = bool(self.rows(query, path))
        return self._paths[path]

    def ids_named(self, name: str) -> list[str]:
        return list(self._ids("WHERE s.name = ?", name).values())

    def body(self, path: str) -> tuple[str, Body]:
        """The language of a file and its body."""
        ((language,),) = self.rows("SELECT language FROM files WHERE path = ?", path)
        return language, unpack_body(self.part(path, "body"))

    def _symbols(self, condition: str, *parameters: Any) -> dict[int, Symbol]:
        return {
            number: Symbol(
                format_id(file, qualified, kind, ordinal),
                file,
                name,
                qualified,
                kind,
                first,
                last,
                digest.hex(),
                signature,
                doc,
                tuple(tags.split()),
            )
            for (
                number,
                file,
                ordinal,
                name,
                qualified,
                kind,
                first,
                last,
                digest,
                signature,
                doc,
                tags,
            ) in self.rows(_SYMBOLS + condition, *parameters)
        }

    def _ids(self, condition: str, *parameters: Any) -> dict[int, str]:
        return {
            number: format_id(path, qualified, kind, ordinal)
            for number, path, qualified, kind, ordinal in self.rows(_IDS + condition, *parameters)
        }

    def _edges(self, condition: str, *parameters: Any) -> list[StoredEdge]:
        query = f"SELECT kind, source, target, file, confidence, sites FROM edges WHERE {condition}"
        return list(map(StoredEdge._make, self.rows(query, *parameters)))

    def _unbound(self, condition: str, *parameters: Any) -> list[Unbound]:
        query = (
            "SELECT u.name, u.caller, u.file, f.language, u.aim, u.sites"
            f" FROM unbound u JOIN files f ON f.number = u.file WHERE {condition}"
        )
        return list(map(Unbound._make, self.rows(query, *parameters)))
