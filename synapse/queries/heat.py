"""Heat, co-change and the history of one symbol."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from msgspec.structs import asdict

from synapse.memory import deltas
from synapse.memory.store import peek
from synapse.model.errors import SymbolLookupError
from synapse.model.history import (
    BULK,
    UNCOMMITTED,
    Adopted,
    Change,
    Cochange,
    CochangeRow,
    Happening,
    Heat,
    HeatRow,
    HistoryEvent,
    Past,
    Reading,
    SymbolHistory,
    Warmth,
    commit_of,
    decayed,
)
from synapse.model.ids import SymbolId, file_of
from synapse.model.notes import Step
from synapse.model.records import Symbol
from synapse.queries.lookup import project_path
from synapse.queries.search import Filters, passing
from synapse.queries.standing import standing
from synapse.store.snapshot import Snapshot

_Edit = tuple[str, str, float, int]  # symbol, commit, weight, time


class _Tally:
    def __init__(self) -> None:
        self.heat, self.last = 0.0, 0
        self.commits: set[str] = set()

    def warmth(self) -> Warmth:
        """Four significant digits, since old edits leave very little."""
        return Warmth(float(f"{self.heat:.4g}"), len(self.commits - {UNCOMMITTED}))


def heat(snapshot: Snapshot, past: Past, filters: Filters, limit: int | None) -> Heat:
    """The hottest symbols that pass the filters, code before all else."""
    tallies, catalog = dict(_tallies(_edits(past), past.adopted)), snapshot.catalog
    if inside := project_path(snapshot.root, filters.path):
        if not (files := catalog.files([inside])):
            raise SymbolLookupError(f"nothing is indexed at {inside!r}")
        tallies = {i: tally for i, tally in tallies.items() if file_of(i) in files}
    numbers = catalog.numbers(tallies)
    live = {numbers[symbol_id] for symbol_id in tallies if symbol_id in numbers}
    allowed = passing(snapshot, filters._replace(path=""), {})
    found = catalog.numbered(live if allowed is None else live & allowed).values()

    def rank(symbol: Symbol) -> tuple[int, float, int, str]:
        tally = tallies[symbol.id]
        return standing(symbol), -tally.heat, -len(tally.commits), symbol.id

    rows = []
    for symbol in sorted(found, key=rank)[:limit]:
        tally = tallies[symbol.id]
        fields, saved = asdict(symbol) | asdict(tally.warmth()), UNCOMMITTED in tally.commits
        rows.append(HeatRow(**fields, uncommitted=saved, last_edit=_moment(tally.last)))
    return Heat(tuple(rows), len(found), past.coverage)


def cochange(snapshot: Snapshot, past: Past, symbol: Symbol, limit: int | None) -> Cochange:
    """The symbols that were edited in the same commits as one, the most frequent first."""
    together, anywhere = Counter[str](), Counter[str]()
    for reading in past.readings:
        edited = [change.symbol_id for change in reading.changes if change.edited]
        if reading.id != UNCOMMITTED and len(edited) <= BULK:
            ids = set(filter(None, edited))
            anywhere.update(ids)
            together.update(ids if symbol.id in ids else ())
    commits = together.pop(symbol.id, 0)
    # Of two that are as frequent, the one that changes less often alone says more.
    ranked = sorted(together, key=lambda i: (-together[i], anywhere[i], i))
    partners, total = _live(snapshot, ranked, limit)
    rows = (
        CochangeRow(
            **asdict(s), count=together[s.id], confidence=round(together[s.id] / commits, 3)
        )
        for s in partners
    )
    return Cochange(symbol, tuple(rows), total, commits, past.coverage)


def history(past: Past, symbol: Symbol, steps: Sequence[Step]) -> SymbolHistory:
    """What happened to a symbol, newest first.

    `steps` are the changes of id that lineage saw in the work tree, newest first. They are listed
    where no commit tells of them.
    """
    dated = [
        (
            change.time,
            _event(change, commit_of(reading.id) or None, reading.author, reading.subject),
        )
        for reading in past.readings
        for change in reading.changes
        if change.symbol_id == symbol.id and (change.edited or not _is_merge(reading))
    ]
    told = {(event.former_id, event.id) for _, event in dated}
    for step in reversed(steps):
        if (step.old_id, step.new_id) not in told:
            place = next((n for n, (at, _) in enumerate(dated) if at <= step.time), len(dated))
            change = Change(0, step.old_id, step.new_id, "", False, step.time)
            dated.insert(place, (step.time, _event(change)))
    events = tuple(event for _, event in dated)
    former = dict.fromkeys(i for event in events for i in (event.id, event.former_id))
    warmth = _tallies(_edits(past), past.adopted)[symbol.id].warmth()
    former_ids = tuple(i for i in former if i and i != symbol.id)
    return SymbolHistory(symbol, warmth.heat, warmth.edits, events, former_ids, past.coverage)


def known_heat(root: str, ids: Iterable[str]) -> dict[str, Warmth]:
    """The heat of these symbols when history was last read. It runs no git and writes nothing."""
    wanted = list(ids)
    found = peek(root, lambda db: _tallies(deltas.edits_of(db, wanted), deltas.adopted(db, wanted)))
    return {symbol_id: tally.warmth() for symbol_id, tally in (found or {}).items()}


def known_successor(root: str, former_id: str) -> str | None:
    """What an id from some commit had become when history was last read."""
    return peek(root, lambda db: deltas.successor(db, former_id))


def _is_merge(reading: Reading) -> bool:
    """The work tree is none, though it has a parent in each repository."""
    return len(reading.parents) > 1 and reading.id != UNCOMMITTED


def _edits(past: Past) -> Iterator[_Edit]:
    for reading in past.readings:
        for change in reading.changes:
            if change.edited and change.symbol_id:
                yield change.symbol_id, reading.id, change.weight, change.time


def _tallies(edits: Iterable[_Edit], adopted: Iterable[Adopted]) -> defaultdict[str, _Tally]:
    tallies, now = defaultdict[str, _Tally](_Tally), time.time()

    def add(symbol_id: str, weight: float, then: int) -> _Tally:
        tally = tallies[symbol_id]
        tally.heat += decayed(weight, then, now)
        tally.last = max(tally.last, then)
        return tally

    for symbol_id, commit, weight, then in edits:
        add(symbol_id, weight, then).commits.add(commit)
    for row in adopted:
        add(row.symbol_id, row.score, row.time)
    return tallies


def _live(snapshot: Snapshot, ids: list[str], limit: int | None) -> tuple[list[Symbol], int]:
    """The first of those that are in the index, and how many are."""
    numbers = snapshot.catalog.numbers(ids)
    live = [numbers[symbol_id] for symbol_id in ids if symbol_id in numbers]
    symbols = snapshot.catalog.numbered(live[:limit])
    return [symbols[number] for number in live[:limit]], len(live)


def _event(
    change: Change, commit: str | None = None, author: str = "", subject: str = ""
) -> HistoryEvent:
    before, after = change.before, change.after
    what: Happening = "changed"
    if not (before and after):
        what = "added" if after else "removed"
    elif before != after:
        old, new = (SymbolId.parse(i).qualified_name.rpartition(".")[2] for i in (before, after))
        what = "moved" if old == new else "renamed"
    former = before if after and before != after else None
    return HistoryEvent(
        what, str(after or before), former, _moment(change.time), commit, author, subject
    )


def _moment(seconds: int) -> str:
    return f"{datetime.fromtimestamp(min(max(seconds, 0), 2**34), UTC):%Y-%m-%dT%H:%M:%SZ}"
