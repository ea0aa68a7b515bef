"""How well the forecast would have done on past commits.

Each is judged by what was known before it: the index of its parent, and that parent's ancestors.
Every symbol that it edits is given in turn, and the others are to be found.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Final, NamedTuple

from synapse.forecast.habits import Habits
from synapse.forecast.ranking import predict
from synapse.forecast.texts import Texts
from synapse.history.binding import bind
from synapse.model.errors import InvalidInputError
from synapse.model.history import BULK, UNCOMMITTED, Reading, commit_of
from synapse.model.knowledge import Backtest
from synapse.model.settings import DEFAULT_DEPTH
from synapse.project.parts import Project
from synapse.project.past import read_past
from synapse.project.past_tree import indexed_along
from synapse.scan.discovery import repositories
from synapse.scan.run import Run
from synapse.store.catalog.reader import Catalog

FIRST: Final = 10
_DEPTH_FOR_EACH = 10  # commits to read for each that is judged


class Trial(NamedTuple):
    """One commit: the ids that it `edited`, and what was known before it."""

    edited: set[str]
    texts: Texts
    habits: Habits


def backtest(project: Project, count: int, run: Run) -> Backtest:
    """`Index.backtest`."""
    recalls, plain_recalls, firsts = [], [], []
    for edited, texts, habits in trials(project, count, run):
        found = {i: [row.id for row in predict(texts, habits, [i], FIRST)] for i in edited}
        plain = {i: _by_cochange(texts.catalog, habits, i) for i in edited}
        recalls.append(_recall(found, edited))
        plain_recalls.append(_recall(plain, edited))
        firsts.append(fmean(bool(ids) and ids[0] in edited for ids in found.values()))
    means = (round(fmean(each), 3) if each else 0.0 for each in (recalls, plain_recalls, firsts))
    return Backtest(len(recalls), *means)


def trials(project: Project, count: int, run: Run) -> Iterator[Trial]:
    """The last `count` commits that edit several symbols which were there before them."""
    if not 0 < count < 2**24:
        raise InvalidInputError(f"the number of commits must be above 0, not {count}")
    held = repositories(project.root)
    held.resolve("HEAD")  # says so if there is no repository
    depth = max(DEFAULT_DEPTH, _DEPTH_FOR_EACH * count)
    past = project.read(lambda snapshot: read_past(project, snapshot, depth, run))
    own = [r for r in past.readings if r.id != UNCOMMITTED and commit_of(r.id) == r.id]
    judged = [r for r in own if len(r.parents) == 1 and len(_edited(r)) > 1][:count]
    parents = (held.resolve(reading.parents[0]) for reading in judged)
    for number, snapshot in enumerate(indexed_along(project, parents)):
        run.step("testing", number, len(judged))
        earlier = _ancestors(own, judged[number])
        bind(earlier, {})
        edited = _edited(judged[number])
        edited &= snapshot.catalog.numbers(edited).keys()
        if len(edited) > 1:
            yield Trial(edited, Texts(snapshot.catalog), Habits(earlier))


def _edited(reading: Reading) -> set[str]:
    """By their ids before the commit; none for a bulk commit."""
    changes = [change for change in reading.changes if change.edited]
    return {c.before for c in changes if c.before and c.after} if len(changes) <= BULK else set()


def _ancestors(readings: Sequence[Reading], commit: Reading) -> list[Reading]:
    wanted, found = set(commit.parents), []
    for reading in readings:
        if reading.id in wanted:
            wanted.update(reading.parents)
            found.append(reading)
    return found


def _by_cochange(catalog: Catalog, habits: Habits, symbol_id: str) -> list[str]:
    ranked = [other for other, _ in habits.times_together(symbol_id).most_common()]
    alive = catalog.numbers(ranked)
    return [other for other in ranked if other in alive][:FIRST]


def _recall(found: dict[str, list[str]], edited: set[str]) -> float:
    return fmean(len(edited.intersection(ids)) / (len(edited) - 1) for ids in found.values())
