"""`Index.serving`: what a server needs beyond the questions."""

from collections.abc import Callable, Collection, Hashable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from synapse.decisions.bearing import decisions_on
from synapse.indexing.update import publishing
from synapse.live.sites import Sites
from synapse.live.warmer import Warmer
from synapse.memory.stamp import file_stamp
from synapse.model.agents import AgentEdit
from synapse.model.errors import SynapseError
from synapse.model.history import Past, Warmth
from synapse.model.knowledge import Decision
from synapse.model.notes import Rune
from synapse.model.records import OnProgress, Report
from synapse.model.settings import DEFAULT_DEPTH
from synapse.notes.runes import runes_on
from synapse.project import past, watching
from synapse.project.parts import Project
from synapse.queries.agents import LATEST_FEW, agent_edits
from synapse.queries.calls import unbound_counts
from synapse.queries.heat import known_heat
from synapse.scan.run import Run
from synapse.system.paths import StrPath, state_file

if TYPE_CHECKING:
    from synapse.live.watch import Watch

T = TypeVar("T")


class Serving:
    """What the language server and the MCP server are built on. Nothing here waits for git."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def ask(self, query: Callable[[Sites], T]) -> T:
        """Run a query about places in the text, on one generation with the buffers laid over it.

        It is run again if an update overtakes it, and must not keep the `Sites`.
        """
        project = self._project
        return project.read(lambda snapshot: query(Sites(project.buffers.over(snapshot))))

    def runes_on(self, sites: Sites, saved_ids: Iterable[str]) -> dict[str, tuple[Rune, ...]]:
        """Runes to draw beside the code. They are not logged as read, and nothing is written."""
        return runes_on(self._project.unlogged_notebook, sites._snapshot, saved_ids)

    def known_heat(self, saved_ids: Iterable[str]) -> dict[str, Warmth]:
        """Heat as it was last measured. Symbols that have none are absent."""
        return known_heat(self._project.root, saved_ids)

    def unbound_counts(self) -> dict[str, int]:
        """By id, how many unbound calls might be of each symbol, where any might."""
        return self._project.read(unbound_counts)

    def agent_edits(self, saved_id: str) -> tuple[AgentEdit, ...]:
        """The latest few edits that coding agents made to a symbol, the newest first."""
        return agent_edits(self._project.root, saved_id, LATEST_FEW)

    def decisions_on(self, sites: Sites, saved_id: str) -> tuple[Decision, ...]:
        """The accepted decisions on a symbol. Nothing is written."""
        return decisions_on(self._project.unlogged_notebook, sites._snapshot, [saved_id])

    def keep_heat_current(self) -> None:
        """Read new commits in a thread, until the index is closed."""
        project = self._project

        def measure(progress: OnProgress) -> None:
            def read(run: Run) -> Past:
                return project.read(lambda now: past.read_past(project, now, DEFAULT_DEPTH, run))

            # The newest commits hold most of the heat, so they are shown before the rest is read.
            if read(Run(project.workers, progress, wait=False)).coverage.pending:
                read(Run(project.workers, progress))

        project.background.keep(Warmer(project.root, measure))

    def watch_graph(self, progress: OnProgress = None, *, poll: bool = False) -> "Watch":
        """`Index.watch` for a read-only index: it writes the derived graph, and never `memory.db`.

        Readers of runes make up for the missing rekey, and their next writer does so for good.
        """
        project = self._project

        def update(run: Run, paths: Collection[str]) -> Report:
            with publishing(project.generations, run, paths=paths) as outcome:
                project.write_graph_later(outcome.after.state)
                return outcome.report()

        return watching.watch(project, update, None, progress, poll)

    def is_indexed(self) -> bool:
        """Whether there is an index that can be read, however old."""
        with suppress(SynapseError):
            return self._project.read(lambda _: True)
        return False

    def stamp(self) -> Hashable:
        """A value that changes when any process writes the graph or the runes."""
        return file_stamp(state_file(self._project.root)), self._project.stamper.stamp()

    def path_of(self, file: StrPath) -> str:
        """A file as the index spells it. One outside the project is an `InvalidInputError`."""
        return self._project.path_of(file)
