"""The graph's tables: loading them in bulk, applying a difference, and reading them back."""

import glob
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import IO

from synapse.facts.file import EdgeKind
from synapse.model.records import Edge, Symbol
from synapse.store.delta import Delta
from synapse.store.graph.database import Database

# The hash changes with every edit. As a string, each change would rewrite its whole column.
_COLUMNS = {
    "id": "STRING PRIMARY KEY",
    "file": "STRING",
    "name": "STRING",
    "qualified_name": "STRING",
    "kind": "STRING",
    "start_line": "INT32",
    "end_line": "INT32",
    "content_hash": "UUID",
    "signature": "STRING",
    "doc": "STRING",
    "tags": "STRING",
}
_CSV = (
    "(header=false, parallel=false, auto_detect=false, escape='\"', quote='\"', delim=',',"
    " null_strings=['\x01'])"
)
_EDGE_TABLES = [kind.name for kind in EdgeKind]
_BETWEEN = "MATCH (a:Symbol {id: $source}), (b:Symbol {id: $target})"


class Loader:
    """Fills the empty graph at `path`. Rows are written to CSV files, which are then handed to the
    engine without holding the interpreter, so that it can run beside other work."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.symbols = self.edges = 0
        self._cells: dict[int, str] = {}  # the id of each numbered symbol
        self._waiting: dict[str, IO[bytes]] = {}  # by table
        self._certain: set[int] = set()
        self._unsure: dict[tuple[int, int, int], float] = {}

    def add_files(self, files: Iterable[tuple[str, str]]) -> None:
        self._write("File", [f"{_cell(path)},{_cell(language)}\n" for path, language in files])

    def add_symbols(self, symbols: Mapping[int, Symbol]) -> None:
        rows, defined = [], []
        for number, s in symbols.items():
            own, file = _cell(s.id), _cell(s.file)
            self._cells[number] = own
            defined.append(f"{file},{own}\n")
            rows.append(
                f"{own},{file},{_cell(s.name)},{_cell(s.qualified_name)},{s.kind},{s.start_line},"
                f"{s.end_line},{s.content_hash},{_cell(s.signature)},{_cell(s.doc)},"
                f"{_cell(' '.join(s.tags))}\n"
            )
        self._write("Symbol", rows)
        self._write("DEFINES", defined)
        self.symbols += len(rows)

    def add_edges(self, edges: Iterable[tuple[int, int, int, float]]) -> None:
        """Each is a kind, the numbers of its source and its target, and a confidence.

        Of repeats the surest stays, so only a certain edge can be written at once.
        """
        cells, certain = self._cells, self._certain
        rows: list[list[str]] = [[] for _ in EdgeKind]
        for kind, source, target, confidence in edges:
            if confidence < 1:
                key = kind, source, target
                self._unsure[key] = max(confidence, self._unsure.get(key, 0))
            elif (number := _edge_number(kind, source, target)) not in certain:
                certain.add(number)
                rows[kind].append(f"{cells[source]},{cells[target]},1\n")
        self._write_edges(rows)

    def copy_nodes(self, graph: Database) -> None:
        """Once all files and symbols are added. Another thread may go on adding edges."""
        _create_tables(graph)
        self._copy(graph, ["File", "Symbol", "DEFINES"])

    def copy_edges(self, graph: Database) -> None:
        rows: list[list[str]] = [[] for _ in EdgeKind]
        for (kind, source, target), confidence in self._unsure.items():
            if _edge_number(kind, source, target) not in self._certain:
                rows[kind].append(f"{self._cells[source]},{self._cells[target]},{confidence}\n")
        self._write_edges(rows)
        self._copy(graph, _EDGE_TABLES)

    def close(self) -> None:
        for file in self._waiting.values():
            with suppress(OSError):  # its rows are given up
                file.close()

    def _copy(self, graph: Database, tables: list[str]) -> None:
        for table in tables:  # in one transaction, the file would come out a third larger
            if file := self._waiting.pop(table, None):
                file.close()
                path = graph.site.bring(file.name)
                graph.run(f"COPY {table} FROM {_literal(path)} {_CSV}")
                os.unlink(path)
        graph.run("CHECKPOINT")

    def _write_edges(self, rows: list[list[str]]) -> None:
        for table, own in zip(_EDGE_TABLES, rows, strict=True):
            self._write(table, own)
            self.edges += len(own)

    def _write(self, table: str, rows: list[str]) -> None:
        if rows:
            if table not in self._waiting:
                self._waiting[table] = open(f"{self.path}.{table}.csv", "xb")  # noqa: SIM115
            self._waiting[table].write("".join(rows).encode())


def apply(graph: Database, delta: Delta) -> None:
    """One transaction. A rollback crashes Kuzu, so on an error the file is discarded instead."""
    graph.run("BEGIN TRANSACTION")
    for edge in delta.edges_removed:
        pattern = f"(:Symbol {{id: $source}})-[e:{edge.kind}]->(:Symbol {{id: $target}})"
        graph.run(f"MATCH {pattern} DELETE e", {"source": edge.source, "target": edge.target})
    # `DETACH DELETE` would have the checkpoint rewrite every edge table.
    for symbol in delta.removed.values():
        graph.run("MATCH (:File)-[e:DEFINES]->(:Symbol {id: $id}) DELETE e", {"id": symbol.id})
        graph.run("MATCH (s:Symbol {id: $id}) DELETE s", {"id": symbol.id})
    for path, language in delta.files.items():
        if language is None:
            graph.run("MATCH (f:File {path: $path}) DETACH DELETE f", {"path": path})
        else:
            statement = "MERGE (f:File {path: $path}) SET f.language = $language"
            graph.run(statement, {"path": path, "language": language})
    values = ", ".join(f"{column}: {_typed('$' + column, column)}" for column in _COLUMNS)
    for symbol in delta.added.values():
        graph.run(
            f"MATCH (f:File {{path: $file}}) CREATE (f)-[:DEFINES]->(:Symbol {{{values}}})",
            dict(zip(_COLUMNS, _row(symbol), strict=True)),
        )
    _update(graph, delta.updated.values())
    # Edges go one statement each, and are never `SET`: both shortcuts corrupt or exhaust an engine.
    for edge in delta.edges_added:
        graph.run(
            f"{_BETWEEN} CREATE (a)-[:{edge.kind} {{confidence: $confidence}}]->(b)",
            {"source": edge.source, "target": edge.target, "confidence": edge.confidence},
        )
    graph.run("COMMIT")
    graph.run("CHECKPOINT")


def read_symbols(graph: Database) -> list[Symbol]:
    """Sorted by id."""
    columns = (f"CAST(s.{c} AS STRING)" if t == "UUID" else f"s.{c}" for c, t in _COLUMNS.items())
    symbols = []
    for row in graph.rows(f"MATCH (s:Symbol) RETURN {', '.join(columns)}"):
        fields = dict(zip(_COLUMNS, row, strict=True))
        fields["content_hash"] = fields["content_hash"].replace("-", "")
        fields["tags"] = tuple(fields["tags"].split())
        symbols.append(Symbol(**fields))
    return sorted(symbols, key=lambda symbol: symbol.id)


def read_edges(graph: Database) -> list[Edge]:
    """Sorted by kind, source and target."""
    query = "MATCH (a:Symbol)-[e:{}]->(b:Symbol) RETURN a.id, b.id, e.confidence"
    return sorted(Edge(k.name, *row) for k in EdgeKind for row in graph.rows(query.format(k.name)))


def _create_tables(graph: Database) -> None:
    columns = ", ".join(f"{name} {kind}" for name, kind in _COLUMNS.items())
    graph.run("BEGIN TRANSACTION")
    graph.run("CREATE NODE TABLE File(path STRING PRIMARY KEY, language STRING)")
    graph.run(f"CREATE NODE TABLE Symbol({columns})")
    graph.run("CREATE REL TABLE DEFINES(FROM File TO Symbol)")
    for kind in EdgeKind:
        graph.run(f"CREATE REL TABLE {kind.name}(FROM Symbol TO Symbol, confidence DOUBLE)")
    graph.run("COMMIT")


def _edge_number(kind: int, source: int, target: int) -> int:
    """A third of the size of a tuple."""
    return (target << 32 | source) << 8 | kind


def _update(graph: Database, pairs: Iterable[tuple[Symbol, Symbol]]) -> None:
    """Set just the columns that changed, with one statement for each combination of them."""
    groups: dict[tuple[str, ...], list[dict[str, object]]] = {}
    for before, after in pairs:
        cells = zip(_COLUMNS, _row(before), _row(after), strict=True)
        changed = {column: new for column, old, new in cells if old != new}
        groups.setdefault(tuple(changed), []).append({"id": after.id, **changed})
    for columns, rows in groups.items():
        if {"signature", "doc"}.isdisjoint(columns):
            sets = ", ".join(f"s.{c} = {_typed('r.' + c, c)}" for c in columns)
            statement = f"UNWIND $rows AS r WITH r MATCH (s:Symbol {{id: r.id}}) SET {sets}"
            graph.run(statement, {"rows": rows})
        else:
            sets = ", ".join(f"s.{c} = {_typed('$' + c, c)}" for c in columns)
            for row in rows:
                graph.run(f"MATCH (s:Symbol {{id: $id}}) SET {sets}", row)


def _typed(value: str, column: str) -> str:
    return f"CAST({value} AS UUID)" if _COLUMNS[column] == "UUID" else value


def _row(s: Symbol) -> tuple[object, ...]:
    names = s.id, s.file, s.name, s.qualified_name, s.kind
    return *names, s.start_line, s.end_line, s.content_hash, s.signature, s.doc, " ".join(s.tags)


def _cell(text: str) -> str:
    """A quoted CSV cell. The `csv` module takes five times as long over it."""
    escaped = text.replace('"', '""') if '"' in text else text
    return f'"{escaped}"'


def _literal(path: str) -> str:
    """`COPY` takes a string literal that holds a glob pattern. A `Site` on Windows needs none."""
    if (pattern := glob.escape(path)) != path:
        path = pattern.replace("\\", "\\\\")
    escaped = path.replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"
