"""`Index.agents`."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from synapse.memory import agents
from synapse.model.agents import AgentImport, AgentRun, AgentSetup
from synapse.model.errors import InvalidInputError, NotIndexedError
from synapse.model.records import OnProgress
from synapse.project.parts import Project
from synapse.system.paths import StrPath

if TYPE_CHECKING:
    from synapse.agents.hook import Update


class Agents:
    """What coding agents are told, and what is kept of their reads and edits."""

    def __init__(self, project: Project, update: "Update") -> None:
        self._project, self._update = project, update

    def hook(self, event: Mapping[str, Any]) -> dict[str, Any] | None:
        """Record one event of an agent's hook, and give the answer in that agent's own format.

        There is none if nothing is news, if the event is not understood, or without an index.
        """
        from synapse.agents.events import read_event
        from synapse.agents.hook import answer

        known = read_event(event)
        try:
            return answer(self._project, self._update, known) if known else None
        except NotIndexedError:
            return None

    def setup(self, agent: str, *, write: bool = False) -> AgentSetup:
        """The hook and MCP settings for an agent. `write` merges them into its files."""
        from synapse.agents.setup import setup

        return setup(self._project.root, agent, write)

    def import_(
        self, paths: StrPath | Iterable[StrPath] = (), *, progress: OnProgress = None
    ) -> AgentImport:
        """Take in what is new in some transcripts, or in this project's in the usual places."""
        from synapse.agents.importing import Importer
        from synapse.agents.transcripts.finding import files_at, usual_files

        given = _listed(paths)
        files = files_at(given) if given else list(usual_files())
        try:
            return Importer(self._project, progress).take(files, only_own=not given)
        finally:
            self._project.workers.trim()

    def runs(self) -> tuple[AgentRun, ...]:
        """What was recorded, the latest run first."""
        with self._project.store.reading() as memory:
            return tuple(agents.runs(memory.db))

    def forget(self, runs: str | Iterable[str]) -> tuple[AgentRun, ...]:
        """Delete what was recorded of these runs, each given by its id or a unique start of it."""
        known = self.runs()
        names = {_whole_name(start, known) for start in _listed(runs)}
        if names:
            self._forget(names)
        return tuple(run for run in known if run.run in names)

    def forget_all(self) -> tuple[AgentRun, ...]:
        """Delete all that was recorded of agents."""
        known = self.runs()
        if self._project.store.exists():
            self._forget(None)
        return known

    def _forget(self, names: set[str] | None) -> None:
        with self._project.store.writing() as memory, memory.transaction() as db:
            agents.forget(db, names)


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _whole_name(start: str, known: Iterable[AgentRun]) -> str:
    names = sorted({run.run for run in known if start and run.run.startswith(start)})
    if start in names or len(names) == 1:
        return names[0]
    if names:
        raise InvalidInputError(f"{start!r} starts several runs: {', '.join(names[:5])}")
    raise InvalidInputError(f"there is no run {start!r}", remedy="`synapse agent runs` lists them")
