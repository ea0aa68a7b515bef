"""Running a user's Cypher, in a process that can be killed: the engines' timeouts miss cases."""

import faulthandler
import os
import sys

from msgspec import Struct, ValidationError, json

from synapse.graph import guard
from synapse.graph.engine import Database
from synapse.model import children
from synapse.model.errors import InvalidInputError, StorageError, SynapseError
from synapse.model.records import Table


class _Request(Struct):
    engine: str
    path: str
    query: str
    most_rows: int
    seconds: float


def run(engine: str, path: str, query: str, most_rows: int, seconds: float) -> Table:
    from subprocess import TimeoutExpired

    guard.check(query)
    request = json.encode(_Request(engine, path, query, most_rows, seconds))
    with children.start(__name__) as child:
        try:
            answer, _ = child.communicate(request, timeout=seconds)
        except TimeoutExpired:
            raise InvalidInputError(
                f"the query took over {seconds:g} s; narrow it, or raise the timeout"
            ) from None
        finally:
            child.kill()
    if child.returncode:
        raise InvalidInputError(f"the query crashed the engine, with status {child.returncode}")
    try:
        return json.decode(answer, type=Table)
    except ValidationError:
        raise InvalidInputError(json.decode(answer, type=str)) from None


def serve() -> None:
    request = json.decode(sys.stdin.buffer.read(), type=_Request)
    faulthandler.dump_traceback_later(request.seconds + 1, exit=True)  # should the parent be gone
    answer: Table | str
    try:
        graph = Database(request.engine, request.path, read_only=True)
        result = graph.query(request.query)
        rows: list[tuple[object, ...]] = []
        while len(rows) < request.most_rows and result.has_next():
            rows.append(tuple(result.get_next()))
        answer = Table(tuple(result.get_column_names()), tuple(rows), result.has_next())
    except (SynapseError, RuntimeError) as error:
        answer = str(error.__cause__ if isinstance(error, StorageError) else error)
    sys.stdout.buffer.write(json.encode(answer, enc_hook=str))
    sys.stdout.buffer.flush()
    os._exit(0)
