"""What git history says about symbols, and how much each edit counts."""

from typing import Final, Literal

from msgspec import Struct

from synapse.model.agents import AgentEdit
from synapse.model.records import Symbol

HALF_LIFE_DAYS: Final = 30
BULK: Final = 30  # a commit that edits more symbols than this is a bulk commit
UNCOMMITTED: Final = ""  # as a commit's id: the edits that are saved in the work tree

Extent = Literal["complete", "depth", "shallow", "no-commits", "no-git"]
Happening = Literal["added", "changed", "renamed", "moved", "removed"]


class Coverage(Struct, frozen=True):
    """How much history an answer rests on. A partial clone lacks the files of `unread` commits.

    An answer that does not wait for history has not got to the `pending` ones yet.
    """

    commits: int
    extent: Extent
    unread: int = 0
    pending: int = 0


class Warmth(Struct, frozen=True):
    """How hot a symbol is, and how many commits edited it."""

    heat: float
    edits: int


class HeatRow(Symbol, frozen=True):
    """`edits` counts commits. `heat` takes in an `uncommitted` edit too. Times are ISO 8601.

    What coding agents did stands beside the heat, and is no part of it.
    """

    heat: float
    edits: int
    uncommitted: bool
    last_edit: str
    agent_reads: int = 0
    agent_edits: int = 0


class Heat(Struct, frozen=True):
    """The hottest `symbols`, of a `total` that have any heat."""

    symbols: tuple[HeatRow, ...]
    total: int
    coverage: Coverage


class CochangeRow(Symbol, frozen=True):
    """It changed in `count` of the other symbol's commits, and `confidence` is their share."""

    count: int
    confidence: float


class Cochange(Struct, frozen=True):
    """What changed in the `commits` that edited `symbol`, bulk commits apart."""

    symbol: Symbol
    symbols: tuple[CochangeRow, ...]
    total: int
    commits: int
    coverage: Coverage


class HistoryEvent(Struct, frozen=True):
    """`id` is the symbol's at that time. What happened in the work tree has no `commit`."""

    change: Happening
    id: str
    former_id: str | None
    time: str
    commit: str | None = None
    author: str = ""
    subject: str = ""


class SymbolHistory(Struct, frozen=True):
    """`events`, `former_ids` and `agent_edits` come newest first."""

    symbol: Symbol
    heat: float
    edits: int
    events: tuple[HistoryEvent, ...]
    former_ids: tuple[str, ...]
    coverage: Coverage
    agent_edits: tuple[AgentEdit, ...] = ()


class Change(Struct, array_like=True, gc=False):
    """A symbol that differs between a commit and one of its parents, with its id in each.

    `symbol_id` is the id that it has now. All the rest is fixed once the commit is read.
    """

    parent: int
    before: str | None
    after: str | None
    content_hash: str
    edited: bool
    time: int
    weight: float = 0.0
    symbol_id: str | None = None


class Reading(Struct, array_like=True):
    """A commit's changes. They hold for as long as its `parents` and the `reader` are the same."""

    id: str
    parents: tuple[str, ...]
    time: int
    author: str
    subject: str
    reader: str
    changes: list[Change] = []


class Adopted(Struct, frozen=True, array_like=True):
    """Heat that another program had measured by `time`."""

    symbol_id: str
    score: float
    time: int


class Past(Struct, frozen=True):
    """All that heat is made of. The `readings` are bound, and each comes before its parents."""

    readings: list[Reading]
    adopted: list[Adopted]
    coverage: Coverage


def reading_id(commit: str, place: str) -> str:
    """Two clones in one project can share a commit, so a nested repository's have its place too."""
    return f"{commit}@{place.encode(errors='surrogateescape').hex()}" if place else commit


def commit_of(reading: str) -> str:
    """The inverse of `reading_id`."""
    return reading.partition("@")[0]


def heat_text(heat: float) -> str:
    """For people, to whom 1.1e-09 and 0.004 both mean that a symbol is cold."""
    return "<0.01" if 0 < heat < 0.01 else f"{heat:.2f}".rstrip("0").rstrip(".")


def weight_of(edited: int) -> float:
    """What each of a commit's `edited` symbols gains. Past `BULK`, even their sum falls."""
    return 1.0 if edited <= BULK else (BULK / edited) ** 2


def decayed(weight: float, then: float, now: float) -> float:
    """A time in the future, from a wrong clock, counts as now."""
    return float(weight * 0.5 ** (max(now - then, 0) / (HALF_LIFE_DAYS * 86_400)))
