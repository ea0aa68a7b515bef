"""The seam over the two engines."""

import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.records import Table
from synapse.system import openssl

_MB = 1 << 20
_LIBRARY = "ladybug._lbug"
_LOADING = threading.Lock()
Parameters = Mapping[str, object] | None


class EngineError(StorageError):
    """The engine refused a statement, or failed at it."""


def loads_here(engine: str) -> bool:
    """The two engines export the same native symbols, so a process can hold only one.

    On a Mac without Homebrew, only a child can be told where Ladybug's OpenSSL is.
    """
    if engine == "ladybug":
        return "kuzu" not in sys.modules and not openssl.environment()
    return "ladybug" not in sys.modules


def load(engine: str) -> ModuleType:
    """The module of an engine, with its native library."""
    try:
        module = import_module(engine)
    except ImportError as error:
        remedy = "install Synapse with its kuzu extra" if engine == "kuzu" else "reinstall Synapse"
        raise InvalidInputError(
            f"cannot load the {engine} engine ({error})", remedy=remedy
        ) from error
    if engine == "ladybug":
        _load_library(module)
    return module


def load_soon(engine: str) -> None:
    """Import an engine in a thread, beside other work. A failure shows when a graph is opened."""

    def try_to_load() -> None:
        with suppress(ImportError):
            import_module(engine)

    if engine not in sys.modules and loads_here(engine):
        threading.Thread(target=try_to_load, name="synapse-engine").start()


def _load_library(ladybug: ModuleType) -> None:
    """Ladybug loads it when it is first needed, and then hides why it could not."""
    try:
        with _LOADING:
            if _LIBRARY not in sys.modules:
                openssl.provide()
            if ladybug.get_pybind_module() is None:
                import_module(_LIBRARY)
    except (ImportError, OSError) as error:
        raise InvalidInputError(
            f"cannot load the ladybug engine ({error})",
            remedy=f"{openssl.REMEDY}; or install the kuzu extra, and set SYNAPSE_ENGINE=kuzu",
        ) from error


class LocalConnection:
    """A graph file that is open in this process. `expected_bytes` sizes the memory for a load."""

    def __init__(self, engine: str, path: str, read_only: bool, expected_bytes: int) -> None:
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
            self.execute("CALL enable_cached_prepared_statement='NONE'", None, 0)

    def execute(self, statement: str, parameters: Parameters, most_rows: int) -> Table:
        try:
            with self._connection.execute(statement, parameters) as result:
                rows: list[tuple[object, ...]] = []
                while len(rows) < most_rows and result.has_next():
                    rows.append(tuple(result.get_next()))
                return Table(tuple(result.get_column_names()), tuple(rows), result.has_next())
        except RuntimeError as error:
            raise EngineError(str(error)) from error

    def close(self) -> None:
        self._connection.close()
        self._database.close()
