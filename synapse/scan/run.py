"""How one update is to be carried out, and its line back to the caller."""

from threading import Event
from typing import TYPE_CHECKING, NamedTuple

from synapse.model.errors import CancelledError
from synapse.model.records import OnProgress, Progress
from synapse.scan.workers import Workers

if TYPE_CHECKING:
    from concurrent.futures import Executor


class Run(NamedTuple):
    """The means of one piece of long work. `jobs` bounds the worker processes."""

    workers: Workers
    progress: OnProgress = None
    cancel: Event | None = None
    jobs: int | None = None
    executor: "Executor | None" = None
    # Whether the caller has time. If not, another writer raises `BusyError`, history is read for a
    # second at most, and an update that finds no change does no upkeep.
    wait: bool = True
    graph_later: bool = False  # even a full index is published before the graph is loaded

    def step(self, phase: str, done: int = 0, total: int = 0) -> None:
        """Report progress. This is also where a cancellation takes effect."""
        if self.progress:
            self.progress(Progress(phase, done, total))
        if self.cancel and self.cancel.is_set():
            raise CancelledError("the work was cancelled")
