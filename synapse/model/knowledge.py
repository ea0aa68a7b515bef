"""Decision records, outdated docs, the wiki and the forecast."""

from typing import Literal

from msgspec import Struct

from synapse.model.history import Coverage
from synapse.model.records import Symbol

DecisionStatus = Literal["proposed", "accepted", "rejected", "deprecated", "superseded", "unknown"]


class Decision(Struct, frozen=True):
    """A decision record. `supersedes` and `superseded_by` are ids of others.

    `symbols` are the ids that it is tied to, and `unbound` counts the names in it that mean no one
    symbol. One that is `imported` has no file here, and its `path` is where it had one.
    """

    id: str
    path: str
    title: str
    status: DecisionStatus
    supersedes: tuple[str, ...]
    superseded_by: tuple[str, ...]
    symbols: tuple[str, ...]
    unbound: int
    imported: bool
    text: str


class OutdatedCitation(Struct, frozen=True):
    """`text`, on a line of a doc, meant `symbol`, which is gone or `became` another."""

    file: str
    line: int
    text: str
    symbol: str
    state: Literal["renamed", "gone"]
    became: str | None


class DocsCheck(Struct, frozen=True):
    """The `findings` among all `citations`. History could not tell of the `unjudged` ones."""

    findings: tuple[OutdatedCitation, ...]
    citations: int
    unjudged: int


class Wiki(Struct, frozen=True):
    """The names of the `pages`, and of those that were missing, different or left over."""

    pages: tuple[str, ...]
    outdated: tuple[str, ...]


class ForecastRow(Symbol, frozen=True):
    """`score` is about the chance that it changes too."""

    score: float
    reasons: tuple[str, ...]


class Forecast(Struct, frozen=True):
    """What will probably change with the symbols that are `given`, the likeliest first."""

    given: tuple[str, ...]
    symbols: tuple[ForecastRow, ...]
    coverage: Coverage


class Backtest(Struct, frozen=True):
    """The mean `recall` among the first ten over some `commits`, beside that of co-change alone.

    `first` is how often the first row was right.
    """

    commits: int
    recall: float
    cochange_recall: float
    first: float
