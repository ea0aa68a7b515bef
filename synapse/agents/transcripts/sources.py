"""The rows of a transcript, one at a time: from JSON Lines, compressed or not, or from SQLite."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from io import BufferedReader
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, cast

import zstandard
from blake3 import blake3

from synapse.system.paths import immutable_uri, sqlite_uri

_LONGEST_ROW = 24 * 2**20
_HEAD_BYTES = 4096


class Place(NamedTuple):
    """Where a row starts: its source's own `offset`, and how many rows come before it."""

    offset: int = 0
    rows: int = 0


class Row(NamedTuple):
    """`fault` says why there is no `data`. One that may yet be completed ends where it starts."""

    start: Place
    end: Place
    data: Any
    fault: str = ""


class Source(Protocol):
    """One transcript. `key` names it among all others."""

    @property
    def path(self) -> Path: ...

    @property
    def key(self) -> str: ...

    def rows(self, start: Place) -> Iterator[Row]:
        """Those from `start` on."""

    def mark(self, until: Place) -> str:
        """A digest that is the same for as long as the transcript only grows beyond `until`."""


READ_ERRORS = (OSError, sqlite3.Error, zstandard.ZstdError)


def sources_in(path: Path) -> list[Source]:
    """The transcripts of one file. A database has many."""
    if path.suffix != ".sqlite":
        return [_Document(path) if path.suffix == ".json" else _Lines(path)]
    with closing(_connect(path)) as db:
        sessions = db.execute("SELECT DISTINCT session_id FROM transcript_events ORDER BY 1")
        return [_Session(path, session) for (session,) in sessions]


class _Lines(NamedTuple):
    path: Path

    @property
    def key(self) -> str:
        return str(self.path).removesuffix(".zst")  # an idle one is compressed in place

    def rows(self, start: Place) -> Iterator[Row]:
        with self._open(start.offset) as file:
            while line := file.readline(_LONGEST_ROW):
                size, is_whole = len(line), len(line) < _LONGEST_ROW
                while not line.endswith(b"\n") and (more := file.readline(_LONGEST_ROW)):
                    size, line = size + len(more), more
                end = Place(start.offset + size, start.rows + 1)
                row = _parsed(start, end, line) if is_whole else Row(start, end, None, "too-long")
                if row.fault and not line.endswith(b"\n"):
                    row = Row(start, start, None, "torn-line")
                if line.strip() or not is_whole:
                    yield row
                start = end

    def mark(self, until: Place) -> str:
        with self._open(0) as file:
            return blake3(file.read(min(until.offset, _HEAD_BYTES))).hexdigest(8)

    def _open(self, offset: int) -> IO[bytes]:
        file = self.path.open("rb")
        if self.path.suffix != ".zst":
            file.seek(offset)
            return file
        stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        stream.seek(offset)
        return BufferedReader(cast(Any, stream))


class _Document(NamedTuple):
    """One object with all its `messages`, which is written anew each time."""

    path: Path

    @property
    def key(self) -> str:
        return str(self.path)

    def rows(self, start: Place) -> Iterator[Row]:
        whole = _parsed(Place(), Place(), self.path.read_bytes())
        if whole.fault:
            yield whole
            return
        messages = whole.data.pop("messages", None)
        rows = [whole.data, *(messages if isinstance(messages, list) else ())]
        for number, data in enumerate(rows[start.rows :], start.rows):
            yield Row(Place(number, number), Place(number + 1, number + 1), data)

    def mark(self, until: Place) -> str:
        return blake3(self.path.read_bytes()).hexdigest(8)


class _Session(NamedTuple):
    path: Path
    session: str

    @property
    def key(self) -> str:
        return f"{self.path}#{self.session}"

    def rows(self, start: Place) -> Iterator[Row]:
        query = "SELECT * FROM transcript_events WHERE session_id = ? AND seq >= ? ORDER BY seq"
        with closing(_connect(self.path)) as db:
            db.row_factory = sqlite3.Row
            for stored in map(dict, db.execute(query, (self.session, start.offset))):
                end, line = Place(stored["seq"] + 1, start.rows + 1), stored.get("event_json")
                try:
                    line = line or zstandard.decompress(stored["event_zstd"], _LONGEST_ROW)
                except (KeyError, TypeError, zstandard.ZstdError):
                    line = ""
                yield _parsed(start, end, line)
                start = end

    def mark(self, until: Place) -> str:
        first = next(self.rows(Place()), None)
        return blake3(ascii(first).encode()).hexdigest(8)


def _parsed(start: Place, end: Place, line: bytes | str) -> Row:
    try:
        data = json.loads(line)
    except (ValueError, RecursionError):
        data = None
    return Row(start, end, data) if isinstance(data, dict) else Row(start, end, None, "torn-line")


def _connect(path: Path) -> sqlite3.Connection:
    """A database that is at rest is read as immutable, or SQLite would make files beside it."""
    is_in_use = os.path.exists(f"{path}-wal")
    uri = sqlite_uri(str(path), "ro") if is_in_use else immutable_uri(str(path))
    return sqlite3.connect(uri, uri=True)
