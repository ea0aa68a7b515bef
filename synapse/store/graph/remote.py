"""A graph file that is open in a child process, which can die without taking its parent along."""

import os
import sys
from contextlib import suppress
from typing import Any

from msgspec import Struct, json

from synapse.model.errors import InvalidInputError, StorageError, SynapseError
from synapse.model.records import Table
from synapse.store.graph.engine import EngineError, LocalConnection, Parameters
from synapse.system import children

_ERRORS = {kind.__name__: kind for kind in (EngineError, InvalidInputError, StorageError)}


class _Answer(Struct):
    table: Table | None = None
    error: str = ""
    message: str = ""


class RemoteConnection:
    """A `LocalConnection` elsewhere. Each statement may take `seconds`: the engines' own timeouts
    miss some functions. Values come back as JSON has them."""

    def __init__(
        self, engine: str, path: str, read_only: bool, expected_bytes: int, seconds: float
    ) -> None:
        self._child, self._seconds = children.start(__name__), seconds
        try:
            self._ask(seconds, engine, path, read_only, expected_bytes)
        except BaseException:
            children.stop(self._child)
            raise

    def execute(self, statement: str, parameters: Parameters, most_rows: int) -> Table:
        try:
            table = self._ask(statement, parameters, most_rows)
        except KeyboardInterrupt:
            children.stop(self._child)
            raise
        assert table
        return table

    def close(self) -> None:
        with suppress(OSError), self._child:  # the end of its input makes it close the file
            pass

    def _ask(self, *request: object) -> Table | None:
        assert self._child.stdin and self._child.stdout
        with suppress(OSError):
            children.send(self._child.stdin, json.encode(request))
        reply = children.receive(self._child.stdout)
        if reply is None:
            if (status := self._child.wait()) == children.TIMED_OUT:
                raise EngineError(f"the query took over {self._seconds:g} s, which is its timeout")
            raise EngineError(f"the engine crashed, with status {status}")
        answer = json.decode(reply, type=_Answer)
        if answer.error:
            raise _ERRORS.get(answer.error, EngineError)(answer.message)
        return answer.table


def serve() -> None:
    """The inside of the child: run statements until the parent goes."""
    connection, seconds = None, 0.0
    answers = children.answer_stream()
    while (message := children.receive(sys.stdin.buffer)) is not None:
        request: list[Any] = json.decode(message)
        answer = _Answer()
        try:
            if connection is None:
                seconds, connection = request[0], LocalConnection(*request[1:])
            else:
                children.deadline(seconds)
                answer.table = connection.execute(*request)
        except (SynapseError, MemoryError, ArithmeticError, TypeError, ValueError) as error:
            answer = _Answer(None, type(error).__name__, str(error))
        children.deadline(0)
        children.send(answers, json.encode(answer, enc_hook=str))
    if connection:
        connection.close()
    os._exit(0)
