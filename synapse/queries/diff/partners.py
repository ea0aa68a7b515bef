"""What usually changes with the edited symbols, and was left alone this time."""

from msgspec.structs import asdict

from synapse.model.changes import Changes, Partner
from synapse.model.history import Past, Reading
from synapse.queries.heat import cochange
from synapse.store.snapshot import Snapshot

_LEAST_COUNT, _LEAST_SHARE = 2, 0.5  # of the commits that edited a symbol, for a usual partner


def missed_partners(snapshot: Snapshot, past: Past, diff: Changes) -> tuple[Partner, ...]:
    """The untouched symbols that usually change with an edited one, the surest first."""
    touched = {symbol.id for symbol in (*diff.added, *diff.changed, *diff.renamed)}
    edited = {s.id: s for s in (*diff.changed, *(each for each in diff.renamed if each.edited))}
    commits: dict[str, list[Reading]] = {}
    for reading in past.readings:
        for symbol_id in edited.keys() & {change.symbol_id for change in reading.changes}:
            commits.setdefault(symbol_id, []).append(reading)
    rows = [
        Partner(**asdict(row), partner_of=symbol_id)
        for symbol_id, own in commits.items()
        for row in cochange(snapshot, Past(own, [], past.coverage), edited[symbol_id], None).symbols
        if row.id not in touched and row.count >= _LEAST_COUNT and row.confidence >= _LEAST_SHARE
    ]
    best: dict[str, Partner] = {}
    for row in sorted(rows, key=lambda row: (-row.confidence, -row.count, row.id, row.partner_of)):
        best.setdefault(row.id, row)
    return tuple(best.values())
