"""The forecast for some symbols, or for the edits that are not committed."""

from collections.abc import Sequence
from typing import NamedTuple

from synapse.forecast.habits import Habits
from synapse.forecast.ranking import predict
from synapse.forecast.texts import Texts
from synapse.model.errors import InvalidInputError
from synapse.model.history import UNCOMMITTED, Coverage
from synapse.model.knowledge import Forecast
from synapse.model.settings import DEFAULT_DEPTH
from synapse.project.parts import Project
from synapse.project.past import read_past
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot
from synapse.system.git.layout import head_commit


class _Known(NamedTuple):
    habits: Habits
    uncommitted: list[str]
    coverage: Coverage


def forecast(project: Project, spellings: Sequence[str], limit: int, run: Run) -> Forecast:
    """`Index.forecast`."""
    if limit < 1:
        raise InvalidInputError(f"the limit must be at least 1, not {limit}")

    def query(snapshot: Snapshot) -> Forecast:
        named = [project.find(snapshot, spelling).symbol.id for spelling in spellings]
        habits, uncommitted, coverage = _known(project, snapshot, run)
        given = tuple(dict.fromkeys(named or uncommitted))
        texts = snapshot.cached(Texts, lambda: Texts(snapshot.catalog))
        return Forecast(given, predict(texts, habits, given, limit), coverage)

    return project.read(query)


def _known(project: Project, snapshot: Snapshot, run: Run) -> _Known:
    """Kept with the generation, once all of history is read."""
    kept = snapshot.cached("habits", dict[str | None, _Known])
    head = head_commit(project.root)
    if head not in kept or kept[head].coverage.pending:
        past = read_past(project, snapshot, DEFAULT_DEPTH, run)
        saved = (c for r in past.readings if r.id == UNCOMMITTED for c in r.changes)
        uncommitted = [change.symbol_id for change in saved if change.edited and change.symbol_id]
        kept[head] = _Known(Habits(past.readings), uncommitted, past.coverage)
    return kept[head]
