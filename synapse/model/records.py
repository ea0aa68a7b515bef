"""What indexing and the basic queries give back. `--json` prints these records as they are."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

# The confidence of an edge that was inferred from how a value without a type is passed and used.
INFERRED = 0.5


class Symbol(Struct, frozen=True, tag_field="type", tag="symbol"):
    """A definition. Lines are 1-based and inclusive."""

    id: str
    file: str
    name: str
    qualified_name: str
    kind: str
    start_line: int
    end_line: int
    content_hash: str
    signature: str
    doc: str
    tags: tuple[str, ...]


class Edge(Struct, frozen=True, order=True, tag_field="type", tag="edge"):
    """A relation between two symbols. A `confidence` below 1 means that it is not certain."""

    kind: str
    source: str
    target: str
    confidence: float


class Diagnostic(Struct, frozen=True):
    """Why a file, or a part of one, is missing from the index.

    `places` counts the stretches of lines that a `syntax-error` covers.
    """

    path: str
    code: str
    message: str
    places: int = 1


class Progress(Struct, frozen=True):
    """`done` of `total` steps of a phase, such as the files that are being parsed."""

    phase: str
    done: int
    total: int


OnProgress = Callable[[Progress], None] | None


class FileCounts(Struct, frozen=True):
    """The files of the index, those that this update parsed, and those that cannot be read."""

    total: int
    parsed: int
    skipped: int


class SymbolCounts(Struct, frozen=True):
    """A symbol that was edited counts as `changed`, whether or not it shifted too."""

    total: int
    added: int = 0
    removed: int = 0
    changed: int = 0
    shifted: int = 0


class EdgeCounts(Struct, frozen=True):
    """The edges of the index, and what this update did to them."""

    total: int
    added: int = 0
    removed: int = 0


class Report(Struct, frozen=True):
    """What a `reindex` or an `update` did, and why."""

    mode: Literal["full", "incremental", "unchanged"]
    reason: str
    files: FileCounts
    symbols: SymbolCounts
    edges: EdgeCounts
    seconds: float


class Status(Struct, frozen=True):
    """The published index. `unindexed` counts source files by a language that is not read.

    `requests` counts those over HTTP that are `linked` to a route, name a `foreign` host, are a
    `tie` between routes, are `unmatched`, or whose URL is `unknown`.
    """

    stale: bool
    files: int
    symbols: int
    edges: int
    unresolved: int
    bytes: int
    engine: str
    languages: dict[str, int]
    unindexed: dict[str, int]
    diagnostics: tuple[Diagnostic, ...]
    requests: dict[str, int] = {}


class Finding(Struct, frozen=True):
    """Something that `doctor` found in a `part`. One that is no `fault` only deserves a look."""

    part: Literal["graph", "search", "memory", "hooks"]
    message: str
    remedy: str
    fault: bool = True


class Checkup(Struct, frozen=True):
    """What `doctor` found. It is `healthy` if no finding is a fault."""

    healthy: bool
    findings: tuple[Finding, ...]


class CallRow(Symbol, frozen=True):
    """A caller or a callee, with the lines of the calls in the caller's file.

    An `inferred` call is on a value without a type, and was told from how that is passed and used.
    """

    lines: tuple[int, ...]
    confidence: float
    inferred: bool = False


class UnresolvedSite(Struct, frozen=True, order=True):
    """A call of `name` whose target is not known."""

    file: str
    line: int
    name: str
    caller: str


class BlindSpot(Struct, frozen=True, order=True):
    """A place that has a symbol's `name` where the graph cannot see: in a file that is not read,
    behind an import that did not resolve, or in a string."""

    file: str
    line: int
    reason: Literal["unread-file", "unresolved-import", "string"]
    name: str


class Calls(Struct, frozen=True):
    """The callers or callees of `symbol`, and the sites that might belong among them."""

    symbol: Symbol
    symbols: tuple[CallRow, ...]
    unresolved: int
    unresolved_sites: tuple[UnresolvedSite, ...]
    blind_spots: tuple[BlindSpot, ...] = ()


class Table(Struct, frozen=True):
    """The answer to a Cypher query."""

    columns: tuple[str, ...]
    rows: tuple[tuple[object, ...], ...]
    truncated: bool
