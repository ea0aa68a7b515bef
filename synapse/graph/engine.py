"""The seam over the two engines."""

import os
from collections.abc import Iterator, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, Self

from synapse.model.errors import InvalidInputError, StorageError

_MB = 1 << 20


def load(engine: str) -> ModuleType:
    try:
        return import_module(engine)
    except ImportError as error:
        remedy = "install Synapse with its kuzu extra" if engine == "kuzu" else "reinstall Synapse"
        raise InvalidInputError(f"cannot load the {engine} engine ({error}); {remedy}") from error


class Database:
    """One open graph file. `expected_bytes` sizes the memory for a bulk load."""

    def __init__(
        self, engine: str, path: str, *, read_only: bool = False, expected_bytes: int = 0
    ) -> None:
        self.engine, self.path = engine, path
        module = load(engine)
        size = max(expected_bytes, os.path.getsize(path) if os.path.exists(path) else 0)
        try:
            # The defaults take most of the machine's memory, and map 8 TB of address space.
            self._database = module.Database(
                path,
                read_only=read_only,
                buffer_pool_size=384 * _MB + 2 * size,
                max_db_size=1 << max(30, (8 * size).bit_length()),
                max_num_threads=2,
            )
            self._connection = module.Connection(self._database)
        except RuntimeError as error:
            raise StorageError(f"cannot open the graph {path}: {error}") from error
        if engine == "ladybug":
            self.run("CALL enable_cached_prepared_statement='NONE'")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        self._database.close()

    def run(self, statement: str, parameters: Mapping[str, object] | None = None) -> None:
        self.query(statement, parameters).close()

    def rows(self, statement: str) -> Iterator[list[Any]]:
        result = self.query(statement)
        while result.has_next():
            yield result.get_next()
        result.close()

    def query(self, statement: str, parameters: Mapping[str, object] | None = None) -> Any:
        try:
            return self._connection.execute(statement, parameters)
        except RuntimeError as error:
            raise StorageError(f"the graph {self.path}: {error}") from error
