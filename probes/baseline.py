"""A graph keyed by line, as Synapse's predecessor was: what stable ids are measured against."""

import ast
import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from synapse.store.graph.database import Database


class LineKeyedGraph:
    """Ids are `sym_<md5(path)[:8]>_<name>_<line>`. A row that differs is deleted and inserted."""

    def __init__(self, engine: str, folder: Path) -> None:
        self._engine, self.path = engine, folder / "baseline.db"
        self._rows: set[tuple[str, int, str]] = set()
        with Database(engine, str(self.path)) as graph:
            columns = "id STRING PRIMARY KEY, start_line INT64, content_hash STRING"
            graph.run(f"CREATE NODE TABLE Symbol({columns})")

    def save(self, path: str, text: str) -> None:
        functions = [node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)]
        rows = {
            (
                f"sym_{_md5(path)[:8]}_{re.sub('[^A-Za-z0-9]', '_', node.name)}_{node.lineno}",
                node.lineno,
                _md5(ast.unparse(node)),
            )
            for node in functions
        }
        with Database(self._engine, str(self.path)) as graph:
            for key, _, _ in self._rows - rows:
                graph.run("MATCH (s:Symbol {id: $id}) DELETE s", {"id": key})
            for key, line, digest in sorted(rows - self._rows):
                create = "CREATE (:Symbol {id: $id, start_line: $line, content_hash: $hash})"
                graph.run(create, {"id": key, "line": line, "hash": digest})
            graph.run("CHECKPOINT")
        self._rows = rows

    def query(self, statement: str) -> Sequence[tuple[int, ...]]:
        with Database(self._engine, str(self.path), read_only=True) as graph:
            return graph.rows(statement)


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
