"""The answers to `impact`, `search`, `show` and `recall`."""

from typing import Literal

from msgspec import Struct

from synapse.model.agents import AgentEdit
from synapse.model.knowledge import Decision
from synapse.model.notes import Rune
from synapse.model.records import BlindSpot, CallRow, Symbol, UnresolvedSite

Direction = Literal["in", "out", "both"]
Risk = Literal["LOW", "MEDIUM", "HIGH", "CRITICAL"]
MatchKind = Literal["exact", "prefix", "name", "words", "partial", "meaning", "filter"]


class Neighbour(Symbol, frozen=True):
    """A symbol at the other end of an edge, which leads `in` from it or `out` to it."""

    edge: str
    direction: Literal["in", "out"]


class ImpactRow(Neighbour, frozen=True):
    """`via` has the ids on the way here, the start first. `line` is that of the use, if it is in
    this symbol, and else where this symbol starts. `confidence` is that of the whole way, which
    is `inferred` if any call on it is."""

    depth: int
    via: tuple[str, ...]
    line: int
    confidence: float
    inferred: bool = False


class Impact(Struct, frozen=True):
    """`reached` counts the symbols at each depth before the budget cut any.

    `tests` and `flows` are the tests and other entry points that lead here at any depth. The budget
    bounds them too, and `test_count` and `flow_count` are their full numbers.
    """

    symbol: Symbol
    symbols: tuple[ImpactRow, ...]
    reached: tuple[int, ...]
    truncated: bool
    risk: Risk
    risk_reason: str
    community_crossings: int
    communities: tuple[str, ...]
    flows: tuple[Symbol, ...]
    flow_count: int
    tests: tuple[Symbol, ...]
    test_count: int
    unresolved: int
    unresolved_sites: tuple[UnresolvedSite, ...]
    runes: tuple[Rune, ...] = ()
    blind_spots: tuple[BlindSpot, ...] = ()


class Match(Symbol, frozen=True):
    """`match` says how a symbol was found. Its `tags` are as its runes leave them."""

    match: MatchKind


class Matches(Struct, frozen=True):
    """The best first."""

    symbols: tuple[Match, ...]
    truncated: bool


class Shown(Struct, frozen=True):
    """A symbol with all that is known of it. `neighbours` are those by other edges than calls."""

    symbol: Symbol
    source: str
    callers: tuple[CallRow, ...]
    callees: tuple[CallRow, ...]
    neighbours: tuple[Neighbour, ...]
    unresolved_callers: int
    unresolved_callees: int
    runes: tuple[Rune, ...] = ()
    heat: float = 0.0
    edits: int = 0
    urls: tuple[str, ...] = ()  # of a route: its method with each whole URL
    blind_spots: tuple[BlindSpot, ...] = ()
    agent_edits: tuple[AgentEdit, ...] = ()  # the latest few
    pending_commits: int = 0  # not yet read, so that `heat` may be too low
    decisions: tuple[Decision, ...] = ()  # the accepted ones


class Recalled(Rune, frozen=True):
    """A rune `distance` edges from what was asked about. `heat` is that of its symbol."""

    distance: int
    heat: float


class Recall(Struct, frozen=True):
    """The first of `total` runes: the nearest, then the hottest. `about` has the ids of the
    symbols that the question was taken to mean."""

    about: tuple[str, ...]
    runes: tuple[Recalled, ...]
    total: int
    truncated: bool
    decisions: tuple[Decision, ...] = ()  # the accepted ones on the symbols that it is about
