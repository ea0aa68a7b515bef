"""Runes, sigils, and what the commands on `memory.db` give back."""

from typing import Literal

from msgspec import Struct

RuneStatus = Literal["current", "stale", "orphaned"]


class Rune(Struct, frozen=True):
    """A note on a symbol. Times are ISO 8601, in UTC.

    It is `stale` if the symbol's code differs from what was last confirmed, at `anchor`. An
    `orphaned` one has the id that its symbol last had, no `line`, and `candidates`, best first.
    """

    id: str
    symbol: str
    text: str
    tags: tuple[str, ...]
    status: RuneStatus
    author: str
    created: str
    updated: str
    anchor: str
    file: str | None
    line: int | None
    candidates: tuple[str, ...]


class Sigil(Struct, frozen=True):
    """A titled group of symbols. `orphaned` has the `members` that are gone."""

    id: str
    title: str
    members: tuple[str, ...]
    orphaned: tuple[str, ...]
    author: str
    created: str
    updated: str


class Step(Struct, frozen=True):
    """A symbol's id changed in the work tree. `time` is in seconds since the epoch."""

    old_id: str
    new_id: str
    time: int


class TableCounts(Struct, frozen=True):
    """Incoming rows: new here, already here, here with other content, or deleted here."""

    added: int = 0
    present: int = 0
    conflicting: int = 0
    deleted: int = 0


class Conflict(Struct, frozen=True):
    """A row that was kept as it is here, although the incoming one differs in these `fields`."""

    table: str
    id: str
    fields: tuple[str, ...]


class Transfer(Struct, frozen=True):
    """What an import or a merge did."""

    tables: dict[str, TableCounts]
    conflicts: tuple[Conflict, ...]


class MemoryProblem(Struct, frozen=True):
    """A `fault` is something broken; any other problem only waits for the user's decision."""

    code: str
    message: str
    remedy: str
    fault: bool
