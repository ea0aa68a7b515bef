"""Taking in transcripts: each row is kept or counted, and none twice."""

from collections import Counter
from pathlib import Path

from msgspec import Struct, json

from synapse.agents import ledger
from synapse.agents.binding import Binder
from synapse.agents.touches import Deed, in_project
from synapse.agents.transcripts import finding
from synapse.agents.transcripts.sources import READ_ERRORS, Place, Source, sources_in
from synapse.memory import agents
from synapse.model.agents import AgentImport, LeftOut
from synapse.model.records import OnProgress
from synapse.project.parts import Project
from synapse.queries.lookup import storable
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot

_MOST_SAMPLES = 3
_BATCH = 50  # deeds, whose texts wait in memory


class _Bookmark(Struct):
    """All before `done` is taken in. Reading starts again at the last prompt, in the state of then,
    so that neither a request nor an open call has to be stored."""

    mark: str = ""
    done: Place = Place()
    prompt: Place = Place()
    run: str = ""
    cwd: str = ""
    is_subagent: bool = False


class Importer:
    """One import. It counts as it goes."""

    def __init__(self, project: Project, progress: OnProgress) -> None:
        self._project, self._run = project, Run(project.workers, progress)
        self._binder: Binder | None = None
        self._runs: set[tuple[str, str]] = set()
        self._kept: Counter[str] = Counter()
        self._counts: Counter[str] = Counter()
        self._samples: dict[str, list[str]] = {}
        self._waiting: list[tuple[Deed, str]] = []  # each with its place in the transcript

    def take(self, files: list[Path], *, only_own: bool) -> AgentImport:
        """With `only_own`, the transcripts of other projects are passed over in silence."""
        for number, path in enumerate(files):
            self._run.step("importing", number, len(files))
            try:
                for source in sources_in(path):
                    if not only_own or finding.is_about(source, self._project.root):
                        self._take(source)
            except READ_ERRORS:
                self._count("unreadable-file", str(path))
                self._store()
        left_out = (LeftOut(c, n, tuple(self._samples[c])) for c, n in sorted(self._counts.items()))
        return AgentImport(len(self._runs), self._kept["read"], self._kept["edit"], tuple(left_out))

    def _take(self, source: Source) -> None:
        reader = finding.reader_for(source, self._project.root)
        if reader is None:
            self._count("unknown-format", source.key)
            return
        mark = self._bookmark(source)
        if mark.prompt.rows:
            reader.run, reader.cwd, reader.is_subagent = mark.run, mark.cwd, mark.is_subagent
        parent, was_done = None, mark.done
        for row in source.rows(mark.prompt):
            prompts = reader.prompts
            outcomes = [row.fault] if row.fault else reader.feed(row.data)
            if reader.prompts > prompts:
                mark = _Bookmark(
                    "", mark.done, row.start, reader.run, reader.cwd, reader.is_subagent
                )
            if row.start < was_done:
                continue
            for outcome in outcomes:
                place = f"{source.key}:{row.start.rows + 1}"
                if isinstance(outcome, str):
                    self._count(outcome, place)
                    continue
                if reader.is_subagent:
                    parent = parent or finding.parent_of(reader)
                    request = parent.request_at(outcome.time) or outcome.request
                    outcome = outcome._replace(run=parent.run, request=request)
                self._wait(outcome, place)
            mark.done = row.end
        self._store()
        if mark.done != was_done:
            self._keep_bookmark(source, parent.run if parent else reader.run, mark)

    def _bookmark(self, source: Source) -> _Bookmark:
        """A transcript that was written anew is read from its start."""
        with self._project.store.reading() as memory:
            stored = agents.bookmark(memory.db, storable(source.key))
        mark = json.decode(stored, type=_Bookmark) if stored else _Bookmark()
        return mark if stored and mark.mark == source.mark(mark.done) else _Bookmark()

    def _keep_bookmark(self, source: Source, run: str, mark: _Bookmark) -> None:
        mark.mark, mark.cwd = source.mark(mark.done), storable(mark.cwd)
        with self._project.store.writing() as memory, memory.transaction() as db:
            agents.set_bookmark(db, storable(source.key), run, json.encode(mark).decode())

    def _wait(self, deed: Deed, place: str) -> None:
        if touch := in_project(deed.touch, self._project.root):
            self._waiting.append((deed._replace(touch=touch), place))
        else:
            self._count("outside-project", place)
        if len(self._waiting) >= _BATCH:
            self._store()

    def _store(self) -> None:
        """Bind the waiting deeds, and then write them: the hook must not wait for the binding."""
        waiting, self._waiting = self._waiting, []
        if not waiting:
            return
        codes = self._project.read(lambda snapshot: self._bind(snapshot, [d for d, _ in waiting]))
        for (deed, place), code in zip(waiting, codes, strict=True):
            if code:
                self._count(code, place)
            if code in ("", "file-only"):
                self._runs.add((deed.agent, deed.run))
                self._kept[deed.touch.action] += 1

    def _bind(self, snapshot: Snapshot, deeds: list[Deed]) -> list[str]:
        """For each deed, the code under which it is counted; none if it is simply kept."""
        if self._binder is None or self._binder.snapshot is not snapshot:
            self._binder = Binder(self._project, snapshot)
        binder, codes = self._binder, []
        found = [binder.bind(d) if binder.language(d.touch.path) else None for d in deeds]
        with self._project.notebook.recording(snapshot) as page:
            for deed, bound in zip(deeds, found, strict=True):
                if bound is None:
                    codes.append("not-code")
                elif ledger.is_recorded(page.db, deed, imported=True):
                    codes.append("already-recorded")
                else:
                    ledger.record(page.db, deed, bound.symbols, imported=True)
                    codes.append("" if bound.exact else "file-only")
        return codes

    def _count(self, code: str, place: str) -> None:
        self._counts[code] += 1
        samples = self._samples.setdefault(code, [])
        if len(samples) < _MOST_SAMPLES:
            samples.append(storable(place))
