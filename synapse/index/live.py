"""An index that stays open: its subscribers, its watchers and the editor's unsaved buffers."""

import threading
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, TypeVar

from synapse.index.core import StrPath
from synapse.index.questions import Questions
from synapse.model.errors import InvalidInputError, SymbolLookupError
from synapse.model.records import Progress, Report, Symbol
from synapse.queries import lookup
from synapse.scan.run import Run
from synapse.store.snapshot import Snapshot

if TYPE_CHECKING:
    from synapse.live.buffers import Buffers
    from synapse.live.feed import Feed
    from synapse.live.sites import Sites
    from synapse.live.warmer import Warmer
    from synapse.live.watch import Watch
    from synapse.model.live import Update

T = TypeVar("T")


class Live(Questions):
    def __init__(self, root: StrPath) -> None:
        super().__init__(root)
        self._guard = threading.Lock()
        self._feeds: list[Feed] = []
        self._background: list[Watch | Warmer] = []
        self._buffers: Buffers | None = None

    def close(self) -> None:
        """Stop its watchers and subscriptions, and release its files and its worker process."""
        with self._guard:
            running = [*self._feeds, *self._background]
            self._background, self._feeds, self._buffers = [], [], None
        for each in running:
            each.stop()
        super().close()

    def watch(
        self,
        on_report: Callable[[Report], None] | None = None,
        progress: Callable[[Progress], None] | None = None,
        *,
        poll: bool = False,
    ) -> "Watch":
        """Make or update the index, and go on doing so as files change, in a thread of its own.

        `on_report` is called after each look, and faults go to `notify`. `poll` suits file
        systems that send no events.
        """
        from synapse.live.watch import Watch

        def update(paths: Collection[str], cancel: threading.Event) -> Report:
            report = self._update(Run(self._workers, progress, cancel), paths=paths)
            if on_report:
                on_report(report)
            return report

        watch = Watch(self._root, update, self._store.notify, poll=poll)
        self._keep(watch)
        return watch

    def subscribe(self, subscriber: "Callable[[Update], None]") -> Callable[[], None]:
        """Have `subscriber` told of each later update. Gives the function that ends this.

        It hears of this object's updates before they return, and of other processes' within a
        tenth of a second, from another thread.
        """
        from synapse.live.difference import difference
        from synapse.live.feed import Feed
        from synapse.notes.rekey.graph import LiveGraph

        def compare(before: Snapshot | None, after: Snapshot) -> "Update":
            known = before.catalog if before else None
            return difference(known, after.catalog, LiveGraph(after).is_copy)

        def unsubscribe() -> None:
            feed.stop()
            with self._guard:
                self._feeds = [other for other in self._feeds if other is not feed]

        feed = Feed(lambda: self._read(lambda s: s), compare, subscriber, self._store.notify)
        with self._guard:
            self._feeds = [*self._feeds, feed]
        return unsubscribe

    def set_buffer(self, file: StrPath, text: str) -> None:
        """Let `symbols` and `symbol_at` answer from unsaved text. Nothing else ever sees it."""
        if not isinstance(text, str):
            raise InvalidInputError(f"a buffer is text, not {type(text).__name__}")
        self._open_buffers().put(lookup.project_path(self._root, file), text)

    def drop_buffer(self, file: StrPath) -> None:
        """Go back to the file as it was saved."""
        self._open_buffers().drop(lookup.project_path(self._root, file))

    def symbols(self, file: StrPath) -> tuple[Symbol, ...]:
        """The symbols of a file, or of its buffer, in source order, its module first."""
        return self._unsaved_symbols(file) or super().symbols(file)

    def symbol_at(self, file: StrPath, line: int) -> Symbol:
        """The innermost symbol on a 1-based line of a file or its buffer; else the module."""
        symbols = self._unsaved_symbols(file)
        if not symbols:
            return super().symbol_at(file, line)
        module = symbols[0]
        if not 1 <= line <= module.end_line:
            raise SymbolLookupError(
                f"the buffer of {module.file} has lines 1 to {module.end_line}, and no {line}"
            )
        around = (s for s in reversed(symbols) if s.start_line <= line <= s.end_line)
        return min(around, key=lambda symbol: symbol.end_line - symbol.start_line)

    def _with_sites(self, query: "Callable[[Sites], T]") -> T:
        """`_read`, for a query about places in the text, which follows the buffers."""
        from synapse.live.sites import Sites

        return self._read(lambda snapshot: query(Sites(self._open_buffers().over(snapshot))))

    def _keep_heat_current(self) -> None:
        from synapse.live.warmer import Warmer

        self._keep(Warmer(self._root, lambda progress: self.heat(limit=1, progress=progress)))

    def _update(self, run: Run, *, full: bool = False, paths: Iterable[str] = ()) -> Report:
        report = super()._update(run, full=full, paths=paths)
        for feed in self._feeds:
            feed.deliver()
        return report

    def _keep(self, running: "Watch | Warmer") -> None:
        with self._guard:
            self._background = [*(r for r in self._background if r.is_running()), running]

    def _open_buffers(self) -> "Buffers":
        from synapse.live.buffers import Buffers

        with self._guard:
            self._buffers = self._buffers or Buffers(self._workers)
            return self._buffers

    def _unsaved_symbols(self, file: StrPath) -> tuple[Symbol, ...]:
        """None where the saved file has the answer."""
        if (
            self._buffers is None
            or (path := lookup.project_path(self._root, file)) not in self._buffers
        ):
            return ()
        unsaved = self._with_sites(lambda sites: sites.overlay.files.get(path))
        if unsaved is None:
            return ()
        if unsaved.skipped:
            raise SymbolLookupError(
                f"the buffer of {path} is not read: {unsaved.diagnostics[0].message}"
            )
        module, *others = unsaved.outline
        return tuple(d.symbol(path) for d in [module, *sorted(others, key=lambda d: d.start)])
