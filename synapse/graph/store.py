"""The graph's tables: loading them in bulk, applying a difference, and reading them back."""

import glob
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress

from synapse.graph.database import Database
from synapse.model.delta import Delta
from synapse.model.facts import EdgeKind
from synapse.model.records import Edge, Symbol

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
_BETWEEN = "MATCH (a:Symbol {id: $source}), (b:Symbol {id: $target})"


def load_nodes(graph: Database, files: Iterable[tuple[str, str]], symbols: Iterable[Symbol]) -> int:
    """Make the tables of an empty graph, and fill all but the edges. Gives the symbols' count."""
    columns = ", ".join(f"{name} {kind}" for name, kind in _COLUMNS.items())
    graph.run("BEGIN TRANSACTION")
    graph.run("CREATE NODE TABLE File(path STRING PRIMARY KEY, language STRING)")
    graph.run(f"CREATE NODE TABLE Symbol({columns})")
    graph.run("CREATE REL TABLE DEFINES(FROM File TO Symbol)")
    for kind in EdgeKind:
        graph.run(f"CREATE REL TABLE {kind.name}(FROM Symbol TO Symbol, confidence DOUBLE)")
    graph.run("COMMIT")

    def lines() -> Iterator[tuple[str, str]]:
        yield from (("File", f"{_cell(path)},{_cell(language)}\n") for path, language in files)
        for s in symbols:
            names = map(_cell, (s.id, s.file, s.name, s.qualified_name))
            words = map(_cell, (s.signature, s.doc, " ".join(s.tags)))
            numbers = f"{s.kind},{s.start_line},{s.end_line},{s.content_hash}"
            yield "Symbol", ",".join((*names, numbers, *words)) + "\n"
            yield "DEFINES", f"{_cell(s.file)},{_cell(s.id)}\n"

    return _copy(graph, lines()).get("Symbol", 0)


def load_edges(graph: Database, edges: Iterable[Edge]) -> int:
    """Fill the empty edge tables. Gives the edges' count."""
    lines = ((e.kind, f"{_cell(e.source)},{_cell(e.target)},{e.confidence}\n") for e in edges)
    counts = _copy(graph, lines)
    graph.run("CHECKPOINT")
    return sum(counts.values())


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
    for row in map(list, graph.rows(f"MATCH (s:Symbol) RETURN {', '.join(columns)}")):
        row[7], row[10] = row[7].replace("-", ""), tuple(row[10].split())
        symbols.append(Symbol(*row))
    return sorted(symbols, key=lambda symbol: symbol.id)


def read_edges(graph: Database) -> list[Edge]:
    """Sorted by kind, source and target."""
    query = "MATCH (a:Symbol)-[e:{}]->(b:Symbol) RETURN a.id, b.id, e.confidence"
    return sorted(Edge(k.name, *row) for k in EdgeKind for row in graph.rows(query.format(k.name)))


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
    return '"' + text.replace('"', '""') + '"'


def _copy(graph: Database, rows: Iterable[tuple[str, str]]) -> dict[str, int]:
    """Load CSV lines through a file for each table, in the order that the tables first appear."""
    counts: dict[str, int] = {}
    try:
        with ExitStack() as files:
            writers = {}
            for table, row in rows:
                if table not in counts:
                    path = f"{graph.path}.{table}.csv"
                    file = files.enter_context(open(path, "x", encoding="utf-8", newline=""))
                    writers[table] = file.write
                    counts[table] = 0
                writers[table](row)
                counts[table] += 1
        for table in counts:
            graph.run(f"COPY {table} FROM {_literal(f'{graph.path}.{table}.csv')} {_CSV}")
    finally:
        for table in counts:
            with suppress(OSError):
                os.unlink(f"{graph.path}.{table}.csv")
    return counts


def _literal(path: str) -> str:
    """`COPY` takes a string literal that holds a glob pattern."""
    if os.name != "nt" and (pattern := glob.escape(path)) != path:
        path = pattern.replace("\\", "\\\\")
    escaped = path.replace("\\", "\\\\").replace("'", "\\'")
    return f"'{escaped}'"
