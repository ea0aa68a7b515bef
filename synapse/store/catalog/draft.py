"""Writing a catalog, and noting what the graph and the search index must be told."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from msgspec import msgpack

from synapse.facts import lookups
from synapse.facts.file import Definition, EdgeKind, Resolution
from synapse.facts.packed import Packed, comparable_declarations, pack_numbers
from synapse.model.ids import ordinal_of
from synapse.model.records import Edge, Symbol
from synapse.store.catalog import dependents, revisions, schema
from synapse.store.catalog.prefaces import PrefaceDraft
from synapse.store.catalog.reader import Catalog, NumberedEdge, StoredEdge
from synapse.store.catalog.schema import PARTS, part_number, scope_key
from synapse.store.delta import Delta
from synapse.store.layers import Stack
from synapse.store.part import PartDraft
from synapse.store.sqlite import put_rows
from synapse.store.state import Part

_Key = tuple[int, int, int]  # of an edge: its target, kind and source
# As the table has it. A first index makes a million, so they are plain tuples.
_EdgeRow = tuple[int, int, int, int, float, bytes]  # the key, file, confidence and sites


class _StoredFile(NamedTuple):
    number: int
    language: str
    skipped: bool


class _StoredSymbol(NamedTuple):
    number: int
    place: int
    definition: Definition


class Draft:
    """Files are `put` and `remove`d, then the `invalidated` ones are resolved and `link`ed.

    A `first` draft starts from nothing, and keeps no `delta`: all of it is new.
    """

    def __init__(self, part: PartDraft, *, first: bool) -> None:
        self._part, self._db = part, part.db
        self.catalog = Catalog(part.stack, self._db)
        self.prefaces = PrefaceDraft(self._db, self.catalog, first=first)
        self.delta = Delta()
        self._first = first
        if first:
            self._db.execute(schema.TABLES)
        self._last_symbol = self.catalog.rows("SELECT max(number) FROM symbols")[0][0] or 0
        self._numbers: dict[str, int] = {}  # of ids
        self._gone: dict[int, str] = {}
        self._changed = {lookups.ANY_CHANGE}
        self._touched: set[str] = set()  # the files that were put
        self._bodies: set[str] = set()  # the files whose sites changed
        self._ungrouped: set[int] = set()  # the files whose group lacks their lookups
        self._before: dict[_Key, float | None] = {}  # the confidence that a touched edge had

    def put(self, file: Packed, stamp: str) -> dict[int, Symbol]:
        """Store a file's facts. Gives the symbols that are new, by their numbers."""
        path, db = file.path, self._db
        if not self._first:
            self._touched.add(path)
        known = None if self._first else self._file(path)
        diagnostics = msgpack.encode(file.diagnostics) if file.diagnostics else None
        ((number,),) = db.execute(
            "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, '', ?) ON CONFLICT (path)"
            " DO UPDATE SET language = ?2, digest = ?3, stamp = ?4, skipped = ?5, diagnostics = ?6,"
            " loan = ?7 RETURNING number",
            (path, file.language, file.digest, stamp, file.skipped, diagnostics, file.loan),
        )
        was_missing = known is None or known.skipped
        if not self._first and was_missing != file.skipped:
            self._changed.add((lookups.FILES, path))
        old = {part: self.catalog.part(path, part) if known else None for part in PARTS}
        parts = [(p, getattr(file, p)) for p in PARTS if getattr(file, p) != old[p]]
        rows = [(part_number(number, part), data) for part, data in parts]
        put_rows(db, "parts", rows)
        self._put_quoted(number, file.quoted)
        relabelled = known is not None and known.language != file.language
        if file.declarations != old["declarations"]:
            self._put_scopes(number, file, old["declarations"] or b"")
        if file.skipped and known:
            self.link(path, Resolution())
        elif not file.skipped and (file.body != old["body"] or relabelled):
            self._bodies.add(path)
        added = self._put_symbols(
            number, file, self.catalog.numbered_outline(path) if known else {}
        )
        if relabelled and file.outline and path not in self.delta.files:
            self.delta.files[path] = file.language
        return added

    def remove(self, path: str) -> None:
        """Forget a file, with its symbols and edges."""
        known = self._file(path)
        if known is None:
            return
        self.put(Packed(path, known.language, ""), "")
        parts = part_number(known.number, PARTS[0]), part_number(known.number, PARTS[-1])
        self._db.execute("DELETE FROM parts WHERE number BETWEEN ? AND ?", parts)
        dependents.forget(self._db, known.number)
        self._db.execute("DELETE FROM files WHERE number = ?", (known.number,))

    def restamp(self, stamps: Mapping[str, str]) -> None:
        """Record new file times for files whose bytes are the same."""
        self._db.executemany("UPDATE files SET stamp = ?2 WHERE path = ?1", stamps.items())

    def invalidated(self) -> list[str]:
        """The files to resolve, in path order, once all are put."""
        self._db.execute(schema.SYMBOL_INDEXES)
        revisions.record(self._db, revisions.Change(self._changed, self._touched))
        paths = set(self._bodies)
        if len(self._changed) > 1:
            paths.update(dependents.files_looking_up(self.catalog, self._changed))
        # Lookups cover these too, but no edge may outlive its symbol, whatever a language does.
        paths.update(self.catalog.files_linking(self._gone) if self._gone else ())
        return sorted(paths)

    def share(self) -> Stack:
        """The files from which workers can read all that was `put`."""
        return self._part.share()

    def link(self, path: str, resolution: Resolution) -> Iterator[NumberedEdge]:
        """Store what a file resolves to. Gives the edges that were written."""
        db = self._db
        known = self._file(path)
        assert known, path
        file = known.number
        numbers = self._numbers
        stored = [] if self._first else self.catalog.edges_of_file(path)
        if not self._first:  # a first draft has numbered them all
            self._number_ends(resolution, stored)
        edges: list[_EdgeRow] = [
            (target, link.kind, source, file, link.confidence, pack_numbers(link.sites))
            for link in resolution.links
            if (target := numbers.get(link.target)) and (source := numbers.get(link.source))
        ]
        if not self._first:
            edges = self._retire_edges(file, stored, edges)
            for table in "unbound", "addresses", "static_calls", "missed_imports", "missed_places":
                db.execute(f"DELETE FROM {table} WHERE file = ?", (file,))
        put_rows(db, "edges", edges)
        unbound = [
            (file, calls.name, numbers[calls.caller], int(calls.aim), pack_numbers(calls.sites))
            for calls in resolution.unbound
        ]
        put_rows(db, "unbound", unbound)
        static = [(numbers[a], numbers[b]) for a, b in resolution.static_calls if b in numbers]
        put_rows(db, "static_calls", [(file, *ends) for ends in static])
        put_rows(db, "missed_imports", [(file, spec) for spec in resolution.missed_imports])
        put_rows(db, "missed_places", [(file, place) for place in resolution.missed_places])
        addresses = [(file, a.symbol, a.role.value, a.text, a.site) for a in resolution.addresses]
        put_rows(db, "addresses", addresses)
        if self._first or not dependents.extend_group(db, file, resolution.lookups):
            self._ungrouped.add(file)
        dependents.record(db, file, resolution, first=self._first)
        db.execute("UPDATE files SET failure = ? WHERE number = ?", (resolution.failure, file))
        return ((kind, source, target, sure) for target, kind, source, _, sure, _ in edges)

    def settle(self) -> None:
        """Complete `delta` and the lookups, once every file is linked."""
        dependents.regroup(self._db, self._ungrouped)
        now = {key: self._confidence(key) for key in self._before}
        differing = [key for key, confidence in now.items() if confidence != self._before[key]]
        numbers = {end for target, _, source in differing for end in (source, target)}
        ids = self.catalog.ids(numbers) | self._gone
        for key in sorted(differing):
            target, kind, source = key
            ends = EdgeKind(kind).name, ids[source], ids[target]
            if (old := self._before[key]) is not None:
                self.delta.edges_removed.append(Edge(*ends, old))
            if (new := now[key]) is not None:
                self.delta.edges_added.append(Edge(*ends, new))

    def add_to_journal(self, save: int, delta: bytes) -> None:
        """Note the packed delta of a numbered save."""
        self._db.execute("INSERT INTO journal VALUES (?, ?)", (save, delta))

    def trim_journal(self, up_to: int) -> None:
        """Forget the saves that the graph's file has."""
        self._db.execute("DELETE FROM journal WHERE save <= ?", (up_to,))

    def finish(self) -> Part:
        """Complete the files. Another thread may go on reading `catalog` meanwhile."""
        with self.catalog.lock:
            self._db.execute(schema.EDGE_INDEXES)
            return self._part.seal()

    def file_counts(self) -> tuple[int, int]:
        """How many files there are, and how many of them were skipped."""
        ((total, skipped),) = self.catalog.rows("SELECT count(*), total(skipped) FROM files")
        return total, int(skipped)

    def row_counts(self) -> tuple[int, int]:
        """How many symbols there are, and how many edges as the graph has them."""
        ((symbols, edges),) = self.catalog.rows(
            "SELECT (SELECT count(*) FROM symbols),"
            " (SELECT count(*) FROM (SELECT DISTINCT target, kind, source FROM edges))"
        )
        return symbols, edges

    def _file(self, path: str) -> _StoredFile | None:
        query = "SELECT number, language, skipped FROM files WHERE path = ?"
        row = self._db.execute(query, (path,)).fetchone()
        return _StoredFile(*row) if row else None

    def _put_quoted(self, file: int, names: list[str]) -> None:
        query = "SELECT name FROM quoted WHERE file = ?"
        old = set() if self._first else {name for (name,) in self._db.execute(query, (file,))}
        for name in old.difference(names):
            self._db.execute("DELETE FROM quoted WHERE file = ? AND name = ?", (file, name))
        put_rows(self._db, "quoted", [(file, name) for name in names if name not in old])

    def _put_scopes(self, number: int, file: Packed, packed_before: bytes) -> None:
        before = comparable_declarations(packed_before)
        if not self._first:
            after = comparable_declarations(file.declarations)
            self._changed.update(lookups.changed_declarations(before, after))
        old, new = {scope_key(d.scope) for d in before}, set(map(scope_key, file.scopes))
        delete = "DELETE FROM scopes WHERE key = ? AND file = ?"
        self._db.executemany(delete, [(key, number) for key in old - new])
        put_rows(self._db, "scopes", [(key, number) for key in new - old])

    def _put_symbols(
        self, number: int, file: Packed, stored: dict[int, Definition]
    ) -> dict[int, Symbol]:
        old = {
            definition.id: _StoredSymbol(symbol, place, definition)
            for place, (symbol, definition) in enumerate(stored.items())
        }
        delta, added, rows = self.delta, {}, []
        for place, new in enumerate(file.outline):
            if new.id in old:
                symbol, old_place, before = old.pop(new.id)
                if (place, new) == (old_place, before):
                    continue
                delta.update(symbol, before.symbol(file.path), new.symbol(file.path))
            else:
                symbol = self._last_symbol = self._last_symbol + 1
                self._numbers[new.id] = symbol
                added[symbol] = new.symbol(file.path)
                if not self._first:
                    delta.added[symbol] = added[symbol]
                    self._changed.add((lookups.SYMBOLS, new.name))
            rows.append(_row(symbol, number, place, new))
        for symbol, _, before in old.values():
            delta.removed[symbol] = before.symbol(file.path)
            self._gone[symbol] = before.id
            self._changed.add((lookups.SYMBOLS, before.name))
        if not self._first and bool(stored) != bool(file.outline):
            delta.files[file.path] = file.language if file.outline else None
        gone = [(each.number,) for each in old.values()]
        self._db.executemany("DELETE FROM symbols WHERE number = ?", gone)
        put_rows(self._db, "symbols", rows)
        return added

    def _number_ends(self, resolution: Resolution, stored: list[StoredEdge]) -> None:
        """Most are ends of the file's `stored` edges, and only the rest have to be sought."""
        ends = {end for link in resolution.links for end in (link.source, link.target)}
        ends.update(calls.caller for calls in resolution.unbound)
        if ends.difference(self._numbers):
            known = self.catalog.ids({end for e in stored for end in (e.source, e.target)})
            self._numbers |= {symbol_id: number for number, symbol_id in known.items()}
        if missing := ends.difference(self._numbers):
            self._numbers |= self.catalog.numbers(missing)

    def _retire_edges(
        self, file: int, before: list[StoredEdge], edges: list[_EdgeRow]
    ) -> list[_EdgeRow]:
        """Delete the file's edges that are not among `edges`, and give those to write."""
        old = {(e.target, e.kind, e.source): e for e in before}
        written = []
        for edge in edges:
            target, kind, source, _, confidence, sites = edge
            stored = old.pop((target, kind, source), None)
            if stored is None or stored.confidence != confidence:
                self._touch([(target, kind, source)])
                written.append(edge)
            elif stored.sites != sites:
                written.append(edge)
        self._touch(old)
        self._db.executemany(
            "DELETE FROM edges WHERE target = ? AND kind = ? AND source = ? AND file = ?",
            [(*key, file) for key in old],
        )
        return written

    def _touch(self, keys: Iterable[_Key]) -> None:
        """Note how edges stand in the graph, before their rows change."""
        for key in keys:
            if key not in self._before:
                self._before[key] = self._confidence(key)

    def _confidence(self, key: _Key) -> float | None:
        query = "SELECT max(confidence) FROM edges WHERE target = ? AND kind = ? AND source = ?"
        confidence: float | None = self._db.execute(query, key).get
        return confidence


def _row(symbol: int, file: int, place: int, d: Definition) -> tuple[object, ...]:
    identity = symbol, file, place, ordinal_of(d.id), d.name, d.qualified_name, d.kind
    content = bytes.fromhex(d.content_hash), d.signature, d.doc, " ".join(d.tags)
    return *identity, d.start_line, d.end_line, *content, d.parent, d.start, d.end, d.name_start
