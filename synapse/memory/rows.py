"""The rows that belong to the user and can leave the store, one type for each table."""

import os
import time
from typing import ClassVar, Final

from msgspec import Struct, field

from synapse.lineage.fingerprint import ID_SCHEME
from synapse.model.knowledge import DecisionStatus
from synapse.model.notes import RuneStatus


class Row(Struct, kw_only=True):
    """A row of `table`, with a field for each column. No two rows of any tables share an id."""

    table: ClassVar[str]
    id: str


class Deletion(Row, kw_only=True):
    """The trace of a deleted row, which keeps an import from bringing it back."""

    table: ClassVar[str] = "deletions"
    updated: str


class Handover(Row, kw_only=True):
    """In the common copy, the trace of a private row that some work tree has shared."""

    table: ClassVar[str] = "handovers"
    updated: str


class Binding(Row, kw_only=True):
    """A row that is tied to a symbol: a rune or a member of a sigil.

    `anchor_id` and `anchor`, an encoded fingerprint, are what the user last confirmed. `symbol` is
    where the row is now, and `seen` the fingerprint there if that is not the anchor. A row is not
    `settled` until it has been held against this project's graph. `hints` are ids on which an
    orphan might belong.

    `placed` is when the user last chose its symbol, and `seen_at` the `Checkout` on which that was
    last seen. A `doubted` row followed on thin evidence. A `shared` one has a file in `.runes/`.
    """

    updated: str
    symbol: str = field(name="symbol_stable_id", default="")
    id_scheme: int = ID_SCHEME
    status: RuneStatus = "current"
    settled: bool = False
    seen: str | None = None
    anchor_id: str = ""
    anchor_scheme: int = ID_SCHEME
    anchor: str | None = None
    hints: tuple[str, ...] = ()
    placed: str = ""
    seen_at: str = ""
    doubted: bool = False
    shared: bool = False

    @property
    def is_orphaned(self) -> bool:
        """Whether its symbol was gone when it was last looked for."""
        return self.status == "orphaned"


class RuneRow(Binding, kw_only=True):
    """A note on a symbol."""

    table: ClassVar[str] = "runes"
    text: str
    tags: tuple[str, ...]
    author: str
    created: str


class SigilRow(Row, kw_only=True):
    """A titled group of symbols."""

    table: ClassVar[str] = "sigils"
    title: str
    author: str
    created: str
    updated: str
    shared: bool = False


class MemberRow(Binding, kw_only=True):
    """One symbol of a sigil. Members are listed in the order of their `place`."""

    table: ClassVar[str] = "sigil_members"
    sigil: str
    place: int


class HeatRow(Row, kw_only=True):
    """Heat that another program measured at `time`, which git cannot give back."""

    table: ClassVar[str] = "adopted_heat"
    symbol_id: str
    id_scheme: int
    score: float
    time: int


class DecisionRow(Row, kw_only=True):
    """A decision record. A `local` one repeats a file of this project."""

    table: ClassVar[str] = "decisions"
    path: str
    title: str
    status: DecisionStatus
    supersedes: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    text: str
    updated: str = ""
    local: bool = False


BOUND: Final[tuple[type[Binding], ...]] = (RuneRow, MemberRow)
# In the order of arrival: a deletion before what it bars, a sigil before its members.
TRAVELLING: Final[tuple[type[Row], ...]] = (
    Deletion,
    RuneRow,
    SigilRow,
    MemberRow,
    HeatRow,
    DecisionRow,
)


def is_shared(row: Row) -> bool:
    """Whether a file in `.runes/` says what this row says."""
    return isinstance(row, Binding | SigilRow) and bool(row.shared)


def new_id() -> str:
    """An id for a new row, which no other store will have given out."""
    return os.urandom(6).hex()


def now() -> str:
    """The time as rows hold it: ISO 8601 in UTC, which sorts as text."""
    seconds, nanoseconds = divmod(time.time_ns(), 10**9)
    return time.strftime(f"%Y-%m-%dT%H:%M:%S.{nanoseconds // 10**6:03}Z", time.gmtime(seconds))
