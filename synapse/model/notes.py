"""Runes, sigils, and what the commands on `memory.db` give back."""

from typing import Literal

from msgspec import Struct

RuneStatus = Literal["current", "stale", "orphaned"]


class _Shareable(Struct, frozen=True, kw_only=True):
    shared: bool = False


class Rune(_Shareable, frozen=True):
    """A note on a symbol. Times are ISO 8601, in UTC.

    It is `stale` if the symbol's code differs from what was last confirmed, at `anchor`. An
    `orphaned` one has the id that its symbol last had, no `line`, and `candidates`, best first.
    A rune that followed on thin evidence is `stale` too. A `shared` one has a file in `.runes/`.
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


class Sigil(_Shareable, frozen=True):
    """A titled group of symbols. `orphaned` has the `members` that are gone."""

    id: str
    title: str
    members: tuple[str, ...]
    orphaned: tuple[str, ...]
    author: str
    created: str
    updated: str


class UnreadFile(Struct, frozen=True):
    """A file of `.runes/` that is conflicted or malformed. It is left as it is."""

    file: str
    reason: str


class RuneCheck(Struct, frozen=True):
    """What needs a person: the `runes` that are stale, then orphaned, and the `unread` files."""

    runes: tuple[Rune, ...]
    unread: tuple[UnreadFile, ...]


class Sharing(Struct, frozen=True):
    """The runes and sigils that were put in `.runes/`."""

    runes: tuple[Rune, ...]
    sigils: tuple[Sigil, ...]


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
