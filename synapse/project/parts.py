"""What an `Index` holds open. Each part is loaded when it is first needed."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from synapse.model.errors import InvalidInputError, StorageError
from synapse.project.background import Background
from synapse.queries import lookup
from synapse.scan.workers import Workers
from synapse.store.generations import Generations
from synapse.store.snapshot import Snapshot
from synapse.store.state import State
from synapse.system.paths import StrPath
from synapse.system.spelling import real

if TYPE_CHECKING:
    from synapse.live.buffers import Buffers
    from synapse.live.graph_keeper import GraphKeeper
    from synapse.memory.stamp import Stamper
    from synapse.memory.store import Store
    from synapse.notes.notebook import Notebook

T = TypeVar("T")


class Project:
    """The parts of one project. Threads may share them."""

    def __init__(
        self, root: StrPath, read_only: bool = False, notify: Callable[[str], None] | None = None
    ) -> None:
        self.root = real(root)
        if not os.path.isdir(self.root):
            raise InvalidInputError(f"{os.fspath(root)} is not a folder")
        self.read_only, self._notify = read_only, notify
        self.why_empty = ""  # as `notify` was last told
        self.pending_commits = 0  # that were left unread when heat was last measured here
        self.workers = Workers()
        self.generations = Generations(self.root)
        self.background = Background()
        self._buffers: Buffers | None = None
        self._keeper: GraphKeeper | None = None
        self._lock = threading.Lock()

    def close(self) -> None:
        """Stop what runs in the background, write the graph, and release files and processes."""
        self.background.stop()
        keeper, self._keeper = self._keeper, None
        if keeper:
            keeper.stop()
        self._buffers = None
        self.generations.held = None
        self.workers.close()

    @cached_property
    def store(self) -> "Store":
        """`memory.db`."""
        from synapse.memory.store import Store

        return Store(self.root, self.read_only, self._notify)

    @property
    def notebook(self) -> "Notebook":
        """`memory.db`, kept in step with the graph."""
        from synapse.notes.notebook import Notebook

        return Notebook(self.store, self.workers, self.read)

    @property
    def unlogged_notebook(self) -> "Notebook":
        """The `notebook` for looks that the user did not ask for. It writes nothing."""
        from synapse.memory.store import Store

        return self.notebook._replace(store=Store(self.root, read_only=True))

    @cached_property
    def stamper(self) -> "Stamper":
        """Tells whether any process may have changed the runes."""
        from synapse.memory.stamp import Stamper

        return Stamper(self.root)

    @property
    def buffers(self) -> "Buffers":
        """An editor's unsaved texts."""
        from synapse.live.buffers import Buffers

        with self._lock:
            self._buffers = self._buffers or Buffers(self.workers)
            return self._buffers

    def write_graph_later(self, state: State) -> None:
        """Have the graph's file brought up to a published `state`, by `close` at the latest."""
        if state.phase == "complete" and not self._keeper:
            return
        from synapse.live.graph_keeper import GraphKeeper

        with self._lock:
            self._keeper = self._keeper or GraphKeeper(self.root, self._notify)
            self._keeper.notice(state)

    def has_buffer(self, path: str) -> bool:
        """Whether an editor has given a text for `path`. Asking loads nothing."""
        return self._buffers is not None and path in self._buffers

    def path_of(self, file: StrPath) -> str:
        """A file as the index spells it: from the root, with `/`."""
        return lookup.project_path(self.root, file)

    def saved_path(self, file: StrPath) -> str:
        """`path_of`, but for its case: after a rename, the old spelling must be looked at too."""
        return lookup.path_as_given(self.root, file)

    def read(self, query: Callable[[Snapshot], T]) -> T:
        """Run `query` on the newest generation."""
        return self.generations.read(query)

    def about(self, spelling: str, query: Callable[[Snapshot, lookup.Found], T]) -> T:
        """`read`, for a query about the symbol that `spelling` names."""
        return self.read(lambda snapshot: query(snapshot, self.find(snapshot, spelling)))

    def find(self, snapshot: Snapshot, spelling: str) -> lookup.Found:
        """The symbol that a spelling names, which may be an id that it once had."""
        return lookup.find(snapshot, str(spelling), self.successor)

    def successor(self, former_id: str) -> str | None:
        """The id that a former one became, by a save or else by a commit."""
        from synapse.memory.steps import successor
        from synapse.queries.heat import known_successor

        if not self.store.exists():
            return None
        with suppress(StorageError):
            if later := self.notebook.read(lambda page: successor(page.db, former_id)):
                return later
        return known_successor(self.root, former_id)

    @contextmanager
    def dispensable(self, what: str) -> Iterator[None]:
        """Leave `what` out of an answer, with a notice, if `memory.db` cannot be read."""
        try:
            yield
        except StorageError as error:
            self.store.notify(f"{what} are left out: {error}")
