"""All that a difference breaks: uses of what is gone, calls that no longer fit, lost requests."""

from typing import NamedTuple

from synapse.model.changes import Broken
from synapse.queries.diff.difference import Difference
from synapse.queries.diff.gone import losses
from synapse.queries.diff.routes import lost_routes
from synapse.queries.diff.signatures import misfits
from synapse.scan.workers import Workers
from synapse.store.snapshot import Snapshot


class Breakage(NamedTuple):
    """The `broken` uses in order of their places, and the ids of all `users` of what is gone."""

    broken: tuple[Broken, ...]
    users: set[str]


def breakage(snapshot: Snapshot, workers: Workers, diff: Difference) -> Breakage:
    """Of two rows for one place, the certain one is kept."""
    lost = losses(snapshot, workers, diff.base, diff.became)
    unserved = lost_routes(snapshot, workers, diff.base, diff.became)
    rows = [*misfits(snapshot, workers, diff), *lost.broken, *unserved.broken]
    rows.sort(key=lambda row: row.certain)
    by_place = {(row.file, row.line, row.target): row for row in rows}
    broken = tuple(by_place[place] for place in sorted(by_place))
    return Breakage(broken, lost.users | unserved.users)
