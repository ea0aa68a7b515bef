"""Deciding what an update has to do. Nothing here writes, or waits for a writer."""

import os
from typing import NamedTuple

from synapse.indexing.siblings import best_sibling
from synapse.model.errors import NotIndexedError
from synapse.model.settings import Settings
from synapse.scan.run import Run
from synapse.scan.survey import Survey, survey, survey_saved
from synapse.scan.workers import default_jobs
from synapse.store.compatibility import outdated
from synapse.store.search.words import SEARCH_RULES
from synapse.store.snapshot import Snapshot, SupersededError, newest
from synapse.store.state import DamagedError, OtherVersionError, State, read_state
from synapse.system.paths import db_folder

NO_INDEX = "there was no index"
# A file that was only touched is read by every look at the project, until that is recorded.
MOST_TOUCHED_FILES = 100


class Task(NamedTuple):
    """What was asked for: a look at `only` these paths, or at all if there are none."""

    root: str
    settings: Settings
    commit: str | None
    only: list[str]
    full: bool


class Plan(NamedTuple):
    """`seen` is the state that this was decided on. `changes` are from `before` or `sibling`."""

    seen: State | None
    before: Snapshot | None
    why_full: str  # empty where there is something to build upon
    changes: Survey
    sibling: Snapshot | None = None

    @property
    def changes_nothing(self) -> bool:
        """Whether every answer would stay as it is."""
        searchable = self.before is not None and self.before.state.search_rules == SEARCH_RULES
        return searchable and not self.why_full and not self.changes

    @property
    def needs_building(self) -> bool:
        """Whether there is a generation to make."""
        if not (self.before and self.changes_nothing):
            return True
        touched = sum(1 for stamp in self.changes.restamped.values() if stamp)
        return touched > MOST_TOUCHED_FILES and os.access(self.before.folder, os.W_OK)


def make_plan(task: Task, run: Run, held: Snapshot | None) -> Plan:
    """Compare the sources with the published index, which may be the one that is `held`."""
    root, settings = task.root, task.settings
    seen, before, why_full = _published(task, held)
    why_full = why_full or ("a full reindex was asked for" if task.full else "")
    if before and not why_full:
        return Plan(seen, before, "", survey_saved(root, settings, task.only, before.catalog))
    if why_full == NO_INDEX and not task.full and (plan := _plan_from_sibling(task)):
        return plan
    return full_plan(task, run, Plan(seen, before, why_full, Survey()))


def full_plan(task: Task, run: Run, plan: Plan) -> Plan:
    """`plan`, with every file to be parsed."""

    def warm(count: int) -> None:
        if not run.executor:
            run.workers.warm(min(run.jobs or default_jobs(), count))

    warm(1)
    changes = survey(task.root, task.settings, {}, on_many=lambda: warm(2))
    return Plan(plan.seen, plan.before, plan.why_full or NO_INDEX, changes)


def published_state(folder: str) -> State | None:
    """`None` if there is none that can be read."""
    try:
        return read_state(folder)
    except (NotIndexedError, DamagedError):
        return None


def _published(task: Task, held: Snapshot | None) -> tuple[State | None, Snapshot | None, str]:
    """The state, its generation if that is whole, and why it cannot be built upon."""
    folder = db_folder(task.root)
    while True:
        seen = published_state(folder)
        try:
            before = newest(folder, held)
            before.verify_all()
            return seen, before, outdated(before.state, task.settings)
        except SupersededError:
            continue
        except OtherVersionError as error:
            return seen, None, error.reason
        except NotIndexedError:
            return seen, None, NO_INDEX
        except DamagedError as error:
            return seen, None, f"{error.name} was damaged"


def _plan_from_sibling(task: Task) -> Plan | None:
    sibling = best_sibling(task.root, task.settings, task.commit)
    if sibling is None:
        return None
    changes = survey(task.root, task.settings, sibling.catalog.files())
    if len(changes.changed) + len(changes.removed) > sibling.state.totals.files / 2:
        return None  # a file costs an update about twice what it costs a first index
    return Plan(None, None, "", changes, sibling)
