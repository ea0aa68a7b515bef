"""The public `Index`: one delegate for each thing that Synapse does, and the order of an update.

The delegates import what they call, so that a command loads no more than it uses.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from threading import Event
from typing import TYPE_CHECKING, Self

from synapse.indexing.update import publishing
from synapse.model.errors import InvalidInputError, StorageError
from synapse.model.records import Calls, Checkup, Edge, OnProgress, Report, Status, Symbol, Table
from synapse.model.settings import DEFAULT_DEPTH
from synapse.project import graph, outlines, upkeep
from synapse.project.parts import Project
from synapse.queries import calls
from synapse.scan.run import Run
from synapse.store.snapshot import SupersededError
from synapse.store.state import OtherVersionError, read_state
from synapse.system.paths import StrPath, db_folder

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from pathlib import Path

    from networkx import MultiDiGraph

    from synapse.agents.api import Agents
    from synapse.decisions.api import Decisions
    from synapse.live.watch import Watch
    from synapse.model.changes import Changes
    from synapse.model.history import Cochange, Heat, SymbolHistory
    from synapse.model.knowledge import Backtest, DocsCheck, Forecast, Wiki
    from synapse.model.live import Update
    from synapse.model.migration import Adoption, Migration
    from synapse.model.questions import Direction, Impact, Matches, Recall, Shown
    from synapse.model.structure import Chain, Communities, FlowKind, Flows
    from synapse.notes.portability import Portability
    from synapse.notes.runes import Runes
    from synapse.notes.sigils import Sigils
    from synapse.project.serving import Serving


class Index:
    """The index of one project. Threads may share it, and it may stay open for days.

    It prints nothing, and raises only `SynapseError`s for expected faults. Each call reads the
    newest published generation, whichever process wrote it; only `reindex`, `update`, `refresh`
    and `watch` take in changes to the sources. Wherever a symbol is asked for, give an id,
    `file:line`, a qualified name or a bare name.
    """

    def __init__(self, root: StrPath) -> None:
        self._project = Project(root)

    @classmethod
    def open(
        cls,
        root: StrPath = ".",
        *,
        read_only: bool = False,
        notify: Callable[[str], None] | None = None,
    ) -> Self:
        """The index of the project at `root`. Nothing is read or made until it is needed.

        A `read_only` one writes nothing at all, not even that a rune was read. `notify` is told
        what the user should know although nothing failed, such as that runes were restored.
        """
        index = cls(root)
        index._project = Project(root, read_only, notify)
        return index

    def close(self) -> None:
        """Stop its watchers and subscriptions, and release its files and its worker process.

        The graph's file gets the updates that it still lacks.
        """
        self._project.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def root(self) -> "Path":
        """The project's folder, with links resolved."""
        from pathlib import Path

        return Path(self._project.root)

    # Updating

    def reindex(
        self,
        full: bool = False,
        progress: OnProgress = None,
        *,
        cancel: Event | None = None,
        jobs: int | None = None,
        executor: "Executor | None" = None,
    ) -> Report:
        """Find what changed and index it. It waits for any other writer.

        Setting `cancel` raises `CancelledError` here and publishes nothing. `jobs` bounds the
        worker processes. An `executor` parses in their place, and is sent bytes, not paths.
        """
        if jobs is not None and jobs < 1:
            raise InvalidInputError(f"jobs must be at least 1, not {jobs}")
        run = Run(self._project.workers, progress, cancel, jobs, executor)
        return graph.after(self._project, self._update(run, full=full))

    def update(self, paths: Iterable[StrPath]) -> Report:
        """`reindex`, looking only at these files or folders, which may be new or gone.

        Every answer has the update at once. The graph's file gets it when the saves pause.
        """
        listed = [paths] if isinstance(paths, str | os.PathLike) else paths
        run = Run(self._project.workers, graph_later=True)
        return self._update(run, list(map(self._project.saved_path, listed)))

    def refresh(self, progress: OnProgress = None) -> bool:
        """`reindex` an existing index if that can be done now. Tells whether it is up to date.

        It neither waits for another writer nor fails in a read-only folder.
        """
        with suppress(StorageError, OtherVersionError):  # rebuilt, unlike one that was never made
            read_state(db_folder(self._project.root))
        try:
            self._update(Run(self._project.workers, progress, wait=False))
        except StorageError:
            return not self.is_stale()
        return True

    def _update(self, run: Run, paths: Collection[str] = (), *, full: bool = False) -> Report:
        """Every update, in its order: publish, migrate, rekey, tell subscribers."""
        project = self._project
        if project.read_only:
            raise StorageError(
                f"cannot update the index of {project.root}: it was opened read-only"
            )
        with publishing(project.generations, run, paths, full=full) as outcome:
            if outcome.changed or run.wait:
                project.write_graph_later(outcome.after.state)
            if outcome.changed:  # the writer's lock is still held, so rekeys come in order
                if outcome.before is None:  # as after a change of version
                    upkeep.migrate(project, outcome.after)
                if project.store.exists() or outcome.may_have_lost_ids:
                    upkeep.rekey(project, outcome.before, outcome.after)
        report = outcome.report()
        if not outcome.changed and run.wait and upkeep.may_have_memory(project.root):
            with suppress(SupersededError):  # an earlier writer may have died before its rekey
                upkeep.rekey(project, None, outcome.after)
        upkeep.explain_if_empty(project, report)
        project.background.tell_subscribers()
        return report

    # Staying open

    def watch(
        self,
        on_report: Callable[[Report], None] | None = None,
        progress: OnProgress = None,
        *,
        poll: bool = False,
    ) -> "Watch":
        """Make or update the index, and go on doing so as files change, in a thread of its own.

        `on_report` is called after each look, and faults go to `notify`. `poll` suits file
        systems that send no events.
        """
        from synapse.project.watching import watch

        return watch(self._project, self._update, on_report, progress, poll)

    def subscribe(self, subscriber: "Callable[[Update], None]") -> Callable[[], None]:
        """Have `subscriber` told of each later update. Gives the function that ends this.

        It hears of this object's updates before they return, and of other processes' within a
        tenth of a second, from another thread.
        """
        from synapse.project.watching import subscribe

        return subscribe(self._project, subscriber)

    def set_buffer(self, file: StrPath, text: str) -> None:
        """Let `symbols` and `symbol_at` answer from unsaved text. Nothing else ever sees it."""
        if not isinstance(text, str):
            raise InvalidInputError(f"a buffer is text, not {type(text).__name__}")
        self._project.buffers.put(self._project.path_of(file), text)

    def drop_buffer(self, file: StrPath) -> None:
        """Go back to the file as it was saved."""
        self._project.buffers.drop(self._project.path_of(file))

    @property
    def serving(self) -> "Serving":
        """What a server needs beyond the questions, such as positions in unsaved text."""
        from synapse.project.serving import Serving

        return Serving(self._project)

    # The state of the index

    def is_stale(self) -> bool:
        """Whether the sources differ from what was indexed."""
        from synapse.queries.status import is_stale

        return self._project.read(is_stale)

    def status(self) -> Status:
        """What the index holds, what it could not read, and whether it is up to date."""
        from synapse.queries.status import status

        return self._project.read(status)

    def doctor(self, progress: OnProgress = None) -> Checkup:
        """Check the graph against the sources, search against the graph, and memory against both.

        It derives a second index in a temporary folder, so it takes as long as a full reindex.
        """
        from synapse.project.doctor import doctor

        return doctor(self._project, progress)

    # Finding symbols

    def symbol(self, symbol: str) -> Symbol:
        """The one symbol that a spelling names; else `SymbolLookupError`, with candidates."""
        return self._project.about(symbol, lambda _, found: found.symbol)

    def symbols(self, file: StrPath) -> tuple[Symbol, ...]:
        """The symbols of a file, or of its buffer, in source order, its module first."""
        return outlines.symbols(self._project, file)

    def symbol_at(self, file: StrPath, line: int) -> Symbol:
        """The innermost symbol on a 1-based line of a file or its buffer; else the module."""
        return outlines.symbol_at(self._project, file, line)

    def search(
        self,
        text: str,
        *,
        kind: str | Iterable[str] = (),
        language: str | Iterable[str] = (),
        path: StrPath = "",
        tag: str | Iterable[str] = (),
        limit: int = 20,
        semantic: bool = False,
        model: StrPath | None = None,
        progress: OnProgress = None,
    ) -> "Matches":
        """Symbols by the words of their names, paths, signatures and docs. Any text will do.

        `semantic` adds those that are near in meaning, by the `model` in a folder, or else by one
        that is downloaded the first time. It first embeds the symbols that are new to it.
        """
        from synapse.project.search import filters, search

        wanted = filters(kind, language, path, tag)
        return search(self._project, text, wanted, limit, semantic, model, progress)

    def show(self, symbol: str, *, history: bool = False) -> "Shown":
        """A symbol with its source, its neighbours, its runes and its heat as last measured.

        With `history`, heat is first measured in full, as `heat` does.
        """
        from synapse.project.symbols import show

        if history:
            self.heat(self.symbol(symbol).file, limit=1)
        return show(self._project, symbol)

    # Following edges

    def callers(self, symbol: str) -> Calls:
        """What calls a symbol, and the unbound calls that might."""
        return self._project.about(symbol, calls.callers)

    def callees(self, symbol: str) -> Calls:
        """What a symbol calls, and its calls that could not be bound."""
        return self._project.about(symbol, calls.callees)

    def impact(
        self, symbol: str, depth: int = 2, direction: "Direction" = "in", budget: int = 500
    ) -> "Impact":
        """What depends on a symbol (`in`), what it depends on (`out`), or both.

        At most `budget` symbols are listed, the most relevant of each depth.
        """
        from synapse.project.symbols import impact

        return impact(self._project, symbol, depth, direction, budget)

    def changes(
        self,
        revision: str = "HEAD",
        *,
        partners: bool = True,
        progress: OnProgress = None,
        history: bool = False,
        cancel: Event | None = None,
    ) -> "Changes":
        """The work tree, as it was last indexed, against a git revision.

        `main...` is the commit at which this branch left `main`, and `A..B` compares two commits.
        `partners` asks for the untouched symbols that usually change with the touched ones, for
        which history is read: for a second at most, or to the end with `history`.
        """
        from synapse.project.changes import changes

        return changes(self._project, revision, partners, self._reading(progress, cancel, history))

    def path(self, start: str, end: str) -> "Chain":
        """A shortest way from one symbol to the other, or failing that back."""
        from synapse.queries.structure import path

        project = self._project
        return project.about(start, lambda s, first: path(s, first, project.find(s, end)))

    def flows(
        self,
        symbol: str | None = None,
        *,
        kind: "FlowKind | None" = None,
        depth: int = 6,
        limit: int = 20,
        steps: int = 12,
    ) -> "Flows":
        """What entry points reach within `depth` calls: all, or those that reach `symbol`."""
        from synapse.queries.structure import flows

        if symbol is None:
            return self._project.read(lambda s: flows(s, None, kind, depth, limit, steps))
        return self._project.about(symbol, lambda s, end: flows(s, end, kind, depth, limit, steps))

    def communities(self) -> "Communities":
        """Groups of symbols that use one another. A small edit regroups nothing."""
        from synapse.queries.partition import partition
        from synapse.queries.structure import communities

        save = not self._project.read_only
        return self._project.read(lambda s: communities(s, partition(s, save=save)))

    # The whole graph

    def export(self) -> Iterator[Symbol | Edge]:
        """Every symbol by id, then every edge by kind, source and target."""
        from synapse.queries.graph import export

        return chain(*graph.read(self._project, export))

    def cypher(self, query: str, *, limit: int = 10_000, timeout: float = 10) -> Table:
        """One statement that only reads, cut at `limit` rows or after `timeout` seconds."""
        from synapse.queries.graph import cypher

        return graph.read(self._project, lambda snapshot: cypher(snapshot, query, limit, timeout))

    def to_networkx(self) -> "MultiDiGraph[str]":
        """A graph of your own to change: nodes are keyed by id, and edges by their kind."""
        from synapse.queries.structure import to_networkx

        return self._project.read(to_networkx)

    # History

    def heat(
        self,
        path: StrPath | None = None,
        *,
        limit: int | None = None,
        depth: int = DEFAULT_DEPTH,
        progress: OnProgress = None,
        kind: str | Iterable[str] = (),
        language: str | Iterable[str] = (),
        wait: bool = True,
        cancel: Event | None = None,
    ) -> "Heat":
        """The symbols that are edited most, in the project or in one file or folder, code first.

        `kind` and `language` are as in `search`.
        Like `cochange` and `history`, it first reads what is new among the last `depth` commits.
        Unless it may `wait`, that takes a second at most, and `coverage` says what is `pending`.
        Setting `cancel` raises `CancelledError` here, and keeps what was read.
        """
        from synapse.project.past import heat
        from synapse.project.search import filters

        wanted = filters(kind, language, path or "", ())
        return heat(self._project, wanted, limit, depth, self._reading(progress, cancel, wait))

    def cochange(
        self,
        symbol: str,
        *,
        limit: int | None = None,
        depth: int = DEFAULT_DEPTH,
        progress: OnProgress = None,
        cancel: Event | None = None,
    ) -> "Cochange":
        """What changed in the same commits as a symbol, the most frequent first."""
        from synapse.project.past import cochange

        return cochange(self._project, symbol, limit, depth, self._reading(progress, cancel))

    def history(
        self,
        symbol: str,
        *,
        depth: int = DEFAULT_DEPTH,
        progress: OnProgress = None,
        cancel: Event | None = None,
    ) -> "SymbolHistory":
        """The commits and saves that changed a symbol or its id, the newest first."""
        from synapse.project.past import history

        return history(self._project, symbol, depth, self._reading(progress, cancel))

    def _reading(self, progress: OnProgress, cancel: Event | None, wait: bool = True) -> Run:
        return Run(self._project.workers, progress, cancel, wait=wait)

    @property
    def agents(self) -> "Agents":
        """What coding agents are told, and what is kept of their reads and edits."""
        from synapse.agents.api import Agents

        return Agents(self._project, self.update)

    def forecast(
        self, symbols: Iterable[str] = (), *, limit: int = 10, progress: OnProgress = None
    ) -> "Forecast":
        """What will probably change with these symbols, or with the uncommitted edits."""
        from synapse.project.forecast import forecast

        listed = [symbols] if isinstance(symbols, str) else list(symbols)
        return forecast(self._project, listed, limit, Run(self._project.workers, progress))

    def backtest(self, commits: int, progress: OnProgress = None) -> "Backtest":
        """Score `forecast` on the last commits that edit several symbols, with no look ahead."""
        from synapse.project.backtest import backtest

        return backtest(self._project, commits, Run(self._project.workers, progress))

    # Prose

    @property
    def decisions(self) -> "Decisions":
        """The project's decision records, tied to their symbols."""
        from synapse.decisions.api import Decisions

        return Decisions(self._project.notebook)

    def check_docs(self, progress: OnProgress = None) -> "DocsCheck":
        """The citations in Markdown whose symbols have since been renamed or removed."""
        from synapse.citations.check import check
        from synapse.decisions.finding import recogniser

        run, is_record = Run(self._project.workers, progress), recogniser(self._project.root)
        return self._project.read(lambda snapshot: check(snapshot, run, is_record))

    def wiki(self, folder: StrPath, *, check: bool = False) -> "Wiki":
        """Write pages about the project into a folder; or only `check` which are out of date."""
        from synapse.wiki.folder import wiki

        return wiki(self._project, folder, check)

    # Notes

    @property
    def runes(self) -> "Runes":
        """Notes that stay on their symbols."""
        from synapse.notes.runes import Runes

        return Runes(self._project.notebook)

    @property
    def sigils(self) -> "Sigils":
        """Named sets of symbols."""
        from synapse.notes.sigils import Sigils

        return Sigils(self._project.notebook)

    @property
    def memory(self) -> "Portability":
        """The store of runes and sigils as a whole: export, import and its check."""
        from synapse.decisions.api import store_own
        from synapse.notes.portability import Portability

        notebook = self._project.notebook
        return Portability(notebook, lambda: store_own(notebook))

    def recall(self, subject: str, *, depth: int = 2, limit: int = 20) -> "Recall":
        """The runes on a symbol and within `depth` edges of it, the nearest and hottest first.

        Where `subject` spells no symbol, it is sought in the runes and among the symbols.
        """
        from synapse.project.symbols import recall

        return recall(self._project, subject, depth, limit)

    def migrate(
        self,
        apply: bool = False,
        *,
        memory_db: StrPath | None = None,
        heat_cache: StrPath | None = None,
    ) -> "Migration":
        """Rekey the named files, or else those in `.synapse/`. Only `apply` writes anything."""
        from synapse.project.legacy import migrate

        return migrate(self._project, apply, memory_db, heat_cache)

    def adopt(
        self,
        database: StrPath,
        *,
        text_column: str | None = None,
        heat_cache: StrPath | None = None,
    ) -> "Adoption":
        """Copy another program's runes, sigils and heat into this project. Its files are kept."""
        from synapse.project.legacy import adopt

        return adopt(self._project, database, text_column, heat_cache)
