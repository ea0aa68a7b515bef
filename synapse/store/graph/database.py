"""One open graph file, in whichever process it has to be."""

import sys
from collections.abc import Sequence
from typing import Any, Self

from synapse.model.records import Table
from synapse.store.graph.engine import LocalConnection, Parameters, loads_here
from synapse.store.graph.remote import RemoteConnection
from synapse.store.graph.site import Site

_A_DAY = 86_400


class Database:
    """With a `timeout` in seconds it runs in a child process, where a statement can be stopped."""

    def __init__(
        self,
        engine: str,
        path: str,
        *,
        read_only: bool = False,
        expected_bytes: int = 0,
        timeout: float | None = None,
    ) -> None:
        self.path = path
        self.site = Site(path, read_only)
        options = engine, self.site.path, read_only, expected_bytes
        self._connection: LocalConnection | RemoteConnection
        try:
            if timeout is None and loads_here(engine):
                self._connection = LocalConnection(*options)
            else:
                self._connection = RemoteConnection(*options, timeout or _A_DAY)
        except BaseException:
            self.site.leave()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        try:
            self._connection.close()
        finally:
            self.site.leave()

    def run(self, statement: str, parameters: Parameters = None) -> None:
        self._connection.execute(statement, parameters, 0)

    def rows(self, statement: str) -> Sequence[tuple[Any, ...]]:
        return self.table(statement, sys.maxsize).rows

    def table(self, statement: str, most_rows: int) -> Table:
        return self._connection.execute(statement, None, most_rows)
